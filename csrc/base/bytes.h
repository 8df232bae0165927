/* Testing sixteen bytes at a time, with instructions that every supported processor has. */
#pragma once

#include "base/hash.h"

enum { HL_BYTES_SIZE = 16 };

/* Comparing these with a byte, or with each other, sets every bit of each byte that passes. */
typedef signed char HlBytes __attribute__((vector_size(HL_BYTES_SIZE)));

HL_INLINE HlBytes hl_bytes_load(const char *data) {
    HlBytes bytes;
    memcpy(&bytes, data, sizeof bytes);
    return bytes;
}

/* Bit i is the high bit of byte i. */
HL_INLINE unsigned hl_bytes_mask(HlBytes bytes) {
#ifdef __SSE2__
    return (unsigned)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(16))))bytes);
#else
    unsigned mask = 0;
    for (size_t half = 0; half < 2; half++) {
        uint64_t bits = hl_load_word((const char *)&bytes + (8 * half)) & 0x8080808080808080;
        mask |= (unsigned)((bits * 0x0002040810204081) >> 56) << (8 * half);
    }
    return mask;
#endif
}

/* A bit for each of up to 64 bytes that equals `byte`. */
HL_INLINE uint64_t hl_bytes_match(const char *data, size_t size, char byte) {
    uint64_t mask = 0;
    if (size < HL_BYTES_SIZE) {
        for (size_t i = 0; i < size; i++) {
            mask |= (uint64_t)(data[i] == byte) << i;
        }
        return mask;
    }
    for (size_t i = 0; i < 64;
         i += HL_BYTES_SIZE) { /* Repeating a load costs less than a branch. */
        size_t offset = hl_min(i, size - HL_BYTES_SIZE);
        mask |= (uint64_t)hl_bytes_mask(hl_bytes_load(data + offset) == (signed char)byte)
                << offset;
    }
    return mask;
}

/* As memchr, whose call costs more than searching a short text does. */
HL_INLINE const char *hl_bytes_find(HlString text, char byte) {
    if (text.length < HL_BYTES_SIZE) {
        return memchr(text.data, byte, text.length);
    }
    for (size_t start = 0; start < text.length; start += HL_BYTES_SIZE) {
        const char *block = text.data + hl_min(start, text.length - HL_BYTES_SIZE);
        unsigned mask = hl_bytes_mask(hl_bytes_load(block) == (signed char)byte);
        if (mask) {
            return block + __builtin_ctz(mask);
        }
    }
    return NULL;
}
