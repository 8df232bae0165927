/* Hive's two hash codes, bit for bit. They decide which bucket holds a row. */
#pragma once

#include "vector/vector.h"

/* The values are those of a table's `bucketing_version`. */
typedef enum HlHashVersion {
    HL_HASH_JAVA = 1,   /* What hash() gives. */
    HL_HASH_MURMUR = 2, /* What murmur_hash() gives. */
} HlHashVersion;

/* The code of each row of some columns, in any encoding. */
void hl_hash_codes(const HlVector *columns, size_t column_count, size_t row_count,
                   HlHashVersion version, int32_t *codes);

HL_INLINE size_t hl_hash_code_bucket(int32_t code, size_t bucket_count) {
    return (size_t)(code & INT32_MAX) % bucket_count;
}
