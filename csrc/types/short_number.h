/* The numbers that files mostly hold, read eight digits at a time and with no branch on their
 * length. Each function may read HL_SHORT_NUMBER_PADDING bytes past the text, and gives false for
 * whatever is not short and plain, which the general parsers then judge. */
#pragma once

#include "base/hash.h"
#include "base/string.h"

enum { HL_SHORT_NUMBER_PADDING = 16 };

typedef struct HlShortNumber {
    int64_t unscaled; /* Without its sign. */
    size_t scale;     /* At most 8. */
    bool is_negative;
} HlShortNumber;

HL_INLINE int64_t hl_short_power_of_ten(size_t exponent) {
    static const int64_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    return powers[exponent];
}

/* The value of up to eight bytes. Sets bits in `*faults` if one is not a digit. */
HL_INLINE int64_t hl_read_eight_digits(const char *digits, size_t count, uint64_t *faults) {
    size_t half_shift = 32 - (4 * count);
    uint64_t word = (hl_load_word(digits) ^ 0x3030303030303030ULL) << half_shift << half_shift;
    *faults |= (word | (word + 0x7676767676767676ULL)) & 0x8080808080808080ULL;
    word = ((word * ((10 << 8) + 1)) >> 8) & 0x00FF00FF00FF00FFULL;
    word = ((word * ((100 << 16) + 1)) >> 16) & 0x0000FFFF0000FFFFULL;
    return (int64_t)((word * ((10000ULL << 32) + 1)) >> 32);
}

/* A minus sign, and up to sixteen digits. */
HL_INLINE bool hl_read_short_integer(HlString text, int64_t *value) {
    bool is_negative = text.data[0] == '-';
    text = hl_string_skip(text, is_negative);
    uint64_t faults = 0;
    if (text.length - 1 < 8) {
        *value = hl_read_eight_digits(text.data, text.length, &faults);
    } else if (text.length - 1 < 16) {
        *value = (hl_read_eight_digits(text.data, text.length - 8, &faults) * 100000000) +
                 hl_read_eight_digits(text.data + text.length - 8, 8, &faults);
    } else {
        return false;
    }
    *value = is_negative ? -*value : *value;
    return !faults;
}

/* A minus sign, one to seven digits, and a fraction of up to eight: a double holds them exactly. */
HL_INLINE bool hl_read_short_number(HlString text, HlShortNumber *number) {
    number->is_negative = text.data[0] == '-';
    text = hl_string_skip(text, number->is_negative);
    /* Digits have this bit, and a point does not. */
    uint64_t others = ~hl_load_word(text.data) & 0x1010101010101010ULL;
    size_t whole = hl_min((size_t)__builtin_ctzll(others | (1ULL << 63)) / 8, text.length);
    bool has_point = whole < text.length;
    number->scale = text.length - whole - has_point;
    if (whole == 0 || number->scale > 8 || (has_point & (text.data[whole] != '.'))) {
        return false;
    }
    uint64_t faults = 0;
    number->unscaled =
        (hl_read_eight_digits(text.data, whole, &faults) * hl_short_power_of_ten(number->scale)) +
        hl_read_eight_digits(text.data + whole + 1, number->scale, &faults);
    return !faults;
}
