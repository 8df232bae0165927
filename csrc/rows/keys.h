/* A batch of a hash table's keys. They are hashed and compared as the columns that they are, so
 * only those that a table has to keep are ever made into records. */
#pragma once

#include "rows/record.h"

typedef struct HlKeys {
    const HlRecordLayout *layout;
    HlBatch batch; /* Flat, with nested columns packed. */
    uint64_t *hashes;
    struct HlKeyColumn *columns;
} HlKeys;

/* The keys borrow from `columns` and `scratch`. NULL is a value like any other. */
HlStatus hl_keys_prepare(const HlRecordLayout *layout, const HlVector *columns, size_t count,
                         HlArena *scratch, HlKeys *keys, HlError *err);

/* The candidates of `rows` have a record `offset` bytes after them; the others are null. Sets to
 * null those whose record is not their row's key, and says whether there were any. */
bool hl_keys_reject_mismatches(const HlKeys *keys, HlSelection rows, void **candidates,
                               size_t offset);
