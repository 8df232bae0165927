/* Open addressing. A slot is a payload's 48-bit address under 16 bits of its hash, which settle
 * most mismatches without a visit to the key.
 *
 * A batch first guesses each key's entry from those bits, and then checks the guesses a column at a
 * time. Only the keys that this leaves open are encoded and sought one by one. */
#include "rows/hash_table.h"

#include "rows/words.h"

enum {
    ADDRESS_BITS = 48,
    CACHED_SLOT_COUNT = 1 << 13,
    PREFETCH_DISTANCE = 16,
    MAX_ROOM_SIZE = 32 << 10
};

HL_INLINE uint64_t tag_of(uint64_t hash) { return hash >> 32 << ADDRESS_BITS; }

HL_INLINE bool has_tag(uint64_t slot, uint64_t hash) {
    return ((slot ^ tag_of(hash)) >> ADDRESS_BITS) == 0;
}

HL_INLINE void *payload_of(uint64_t slot) {
    return (void *)(uintptr_t)(slot & ((1ULL << ADDRESS_BITS) - 1));
}

HlHashTable hl_hash_table_new(HlArena *arena, size_t payload_size) {
    return (HlHashTable){.arena = arena, .payload_size = hl_round_up(payload_size, HL_WORD)};
}

void hl_hash_table_drop_index(HlHashTable *table) {
    hl_arena_release(table->arena, table->slots, table->slot_count * sizeof *table->slots);
    table->slots = NULL;
}

/* Keeps the table at most half full, whatever the next keys turn out to be. */
HlStatus hl_hash_table_reserve(HlHashTable *table, size_t extra, HlError *err) {
    size_t slot_count = hl_max(table->slot_count, 8);
    while (2 * (table->count + extra) > slot_count) {
        slot_count *= 2;
    }
    if (slot_count == table->slot_count) {
        return HL_OK;
    }
    HlHashEntry *entries = hl_arena_try_resize(table->arena, table->entries,
                                               table->slot_count / 2 * sizeof *entries,
                                               slot_count / 2 * sizeof *entries, err);
    if (!entries) {
        return HL_FAILED;
    }
    table->entries = entries;
    uint64_t *slots = hl_arena_try_resize(table->arena, table->slots,
                                          table->slot_count * sizeof *slots,
                                          slot_count * sizeof *slots, err);
    if (!slots) {
        return HL_FAILED;
    }
    table->slots = memset(slots, 0, slot_count * sizeof *slots);
    table->slot_count = slot_count;
    size_t mask = slot_count - 1;
    for (size_t i = 0, count = table->count; i < count; i++) {
        __builtin_prefetch(&slots[entries[hl_min(i + PREFETCH_DISTANCE, count - 1)].hash & mask]);
        size_t position = entries[i].hash;
        while (slots[position & mask]) {
            position++;
        }
        slots[position & mask] = tag_of(entries[i].hash) | (uintptr_t)entries[i].payload;
    }
    return HL_OK;
}

/* ---- A key at a time ---- */

/* The first word holds the size, so the loop never runs past the shorter key. */
HL_INLINE bool records_match(const char *left, const char *right) {
    size_t size = hl_record_size(left);
    for (size_t i = 0; i < size; i += HL_WORD) {
        if (hl_load_word(left + i) != hl_load_word(right + i)) {
            return false;
        }
    }
    return true;
}

/* The key's slot, or the empty one where it belongs. */
HL_INLINE uint64_t *probe(const HlHashTable *table, const char *key, uint64_t hash) {
    for (size_t position = hash;; position++) {
        uint64_t *slot = &table->slots[position & (table->slot_count - 1)];
        if (*slot == 0 || (has_tag(*slot, hash) &&
                           records_match(key, hl_hash_table_key(table, payload_of(*slot))))) {
            return slot;
        }
    }
}

HL_INLINE void link_entry(HlHashTable *table, uint64_t *slot, HlHashEntry entry) {
    *slot = tag_of(entry.hash) | (uintptr_t)entry.payload;
    table->entries[table->count++] = entry;
}

HL_INLINE HlStatus add_entry(HlHashTable *table, uint64_t *slot, const char *key, uint64_t hash,
                             HlError *err) {
    size_t size = hl_round_up(table->payload_size + hl_record_size(key),
                              table->payload_size > HL_WORD ? sizeof(HlInt128) : HL_WORD);
    if (HL_UNLIKELY(size > table->room_size)) {
        size_t room_size = hl_max(size, hl_min((table->count + 4) * size, MAX_ROOM_SIZE));
        char *room = hl_arena_try_allocate(table->arena, room_size, err);
        if (!room) {
            return HL_FAILED;
        }
        table->room = memset(room, 0, room_size);
        table->room_size = room_size;
    }
    hl_copy_bytes(table->room + table->payload_size, key, hl_record_size(key));
    link_entry(table, slot, (HlHashEntry){table->room, hash});
    table->room += size;
    table->room_size -= size;
    return HL_OK;
}

/* ---- A batch at a time ---- */

HL_INLINE bool guess_rows(const HlHashTable *table, const HlKeys *keys, bool prefetches,
                          void **restrict payloads) {
    const uint64_t *slots = table->slots;
    const uint64_t *hashes = keys->hashes;
    size_t mask = table->slot_count - 1;
    bool has_gaps = false;
    for (size_t i = 0, count = keys->batch.row_count; i < count; i++) {
        if (prefetches) {
            __builtin_prefetch(&slots[hashes[hl_min(i + PREFETCH_DISTANCE, count - 1)] & mask]);
        }
        size_t position = hashes[i];
        while (!has_tag(slots[position & mask], hashes[i]) && slots[position & mask]) {
            position++;
        }
        payloads[i] = payload_of(slots[position & mask]);
        has_gaps |= !payloads[i];
        if (prefetches) {
            __builtin_prefetch(payload_of(slots[position & mask] + table->payload_size));
        }
    }
    return has_gaps;
}

/* Gives each key the first entry with its tag, and says whether any key has none. */
static bool guess(const HlHashTable *table, const HlKeys *keys, void **payloads) {
    if (table->count == 0) {
        memset(payloads, 0, keys->batch.row_count * sizeof *payloads);
        return true;
    }
    return table->slot_count > CACHED_SLOT_COUNT ? guess_rows(table, keys, true, payloads)
                                                 : guess_rows(table, keys, false, payloads);
}

static HlStatus encode_keys(const HlKeys *keys, HlSelection rows, HlArena *scratch,
                            const char **records, HlError *err) {
    HlBatch batch = rows.count < keys->batch.row_count ? hl_batch_slice(&keys->batch, rows, scratch)
                                                       : keys->batch;
    return hl_records_encode(keys->layout, batch.columns, rows.count, scratch, records, err);
}

HlStatus hl_hash_table_insert(HlHashTable *table, const HlKeys *keys, HlArena *scratch,
                              void **payloads, HlError *err) {
    bool has_gaps = guess(table, keys, payloads);
    if (!hl_keys_reject_mismatches(keys, payloads, table->payload_size) && !has_gaps) {
        return HL_OK;
    }
    uint32_t rows[HL_BATCH_ROWS];
    const char *records[HL_BATCH_ROWS];
    size_t count = 0;
    for (size_t i = 0; i < keys->batch.row_count; i++) {
        rows[count] = (uint32_t)i;
        count += !payloads[i];
    }
    HL_TRY(encode_keys(keys, (HlSelection){rows, count}, scratch, records, err));
    HL_TRY(hl_hash_table_reserve(table, count, err));
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = keys->hashes[rows[i]];
        uint64_t *slot = probe(table, records[i], hash);
        if (*slot == 0) {
            HL_TRY(add_entry(table, slot, records[i], hash, err));
        }
        payloads[rows[i]] = payload_of(*slot);
    }
    return HL_OK;
}

HlStatus hl_hash_table_adopt(HlHashTable *table, const HlHashEntry *entries, size_t count,
                             void **payloads, HlError *err) {
    HL_TRY(hl_hash_table_reserve(table, count, err));
    for (size_t i = 0; i < count; i++) {
        HlHashEntry later = entries[hl_min(i + PREFETCH_DISTANCE, count - 1)];
        __builtin_prefetch(&table->slots[later.hash & (table->slot_count - 1)]);
        __builtin_prefetch(later.payload);
        __builtin_prefetch(hl_hash_table_key(table, later.payload) + HL_WORD);
        uint64_t *slot =
            probe(table, hl_hash_table_key(table, entries[i].payload), entries[i].hash);
        if (*slot == 0) {
            link_entry(table, slot, entries[i]);
        }
        payloads[i] = payload_of(*slot);
    }
    return HL_OK;
}

HlStatus hl_hash_table_find(const HlHashTable *table, const HlKeys *keys, HlArena *scratch,
                            void **payloads, HlError *err) {
    void *guesses[HL_BATCH_ROWS];
    guess(table, keys, guesses);
    memcpy(payloads, guesses, keys->batch.row_count * sizeof *payloads);
    if (!hl_keys_reject_mismatches(keys, payloads, table->payload_size)) {
        return HL_OK;
    }
    uint32_t rows[HL_BATCH_ROWS];
    const char *records[HL_BATCH_ROWS];
    size_t count = 0;
    for (size_t i = 0; i < keys->batch.row_count; i++) {
        rows[count] = (uint32_t)i;
        count += payloads[i] != guesses[i];
    }
    HL_TRY(encode_keys(keys, (HlSelection){rows, count}, scratch, records, err));
    for (size_t i = 0; i < count; i++) {
        payloads[rows[i]] = payload_of(*probe(table, records[i], keys->hashes[rows[i]]));
    }
    return HL_OK;
}
