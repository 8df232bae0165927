/* Most significant digit first. A digit starts at the first bit in which the keys at hand differ,
 * so what they share costs no pass. */
#include "rows/radix_sort.h"

enum { SMALL_COUNT = 32, MAX_DIGIT_BITS = 12, PREFETCH_DISTANCE = 16 };

/* Stands for an offset: only the words are compared. */
#define BY_WORDS SIZE_MAX

HL_INLINE bool precedes(HlSortEntry left, HlSortEntry right, size_t offset) {
    return offset == BY_WORDS
               ? left.word < right.word
               : hl_key_compare(left.row->key, right.row->key, offset, left.row->key_size) < 0;
}

HL_INLINE void insertion_sort(HlSortEntry *entries, size_t count, size_t offset) {
    for (size_t i = 1; i < count; i++) {
        HlSortEntry entry = entries[i];
        size_t j = i;
        for (; j > 0 && precedes(entry, entries[j - 1], offset); j--) {
            entries[j] = entries[j - 1];
        }
        entries[j] = entry;
    }
}

/* Only ties need their rows, which are seldom in the cache. */
static void sort_few(HlSortEntry *entries, size_t count, size_t offset) {
    insertion_sort(entries, count, BY_WORDS);
    for (size_t start = 0, end = 1; end < count; start = end++) {
        for (; end < count && entries[end].word == entries[start].word; end++) {
            __builtin_prefetch(entries[end].row->key + offset);
        }
        if (end - start > 1 && entries[start].row->key_size > offset) {
            insertion_sort(entries + start, end - start, offset);
        }
    }
}

static uint64_t differing_bits(const HlSortEntry *entries, size_t count) {
    uint64_t difference = 0;
    for (size_t i = 1; i < count; i++) {
        difference |= entries[i].word ^ entries[0].word;
    }
    return difference;
}

/* Moves on to the first word in which the keys differ, and gives the bits that do, if any. */
static uint64_t find_difference(HlSortEntry *entries, size_t count, size_t *offset) {
    for (;;) {
        uint64_t difference = differing_bits(entries, count);
        size_t next = *offset;
        if (difference || next >= entries[0].row->key_size) {
            return difference;
        }
        *offset = next + HL_WORD;
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(entries[hl_min(i + PREFETCH_DISTANCE, count - 1)].row->key + next);
            entries[i].word = hl_key_word(entries[i].row->key, next);
        }
    }
}

HL_INLINE int bit_width(uint64_t value) { return 64 - __builtin_clzll(value); }

static void sort_entries(HlSortEntry *entries, HlSortEntry *spare, size_t count, size_t offset);

/* Sorts by their whole keys entries that have one word, and gives it back to them. */
static void sort_ties(HlSortEntry *entries, HlSortEntry *spare, size_t count) {
    uint64_t word = entries[0].word;
    for (size_t i = 0; i < count; i++) {
        entries[i] = hl_sort_entry(entries[i].row);
    }
    sort_entries(entries, spare, count, HL_WORD);
    for (size_t i = 0; i < count; i++) {
        entries[i].word = word;
    }
}

/* The largest bucket is sorted by the loop, which bounds the recursion's depth. */
static void sort_entries(HlSortEntry *entries, HlSortEntry *spare, size_t count, size_t offset) {
    while (count > SMALL_COUNT) {
        if (offset == 0 && differing_bits(entries, count) == 0) {
            sort_ties(entries, spare, count);
            return;
        }
        uint64_t difference = find_difference(entries, count, &offset);
        if (!difference) {
            return;
        }
        int width = (int)hl_min(hl_min((size_t)bit_width(count), MAX_DIGIT_BITS),
                                (size_t)bit_width(difference >> __builtin_ctzll(difference)));
        int shift = bit_width(difference) - width;
        size_t mask = ((size_t)1 << width) - 1;
        uint32_t ends[1 << MAX_DIGIT_BITS];
        memset(ends, 0, (mask + 1) * sizeof *ends);
        for (size_t i = 0; i < count; i++) {
            ends[(entries[i].word >> shift) & mask]++;
        }
        uint32_t largest_start = 0;
        uint32_t largest_count = 0;
        for (uint32_t digit = 0, start = 0; digit <= mask; digit++) {
            uint32_t size = ends[digit];
            largest_start = size > largest_count ? start : largest_start;
            largest_count = size > largest_count ? size : largest_count;
            ends[digit] = start;
            start += size;
        }
        for (size_t i = 0; i < count; i++) {
            spare[ends[(entries[i].word >> shift) & mask]++] = entries[i];
        }
        memcpy(entries, spare, count * sizeof *entries);
        for (size_t digit = 0, start = 0; digit <= mask; start = ends[digit++]) {
            if (ends[digit] - start > 1 && start != largest_start) {
                sort_entries(entries + start, spare, ends[digit] - start, offset);
            }
        }
        entries += largest_start;
        count = largest_count;
    }
    sort_few(entries, count, offset);
}

HlStatus hl_radix_sort(HlSortEntry *entries, size_t count, size_t offset, HlArena *scratch,
                       HlError *err) {
    assert(count <= UINT32_MAX);
    HlArenaMark mark = hl_arena_mark(scratch);
    HlSortEntry *spare = hl_arena_try_allocate(scratch, count * sizeof *spare, err);
    if (!spare) {
        return HL_FAILED;
    }
    sort_entries(entries, spare, count, offset);
    hl_arena_rewind(scratch, mark);
    return HL_OK;
}
