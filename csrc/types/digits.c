#include "types/digits.h"

static HlDigits without_last_zeros(HlDigits digits) {
    while (digits.count && digits.text[digits.count - 1] == '0') {
        digits.count--;
    }
    digits.point = digits.count ? digits.point : 0;
    return digits;
}

HlDigits hl_digits_of_decimal(HlDecimal value) {
    char text[HL_SCALAR_TEXT_SIZE];
    HlDigits digits = {
        .count = hl_format_decimal(
            (HlDecimal){value.unscaled < 0 ? -value.unscaled : value.unscaled, 0}, text)};
    memcpy(digits.text, text, digits.count);
    digits.point = (int)digits.count - value.scale;
    return without_last_zeros(digits);
}

HlDigits hl_digits_of_double(double value) {
    return without_last_zeros(hl_double_digits(value, false));
}

int hl_digits_compare_to_half(const HlDigits *digits, int64_t count) {
    if (count < 0 || (size_t)count >= digits->count) {
        return -1;
    }
    return digits->text[count] == '5' ? (size_t)count + 1 < digits->count
                                      : digits->text[count] - '5';
}

void hl_digits_round(HlDigits *digits, int64_t count, bool is_rounded_up) {
    digits->count = count < 0 ? 0 : hl_min(digits->count, (size_t)count);
    if (is_rounded_up) {
        while (digits->count && digits->text[digits->count - 1] == '9') {
            digits->count--;
        }
        if (digits->count == 0) {
            digits->text[digits->count++] = '0';
            digits->point++;
        }
        digits->text[digits->count - 1]++;
    }
    *digits = without_last_zeros(*digits);
}

HL_INLINE char digit_at(const HlDigits *digits, int64_t place) {
    return (char)((size_t)place < digits->count ? digits->text[place] : '0');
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
