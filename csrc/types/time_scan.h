/* Steps for reading and writing times. */
#pragma once

#include "types/time.h"

enum { HL_FRACTION_DIGITS = 9 };

/* ---- Each of these takes what it reads off the front of the text. ---- */

HL_INLINE bool hl_take_byte(HlString *text, char byte) {
    if (text->length == 0 || text->data[0] != byte) {
        return false;
    }
    *text = hl_string_skip(*text, 1);
    return true;
}

HL_INLINE bool hl_starts_with_digit(HlString text) {
    return text.length > 0 && hl_is_digit(text.data[0]);
}

/* As many digits as there are, up to `most`, which is at most 18. Returns how many. */
HL_INLINE size_t hl_take_digits(HlString *text, size_t most, int64_t *value) {
    size_t count = 0;
    int64_t number = 0;
    for (; count < most && count < text->length && hl_is_digit(text->data[count]); count++) {
        number = (number * 10) + (text->data[count] - '0');
    }
    *value = number;
    *text = hl_string_skip(*text, count);
    return count;
}

/* The digits after a second's point, as nanoseconds. Returns how many. */
HL_INLINE size_t hl_take_fraction(HlString *text, size_t most, int64_t *nanoseconds) {
    size_t count = hl_take_digits(text, most, nanoseconds);
    *nanoseconds *= (int64_t)hl_power_of_ten((int)(HL_FRACTION_DIGITS - count));
    return count;
}

/* -1 after a minus sign, 1 after a plus sign, and otherwise 0. */
HL_INLINE int hl_take_sign(HlString *text) {
    return hl_take_byte(text, '+') ? 1 : -(int)hl_take_byte(text, '-');
}

/* Without regard to case. */
static inline bool hl_take_word(HlString *text, HlString word) {
    bool matches = text->length >= word.length;
    for (size_t i = 0; matches && i < word.length; i++) {
        matches = hl_to_lower(text->data[i]) == hl_to_lower(word.data[i]);
    }
    *text = hl_string_skip(*text, matches ? word.length : 0);
    return matches;
}

/* ---- Each of these returns the end of what it wrote. ---- */

HL_INLINE char *hl_write_string(char *out, HlString text) {
    return (char *)memcpy(out, text.data, text.length) + text.length;
}

/* The last `count` digits. */
HL_INLINE char *hl_write_digits(char *out, uint64_t value, size_t count) {
    for (size_t place = count; place > 0; value /= 10) {
        out[--place] = (char)('0' + (value % 10));
    }
    return out + count;
}

/* All the digits, after enough zeros to make `least`. */
HL_INLINE char *hl_write_padded(char *out, uint64_t value, size_t least) {
    size_t count = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10) {
        count++;
    }
    return hl_write_digits(out, value, hl_max(count, least));
}

HL_INLINE char *hl_write_fraction(char *out, int64_t nanoseconds, size_t count) {
    return hl_write_digits(
        out, (uint64_t)nanoseconds / (uint64_t)hl_power_of_ten((int)(HL_FRACTION_DIGITS - count)),
        count);
}
