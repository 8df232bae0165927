/* Strings a word at a time, inline, since keys are mostly too short to repay a call. None of these
 * touches a byte outside its string. */
#pragma once

#include "base/hash.h"

enum { HL_WORD = 8, HL_PAIR = 2 * HL_WORD };

/* `data`, or else zeros. Arithmetic, since the compiler would make a branch of a conditional. */
HL_INLINE const unsigned char *hl_data_or_zeros(const char *data, bool is_data) {
    static const char zeros[HL_WORD];
    uintptr_t difference = (uintptr_t)data - (uintptr_t)zeros;
    return (const unsigned char *)((uintptr_t)zeros + (difference & -(uintptr_t)is_data));
}

/* Fewer than eight bytes, as a word padded with zeros. No branch could predict their number. */
HL_INLINE uint64_t hl_load_short(const char *data, size_t size) {
    const unsigned char *halves = hl_data_or_zeros(data, size >= 4);
    const unsigned char *bytes = hl_data_or_zeros(data, size > 0);
    uint32_t low = 0;
    uint32_t high = 0;
    memcpy(&low, halves, 4);
    memcpy(&high, halves + (size % 4), 4);
    size_t last = size - (size > 0);
    return low | ((uint64_t)high << (8 * (size % 4))) | bytes[0] |
           ((uint64_t)bytes[size / 2] << (8 * (size / 2))) | ((uint64_t)bytes[last] << (8 * last));
}

HL_INLINE void hl_store_word(void *target, uint64_t word) { memcpy(target, &word, sizeof word); }

/* Takes two words a step. The last pair may overlap the one before, or each other. */
HL_INLINE uint64_t hl_hash_bytes(uint64_t hash, const char *data, size_t size) {
    if (size < HL_WORD) {
        return hl_hash_combine(hash, hl_load_short(data, size) | ((uint64_t)size << 56));
    }
    uint64_t other = ~size << 32;
    for (size_t i = 0; i + HL_PAIR < size; i += HL_PAIR) {
        hash = hl_hash_combine(hash, hl_load_word(data + i));
        other = hl_hash_combine(other, hl_load_word(data + i + HL_WORD));
    }
    hash = hl_hash_combine(hash, hl_load_word(data + size - hl_min(size, HL_PAIR)));
    return hl_hash_combine(hash + other, hl_load_word(data + size - HL_WORD));
}

HL_INLINE uint64_t hl_words_differ(const char *left, const char *right, size_t offset) {
    return hl_load_word(left + offset) ^ hl_load_word(right + offset);
}

HL_INLINE bool hl_bytes_equal(const char *left, const char *right, size_t size) {
    if (size < HL_WORD) {
        return hl_load_short(left, size) == hl_load_short(right, size);
    }
    uint64_t difference = hl_words_differ(left, right, size - hl_min(size, HL_PAIR)) |
                          hl_words_differ(left, right, size - HL_WORD);
    for (size_t i = 0; i + HL_PAIR < size && !difference; i += HL_PAIR) {
        difference = hl_words_differ(left, right, i) | hl_words_differ(left, right, i + HL_WORD);
    }
    return !difference;
}

HL_INLINE void hl_copy_bytes(char *target, const char *source, size_t size) {
    if (size > 32) {
        memcpy(target, source, size);
    } else if (size >= 16) {
        memcpy(target, source, 16);
        memcpy(target + size - 16, source + size - 16, 16);
    } else if (size >= 8) {
        memcpy(target, source, 8);
        memcpy(target + size - 8, source + size - 8, 8);
    } else if (size >= 4) {
        memcpy(target, source, 4);
        memcpy(target + size - 4, source + size - 4, 4);
    } else if (size > 0) {
        target[0] = source[0];
        target[size / 2] = source[size / 2];
        target[size - 1] = source[size - 1];
    }
}
