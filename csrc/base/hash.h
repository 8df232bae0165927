/* Hashing for in-memory tables. These are not Hive's hash codes, and are never stored. */
#pragma once

#include "base/macros.h"

HL_INLINE uint64_t hl_load_word(const void *data) {
    uint64_t word = 0;
    memcpy(&word, data, sizeof word);
    return word;
}

/* Folding a full product spreads every input bit over the whole result. */
HL_INLINE uint64_t hl_hash_pair(uint64_t hash, uint64_t first, uint64_t second) {
    HlUint128 product = (HlUint128)(hash ^ first ^ 0x2545F4914F6CDD1DULL) *
                        (second ^ 0x9E3779B97F4A7C15ULL);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

HL_INLINE uint64_t hl_hash_combine(uint64_t hash, uint64_t word) {
    return hl_hash_pair(hash, word, 0);
}

/* `size` is a multiple of eight. */
HL_INLINE uint64_t hl_hash_words(const char *data, size_t size) {
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i += sizeof hash) {
        hash = hl_hash_combine(hash, hl_load_word(data + i));
    }
    return hash;
}
