/* What the functions of arrays, maps and structs share. */
#pragma once

#include "functions/row.h"

/* Stores a value at `slot` of one of the result's children. */
HL_INLINE HlStatus hl_return_child(HlRow *row, size_t child, size_t slot, HlCell value) {
    return hl_vector_set(&row->call->result->children[child], slot, value, row->call->arena,
                         row->call->err);
}

/* Makes the result a view with the ranges of `list`, over other `entries`. */
HL_INLINE HlStatus hl_call_return_entries(HlCall *call, const HlVector *list, HlVector entries) {
    call->result->ranges = list->ranges;
    call->result->child_length = list->child_length;
    call->result->children[0] = entries;
    return HL_OK;
}

/* A view of a field in the first `count` slots, which is NULL wherever its struct is. */
HlVector hl_vector_field(const HlVector *parent, size_t count, size_t field, HlArena *arena);
