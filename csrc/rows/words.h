/* Strings a word at a time, inline, since keys are mostly too short to repay a call. None of these
 * touches a byte outside its string. */
#pragma once

#include "base/hash.h"

enum { HL_WORD = 8 };

/* Fewer than eight bytes, as a word padded with zeros. */
HL_INLINE uint64_t hl_load_short(const char *data, size_t size) {
    if (size >= 4) {
        uint32_t low = 0;
        uint32_t high = 0;
        memcpy(&low, data, 4);
        memcpy(&high, data + size - 4, 4);
        return low | ((uint64_t)high << (8 * (size - 4)));
    }
    const unsigned char *bytes = (const unsigned char *)data;
    return size == 0 ? 0
                     : bytes[0] | ((uint64_t)bytes[size / 2] << (8 * (size / 2))) |
                           ((uint64_t)bytes[size - 1] << (8 * (size - 1)));
}

HL_INLINE void hl_store_word(void *target, uint64_t word) { memcpy(target, &word, sizeof word); }

HL_INLINE uint64_t hl_hash_bytes(uint64_t hash, const char *data, size_t size) {
    if (size < HL_WORD) {
        return hl_hash_combine(hash, hl_load_short(data, size) | ((uint64_t)size << 56));
    }
    hash = hl_hash_combine(hash, size);
    for (size_t i = 0; i + HL_WORD < size; i += HL_WORD) {
        hash = hl_hash_combine(hash, hl_load_word(data + i));
    }
    return hl_hash_combine(hash, hl_load_word(data + size - HL_WORD));
}

HL_INLINE bool hl_bytes_equal(const char *left, const char *right, size_t size) {
    if (size < HL_WORD) {
        return hl_load_short(left, size) == hl_load_short(right, size);
    }
    for (size_t i = 0; i + HL_WORD < size; i += HL_WORD) {
        if (hl_load_word(left + i) != hl_load_word(right + i)) {
            return false;
        }
    }
    return hl_load_word(left + size - HL_WORD) == hl_load_word(right + size - HL_WORD);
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
