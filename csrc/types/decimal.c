#include "types/decimal.h"

#include <gmp.h>
#include <math.h>

#include "base/bits.h"

#define E19 ((HlInt128)10000000000000000000ULL)

const HlInt128 hl_powers_of_ten[] = {
    1ULL,
    10ULL,
    100ULL,
    1000ULL,
    10000ULL,
    100000ULL,
    1000000ULL,
    10000000ULL,
    100000000ULL,
    1000000000ULL,
    10000000000ULL,
    100000000000ULL,
    1000000000000ULL,
    10000000000000ULL,
    100000000000000ULL,
    1000000000000000ULL,
    10000000000000000ULL,
    100000000000000000ULL,
    1000000000000000000ULL,
    10000000000000000000ULL,
    E19 * 10ULL,
    E19 * 100ULL,
    E19 * 1000ULL,
    E19 * 10000ULL,
    E19 * 100000ULL,
    E19 * 1000000ULL,
    E19 * 10000000ULL,
    E19 * 100000000ULL,
    E19 * 1000000000ULL,
    E19 * 10000000000ULL,
    E19 * 100000000000ULL,
    E19 * 1000000000000ULL,
    E19 * 10000000000000ULL,
    E19 * 100000000000000ULL,
    E19 * 1000000000000000ULL,
    E19 * 10000000000000000ULL,
    E19 * 100000000000000000ULL,
    E19 * 1000000000000000000ULL,
    E19 * 10000000000000000000ULL,
};

HL_INLINE uint64_t small_power(int64_t exponent) { return (uint64_t)hl_powers_of_ten[exponent]; }

static HlUint128 magnitude(HlInt128 value) {
    return value < 0 ? 0 - (HlUint128)value : (HlUint128)value;
}

static bool fits(HlInt128 value, int precision) {
    return magnitude(value) < (HlUint128)hl_power_of_ten(precision);
}

int hl_decimal_digit_count(HlInt128 unscaled) {
    int count = 1;
    while (count < HL_MAX_DECIMAL_PRECISION && !fits(unscaled, count)) {
        count++;
    }
    return count;
}

/* The processor divides 64 bits much sooner than the library does 128. */
HL_INLINE HlUint128 divide(HlUint128 dividend, HlUint128 divisor) {
    return (dividend | divisor) >> 64 ? dividend / divisor : (uint64_t)dividend / (uint64_t)divisor;
}

HL_INLINE HlInt128 divide_rounding(HlInt128 dividend, HlInt128 divisor) {
    HlUint128 quotient = divide(magnitude(dividend) + (magnitude(divisor) / 2), magnitude(divisor));
    return (HlInt128)((dividend < 0) != (divisor < 0) ? 0 - quotient : quotient);
}

HL_INLINE bool scale_up(HlInt128 value, int digits, HlInt128 *result) {
    if (digits == 0 || value == 0) {
        *result = value;
        return true;
    }
    return digits <= HL_MAX_DECIMAL_PRECISION &&
           !__builtin_mul_overflow(value, hl_power_of_ten(digits), result);
}

/* The value has been rounded already. */
bool hl_decimal_convert_any(HlDecimal value, const HlType *to, HlInt128 *result) {
    return scale_up(value.unscaled, to->scale - value.scale, result) &&
           fits(*result, to->precision);
}

HlDecimal hl_decimal_round_any(HlDecimal value, int64_t places, HlRounding mode) {
    /* Any unit beyond all the digits rounds them alike. */
    bool drops_all = places < value.scale - HL_MAX_DECIMAL_PRECISION;
    HlUint128 unit = drops_all ? ~(HlUint128)1
                               : (HlUint128)hl_power_of_ten(value.scale - (int)places);
    HlUint128 kept = divide(magnitude(value.unscaled), unit);
    HlUint128 dropped = magnitude(value.unscaled) - (kept * unit);
    kept += hl_rounds_up(mode, value.unscaled < 0, kept % 2, dropped == 0,
                         (dropped > unit / 2) - (dropped < unit / 2));
    return (HlDecimal){value.unscaled < 0 ? -(HlInt128)kept : (HlInt128)kept,
                       kept ? (int)places : 0};
}

/* ---- Intermediate results that need more than 128 bits ---- */

typedef enum { ADD, MULTIPLY, DIVIDE, REMAINDER, MODULO } Operation;

static void wide_scale_up(mpz_t value, int digits) {
    for (; digits > 0; digits -= 19) {
        mpz_mul_ui(value, value, small_power(digits < 19 ? digits : 19));
    }
}

static void wide_init_unsigned(mpz_t wide, HlUint128 bits) {
    mpz_init(wide);
    mpz_import(wide, 1, -1, sizeof bits, 0, 0, &bits);
}

static void wide_init(mpz_t wide, HlInt128 value) {
    wide_init_unsigned(wide, magnitude(value));
    if (value < 0) {
        mpz_neg(wide, wide);
    }
}

/* Rounds the fraction numerator / denominator, and spoils both. */
static bool wide_round(mpz_t numerator, mpz_t denominator, const HlType *to, HlInt128 *result) {
    bool negative = mpz_sgn(numerator) * mpz_sgn(denominator) < 0;
    mpz_abs(numerator, numerator);
    mpz_abs(denominator, denominator);
    wide_scale_up(numerator, to->scale);
    mpz_mul_2exp(numerator, numerator, 1);
    mpz_add(numerator, numerator, denominator);
    mpz_mul_2exp(denominator, denominator, 1);
    mpz_tdiv_q(numerator, numerator, denominator);
    if (mpz_sizeinbase(numerator, 2) > 127) {
        return false;
    }
    HlInt128 bits = 0;
    mpz_export(&bits, NULL, -1, sizeof bits, 0, 0, numerator);
    *result = negative ? -bits : bits;
    return fits(bits, to->precision);
}

static bool wide_calculate(Operation operation, HlDecimal left, HlDecimal right, const HlType *to,
                           HlInt128 *result) {
    int scale = left.scale > right.scale ? left.scale : right.scale;
    mpz_t numerator;
    mpz_t operand;
    mpz_t denominator;
    wide_init(numerator, left.unscaled);
    wide_init(operand, right.unscaled);
    wide_init(denominator, hl_power_of_ten(scale));
    wide_scale_up(numerator, scale - left.scale);
    wide_scale_up(operand, scale - right.scale);
    switch (operation) {
    case ADD:
        mpz_add(numerator, numerator, operand);
        break;
    case MULTIPLY:
        mpz_mul(numerator, numerator, operand);
        wide_scale_up(denominator, scale);
        break;
    case DIVIDE:
        mpz_set(denominator, operand);
        break;
    case REMAINDER:
        mpz_tdiv_r(numerator, numerator, operand);
        break;
    case MODULO:
        mpz_fdiv_r(numerator, numerator, operand);
        break;
    }
    bool exists = wide_round(numerator, denominator, to, result);
    mpz_clears(numerator, operand, denominator, NULL);
    return exists;
}

static HlUint128 distance(HlInt128 from, HlInt128 to) {
    return from < to ? (HlUint128)to - (HlUint128)from : (HlUint128)from - (HlUint128)to;
}

int64_t hl_decimal_interpolate(HlInt128 value, HlInt128 start, HlInt128 end, int64_t steps) {
    HlUint128 part = distance(start, value);
    HlUint128 whole = distance(start, end);
    if (part >> 64 == 0) {
        return (int64_t)divide(part * (uint64_t)steps, whole);
    }
    mpz_t numerator;
    mpz_t denominator;
    wide_init_unsigned(numerator, part);
    wide_init_unsigned(denominator, whole);
    mpz_mul_si(numerator, numerator, steps);
    mpz_tdiv_q(numerator, numerator, denominator);
    int64_t result = mpz_get_si(numerator);
    mpz_clears(numerator, denominator, NULL);
    return result;
}

/* ---- Arithmetic ---- */

static bool align_scales(HlDecimal left, HlDecimal right, HlDecimal *first, HlInt128 *second) {
    first->scale = left.scale > right.scale ? left.scale : right.scale;
    return scale_up(left.unscaled, first->scale - left.scale, &first->unscaled) &&
           scale_up(right.unscaled, first->scale - right.scale, second);
}

bool hl_decimal_add(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result) {
    HlDecimal sum;
    HlInt128 addend = 0;
    if (align_scales(left, right, &sum, &addend) &&
        !__builtin_add_overflow(sum.unscaled, addend, &sum.unscaled)) {
        return hl_decimal_convert(sum, to, result);
    }
    return wide_calculate(ADD, left, right, to, result);
}

bool hl_decimal_multiply_any(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result) {
    HlDecimal product = {.scale = left.scale + right.scale};
    if (!__builtin_mul_overflow(left.unscaled, right.unscaled, &product.unscaled)) {
        return hl_decimal_convert(product, to, result);
    }
    return wide_calculate(MULTIPLY, left, right, to, result);
}

bool hl_decimal_divide_any(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result) {
    if (right.unscaled == 0) {
        return false;
    }
    int shift = to->scale + right.scale - left.scale;
    HlInt128 dividend = 0;
    if (shift >= 0 && scale_up(left.unscaled, shift, &dividend)) {
        *result = divide_rounding(dividend, right.unscaled);
        return fits(*result, to->precision);
    }
    return wide_calculate(DIVIDE, left, right, to, result);
}

static bool take_remainder(Operation operation, HlDecimal left, HlDecimal right, const HlType *to,
                           HlInt128 *result) {
    if (right.unscaled == 0) {
        return false;
    }
    HlDecimal remainder;
    HlInt128 divisor = 0;
    if (align_scales(left, right, &remainder, &divisor)) {
        remainder.unscaled %= divisor;
        if (operation == MODULO && remainder.unscaled &&
            (remainder.unscaled < 0) != (divisor < 0)) {
            remainder.unscaled += divisor;
        }
        return hl_decimal_convert(remainder, to, result);
    }
    return wide_calculate(operation, left, right, to, result);
}

bool hl_decimal_remainder(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result) {
    return take_remainder(REMAINDER, left, right, to, result);
}

bool hl_decimal_modulo(HlDecimal left, HlDecimal right, const HlType *to, HlInt128 *result) {
    return take_remainder(MODULO, left, right, to, result);
}

HlDecimal hl_decimal_normalize(HlDecimal value) {
    while (value.scale > 0 && value.unscaled % 10 == 0) {
        value = (HlDecimal){value.unscaled / 10, value.scale - 1};
    }
    return value;
}

/* ---- Text ---- */

/* A number's first 38 significant digits, the one after them, and where its point is. */
typedef struct {
    HlDecimal value;
    int next_digit;
} Digits;

enum { MAX_EXPONENT = 99 };

static bool read_digits(HlString text, Digits *digits) {
    text = hl_string_trim(text);
    bool negative = text.length && text.data[0] == '-';
    size_t i = negative || (text.length && text.data[0] == '+');
    HlInt128 unscaled = 0;
    int64_t scale = 0;
    bool in_fraction = false;
    bool has_digit = false;
    int next_digit = -1;
    for (; i < text.length && (hl_is_digit(text.data[i]) || (text.data[i] == '.' && !in_fraction));
         i++) {
        if (text.data[i] == '.') {
            in_fraction = true;
            continue;
        }
        has_digit = true;
        if (unscaled < E19 * (E19 / 10)) {
            unscaled = (unscaled * 10) + (text.data[i] - '0');
            scale += in_fraction;
        } else {
            next_digit = next_digit < 0 ? text.data[i] - '0' : next_digit;
            scale -= !in_fraction;
        }
    }
    int64_t exponent = 0;
    if (i < text.length) {
        HlString rest = hl_string_skip(text, i + 1);
        if (hl_to_lower(text.data[i]) != 'e' || memchr(rest.data, '.', rest.length) ||
            !hl_parse_integer(rest, &exponent) || exponent > MAX_EXPONENT ||
            exponent < -MAX_EXPONENT) {
            return false;
        }
    }
    *digits = (Digits){{negative ? -unscaled : unscaled, (int)(scale - exponent)}, next_digit};
    return has_digit;
}

/* The digit that did not fit matters only when no other digit is dropped. */
static bool round_digits(Digits digits, const HlType *to, HlInt128 *result) {
    if (digits.next_digit >= 5 && digits.value.scale <= to->scale) {
        digits.value.unscaled += digits.value.unscaled < 0 ? -1 : 1;
    }
    return hl_decimal_convert(digits.value, to, result);
}

/* The usual field: at most 18 digits in all, and no more of them after the point than fit. */
static bool parse_plain(HlString text, const HlType *to, HlInt128 *result) {
    if (text.length == 0 || text.length > HL_MAX_NARROW_PRECISION) {
        return false;
    }
    uint64_t unscaled = 0;
    size_t point = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (hl_is_digit(text.data[i])) {
            unscaled = (unscaled * 10) + (uint64_t)(text.data[i] - '0');
        } else if (text.data[i] == '.' && point == 0 && i > 0) {
            point = i + 1;
        } else {
            return false;
        }
    }
    int missing = to->scale - (point ? (int)(text.length - point) : 0);
    if (missing < 0 || missing > HL_MAX_NARROW_PRECISION) {
        return false;
    }
    *result = (HlInt128)((HlUint128)unscaled * small_power(missing));
    return *result < hl_power_of_ten(to->precision);
}

bool hl_parse_decimal(HlString text, const HlType *to, HlInt128 *result) {
    Digits digits;
    return parse_plain(text, to, result) ||
           (read_digits(text, &digits) && round_digits(digits, to, result));
}

bool hl_parse_exact_decimal(HlString text, HlDecimal *value) {
    Digits digits;
    if (!read_digits(text, &digits)) {
        return false;
    }
    int scale = digits.value.scale < 0
                    ? 0
                    : (int)hl_min((size_t)digits.value.scale, HL_MAX_DECIMAL_PRECISION);
    value->scale = scale;
    return round_digits(digits, &(HlType){.precision = HL_MAX_DECIMAL_PRECISION, .scale = scale},
                        &value->unscaled);
}

size_t hl_format_decimal(HlDecimal value, char *out) {
    int64_t narrow = (int64_t)value.unscaled;
    if (narrow == value.unscaled && value.scale >= 0 && value.scale <= HL_MAX_FIXED_PLACES) {
        return hl_format_fixed(narrow, value.scale, out);
    }
    char digits[HL_SCALAR_TEXT_SIZE];
    char *first = digits + sizeof digits;
    HlUint128 rest = magnitude(value.unscaled);
    for (int place = 0; rest || place <= value.scale; place++) {
        if (place == value.scale && place > 0) {
            *--first = '.';
        }
        HlUint128 quotient = rest >> 64 ? rest / 10 : (uint64_t)rest / 10;
        *--first = (char)('0' + (int)(rest - (quotient * 10)));
        rest = quotient;
    }
    if (value.unscaled < 0) {
        *--first = '-';
    }
    size_t length = (size_t)(digits + sizeof digits - first);
    memcpy(out, first, length);
    return length;
}

/* ---- Doubles, which count as the digits that they print as, so that 0.1 is exactly 0.1 ---- */

static HlDecimal decimal_of(double value, bool as_float) {
    HlDigits digits = hl_double_digits(value, as_float);
    int64_t unscaled = 0;
    hl_parse_integer((HlString){digits.text, digits.count}, &unscaled);
    return (HlDecimal){value < 0 ? -unscaled : unscaled, (int)digits.count - digits.point};
}

/* Ten to that power; or if rounding must go by the printed digits, NaN. */
static double factor_for(int64_t places, HlRounding mode) {
    bool is_usual = places >= 0 && places <= HL_MAX_NARROW_PRECISION &&
                    (mode == HL_ROUND_HALF_UP || mode == HL_ROUND_HALF_EVEN);
    return is_usual ? (double)(int64_t)small_power(places) : NAN;
}

/* A halfway point of at most 15 digits prints as itself, so a double can be compared with it. */
HL_INLINE bool is_short(double value, double factor) { return isless(fabs(value) * factor, 1e14); }

/* A short value times the factor, rounded. It has no branch, so that a loop can be vectorized. */
HL_INLINE double round_short(double value, double factor, HlRounding mode) {
    double size = fabs(value);
    double below = rint((size * factor) - 0.5);
    double halfway = (below + 0.5) / factor;
    bool tie_goes_up = (mode == HL_ROUND_HALF_UP) | (rint(below / 2) != below / 2);
    bool goes_up = isgreater(size, halfway) | ((size == halfway) & tie_goes_up);
    return copysign(below + (goes_up ? 1.0 : 0.0), value) + 0.0;
}

HL_VECTORIZED bool hl_doubles_round(const double *values, const uint64_t *live, size_t count,
                                    int64_t places, HlRounding mode, double *restrict units) {
    double factor = factor_for(places, mode);
    int64_t misfits = 0;
    for (size_t i = 0; i < count; i++) {
        units[i] = round_short(values[i], factor, mode);
        misfits += !is_short(values[i], factor);
    }
    for (size_t i = 0; misfits && i < count; i++) {
        if (hl_bit_get(live, i) && !is_short(values[i], factor)) {
            return false;
        }
    }
    return !isnan(factor);
}

bool hl_decimal_from_double(double value, bool as_float, const HlType *to, HlInt128 *result) {
    double factor = factor_for(to->scale, HL_ROUND_HALF_UP);
    if (!as_float && is_short(value, factor)) {
        *result = (int64_t)round_short(value, factor, HL_ROUND_HALF_UP);
        return fits(*result, to->precision);
    }
    return isfinite(value) && hl_decimal_convert(decimal_of(value, as_float), to, result);
}

double hl_decimal_any_to_double(HlDecimal value, bool as_float) {
    char text[HL_SCALAR_TEXT_SIZE];
    size_t length = hl_format_decimal((HlDecimal){value.unscaled, 0}, text);
    text[length++] = 'e';
    length += hl_format_integer(-value.scale, text + length);
    double result = 0;
    hl_parse_double((HlString){text, length}, as_float, &result);
    return result;
}

double hl_double_round(double value, int64_t places, HlRounding mode) {
    double factor = factor_for(places, mode);
    if (is_short(value, factor)) {
        return round_short(value, factor, mode) / factor;
    }
    return isfinite(value) ? hl_decimal_to_double(
                                 hl_decimal_round(decimal_of(value, false), places, mode), false)
                           : value;
}
