/* How an Arrow type is stored, for the two files that read Arrow. */
#pragma once

#include "vector/arrow.h"

enum { TAG_COUNT = 128, VIEW_SIZE = 16 };

typedef enum {
    NOTHING,
    BITS,
    SIGNED,
    UNSIGNED,
    BIG_ENDIAN_DIGITS,
    FLOATS,
    STRINGS,
    FIXED_STRINGS,
    STRING_VIEWS,
    TICKS,
    DATE_TICKS,
    INT96,
    ORC_TIME,
    MONTHS,
    LIST,
    FIXED_LIST,
    MAP,
    STRUCT,
    SPARSE_UNION,
    DENSE_UNION,
} Storage;

struct HlArrowDecoder {
    const HlType *type;
    Storage storage;
    int64_t
        size; /* The bytes of a value or offset, the length of a fixed list, or ticks a second. */
    const HlArrowDecoder **children;
    const HlArrowDecoder *dictionary;
    uint8_t *alternative_of_tag;
};
