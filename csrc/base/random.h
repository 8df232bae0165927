/* Random numbers, none of which is fit to be a secret. */
#pragma once

#include "base/macros.h"

/* java.util.Random, whose sequences its specification fixes. */
typedef struct HlRandom {
    uint64_t state; /* Only the low 48 bits count. */
} HlRandom;

#define HL_RANDOM_MULTIPLIER 0x5DEECE66DULL

HL_INLINE HlRandom hl_random_seeded(int64_t seed) {
    return (HlRandom){(uint64_t)seed ^ HL_RANDOM_MULTIPLIER};
}

/* From 1 to 32 bits. */
HL_INLINE uint64_t hl_random_bits(HlRandom *random, int count) {
    random->state = (random->state * HL_RANDOM_MULTIPLIER) + 11;
    return (random->state << 16) >> (64 - count);
}

/* At least 0, and less than 1. */
HL_INLINE double hl_random_double(HlRandom *random) {
    uint64_t high = hl_random_bits(random, 26);
    return (double)(int64_t)((high << 27) | hl_random_bits(random, 27)) * 0x1p-53;
}

/* Fills at most 256 bytes from the operating system. */
HlStatus hl_random_bytes(void *bytes, size_t size, HlError *err);
