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
bool hl_decimal_from_double(double value, bool as_float, const HlType *to, HlInt128 *result);
bool hl_parse_decimal(HlString text, const HlType *to, HlInt128 *result);

/* Keeps as many of the text's fraction digits as fit in 38 digits. */
bool hl_parse_exact_decimal(HlString text, HlDecimal *value);
/* Without the zeros that end its fraction. */
HlDecimal hl_decimal_normalize(HlDecimal value);
double hl_decimal_to_double(HlDecimal value, bool as_float);
size_t hl_format_decimal(HlDecimal value, char *out);
