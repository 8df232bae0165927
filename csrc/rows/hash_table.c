/* Open addressing. A slot is a payload's 48-bit address under 16 bits of its hash, which settle
 * most mismatches without a visit to the key. */
#include "rows/hash_table.h"

#include "base/hash.h"

enum { ADDRESS_BITS = 48, CACHED_SLOT_COUNT = 1 << 13, PREFETCH_DISTANCE = 12 };

HL_INLINE uint64_t tag_of(uint64_t hash) { return hash >> 32 << ADDRESS_BITS; }

HL_INLINE void *payload_of(uint64_t slot) {
    return (void *)(uintptr_t)(slot & ((1ULL << ADDRESS_BITS) - 1));
}

HlHashTable hl_hash_table_new(HlArena *arena, size_t payload_size) {
    return (HlHashTable){.arena = arena, .payload_size = hl_round_up(payload_size, 8)};
}

/* The first word holds the size, so the loop never runs past the shorter key. */
HL_INLINE bool keys_match(const char *left, const char *right) {
    size_t size = hl_record_size(left);
    for (size_t i = 0; i < size; i += 8) {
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
        if (*slot == 0) {
            return slot;
        }
        if (((*slot ^ tag_of(hash)) >> ADDRESS_BITS) == 0 &&
            keys_match(key, hl_hash_table_key(table, payload_of(*slot)))) {
            return slot;
        }
    }
}

/* Fetches a later key's slot, and the entry of a nearer one whose slot has arrived by now. */
HL_INLINE void prefetch(const HlHashTable *table, const uint64_t *hashes, size_t index,
                        size_t count) {
    if (table->slot_count > CACHED_SLOT_COUNT && index + (2 * (size_t)PREFETCH_DISTANCE) < count) {
        size_t mask = table->slot_count - 1;
        __builtin_prefetch(&table->slots[hashes[index + (2 * (size_t)PREFETCH_DISTANCE)] & mask]);
        uint64_t nearer = table->slots[hashes[index + PREFETCH_DISTANCE] & mask];
        __builtin_prefetch(payload_of(nearer + table->payload_size));
    }
}

/* Keeps the table at most half full, whatever the next `extra` keys turn out to be. */
static HlStatus make_room(HlHashTable *table, size_t extra, HlError *err) {
    size_t old_count = table->slot_count;
    size_t slot_count = hl_max(old_count, 8);
    while (2 * (table->count + extra) > slot_count) {
        slot_count *= 2;
    }
    if (slot_count == old_count) {
        return HL_OK;
    }
    uint64_t *slots = hl_arena_try_allocate(table->arena, slot_count * sizeof *slots, err);
    HlHashEntry *entries = slots ? hl_arena_try_resize(table->arena, table->entries,
                                                       old_count / 2 * sizeof *entries,
                                                       slot_count / 2 * sizeof *entries, err)
                                 : NULL;
    if (!entries) {
        return HL_FAILED;
    }
    hl_arena_release(table->arena, table->slots, old_count * sizeof *slots);
    table->slots = memset(slots, 0, slot_count * sizeof *slots);
    table->slot_count = slot_count;
    table->entries = entries;
    for (size_t i = 0; i < table->count; i++) {
        __builtin_prefetch(&slots[entries[hl_min(i + PREFETCH_DISTANCE, table->count - 1)].hash &
                                  (slot_count - 1)]);
        size_t position = entries[i].hash;
        while (slots[position & (slot_count - 1)]) {
            position++;
        }
        slots[position & (slot_count - 1)] = tag_of(entries[i].hash) |
                                             (uintptr_t)entries[i].payload;
    }
    return HL_OK;
}

HL_INLINE void link_entry(HlHashTable *table, uint64_t *slot, HlHashEntry entry) {
    *slot = tag_of(entry.hash) | (uintptr_t)entry.payload;
    table->entries[table->count++] = entry;
}

static void hash_keys(const char *const *keys, size_t count, uint64_t *hashes) {
    assert(count <= HL_BATCH_ROWS);
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hl_hash_words(keys[i], hl_record_size(keys[i]));
    }
}

HlStatus hl_hash_table_insert(HlHashTable *table, const char *const *keys, size_t count,
                              void **payloads, HlError *err) {
    uint64_t hashes[HL_BATCH_ROWS];
    hash_keys(keys, count, hashes);
    HL_TRY(make_room(table, count, err));
    for (size_t i = 0; i < count; i++) {
        prefetch(table, hashes, i, count);
        uint64_t *slot = probe(table, keys[i], hashes[i]);
        if (*slot == 0) {
            size_t key_size = hl_record_size(keys[i]);
            char *payload =
                hl_arena_try_allocate(table->arena, table->payload_size + key_size, err);
            if (!payload) {
                return HL_FAILED;
            }
            memset(payload, 0, table->payload_size);
            memcpy(payload + table->payload_size, keys[i], key_size);
            link_entry(table, slot, (HlHashEntry){payload, hashes[i]});
        }
        payloads[i] = payload_of(*slot);
    }
    return HL_OK;
}

HlStatus hl_hash_table_adopt(HlHashTable *table, const HlHashEntry *entries, size_t count,
                             void **payloads, HlError *err) {
    uint64_t hashes[HL_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = entries[i].hash;
    }
    HL_TRY(make_room(table, count, err));
    for (size_t i = 0; i < count; i++) {
        prefetch(table, hashes, i, count);
        uint64_t *slot = probe(table, hl_hash_table_key(table, entries[i].payload), hashes[i]);
        if (*slot == 0) {
            link_entry(table, slot, entries[i]);
        }
        payloads[i] = payload_of(*slot);
    }
    return HL_OK;
}

void hl_hash_table_find(const HlHashTable *table, const char *const *keys, size_t count,
                        void **payloads) {
    uint64_t hashes[HL_BATCH_ROWS];
    hash_keys(keys, count, hashes);
    for (size_t i = 0; i < count; i++) {
        prefetch(table, hashes, i, count);
        payloads[i] = table->count ? payload_of(*probe(table, keys[i], hashes[i])) : NULL;
    }
}
