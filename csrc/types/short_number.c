/* Eight digits are worked on as one word, with no branch, so that the compiler can put several
 * numbers in each vector register. A mask is all ones or all zeros. */
#include "types/short_number.h"

#include "base/words.h"

#define EACH_BYTE 0x0101010101010101ULL

/* Up to eight bytes of a number. */
typedef struct {
    uint64_t value;
    uint64_t scale;
    uint64_t point; /* A mask: whether it has one. */
    uint64_t faults;
} Part;

/* `word` starts with `size` bytes of text. */
HL_INLINE Part read_part(uint64_t word, uint64_t size, bool may_have_point) {
    uint64_t half_shift = 32 - (4 * size);
    uint64_t digits = (word ^ ('0' * EACH_BYTE)) << half_shift << half_shift;
    Part part = {0};
    if (may_have_point) {
        uint64_t others = (digits >> 4) &
                          EACH_BYTE; /* A point has this bit, and a digit has not. */
        uint64_t point = others & -others;
        uint64_t after = -(point << 8);
        part.point = -(uint64_t)(point != 0);
        part.scale = ((after & EACH_BYTE) * EACH_BYTE) >> 56;
        part.faults = (digits & (point * 0xFF)) ^ (point * ('.' ^ '0'));
        digits = (digits & (after | ~part.point)) | (((digits & (point - 1)) << 8) & part.point);
    }
    part.faults |= (digits | (digits + (0x76 * EACH_BYTE))) & (0x80 * EACH_BYTE);
    digits = ((digits * ((10 << 8) + 1)) >> 8) & 0x00FF00FF00FF00FFULL;
    digits = ((digits * ((100 << 16) + 1)) >> 16) & 0x0000FFFF0000FFFFULL;
    part.value = (digits * ((10000ULL << 32) + 1)) >> 32;
    return part;
}

HL_INLINE Part join_parts(Part high, Part low) {
    return (Part){(high.value * (100000000 - (90000000 & low.point))) + low.value,
                  low.scale + ((high.scale + HL_WORD) & high.point), high.point | low.point,
                  high.faults | low.faults | (high.point & low.point)};
}

typedef struct {
    uint64_t sizes[HL_SHORT_NUMBER_COUNT];
    uint64_t firsts[HL_SHORT_NUMBER_COUNT]; /* The first eight bytes. */
    uint64_t lasts[HL_SHORT_NUMBER_COUNT];  /* Of a longer text, the last eight. */
    uint64_t most_whole;
    uint64_t most_scale;
} Words;

HL_INLINE uint64_t read_words(const Words *restrict words, size_t count, bool are_long,
                              bool may_have_point, HlShortNumbers *restrict numbers) {
    uint64_t accepted = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t size = words->sizes[i];
        uint64_t minus = -(uint64_t)((words->firsts[i] & 0xFF) == '-');
        uint64_t first = words->firsts[i] ^ (('-' ^ '0') & minus);
        uint64_t is_long = -(uint64_t)(are_long && size > HL_WORD);
        Part part = read_part(are_long ? (words->lasts[i] & is_long) | (first & ~is_long) : first,
                              hl_min(size, HL_WORD), may_have_point);
        if (are_long) {
            part = join_parts(
                read_part(first, (hl_min(size, HL_PAIR) - HL_WORD) & is_long, may_have_point),
                part);
        }
        uint64_t whole = size + minus + part.point - part.scale;
        accepted |= (uint64_t)((part.faults == 0) & (size <= HL_PAIR) &
                               (whole - 1 < words->most_whole) & (part.scale <= words->most_scale) &
                               ((part.value | ~minus) != 0))
                    << i;
        numbers->unscaled[i] = (int64_t)((part.value ^ minus) - minus);
        numbers->scales[i] = (int64_t)(part.scale % HL_PAIR);
    }
    return accepted;
}

HL_VECTORIZED uint64_t hl_read_short_numbers(const HlString *texts, size_t count, size_t most_whole,
                                             size_t most_scale, HlShortNumbers *numbers) {
    Words words;
    words.most_whole = most_whole;
    words.most_scale = most_scale;
    uint64_t excesses = 0;
    for (size_t i = 0; i < count; i++) {
        words.sizes[i] = texts[i].length;
        words.firsts[i] = hl_load_word(texts[i].data);
        excesses |= HL_WORD - texts[i].length;
    }
    if (excesses >> 63 == 0) {
        return most_scale ? read_words(&words, count, false, true, numbers)
                          : read_words(&words, count, false, false, numbers);
    }
    for (size_t i = 0; i < count; i++) {
        words.lasts[i] = hl_load_word(texts[i].data + hl_max(texts[i].length, HL_WORD) - HL_WORD);
    }
    return most_scale ? read_words(&words, count, true, true, numbers)
                      : read_words(&words, count, true, false, numbers);
}
