/* Ordering and hashing values of one type. NULL equals NULL and comes first, at any depth. */
#pragma once

#include "base/words.h"
#include "vector/vector.h"

/* Negative, zero or positive. */
int hl_cell_compare(HlCell left, HlCell right);
/* The same, but NULL comes last. */
int hl_cell_compare_nulls_last(HlCell left, HlCell right);

uint64_t hl_cell_hash_by_parts(HlCell cell);

/* Values that compare as equal hash alike. This and the next have the commonest layouts inline. */
HL_INLINE uint64_t hl_cell_hash(HlCell cell) {
    HlLayout layout = cell.vector->type->layout;
    if (hl_cell_is_null(cell) || (layout != HL_LAYOUT_INT64 && layout != HL_LAYOUT_STRING)) {
        return hl_cell_hash_by_parts(cell);
    }
    return layout == HL_LAYOUT_STRING ? hl_hash_text(hl_cell_string(cell))
                                      : hl_hash_combine(0, (uint64_t)hl_cell_integer(cell));
}

/* Of values that are not NULL. */
HL_INLINE bool hl_cells_equal(HlCell left, HlCell right) {
    switch (left.vector->type->layout) {
    case HL_LAYOUT_INT64:
        return hl_cell_integer(left) == hl_cell_integer(right);
    case HL_LAYOUT_STRING:
        return hl_texts_match(hl_cell_string(left), hl_cell_string(right));
    default:
        return hl_cell_compare(left, right) == 0;
    }
}

/* The outcomes that make a comparison true. */
enum { HL_LESS = 1, HL_EQUAL = 2, HL_GREATER = 4 };

/* Compares two flat vectors row by row. Rows that are not `live` get an arbitrary answer. */
void hl_vector_compare(const HlVector *left, const HlVector *right, size_t count,
                       const uint64_t *live, unsigned accepted, uint8_t *answers);
