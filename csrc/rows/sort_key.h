/* The sortable encoding: bytes whose order under memcmp is the values' order. No key is a prefix
 * of another, so the keys of several columns are simply joined. */
#pragma once

#include "base/buffer.h"
#include "vector/vector.h"

typedef struct HlOrder {
    bool descending;
    bool nulls_first;
} HlOrder;

void hl_sort_key_append(HlCell cell, HlOrder order, HlBuffer *key);
void hl_sort_key_append_unsigned(uint64_t value, HlBuffer *key);
