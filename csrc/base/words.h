/* Strings a word at a time, inline, since keys are mostly too short to repay a call. */
#pragma once

#include "base/bytes.h"
#include "base/string.h"

enum { HL_WORD = 8, HL_PAIR = 2 * HL_WORD };

/* Fewer than eight bytes, as a word padded with zeros. No branch could predict their number, so
 * this loads a whole word and masks it. */
HL_INLINE uint64_t hl_load_short(const char *data, size_t size) {
    static const uint64_t nothing;
    uintptr_t address = (uintptr_t)&nothing +
                        (((uintptr_t)data - (uintptr_t)&nothing) & -(uintptr_t)(size > 0));
    uint64_t word = 0;
    if (!hl_may_overread((const void *)address, HL_WORD)) {
        for (size_t i = 0; i < size; i++) {
            word |= (uint64_t)(uint8_t)data[i] << (8 * i);
        }
        return word;
    }
    return hl_load_word((const void *)address) & ~(~0ULL << (8 * size));
}

HL_INLINE void hl_store_word(void *target, uint64_t word) { memcpy(target, &word, sizeof word); }

/* Longer strings are taken so many bytes a step, as pairs of words. The last pairs overlap, since
 * repeating a load costs less than a branch. */
enum { HL_STRIDE = 4 * HL_PAIR };

HL_INLINE uint64_t hl_hash_bytes(uint64_t hash, const char *data, size_t size) {
    if (size < HL_WORD) {
        return hl_hash_combine(hash, hl_load_short(data, size) | ((uint64_t)size << 56));
    }
    if (size <= HL_PAIR) {
        return hl_hash_combine(
            hl_hash_pair(hash, hl_load_word(data), hl_load_word(data + size - HL_WORD)), size);
    }
    for (size_t start = 0; start < size; start += HL_STRIDE) {
        for (size_t i = 0; i < HL_STRIDE; i += HL_PAIR) {
            const char *pair = data + hl_min(start + i, size - HL_PAIR);
            hash = hl_hash_pair(hash, hl_load_word(pair), hl_load_word(pair + HL_WORD));
        }
    }
    return hl_hash_combine(hash, size);
}

HL_INLINE uint64_t hl_hash_text(HlString text) { return hl_hash_bytes(0, text.data, text.length); }

HL_INLINE uint64_t hl_words_differ(const char *left, const char *right, size_t offset) {
    return hl_load_word(left + offset) ^ hl_load_word(right + offset);
}

HL_INLINE bool hl_bytes_equal(const char *left, const char *right, size_t size) {
    if (size < HL_WORD) {
        return hl_load_short(left, size) == hl_load_short(right, size);
    }
    if (size <= HL_PAIR) {
        return !(hl_words_differ(left, right, 0) | hl_words_differ(left, right, size - HL_WORD));
    }
    HlBytes differences = {0};
    for (size_t start = 0; start < size && !hl_bytes_mask(differences); start += HL_STRIDE) {
        for (size_t i = 0; i < HL_STRIDE; i += HL_PAIR) {
            size_t offset = hl_min(start + i, size - HL_PAIR);
            differences |= hl_bytes_load(left + offset) != hl_bytes_load(right + offset);
        }
    }
    return !hl_bytes_mask(differences);
}

HL_INLINE bool hl_texts_match(HlString left, HlString right) {
    return left.length == right.length && hl_bytes_equal(left.data, right.data, left.length);
}

/* Up to the first seven bytes, with no branch. They mostly tell two strings apart. */
HL_INLINE uint64_t hl_load_prefix(HlString text) {
    return hl_load_short(text.data, hl_min(text.length, HL_WORD - 1));
}

/* As hl_texts_match, for a search among texts of many lengths: its one branch is seldom taken. */
HL_INLINE bool hl_text_is_sought(HlString text, HlString sought) {
    return HL_UNLIKELY(((text.length ^ sought.length) |
                        (hl_load_prefix(text) ^ hl_load_prefix(sought))) == 0) &&
           (sought.length < HL_WORD || hl_texts_match(text, sought));
}

/* As hl_string_compare. */
HL_INLINE int hl_texts_compare(HlString left, HlString right) {
    uint64_t first = hl_load_prefix(left);
    uint64_t second = hl_load_prefix(right);
    if (first == second) {
        return hl_string_compare(left, right);
    }
    return __builtin_bswap64(first) < __builtin_bswap64(second) ? -1 : 1;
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
