/* Integers and floating-point numbers to and from Hive's text. */
#pragma once

#include "types/type.h"

/* Room for any number, date, timestamp or interval as text. Formatters return the length. */
enum { HL_SCALAR_TEXT_SIZE = 96 };

/* The digits that a finite number prints with, and how many of them come before the point. */
typedef struct HlDigits {
    char text[HL_MAX_DECIMAL_PRECISION + 2];
    size_t count;
    int point; /* May be negative, or more than `count`. */
} HlDigits;

HlDigits hl_double_digits(double value, bool as_float);

HL_INLINE uint64_t hl_magnitude(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

/* It may write eight bytes even for a number of fewer digits. */
size_t hl_format_integer(int64_t value, char *out);
enum { HL_MAX_FIXED_PLACES = 16 };
/* The same with so many of its digits after a point. */
size_t hl_format_fixed(int64_t value, int places, char *out);
/* As Java's Double.toString, or Float.toString. */
size_t hl_format_double(double value, bool as_float, char *out);

bool hl_parse_any_integer(HlString text, int64_t *value);

/* As LazyLong: a sign, digits, and a fraction that is dropped. False if malformed or too big. */
HL_INLINE bool hl_parse_integer(HlString text, int64_t *value) {
    if (text.length == 0 || text.length > HL_MAX_NARROW_PRECISION) {
        return hl_parse_any_integer(text, value);
    }
    int64_t plain = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (HL_UNLIKELY(!hl_is_digit(text.data[i]))) {
            return hl_parse_any_integer(text, value);
        }
        plain = (plain * 10) + (text.data[i] - '0');
    }
    *value = plain;
    return true;
}

/* As Java's Double.parseDouble, or Float.parseFloat. */
bool hl_parse_double(HlString text, bool as_float, double *value);

/* Java's casts: NaN is 0, and the rest saturates. Types narrower than INT then wrap. */
HL_INLINE int64_t hl_double_to_integer(double value, HlTypeKind kind) {
    int64_t most = kind == HL_BIGINT ? INT64_MAX : INT32_MAX;
    if (HL_UNLIKELY(!(__builtin_fabs(value) < (double)most + 1))) {
        return __builtin_isnan(value) ? 0 : hl_integer_wrap(value > 0 ? most : ~most, kind);
    }
    return hl_integer_wrap((int64_t)value, kind);
}

/* A total order in which NaN is greatest and equal to itself, and the two zeros are equal. */
HL_INLINE int hl_double_compare(double left, double right) {
    if (HL_UNLIKELY(__builtin_isunordered(left, right))) {
        return !!__builtin_isnan(left) - !!__builtin_isnan(right);
    }
    return (left > right) - (left < right);
}

/* One bit pattern for all the values that compare as equal. */
HL_INLINE double hl_double_canonical(double value) {
    return __builtin_isnan(value) ? __builtin_nan("") : value + 0.0;
}
