/* Steps for parsing times. Each takes what it reads off the front of the text. */
#pragma once

#include "types/time.h"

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
