#include "types/number.h"

#include <float.h>
#include <math.h>

#include "types/charconv.h"
#include "types/java_digits.h"

/* A byte for each of eight decimal digits, the first of them lowest. */
HL_INLINE uint64_t spread_digits(uint64_t value) {
    uint64_t fours = (value / 10000) | ((value % 10000) << 32);
    uint64_t hundreds = ((fours * 10486) >> 20) & 0x0000007F0000007FULL;
    uint64_t twos = hundreds | ((fours - (100 * hundreds)) << 16);
    uint64_t tens = ((twos * 103) >> 10) & 0x000F000F000F000FULL;
    return tens | ((twos - (10 * tens)) << 8);
}

static char *write_unsigned(uint64_t value, char *out) {
    enum { EIGHT_DIGITS = 100000000 };
    uint64_t digits = spread_digits(value % EIGHT_DIGITS);
    size_t zeros = (size_t)__builtin_ctzll(digits | (1ULL << 56)) / 8;
    if (value >= EIGHT_DIGITS) {
        out = write_unsigned(value / EIGHT_DIGITS, out);
        zeros = 0;
    }
    memcpy(out, &(uint64_t){(digits | 0x3030303030303030ULL) >> (8 * zeros)}, sizeof digits);
    return out + sizeof digits - zeros;
}

size_t hl_format_integer(int64_t value, char *out) {
    *out = '-';
    return (size_t)(write_unsigned(hl_magnitude(value), out + (value < 0)) - out);
}

static size_t write_word(char *out, HlString word) {
    memcpy(out, word.data, word.length);
    return word.length;
}

/* Writes `digits` with `whole` of them before the point, and at least one digit on each side. */
static char *write_with_point(char *out, HlString digits, int whole) {
    int count = (int)digits.length;
    int end = count > whole ? count : whole + 1;
    for (int place = whole > 0 ? 0 : whole - 1; place < end; place++) {
        if (place == whole) {
            *out++ = '.';
        }
        *out++ = (char)(place >= 0 && place < count ? digits.data[place] : '0');
    }
    return out;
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
    HlDigits digits = hl_double_digits(value, as_float);
    HlString text = {digits.text, digits.count};
    char *next = out;
    if (signbit(value)) {
        *next++ = '-';
    }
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
