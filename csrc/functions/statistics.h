/* What the statistical aggregates share. */
#pragma once

#include "functions/function.h"
#include "types/number.h"

/* For `bind`: converts to DOUBLE an argument that is a number or a timestamp, or perhaps text. */
HlStatus hl_binding_take_double(HlBinding *binding, size_t argument, bool takes_text, HlError *err);
/* A `bind` that does so for two arguments, neither of them text. */
HlStatus hl_binding_take_pair(HlBinding *binding, HlError *err);

/* A double as an integer of the same order, with NaN last, and back. */
HL_INLINE int64_t hl_ordinal_of(double value) {
    int64_t bits = 0;
    memcpy(&bits, &(double){__builtin_isnan(value) ? __builtin_nan("") : value}, sizeof bits);
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

HL_INLINE double hl_ordinal_value(int64_t ordinal) {
    double value = 0;
    memcpy(&value, &(int64_t){ordinal < 0 ? ordinal ^ INT64_MAX : ordinal}, sizeof value);
    return value;
}

void hl_ordinals_sort(int64_t *values, size_t count);
/* Moves to `position` the value that sorting would put there, with no greater one before it and no
 * lesser one after, and gives it. */
int64_t hl_ordinals_select(int64_t *values, size_t count, size_t position);
