/* What the functions of arrays, maps and structs share. */
#pragma once

#include "functions/row.h"
#include "vector/compare.h"

/* Stores a value at `slot` of one of the result's children. */
HL_INLINE HlStatus hl_return_child(HlRow *row, size_t child, size_t slot, HlCell value) {
    return hl_call_store(row->call, &row->call->result->children[child], slot, value);
}

/* Adds an element to the array that this row is returning. */
HL_INLINE HlStatus hl_return_element(HlRow *row, HlCell value) {
    size_t entry = 0;
    HL_TRY(hl_return_entry(row, &entry));
    return hl_return_child(row, 0, entry, value);
}

/* Makes the result's ranges point into one of the children of `list`. */
HL_INLINE void hl_call_share_entries(HlCall *call, const HlVector *list, size_t child) {
    call->result->children[0] = list->children[child];
    call->result->child_length = list->child_length;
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

/* ---- Comparing entries, with the commonest layouts inline ---- */

/* As hl_cell_compare. */
HL_INLINE int hl_element_compare(HlCell left, HlCell right) {
    HlLayout layout = hl_cell_is_null(left) || hl_cell_is_null(right) ? HL_LAYOUT_LIST
                                                                      : left.vector->type->layout;
    if (layout == HL_LAYOUT_INT64) {
        return (hl_cell_integer(left) > hl_cell_integer(right)) -
               (hl_cell_integer(left) < hl_cell_integer(right));
    }
    return layout == HL_LAYOUT_STRING
               ? hl_texts_compare(hl_cell_string(left), hl_cell_string(right))
               : hl_cell_compare(left, right);
}

HL_INLINE bool hl_element_equals(HlCell left, HlCell right) {
    return hl_cell_is_null(left) || hl_cell_is_null(right)
               ? hl_cell_is_null(left) == hl_cell_is_null(right)
               : hl_cells_equal(left, right);
}

HL_INLINE size_t hl_list_search(HlCell list, HlCell value, bool (*equals)(HlCell, HlCell)) {
    for (size_t i = 0; i < hl_cell_length(list); i++) {
        if (equals(hl_cell_element(list, i), value)) {
            return i;
        }
    }
    return HL_NOT_FOUND;
}

HL_INLINE bool hl_element_is_string(HlCell element, HlCell value) {
    return !hl_cell_is_null(element) &&
           hl_text_is_sought(hl_cell_string(element), hl_cell_string(value));
}

HL_INLINE bool hl_element_is_integer(HlCell element, HlCell value) {
    return !hl_cell_is_null(element) && hl_cell_integer(element) == hl_cell_integer(value);
}

/* The index of an array's element or a map's key, or HL_NOT_FOUND. */
HL_INLINE size_t hl_list_find(HlCell list, HlCell value) {
    switch (hl_cell_is_null(value) ? HL_LAYOUT_LIST : value.vector->type->layout) {
    case HL_LAYOUT_STRING:
        return hl_list_search(list, value, hl_element_is_string);
    case HL_LAYOUT_INT64:
        return hl_list_search(list, value, hl_element_is_integer);
    default:
        return hl_list_search(list, value, hl_element_equals);
    }
}

/* ---- Binding ---- */

/* Whether it is of that kind, or has it at any depth. */
bool hl_type_contains(const HlType *type, HlTypeKind kind);

/* Refuses an argument unless its type is `type`, but for the names of fields. */
HlStatus hl_binding_require_same(HlBinding *binding, size_t argument, const HlType *type,
                                 HlError *err);

/* Bind hooks. Hive takes no bare NULL for a collection, and converts no value to look for in one.
 */
HlStatus hl_bind_collection(HlBinding *binding, HlError *err);
HlStatus hl_bind_array_and_element(HlBinding *binding, HlError *err);
