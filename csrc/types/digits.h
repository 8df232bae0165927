/* Rounding and laying out a number's digits, as Java's formatters do. The sign is the caller's.
 * Here the last digit is never a zero, so zero has no digits. */
#pragma once

#include "base/buffer.h"
#include "types/decimal.h"

HlDigits hl_digits_of_decimal(HlDecimal value);
/* For a finite value. */
HlDigits hl_digits_of_double(double value);

/* Whether what follows the first `count` places is less than a half (negative), or more. */
int hl_digits_compare_to_half(const HlDigits *digits, int64_t count);
/* Keeps the first `count` places, which may be none or fewer. */
void hl_digits_round(HlDigits *digits, int64_t count, bool is_rounded_up);

HL_INLINE size_t hl_digits_fraction_length(const HlDigits *digits) {
    return (int)digits->count > digits->point ? (size_t)((int)digits->count - digits->point) : 0;
}

typedef struct HlDigitLayout {
    size_t whole;     /* At least this many places before the point. */
    size_t fraction;  /* Exactly this many after it. */
    size_t group;     /* The places between commas; 0 for no commas. */
    bool shows_point; /* Even with no fraction. */
} HlDigitLayout;

void hl_digits_write(const HlDigits *digits, HlDigitLayout layout, HlBuffer *out);
