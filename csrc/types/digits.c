#include "types/digits.h"

#include <math.h>

#include "types/charconv.h"

static void drop_last_zeros(HlDigits *digits) {
    while (digits->count && digits->digits[digits->count - 1] == '0') {
        digits->count--;
    }
    digits->point = digits->count ? digits->point : 0;
}

HlDigits hl_digits_of_decimal(HlDecimal value) {
    HlDigits digits = {.is_negative = value.unscaled < 0};
    digits.count = (int)hl_format_decimal(
        (HlDecimal){digits.is_negative ? -value.unscaled : value.unscaled, 0}, digits.digits);
    digits.point = digits.count - value.scale;
    drop_last_zeros(&digits);
    return digits;
}

HlDigits hl_digits_of_double(double value) {
    HlDigits digits = {.is_negative = signbit(value)};
    char text[32];
    const char *end = hl_shortest_scientific(text, text + sizeof text, fabs(value), false);
    const char *next = text;
    for (; *next != 'e'; next++) {
        digits.digits[digits.count] = *next;
        digits.count += *next != '.';
    }
    int64_t exponent = 0;
    hl_parse_any_integer((HlString){next + 1, (size_t)(end - next - 1)}, &exponent);
    digits.point = (int)exponent + 1;
    drop_last_zeros(&digits);
    return digits;
}

int hl_digits_compare_to_half(const HlDigits *digits, int64_t count) {
    if (count < 0 || count >= digits->count) {
        return -1;
    }
    return digits->digits[count] == '5' ? count + 1 < digits->count : digits->digits[count] - '5';
}

void hl_digits_round(HlDigits *digits, int64_t count, bool is_rounded_up) {
    if (count >= digits->count) {
        return;
    }
    digits->count = count < 0 ? 0 : (int)count;
    if (is_rounded_up) {
        while (digits->count && digits->digits[digits->count - 1] == '9') {
            digits->count--;
        }
        if (digits->count == 0) {
            digits->digits[digits->count++] = '0';
            digits->point++;
        }
        digits->digits[digits->count - 1]++;
    }
    drop_last_zeros(digits);
}

HL_INLINE char digit_at(const HlDigits *digits, int64_t place) {
    return (char)(place >= 0 && place < digits->count ? digits->digits[place] : '0');
}

void hl_digits_write(const HlDigits *digits, HlDigitLayout layout, HlBuffer *out) {
    size_t whole = hl_max(layout.whole, digits->point > 0 ? (size_t)digits->point : 0);
    char *room = hl_buffer_reserve(out, (2 * whole) + 1 + layout.fraction);
    if (!room) {
        return;
    }
    for (size_t left = whole; left > 0; left--) {
        if (layout.group && left < whole && left % layout.group == 0) {
            *room++ = ',';
        }
        *room++ = digit_at(digits, digits->point - (int64_t)left);
    }
    if (layout.fraction || layout.shows_point) {
        *room++ = '.';
    }
    for (size_t i = 0; i < layout.fraction; i++) {
        *room++ = digit_at(digits, digits->point + (int64_t)i);
    }
    out->length = (size_t)(room - out->data);
}
