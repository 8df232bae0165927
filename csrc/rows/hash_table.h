/* A table from keys to payloads of one size. Payloads start as zeros and never move.
 * Slots use a hash's low bits; its high bits are left to partition a table's entries by. */
#pragma once

#include "rows/keys.h"

typedef struct HlHashEntry {
    void *payload; /* Its key's record follows it. */
    uint64_t hash;
} HlHashEntry;

typedef struct HlHashTable {
    HlArena *arena;
    size_t payload_size;
    HlHashEntry *entries; /* In the order in which they were added. */
    size_t count;
    void *index; /* The memory that the buckets are in. */
    struct HlHashBucket *buckets;
    size_t slot_count;
    char *room; /* Zeroed, for the next payloads and keys. */
    size_t room_size;
    /* The mean bytes of an entry, from its payload's start, which a search fetches ahead. Whoever
     * has entries adopted and then sought must set it. */
    size_t entry_size;
} HlHashTable;

HlHashTable hl_hash_table_new(HlArena *arena, size_t payload_size);
/* Makes room at once for so many more keys, which saves growing by steps. */
HlStatus hl_hash_table_reserve(HlHashTable *table, size_t extra, HlError *err);
/* Frees what finds the entries, which are all that may be used afterwards. */
void hl_hash_table_drop_index(HlHashTable *table);

HL_INLINE const char *hl_hash_table_key(const HlHashTable *table, const void *payload) {
    return (const char *)payload + table->payload_size;
}

/* The keys of a batch of entries, which may be those of another table like it. */
HlStatus hl_hash_table_decode_keys(const HlHashTable *table, const HlRecordLayout *layout,
                                   const HlHashEntry *entries, size_t count, HlArena *arena,
                                   HlVector *keys, HlError *err);

/* Each of these takes a batch, and gives each key's payload. */

/* Adds copies of the keys that are new. */
HlStatus hl_hash_table_insert(HlHashTable *table, const HlKeys *keys, HlArena *scratch,
                              void **payloads, HlError *err);
/* Links in another table's entries where their keys are new, so that table's arena must last. */
HlStatus hl_hash_table_adopt(HlHashTable *table, const HlHashEntry *entries, size_t count,
                             void **payloads, HlError *err);
/* Null for an absent key. Threads may search one table together. */
HlStatus hl_hash_table_find(const HlHashTable *table, const HlKeys *keys, HlArena *scratch,
                            void **payloads, HlError *err);
