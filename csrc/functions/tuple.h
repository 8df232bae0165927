/* Table functions that give one row for each row, with a string for each argument but the first. */
#pragma once

#include "functions/row.h"

HlStatus hl_bind_tuple(HlBinding *binding, HlError *err);

/* Sets the column of an argument: to NULL, if the value's data is null. */
HL_INLINE void hl_tuple_set(HlRow *row, size_t slot, size_t argument, HlString value) {
    HlVector *column = &row->call->result->children[0].children[argument - 1];
    column->strings[slot] = value;
    hl_bit_assign(column->validity, slot, value.data);
}
