/* The sortable encoding: bytes whose order under memcmp is the values' order. No key is a prefix
 * of another, so the keys of several columns are simply joined. */
#pragma once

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

/* A batch's keys while they are written, a column at a time. Zeros follow each to a whole word. */
typedef struct HlSortKeys {
    size_t count;
    char **starts;
    char **ends;
} HlSortKeys;

/* Empty keys, with room for these flat columns. */
HlStatus hl_sort_keys_new(const HlBatch *columns, HlArena *arena, HlSortKeys *keys, HlError *err);
void hl_sort_keys_append(HlSortKeys *keys, const HlVector *column, HlOrder order);

HL_INLINE size_t hl_sort_key_size(const HlSortKeys *keys, size_t row) {
    return (size_t)(keys->ends[row] - keys->starts[row]);
}
