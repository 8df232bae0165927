/* Bitmaps in 64-bit words. The bits after the last one in use may hold anything. */
#pragma once

#include "base/macros.h"

HL_INLINE size_t hl_bits_word_count(size_t count) { return (count + 63) / 64; }
HL_INLINE size_t hl_bits_size(size_t count) { return hl_bits_word_count(count) * sizeof(uint64_t); }

HL_INLINE bool hl_bit_get(const uint64_t *bits, size_t index) {
    return (bits[index / 64] >> (index % 64)) & 1;
}
HL_INLINE void hl_bit_clear(uint64_t *bits, size_t index) {
    bits[index / 64] &= ~(1ULL << (index % 64));
}
HL_INLINE void hl_bit_set(uint64_t *bits, size_t index) {
    bits[index / 64] |= 1ULL << (index % 64);
}

HL_INLINE void hl_bit_assign(uint64_t *bits, size_t index, bool value) {
    bits[index / 64] = (bits[index / 64] & ~(1ULL << (index % 64))) |
                       ((uint64_t)value << (index % 64));
}

static inline bool hl_bits_all_set(const uint64_t *bits, size_t count) {
    uint64_t all = count % 64 ? bits[count / 64] | (~0ULL << (count % 64)) : ~0ULL;
    for (size_t word = 0; word < count / 64; word++) {
        all &= bits[word];
    }
    return all == ~0ULL;
}

static inline void hl_bits_intersect(uint64_t *bits, const uint64_t *others, size_t count) {
    for (size_t word = 0; word < hl_bits_word_count(count); word++) {
        bits[word] &= others[word];
    }
}
