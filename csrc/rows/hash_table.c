/* Open addressing over buckets of one cache line. A slot has a payload's 48-bit address and a
 * 16-bit tag from its hash. A bucket's tags are compared at once, so a search seldom branches.
 *
 * A batch first guesses each key's entry from the tags, and then checks the guesses a column at a
 * time. Only the keys that this leaves open are encoded and sought one by one. */
#include "rows/hash_table.h"

#include "base/bytes.h"

enum {
    BUCKET_SLOTS = 8,
    ADDRESS_SIZE = 6,
    CACHE_LINE = 64,
    CACHED_SLOT_COUNT = 1 << 13,
    PREFETCH_DISTANCE = 32,
    MAX_ROOM_SIZE = 32 << 10
};

typedef uint16_t Tags __attribute__((vector_size(BUCKET_SLOTS * sizeof(uint16_t))));

typedef struct HlHashBucket {
    char addresses[BUCKET_SLOTS][ADDRESS_SIZE];
    Tags tags; /* Zero for the free slots, which come last. */
} Bucket;

HL_INLINE uint16_t tag_of(uint64_t hash) { return (uint16_t)(hash >> 32) | 1; }

/* Two bits for each slot with that tag. */
HL_INLINE unsigned slots_tagged(const Bucket *bucket, uint16_t tag) {
    return hl_bytes_mask((HlBytes)(bucket->tags == tag));
}

HL_INLINE bool is_full(const Bucket *bucket) { return bucket->tags[BUCKET_SLOTS - 1] != 0; }

/* Of the first of the slots. Null if there is none. */
HL_INLINE void *payload_of(const Bucket *bucket, unsigned slots) {
    size_t slot = (size_t)__builtin_ctz(slots | (1U << (2 * (BUCKET_SLOTS - 1)))) / 2;
    uint64_t mask = -(uint64_t)(slots != 0) >> (8 * (HL_WORD - ADDRESS_SIZE));
    return (void *)(uintptr_t)(hl_load_word((const char *)bucket + (slot * ADDRESS_SIZE)) & mask);
}

HL_INLINE Bucket *bucket_at(const HlHashTable *table, size_t position) {
    return &table->buckets[position & ((table->slot_count / BUCKET_SLOTS) - 1)];
}

HL_INLINE void place(const HlHashTable *table, HlHashEntry entry) {
    size_t position = entry.hash;
    while (HL_UNLIKELY(is_full(bucket_at(table, position)))) {
        position++;
    }
    Bucket *bucket = bucket_at(table, position);
    size_t slot = (size_t)__builtin_ctz(slots_tagged(bucket, 0)) / 2;
    bucket->tags[slot] = tag_of(entry.hash);
    memcpy(bucket->addresses[slot], &entry.payload, ADDRESS_SIZE);
}

HlHashTable hl_hash_table_new(HlArena *arena, size_t payload_size) {
    return (HlHashTable){.arena = arena, .payload_size = hl_round_up(payload_size, HL_WORD)};
}

/* With a spare bucket, so that the others can be aligned. */
static size_t index_size(size_t slot_count) {
    return slot_count ? ((slot_count / BUCKET_SLOTS) + 1) * sizeof(Bucket) : 0;
}

void hl_hash_table_drop_index(HlHashTable *table) {
    hl_arena_release(table->arena, table->index, index_size(table->slot_count));
    table->index = table->buckets = NULL;
}

/* Keeps the table at most half full, whatever the next keys turn out to be. */
HlStatus hl_hash_table_reserve(HlHashTable *table, size_t extra, HlError *err) {
    size_t slot_count = hl_max(table->slot_count, BUCKET_SLOTS);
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
    void *index = hl_arena_try_resize(table->arena, table->index, index_size(table->slot_count),
                                      index_size(slot_count), err);
    if (!index) {
        return HL_FAILED;
    }
    table->index = memset(index, 0, index_size(slot_count));
    table->buckets = (Bucket *)hl_round_up((uintptr_t)index, sizeof(Bucket));
    table->slot_count = slot_count;
    const HlHashTable grown = *table;
    for (size_t i = 0; i < grown.count; i++) {
        __builtin_prefetch(
            bucket_at(&grown, entries[hl_min(i + PREFETCH_DISTANCE, grown.count - 1)].hash));
        place(&grown, entries[i]);
    }
    return HL_OK;
}

HlStatus hl_hash_table_decode_keys(const HlHashTable *table, const HlRecordLayout *layout,
                                   const HlHashEntry *entries, size_t count, HlArena *arena,
                                   HlVector *keys, HlError *err) {
    const char *records[HL_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        records[i] = hl_hash_table_key(table, entries[i].payload);
    }
    return hl_records_decode(layout, records, count, arena, keys, err);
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

/* The key's payload, or null. */
HL_INLINE void *probe(const HlHashTable *table, const char *key, uint64_t hash) {
    for (size_t position = hash;; position++) {
        const Bucket *bucket = bucket_at(table, position);
        for (unsigned slots = slots_tagged(bucket, tag_of(hash)) & 0x5555; slots;
             slots &= slots - 1) {
            if (records_match(key, hl_hash_table_key(table, payload_of(bucket, slots)))) {
                return payload_of(bucket, slots);
            }
        }
        if (!is_full(bucket)) {
            return NULL;
        }
    }
}

HL_INLINE void *link_entry(HlHashTable *table, HlHashEntry entry) {
    place(table, entry);
    table->entries[table->count++] = entry;
    return entry.payload;
}

HL_INLINE HlStatus add_entry(HlHashTable *table, const char *key, uint64_t hash, void **payload,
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
        table->entry_size = table->entry_size ? ((3 * table->entry_size) + size) / 4 : size;
    }
    hl_copy_bytes(table->room + table->payload_size, key, hl_record_size(key));
    *payload = link_entry(table, (HlHashEntry){table->room, hash});
    table->room += size;
    table->room_size -= size;
    return HL_OK;
}

/* ---- A batch at a time ---- */

/* A payload and its key, to `size` bytes. */
HL_INLINE void prefetch_entry(const char *payload, size_t size) {
    __builtin_prefetch(payload);
    __builtin_prefetch(payload + (size / 2));
    __builtin_prefetch(payload + size - (size > 0));
}

HL_INLINE bool guess_rows(HlHashTable table, const HlKeys *keys, bool prefetches,
                          void **restrict payloads) {
    const uint64_t *hashes = keys->hashes;
    size_t reach = hl_min(table.entry_size, 2 * (size_t)CACHE_LINE);
    bool has_gaps = false;
    for (size_t i = 0, count = keys->batch.row_count; i < count; i++) {
        if (prefetches) {
            __builtin_prefetch(bucket_at(&table, hashes[hl_min(i + PREFETCH_DISTANCE, count - 1)]));
        }
        size_t position = hashes[i];
        const Bucket *bucket = NULL;
        unsigned slots = 0;
        do {
            bucket = bucket_at(&table, position++);
            slots = slots_tagged(bucket, tag_of(hashes[i]));
        } while (HL_UNLIKELY((slots | !is_full(bucket)) == 0));
        payloads[i] = payload_of(bucket, slots);
        has_gaps |= !slots;
        if (prefetches) {
            prefetch_entry(slots ? payloads[i] : (const void *)bucket, slots ? reach : 0);
        }
    }
    return has_gaps;
}

/* The rows that have a payload, or those that have none. */
static HlSelection select_rows(void *const *payloads, size_t row_count, bool is_found,
                               uint32_t *restrict rows) {
    size_t count = 0;
    for (size_t i = 0; i < row_count; i++) {
        rows[count] = (uint32_t)i;
        count += (payloads[i] != NULL) == is_found;
    }
    return (HlSelection){rows, count};
}

/* Gives each key the first entry with its tag, and selects those that have one. */
static HlSelection guess(const HlHashTable *table, const HlKeys *keys, void **payloads,
                         uint32_t *rows) {
    size_t count = keys->batch.row_count;
    if (table->count == 0) {
        memset(payloads, 0, count * sizeof *payloads);
        return hl_select_all(0);
    }
    bool is_large = table->slot_count > CACHED_SLOT_COUNT;
    bool has_gaps = is_large ? guess_rows(*table, keys, true, payloads)
                             : guess_rows(*table, keys, false, payloads);
    return has_gaps ? select_rows(payloads, count, true, rows) : hl_select_all(count);
}

static HlStatus encode_keys(const HlKeys *keys, HlSelection rows, HlArena *scratch,
                            const char **records, HlError *err) {
    HlBatch batch = rows.count < keys->batch.row_count ? hl_batch_slice(&keys->batch, rows, scratch)
                                                       : keys->batch;
    return hl_records_encode(keys->layout, batch.columns, rows.count, scratch, records, err);
}

HlStatus hl_hash_table_insert(HlHashTable *table, const HlKeys *keys, HlArena *scratch,
                              void **payloads, HlError *err) {
    uint32_t rows[HL_BATCH_ROWS];
    HlSelection found = guess(table, keys, payloads, rows);
    if (!hl_keys_reject_mismatches(keys, found, payloads, table->payload_size) &&
        found.count == keys->batch.row_count) {
        return HL_OK;
    }
    const char *records[HL_BATCH_ROWS];
    HlSelection open = select_rows(payloads, keys->batch.row_count, false, rows);
    HL_TRY(encode_keys(keys, open, scratch, records, err));
    HL_TRY(hl_hash_table_reserve(table, open.count, err));
    for (size_t i = 0; i < open.count; i++) {
        uint64_t hash = keys->hashes[rows[i]];
        payloads[rows[i]] = probe(table, records[i], hash);
        if (!payloads[rows[i]]) {
            HL_TRY(add_entry(table, records[i], hash, &payloads[rows[i]], err));
        }
    }
    return HL_OK;
}

HlStatus hl_hash_table_adopt(HlHashTable *table, const HlHashEntry *entries, size_t count,
                             void **payloads, HlError *err) {
    HL_TRY(hl_hash_table_reserve(table, count, err));
    for (size_t i = 0; i < count; i++) {
        HlHashEntry later = entries[hl_min(i + PREFETCH_DISTANCE, count - 1)];
        __builtin_prefetch(bucket_at(table, later.hash));
        __builtin_prefetch(later.payload);
        __builtin_prefetch(hl_hash_table_key(table, later.payload) + HL_WORD);
        void *known = probe(table, hl_hash_table_key(table, entries[i].payload), entries[i].hash);
        payloads[i] = known ? known : link_entry(table, entries[i]);
    }
    return HL_OK;
}

HlStatus hl_hash_table_find(const HlHashTable *table, const HlKeys *keys, HlArena *scratch,
                            void **payloads, HlError *err) {
    void *guesses[HL_BATCH_ROWS];
    uint32_t rows[HL_BATCH_ROWS];
    HlSelection found = guess(table, keys, guesses, rows);
    memcpy(payloads, guesses, keys->batch.row_count * sizeof *payloads);
    if (!hl_keys_reject_mismatches(keys, found, payloads, table->payload_size)) {
        return HL_OK;
    }
    const char *records[HL_BATCH_ROWS];
    size_t count = 0;
    for (size_t i = 0; i < keys->batch.row_count; i++) {
        rows[count] = (uint32_t)i;
        count += payloads[i] != guesses[i];
    }
    HL_TRY(encode_keys(keys, (HlSelection){rows, count}, scratch, records, err));
    for (size_t i = 0; i < count; i++) {
        payloads[rows[i]] = probe(table, records[i], keys->hashes[rows[i]]);
    }
    return HL_OK;
}
