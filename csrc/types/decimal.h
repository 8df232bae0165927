/* Decimal arithmetic on unscaled integers. Rounding is half away from zero. A function that returns
 * false met malformed text, a division by zero or an overflow, all of which Hive makes NULL. */
#pragma once

#include "types/number.h"

typedef struct HlDecimal {
    HlInt128 unscaled;
    int scale;
} HlDecimal;

/* For exponents from 0 to 38. */
HlInt128 hl_power_of_ten(int exponent);
int hl_decimal_digit_count(HlInt128 unscaled);

/* Each of these gives an unscaled value of the DECIMAL type `to`. */
bool hl_decimal_convert(HlDecimal value, const HlType *to, HlInt128 *result);
bool hl_decimal_add(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result);
bool hl_decimal_multiply(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result);
bool hl_decimal_divide(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result);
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
HlDecimal hl_decimal_round(HlDecimal value, int64_t places, HlRounding mode);
/* The same for the decimal that a double prints as. */
double hl_double_round(double value, int64_t places, HlRounding mode);
/* The whole part of steps * (value - start) / (end - start), for a value between those two. */
int64_t hl_decimal_interpolate(HlInt128 value, HlInt128 start, HlInt128 end, int64_t steps);

/* Keeps as many of the text's fraction digits as fit in 38 digits. */
bool hl_parse_exact_decimal(HlString text, HlDecimal *value);
/* Without the zeros that end its fraction. */
HlDecimal hl_decimal_normalize(HlDecimal value);
double hl_decimal_to_double(HlDecimal value, bool as_float);
size_t hl_format_decimal(HlDecimal value, char *out);
