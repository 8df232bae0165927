#include "rows/key_cache.h"

#include "rows/record.h"

enum {
    SLOT_BITS = 12,
    SLOT_COUNT = 1 << SLOT_BITS,
    FIRST_ROW = 4 * SLOT_COUNT,
    RESTING_ROWS = 64 * SLOT_COUNT
};

typedef struct HlKeyCacheSlot {
    uint64_t word;
    void *payload; /* Null if it is empty. */
} Slot;

HL_INLINE Slot *slot_of(Slot *slots, uint64_t word) {
    return &slots[(word * 0x9E3779B97F4A7C15ULL) >> (64 - SLOT_BITS)];
}

/* Zero for a long string, which is never kept. */
HL_INLINE uint64_t word_of(HlLayout layout, const HlVector *keys, size_t row, bool is_present) {
    return layout == HL_LAYOUT_INT64
               ? (uint64_t)keys->integers[row]
               : hl_record_short_slot((HlString){keys->strings[row].data,
                                                 keys->strings[row].length & -(size_t)is_present});
}

HL_INLINE size_t find_rows(HlLayout layout, bool has_nulls, Slot *slots, HlVector keys,
                           size_t count, void **restrict payloads, uint32_t *restrict missed) {
    size_t missed_count = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_present = !has_nulls || hl_bit_get(keys.validity, i);
        uint64_t word = word_of(layout, &keys, i, is_present);
        Slot slot = *slot_of(slots, word);
        payloads[i] = slot.payload;
        missed[missed_count] = (uint32_t)i;
        missed_count += (slot.word != word) | !slot.payload | !is_present;
    }
    return missed_count;
}

static bool is_in_use(const HlKeyCache *cache, const HlVector *keys) {
    return cache->row_count > hl_max(FIRST_ROW, cache->resting_until) &&
           (keys->type->layout == HL_LAYOUT_INT64 || keys->type->layout == HL_LAYOUT_STRING);
}

HL_VECTORIZED HlSelection hl_key_cache_find(HlKeyCache *cache, const HlVector *keys, size_t count,
                                            HlArena *lasting, HlArena *scratch, void **payloads) {
    cache->row_count += count;
    if (!is_in_use(cache, keys)) {
        return hl_select_all(count);
    }
    Slot *slots = cache->slots = cache->slots ? cache->slots
                                              : HL_NEW_ARRAY(lasting, Slot, SLOT_COUNT);
    uint32_t *missed = hl_arena_allocate(scratch, count * sizeof *missed);
    if (keys->type->layout == HL_LAYOUT_INT64) {
        return (HlSelection){
            missed, find_rows(HL_LAYOUT_INT64, true, slots, *keys, count, payloads, missed)};
    }
    return (HlSelection){
        missed, hl_bits_all_set(keys->validity, count)
                    ? find_rows(HL_LAYOUT_STRING, false, slots, *keys, count, payloads, missed)
                    : find_rows(HL_LAYOUT_STRING, true, slots, *keys, count, payloads, missed)};
}

void hl_key_cache_add(HlKeyCache *cache, const HlVector *keys, size_t count, HlSelection missed,
                      void *const *payloads) {
    if (!is_in_use(cache, keys)) {
        return;
    }
    HlLayout layout = keys->type->layout;
    for (size_t i = 0; i < missed.count; i++) {
        size_t row = missed.rows[i];
        bool is_present = hl_bit_get(keys->validity, row);
        uint64_t word = word_of(layout, keys, row, is_present);
        if (is_present && (word || layout == HL_LAYOUT_INT64)) {
            *slot_of(cache->slots, word) = (Slot){word, payloads[row]};
        }
    }
    /* An empty cache misses too, so each turn has a few batches in which to fill. */
    size_t turn_rows = cache->row_count - hl_max(FIRST_ROW, cache->resting_until);
    if (turn_rows > 2 * (size_t)SLOT_COUNT && 3 * missed.count > count) {
        cache->resting_until = cache->row_count + RESTING_ROWS;
    }
}
