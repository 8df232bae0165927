/* Bytes as hexadecimal digits. */
#pragma once

#include "base/macros.h"

/* Writes two digits for each byte. `ten` is 'a' or 'A'. */
HL_INLINE void hl_hex_encode(HlString bytes, char ten, char *restrict out) {
    for (size_t i = 0; i < bytes.length; i++) {
        uint8_t high = (uint8_t)bytes.data[i] >> 4;
        uint8_t low = bytes.data[i] & 15;
        out[2 * i] = (char)(high + (high < 10 ? '0' : ten - 10));
        out[(2 * i) + 1] = (char)(low + (low < 10 ? '0' : ten - 10));
    }
}

/* A number in base 2, 8 or 16, by `bits` a digit. It ends at `end`, which has 64 bytes before it.
 */
HL_INLINE HlString hl_format_bits(uint64_t value, int bits, char ten, char *end) {
    char *first = end;
    do {
        int digit = (int)(value & ((1U << bits) - 1));
        *--first = (char)(digit + (digit < 10 ? '0' : ten - 10));
    } while (value >>= bits);
    return (HlString){first, (size_t)(end - first)};
}
