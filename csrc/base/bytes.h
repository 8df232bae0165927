/* Testing sixteen bytes at a time, with instructions that every supported processor has. */
#pragma once

#include "base/hash.h"

enum { HL_BYTES_SIZE = 16, HL_SMALLEST_PAGE_SIZE = 4096 };

/* Whether `size` bytes can be loaded where only the first is sure to exist. That cannot fault
 * within one page, but sanitizers would object. */
HL_INLINE bool hl_may_overread(const void *data, size_t size) {
    return !HL_IS_SANITIZED &&
           !HL_UNLIKELY((uintptr_t)data % HL_SMALLEST_PAGE_SIZE > HL_SMALLEST_PAGE_SIZE - size);
}

/* Comparing these with a byte, or with each other, sets every bit of each byte that passes. */
typedef signed char HlBytes __attribute__((vector_size(HL_BYTES_SIZE)));

HL_INLINE HlBytes hl_bytes_load(const char *data) {
    HlBytes bytes;
    memcpy(&bytes, data, sizeof bytes);
    return bytes;
}

/* Where `size` bytes can be loaded that start as the text does, which is not empty: in place, or
 * else in `spare`. */
HL_INLINE const char *hl_bytes_padded(HlString text, size_t size, char *spare) {
    if (hl_may_overread(text.data, size) || text.length >= size) {
        return text.data;
    }
    return memcpy(memset(spare, 0, size), text.data, text.length);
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
        char spare[HL_BYTES_SIZE];
        return size ? hl_bytes_mask(hl_bytes_load(hl_bytes_padded((HlString){data, size},
                                                                  sizeof spare, spare)) ==
                                    (signed char)byte) &
                          ((1U << size) - 1)
                    : 0;
    }
    for (size_t i = 0; i < 64;
         i += HL_BYTES_SIZE) { /* Repeating a load costs less than a branch. */
        size_t offset = hl_min(i, size - HL_BYTES_SIZE);
        mask |= (uint64_t)hl_bytes_mask(hl_bytes_load(data + offset) == (signed char)byte)
                << offset;
    }
    return mask;
}

HL_INLINE unsigned hl_bytes_match_any(HlBytes bytes, const char *wanted) {
    HlBytes matches = {0};
#pragma GCC unroll 8
    for (size_t i = 0; i < strlen(wanted); i++) {
        matches |= bytes == (signed char)wanted[i];
    }
    return hl_bytes_mask(matches);
}

/* As strcspn, for a literal `wanted`. It takes two blocks a step, since no branch could predict
 * which of them has the byte. */
HL_INLINE size_t hl_bytes_find_any(HlString text, const char *wanted) {
    for (size_t start = 0; start < text.length; start += 2 * HL_BYTES_SIZE) {
        char spare[2 * HL_BYTES_SIZE];
        HlString rest = {text.data + start, text.length - start};
        const char *pair = hl_bytes_padded(rest, sizeof spare, spare);
        uint64_t found =
            hl_bytes_match_any(hl_bytes_load(pair), wanted) |
            (hl_bytes_match_any(hl_bytes_load(pair + HL_BYTES_SIZE), wanted) << HL_BYTES_SIZE) |
            (1ULL << hl_min(rest.length, sizeof spare));
        if ((uint32_t)found) {
            return start + (size_t)__builtin_ctzll(found);
        }
    }
    return text.length;
}
