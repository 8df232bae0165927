/* The sortable encoding: bytes whose order under memcmp is the values' order. No key is a prefix
 * of another, so the keys of several columns are simply joined. */
#pragma once

#include "base/buffer.h"
#include "vector/vector.h"

typedef struct HlOrder {
    bool descending;
    bool nulls_first;
} HlOrder;

/* A way to number sorted rows, named for the function that does so. */
typedef enum HlRanking {
    HL_RANKING_NONE,
    HL_RANKING_ROW_NUMBER,
    HL_RANKING_RANK,
    HL_RANKING_DENSE_RANK
} HlRanking;

void hl_sort_key_append(HlCell cell, HlOrder order, HlBuffer *key);
void hl_sort_key_append_unsigned(uint64_t value, HlBuffer *key);
