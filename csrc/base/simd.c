#include "base/simd.h"

#include "base/hash.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { BLOCK_SIZE = 64 };

/* One bit for each byte of a block. */
typedef struct {
    uint64_t fields;
    uint64_t lines;
} Masks;

/* The guard bit makes an empty mask harmless. */
HL_INLINE uint32_t lowest_bit(uint64_t mask) {
    return (uint32_t)__builtin_ctzll(mask | (1ULL << 63));
}

/* Entries are written whether they exist or not, and only then counted, because the number in a
 * block is what a branch predictor cannot learn. */
HL_INLINE void index_block(Masks masks, uint32_t base, uint32_t *restrict positions,
                           uint32_t *restrict line_ends, size_t *position_count,
                           size_t *line_end_count) {
    uint64_t all = masks.fields | masks.lines;
    uint64_t lines = masks.lines;
    do {
        uint64_t before = (lines - 1) & ~lines;
        line_ends[*line_end_count] = (uint32_t)*position_count +
                                     (uint32_t)__builtin_popcountll(all & before);
        *line_end_count += lines != 0;
        lines &= lines - 1;
    } while (HL_UNLIKELY(lines));

    uint32_t *out = positions + *position_count;
    *position_count += (size_t)__builtin_popcountll(all);
    do {
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
            out[i] = base + lowest_bit(all);
            all &= all - 1;
        }
        out += 8;
    } while (all);
}

HL_INLINE void index_text(const char *text, size_t start, size_t end, char delimiter,
                          HlDelimiterIndex *index, Masks (*classify)(const char *, char)) {
    HlDelimiterIndex local = *index;
    size_t base = start;
    for (; base + BLOCK_SIZE <= end; base += BLOCK_SIZE) {
        index_block(classify(text + base, delimiter), (uint32_t)base, local.positions,
                    local.line_ends, &local.position_count, &local.line_end_count);
    }
    if (base < end) {
        Masks masks = classify(text + base, delimiter);
        uint64_t inside = (1ULL << (end - base)) - 1;
        index_block((Masks){masks.fields & inside, masks.lines & inside}, (uint32_t)base,
                    local.positions, local.line_ends, &local.position_count, &local.line_end_count);
    }
    *index = local;
}

/* Eight bits, one for each byte of `word` that equals `byte`. */
HL_INLINE uint64_t match_word(uint64_t word, char byte) {
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7FULL;
    uint64_t difference = word ^ (0x0101010101010101ULL * (unsigned char)byte);
    uint64_t zero_bytes = ~(((difference & low_bits) + low_bits) | difference | low_bits);
    return ((zero_bytes >> 7) * 0x0102040810204080ULL) >> 56;
}

HL_INLINE Masks classify_portable(const char *block, char delimiter) {
    Masks masks = {0};
    for (int offset = 0; offset < BLOCK_SIZE; offset += 8) {
        uint64_t word = hl_load_word(block + offset);
        masks.fields |= match_word(word, delimiter) << offset;
        masks.lines |= (match_word(word, '\n') | match_word(word, '\r')) << offset;
    }
    return masks;
}

#if defined(__x86_64__)
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

AVX2 HL_INLINE Masks classify_avx2(const char *block, char delimiter) {
    Masks masks = {0};
    for (int offset = 0; offset < BLOCK_SIZE; offset += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(block + offset));
        __m256i fields = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(delimiter));
        __m256i lines = _mm256_or_si256(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n')),
                                        _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\r')));
        masks.fields |= (uint64_t)(uint32_t)_mm256_movemask_epi8(fields) << offset;
        masks.lines |= (uint64_t)(uint32_t)_mm256_movemask_epi8(lines) << offset;
    }
    return masks;
}

AVX2 static void index_avx2(const char *text, size_t start, size_t end, char delimiter,
                            HlDelimiterIndex *index) {
    index_text(text, start, end, delimiter, index, classify_avx2);
}
#elif defined(__aarch64__)
HL_INLINE uint64_t match_neon(const char *block, char byte) {
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t parts[4];
    for (size_t i = 0; i < 4; i++) {
        uint8x16_t bytes = vld1q_u8((const uint8_t *)block + (16 * i));
        parts[i] = vandq_u8(vceqq_u8(bytes, vdupq_n_u8((uint8_t)byte)), weights);
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

HL_INLINE Masks classify_neon(const char *block, char delimiter) {
    return (Masks){match_neon(block, delimiter), match_neon(block, '\n') | match_neon(block, '\r')};
}
#endif

void hl_index_delimiters(const char *text, size_t start, size_t end, char delimiter, bool portable,
                         HlDelimiterIndex *index) {
#if defined(__x86_64__)
    if (!portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        index_avx2(text, start, end, delimiter, index);
        return;
    }
#elif defined(__aarch64__)
    if (!portable) {
        index_text(text, start, end, delimiter, index, classify_neon);
        return;
    }
#endif
    (void)portable;
    index_text(text, start, end, delimiter, index, classify_portable);
}
