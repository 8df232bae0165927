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

/* What each kind of processor does its own way. */
typedef Masks (*Classifier)(const char *block, char delimiter);
/* Writes `base` plus the number of each set bit, and after those up to sixteen entries of junk. */
typedef void (*Lister)(uint64_t bits, uint32_t base, uint32_t *out);

HL_INLINE void list_by_eights(uint64_t bits, uint32_t base, uint32_t *out,
                              uint32_t (*lowest_bit)(uint64_t)) {
    do {
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
            out[i] = base + lowest_bit(bits);
            bits &= bits - 1;
        }
        out += 8;
    } while (bits);
}

/* Entries are written whether they exist or not, and only then counted, because the number in a
 * block is what a branch predictor cannot learn. */
HL_INLINE void index_block(Masks masks, uint32_t base, uint32_t *restrict positions,
                           uint32_t *restrict line_ends, size_t *position_count,
                           size_t *line_end_count, Lister list) {
    uint64_t all = masks.fields | masks.lines;
    uint64_t lines = masks.lines;
    do {
        uint64_t before = (lines - 1) & ~lines;
        line_ends[*line_end_count] = (uint32_t)*position_count +
                                     (uint32_t)__builtin_popcountll(all & before);
        *line_end_count += lines != 0;
        lines &= lines - 1;
    } while (HL_UNLIKELY(lines));

    list(all, base, positions + *position_count);
    *position_count += (size_t)__builtin_popcountll(all);
}

HL_INLINE void index_text(const char *text, size_t start, size_t end, char delimiter,
                          HlDelimiterIndex *index, Classifier classify, Lister list) {
    HlDelimiterIndex local = *index;
    size_t base = start;
    for (; base + BLOCK_SIZE <= end; base += BLOCK_SIZE) {
        index_block(classify(text + base, delimiter), (uint32_t)base, local.positions,
                    local.line_ends, &local.position_count, &local.line_end_count, list);
    }
    if (base < end) {
        Masks masks = classify(text + base, delimiter);
        uint64_t inside = (1ULL << (end - base)) - 1;
        index_block((Masks){masks.fields & inside, masks.lines & inside}, (uint32_t)base,
                    local.positions, local.line_ends, &local.position_count, &local.line_end_count,
                    list);
    }
    *index = local;
}

HL_INLINE size_t list_words(const uint64_t *bits, size_t count, uint32_t *numbers, Lister list) {
    size_t found = 0;
    for (size_t base = 0; base < count; base += BLOCK_SIZE) {
        uint64_t word = bits[base / BLOCK_SIZE] &
                        (~0ULL >> (BLOCK_SIZE - hl_min(count - base, BLOCK_SIZE)));
        list(word, (uint32_t)base, numbers + found);
        found += (size_t)__builtin_popcountll(word);
    }
    return found;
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

/* The guard bit makes an empty mask harmless. */
HL_INLINE uint32_t lowest_bit_portable(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits | (1ULL << 63));
}

HL_INLINE void list_portable(uint64_t bits, uint32_t base, uint32_t *out) {
    list_by_eights(bits, base, out, lowest_bit_portable);
}

#if defined(__x86_64__)

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define AVX512 __attribute__((target("avx512bw,avx512vbmi2,bmi,bmi2,popcnt")))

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

AVX2 HL_INLINE uint32_t lowest_bit_avx2(uint64_t bits) { return (uint32_t)_tzcnt_u64(bits); }

AVX2 HL_INLINE void list_avx2(uint64_t bits, uint32_t base, uint32_t *out) {
    list_by_eights(bits, base, out, lowest_bit_avx2);
}

AVX2 static void index_avx2(const char *text, size_t start, size_t end, char delimiter,
                            HlDelimiterIndex *index) {
    index_text(text, start, end, delimiter, index, classify_avx2, list_avx2);
}

AVX2 static size_t list_words_avx2(const uint64_t *bits, size_t count, uint32_t *numbers) {
    return list_words(bits, count, numbers, list_avx2);
}

AVX512 HL_INLINE Masks classify_avx512(const char *block, char delimiter) {
    __m512i bytes = _mm512_loadu_si512(block);
    return (Masks){_mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(delimiter)),
                   _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\n')) |
                       _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\r'))};
}

AVX512 HL_INLINE void list_avx512(uint64_t bits, uint32_t base, uint32_t *out) {
    const __m512i numbers = _mm512_set_epi64(
        0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928, 0x2726252423222120,
        0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
    __m512i packed = _mm512_mask_compress_epi8(numbers, bits, numbers);
    int left = __builtin_popcountll(bits);
    do {
        _mm512_storeu_si512(out,
                            _mm512_add_epi32(_mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed)),
                                             _mm512_set1_epi32((int)base)));
        packed = _mm512_alignr_epi32(packed, packed, 4);
        out += 16;
    } while (HL_UNLIKELY((left -= 16) > 0));
}

AVX512 static void index_avx512(const char *text, size_t start, size_t end, char delimiter,
                                HlDelimiterIndex *index) {
    index_text(text, start, end, delimiter, index, classify_avx512, list_avx512);
}

AVX512 static size_t list_words_avx512(const uint64_t *bits, size_t count, uint32_t *numbers) {
    return list_words(bits, count, numbers, list_avx512);
}

static bool has_avx512(void) { return __builtin_cpu_supports("avx512vbmi2"); }

static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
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
    if (!portable && has_avx512()) {
        index_avx512(text, start, end, delimiter, index);
        return;
    }
    if (!portable && has_avx2()) {
        index_avx2(text, start, end, delimiter, index);
        return;
    }
#elif defined(__aarch64__)
    if (!portable) {
        index_text(text, start, end, delimiter, index, classify_neon, list_portable);
        return;
    }
#endif
    (void)portable;
    index_text(text, start, end, delimiter, index, classify_portable, list_portable);
}

size_t hl_list_set_bits(const uint64_t *bits, size_t count, uint32_t *numbers) {
#if defined(__x86_64__)
    if (has_avx2()) {
        return (has_avx512() ? list_words_avx512 : list_words_avx2)(bits, count, numbers);
    }
#endif
    return list_words(bits, count, numbers, list_portable);
}
