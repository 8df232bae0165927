#include "types/number.h"

#include <float.h>
#include <math.h>

#include "base/words.h"
#include "types/charconv.h"
#include "types/decimal.h"
#include "types/java_digits.h"

enum { EIGHT_DIGITS = 100000000 };

/* A byte for each of eight decimal digits, the first of them lowest. */
HL_INLINE uint64_t spread_digits(uint64_t value) {
    uint64_t fours = (value / 10000) | ((value % 10000) << 32);
    uint64_t hundreds = ((fours * 10486) >> 20) & 0x0000007F0000007FULL;
    uint64_t twos = hundreds | ((fours - (100 * hundreds)) << 16);
    uint64_t tens = ((twos * 103) >> 10) & 0x000F000F000F000FULL;
    return tens | ((twos - (10 * tens)) << 8);
}

/* Writes eight bytes, of which the digits after the first `skipped` count. */
HL_INLINE char *write_spread(uint64_t digits, size_t skipped, char *out) {
    memcpy(out, &(uint64_t){(digits | 0x3030303030303030ULL) >> (8 * skipped)}, sizeof digits);
    return out + sizeof digits - skipped;
}

/* For a value of up to eight digits. */
HL_INLINE char *write_short(uint64_t value, char *out) {
    uint64_t digits = spread_digits(value);
    return write_spread(digits, (size_t)__builtin_ctzll(digits | (1ULL << 56)) / 8, out);
}

HL_INLINE char *write_unsigned(uint64_t value, char *out) {
    if (value < EIGHT_DIGITS) {
        return write_short(value, out);
    }
    uint64_t high = value / EIGHT_DIGITS;
    out = high < EIGHT_DIGITS ? write_short(high, out)
                              : write_spread(spread_digits(high % EIGHT_DIGITS), 0,
                                             write_short(high / EIGHT_DIGITS, out));
    return write_spread(spread_digits(value % EIGHT_DIGITS), 0, out);
}

size_t hl_format_integer(int64_t value, char *out) {
    *out = '-';
    return (size_t)(write_unsigned(hl_magnitude(value), out + (value < 0)) - out);
}

size_t hl_format_fixed(int64_t value, int places, char *out) {
    uint64_t unit = (uint64_t)hl_power_of_ten(places);
    uint64_t fraction = hl_magnitude(value) % unit;
    *out = '-';
    char *next = write_unsigned(hl_magnitude(value) / unit, out + (value < 0));
    if (places > 0) {
        *next++ = '.';
        if (places > 8) {
            next =
                write_spread(spread_digits(fraction / EIGHT_DIGITS), (size_t)(16 - places), next);
        }
        next = write_spread(spread_digits(fraction % EIGHT_DIGITS), 8 - hl_min((size_t)places, 8),
                            next);
    }
    return (size_t)(next - out);
}

static size_t write_word(char *out, HlString word) {
    memcpy(out, word.data, word.length);
    return word.length;
}

/* Writes `digits` with `whole` of them before the point, and at least one digit on each side. */
static char *write_with_point(char *out, HlString digits, int whole) {
    int count = (int)digits.length;
    if (whole > 0 && whole < count) {
        hl_copy_bytes(out, digits.data, (size_t)whole);
        out[whole] = '.';
        hl_copy_bytes(out + whole + 1, digits.data + whole, (size_t)(count - whole));
        return out + count + 1;
    }
    int end = count > whole ? count : whole + 1;
    for (int place = whole > 0 ? 0 : whole - 1; place < end; place++) {
        if (place == whole) {
            *out++ = '.';
        }
        *out++ = (char)(place >= 0 && place < count ? digits.data[place] : '0');
    }
    return out;
}

/* Most doubles were once text with a few places. This gives such a one times 10^8, and else 0. No
 * two numbers of 15 digits are the same double, so these are its fewest digits. */
HL_INLINE uint64_t in_eight_places(double size) {
    int64_t scaled = size >= 1e-3 && size < 1e7 ? (int64_t)((size * EIGHT_DIGITS) + 0.5) : 0;
    return (double)scaled / EIGHT_DIGITS == size ? (uint64_t)scaled : 0;
}

/* Java 17 prints a whole number from the integer, less the digits that it takes to be noise. That
 * is often more than the fewest: the float 1.2345679E8 is 1.23456792E8. */
static HlDigits whole_digits(uint64_t value, bool as_float) {
    int noise_bits = 62 - __builtin_clzll(value | 1) - (as_float ? FLT_MANT_DIG : DBL_MANT_DIG);
    uint64_t unit = 1;
    while (noise_bits > 0 && unit * 10 <= 1ULL << noise_bits) {
        unit *= 10;
    }
    HlDigits digits;
    digits.count = hl_format_integer(
        (int64_t)(unit == 1 ? value : (value + (unit / 2)) / unit * unit), digits.text);
    digits.point = (int)digits.count;
    while (digits.count > 1 && digits.text[digits.count - 1] == '0') {
        digits.count--;
    }
    return digits;
}

HlDigits hl_double_digits(double value, bool as_float) {
    value = fabs(value);
    if (value < 0x1p63 && value == (double)(int64_t)value) {
        return whole_digits((uint64_t)value, as_float);
    }
    uint64_t scaled = as_float ? 0 : in_eight_places(value);
    if (scaled) {
        HlDigits digits = whole_digits(scaled, false);
        digits.point -= 8;
        return digits;
    }
    if (HL_UNLIKELY(value >= 0x1p63 || (value < 0x1p-10 && frexp(value, &(int){0}) == 0.5) ||
                    value < (as_float ? FLT_MIN : DBL_MIN))) {
        return hl_java_digits(value, as_float);
    }
    HlDigits digits;
    char *text = digits.text;
    char *end = hl_shortest_scientific(text, text + sizeof digits.text, value, as_float);
    char *marker = memchr(text, 'e', (size_t)(end - text));
    int64_t exponent = 0;
    hl_parse_any_integer((HlString){marker + 1, (size_t)(end - marker - 1)}, &exponent);
    digits.point = (int)exponent + 1;
    digits.count = text[1] == '.' ? (size_t)(marker - text - 1) : 1;
    memmove(text + 1, text + 2, digits.count - 1);
    return digits;
}

size_t hl_format_double(double value, bool as_float, char *out) {
    if (isnan(value)) {
        return write_word(out, HL_LITERAL("NaN"));
    }
    if (isinf(value)) {
        return write_word(out, value > 0 ? HL_LITERAL("Infinity") : HL_LITERAL("-Infinity"));
    }
    *out = '-';
    char *next = out + (signbit(value) != 0);
    uint64_t scaled = as_float ? 0 : in_eight_places(fabs(value));
    if (scaled) {
        uint64_t fraction = spread_digits(scaled % EIGHT_DIGITS);
        next = write_short(scaled / EIGHT_DIGITS, next);
        *next = '.';
        return (size_t)(write_spread(fraction, 0, next + 1) - out) -
               ((size_t)__builtin_clzll(fraction | 1) / 8);
    }
    HlDigits digits = hl_double_digits(value, as_float);
    HlString text = {digits.text, digits.count};
    if (digits.point >= -2 && digits.point <= 7) {
        return (size_t)(write_with_point(next, text, digits.point) - out);
    }
    next = write_with_point(next, text, 1);
    *next++ = 'E';
    return (size_t)(next - out) + hl_format_integer(digits.point - 1, next);
}

static bool take_sign(HlString *text) {
    bool negative = text->length && text->data[0] == '-';
    if (negative || (text->length && text->data[0] == '+')) {
        *text = hl_string_skip(*text, 1);
    }
    return negative;
}

bool hl_parse_any_integer(HlString text, int64_t *value) {
    bool negative = take_sign(&text);
    int64_t negated = 0; /* The negative range is the larger. */
    size_t i = 0;
    for (; i < text.length && hl_is_digit(text.data[i]); i++) {
        if (__builtin_mul_overflow(negated, 10, &negated) ||
            __builtin_sub_overflow(negated, text.data[i] - '0', &negated)) {
            return false;
        }
    }
    if (i < text.length && text.data[i] == '.') {
        do {
            i++;
        } while (i < text.length && hl_is_digit(text.data[i]));
    }
    if (text.length == 0 || i < text.length || (!negative && negated == INT64_MIN)) {
        return false;
    }
    *value = negative ? negated : -negated;
    return true;
}

static bool parse_magnitude(HlString text, bool as_float, double *value) {
    if (text.length == 0) {
        return false;
    }
    if (!hl_is_digit(text.data[0]) && text.data[0] != '.') {
        bool is_nan = hl_string_equals(text, HL_LITERAL("NaN"));
        *value = is_nan ? NAN : INFINITY;
        return is_nan || hl_string_equals(text, HL_LITERAL("Infinity"));
    }
    char suffix = hl_to_lower(text.data[text.length - 1]);
    text.length -= suffix == 'd' || suffix == 'f';
    bool hexadecimal = text.length > 2 && text.data[0] == '0' && hl_to_lower(text.data[1]) == 'x';
    if (hexadecimal) {
        text = hl_string_skip(text, 2);
        if (text.data[0] == '-' ||
            (!memchr(text.data, 'p', text.length) && !memchr(text.data, 'P', text.length))) {
            return false;
        }
    }
    return hl_read_floating(text.data, text.data + text.length, hexadecimal, as_float, value);
}

bool hl_parse_double(HlString text, bool as_float, double *value) {
    text = hl_string_trim(text);
    bool negative = take_sign(&text);
    if (!parse_magnitude(text, as_float, value)) {
        return false;
    }
    *value = negative ? -*value : *value;
    return true;
}
