/* A number as decimal digits, to round and lay out as Java's formatters do. */
#pragma once

#include "base/buffer.h"
#include "types/decimal.h"

typedef struct HlDigits {
    char digits[HL_SCALAR_TEXT_SIZE]; /* Neither the first nor the last is a zero. */
    int count;                        /* 0 for zero. */
    int point;                        /* How many places stand before the point; may be negative. */
    bool is_negative;
} HlDigits;

HlDigits hl_digits_of_decimal(HlDecimal value);
/* The shortest digits that read back as a finite value. */
HlDigits hl_digits_of_double(double value);

/* Keeps the first `count` places, which may be none or fewer. */
void hl_digits_round(HlDigits *digits, int64_t count, bool is_rounded_up);
/* Whether the places after the first `count` come to less than a half (negative), or more. */
int hl_digits_compare_to_half(const HlDigits *digits, int64_t count);

HL_INLINE size_t hl_digits_fraction_length(const HlDigits *digits) {
    return digits->count > digits->point ? (size_t)(digits->count - digits->point) : 0;
}

typedef struct HlDigitLayout {
    size_t whole;     /* At least this many places before the point. */
    size_t fraction;  /* Exactly this many after it. */
    size_t group;     /* The places between commas; 0 for no commas. */
    bool shows_point; /* Even with no fraction. */
} HlDigitLayout;

/* Without the sign. */
void hl_digits_write(const HlDigits *digits, HlDigitLayout layout, HlBuffer *out);
