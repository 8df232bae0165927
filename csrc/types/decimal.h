/* Decimal arithmetic on unscaled integers. Rounding is half away from zero. A function that returns
 * false met malformed text, a division by zero or an overflow, all of which Hive makes NULL. */
#pragma once

#include "types/number.h"

typedef struct HlDecimal {
    HlInt128 unscaled;
    int scale;
} HlDecimal;

extern const HlInt128 hl_powers_of_ten[HL_MAX_DECIMAL_PRECISION + 1];

HL_INLINE HlInt128 hl_power_of_ten(int exponent) { return hl_powers_of_ten[exponent]; }
int hl_decimal_digit_count(HlInt128 unscaled);

/* Each of these gives an unscaled value of the DECIMAL type `to`. */
HL_INLINE bool hl_decimal_convert(HlDecimal value, const HlType *to, HlInt128 *result);
bool hl_decimal_add(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result);
HL_INLINE bool hl_decimal_multiply(HlDecimal left, HlDecimal right, const HlType *to,
                                   HlInt128 *result);
HL_INLINE bool hl_decimal_divide(HlDecimal left, HlDecimal right, const HlType *to,
                                 HlInt128 *result);
bool hl_decimal_remainder(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result);
/* The remainder that has the divisor's sign. */
bool hl_decimal_modulo(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result);
bool hl_decimal_from_double(double value, bool as_float, const HlType *to, HlInt128 *result);
bool hl_parse_decimal(HlString text, const HlType *to, HlInt128 *result);

typedef enum HlRounding {
    HL_ROUND_HALF_UP,
    HL_ROUND_HALF_EVEN,
    HL_ROUND_FLOOR,
    HL_ROUND_CEILING,
    HL_ROUND_DOWN,
} HlRounding;

/* Keeps at most so many places after the point. Both they and the result's scale may be negative.
 */
HL_INLINE HlDecimal hl_decimal_round(HlDecimal value, int64_t places, HlRounding mode);
/* The same for the decimal that a double prints as. */
double hl_double_round(double value, int64_t places, HlRounding mode);
/* The same for many, which it gives in units of their last place. False if any that is `live` is
 * too big or too finely rounded for that. */
bool hl_doubles_round(const double *values, const uint64_t *live, size_t count, int64_t places,
                      HlRounding mode, double *units);
/* The whole part of steps * (value - start) / (end - start), for a value between those two. */
int64_t hl_decimal_interpolate(HlInt128 value, HlInt128 start, HlInt128 end, int64_t steps);

/* Keeps as many of the text's fraction digits as fit in 38 digits. */
bool hl_parse_exact_decimal(HlString text, HlDecimal *value);
/* Without the zeros that end its fraction. */
HlDecimal hl_decimal_normalize(HlDecimal value);
HL_INLINE double hl_decimal_to_double(HlDecimal value, bool as_float);
size_t hl_format_decimal(HlDecimal value, char *out);

/* ---- The usual value fits 64 bits, and takes less time to work on than a call would ---- */

HlDecimal hl_decimal_round_any(HlDecimal value, int64_t places, HlRounding mode);
bool hl_decimal_convert_any(HlDecimal value, const HlType *to, HlInt128 *result);
bool hl_decimal_multiply_any(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result);
bool hl_decimal_divide_any(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result);
double hl_decimal_any_to_double(HlDecimal value, bool as_float);

/* Whether a magnitude goes up by one. `order` compares what is dropped from it with a half. */
HL_INLINE bool hl_rounds_up(HlRounding mode, bool is_negative, bool is_odd, bool is_exact,
                            int order) {
    if (mode == HL_ROUND_HALF_UP || mode == HL_ROUND_HALF_EVEN) {
        return order + (mode == HL_ROUND_HALF_UP || is_odd) > 0;
    }
    return !is_exact & (mode == (is_negative ? HL_ROUND_FLOOR : HL_ROUND_CEILING));
}

HL_INLINE HlDecimal hl_decimal_round(HlDecimal value, int64_t places, HlRounding mode) {
    if (places >= value.scale) {
        return value;
    }
    int64_t narrow = (int64_t)value.unscaled;
    if (HL_UNLIKELY(narrow != value.unscaled || places < value.scale - HL_MAX_NARROW_PRECISION)) {
        return hl_decimal_round_any(value, places, mode);
    }
    uint64_t unit = (uint64_t)hl_power_of_ten(value.scale - (int)places);
    uint64_t size = hl_magnitude(narrow);
    int64_t kept = (int64_t)(size / unit);
    uint64_t dropped = size % unit;
    kept += hl_rounds_up(mode, narrow < 0, kept % 2, dropped == 0,
                         (dropped > unit / 2) - (dropped < unit / 2));
    return (HlDecimal){narrow < 0 ? -kept : kept, kept ? (int)places : 0};
}

HL_INLINE bool hl_decimal_convert(HlDecimal value, const HlType *to, HlInt128 *result) {
    value = hl_decimal_round(value, to->scale, HL_ROUND_HALF_UP);
    int missing = to->scale - value.scale;
    if (HL_UNLIKELY((int64_t)value.unscaled != value.unscaled ||
                    missing > HL_MAX_NARROW_PRECISION)) {
        return hl_decimal_convert_any(value, to, result);
    }
    *result = (HlInt128)(int64_t)value.unscaled * (int64_t)hl_power_of_ten(missing);
    return *result < hl_power_of_ten(to->precision) && *result > -hl_power_of_ten(to->precision);
}

/* Gives left * right / divisor, rounded. */
HL_INLINE bool hl_decimal_scale_by(int64_t left, int64_t right, int64_t divisor, const HlType *to,
                                   HlInt128 *result) {
    uint64_t unit = hl_magnitude(divisor);
    HlUint128 size = ((HlUint128)hl_magnitude(left) * hl_magnitude(right)) + (unit / 2);
    size = size >> 64 ? size / unit : (uint64_t)size / unit;
    HlInt128 sign = (left ^ right ^ divisor) >> 63;
    *result = ((HlInt128)size ^ sign) - sign;
    return (HlInt128)size < hl_power_of_ten(to->precision);
}

HL_INLINE bool hl_decimals_are_narrow(HlDecimal left, HlDecimal right, int shift) {
    return left.unscaled == (int64_t)left.unscaled && right.unscaled == (int64_t)right.unscaled &&
           shift >= 0 && shift <= HL_MAX_NARROW_PRECISION;
}

HL_INLINE bool hl_decimal_multiply(HlDecimal left, HlDecimal right, const HlType *to,
                                   HlInt128 *result) {
    int shift = left.scale + right.scale - to->scale;
    return hl_decimals_are_narrow(left, right, shift)
               ? hl_decimal_scale_by((int64_t)left.unscaled, (int64_t)right.unscaled,
                                     (int64_t)hl_power_of_ten(shift), to, result)
               : hl_decimal_multiply_any(left, right, to, result);
}

HL_INLINE bool hl_decimal_divide(HlDecimal left, HlDecimal right, const HlType *to,
                                 HlInt128 *result) {
    int shift = to->scale + right.scale - left.scale;
    return hl_decimals_are_narrow(left, right, shift) && right.unscaled != 0
               ? hl_decimal_scale_by((int64_t)left.unscaled, (int64_t)hl_power_of_ten(shift),
                                     (int64_t)right.unscaled, to, result)
               : hl_decimal_divide_any(left, right, to, result);
}

HL_INLINE double hl_decimal_to_double(HlDecimal value, bool as_float) {
    /* Both operands are exact, so their quotient is correctly rounded. */
    bool is_exact = !as_float && value.unscaled < (1LL << 53) && value.unscaled > -(1LL << 53) &&
                    value.scale >= 0 && value.scale <= HL_MAX_NARROW_PRECISION;
    return is_exact
               ? (double)(int64_t)value.unscaled / (double)(int64_t)hl_power_of_ten(value.scale)
               : hl_decimal_any_to_double(value, as_float);
}
