/* Ordering and hashing values of one type. NULL equals NULL and comes first, at any depth. */
#pragma once

#include "vector/vector.h"

/* Negative, zero or positive. */
int hl_cell_compare(HlCell left, HlCell right);
/* Values that compare as equal hash alike. */
uint64_t hl_cell_hash(HlCell cell);

/* The outcomes that make a comparison true. */
enum { HL_LESS = 1, HL_EQUAL = 2, HL_GREATER = 4 };

/* Compares two flat vectors row by row. Rows that are not `live` get an arbitrary answer. */
void hl_vector_compare(const HlVector *left, const HlVector *right, size_t count,
                       const uint64_t *live, unsigned accepted, uint8_t *answers);
