/* A table from key records to payloads of one size. Payloads start as zeros and never move.
 * Slots use a hash's low bits; its high bits are left to partition a table's entries by. */
#pragma once

#include "rows/record.h"

typedef struct HlHashEntry {
    void *payload; /* Its key follows it. */
    uint64_t hash;
} HlHashEntry;

typedef struct HlHashTable {
    HlArena *arena;
    size_t payload_size;
    HlHashEntry *entries; /* In the order in which they were added. */
    size_t count;
    uint64_t *slots;
    size_t slot_count;
} HlHashTable;

HlHashTable hl_hash_table_new(HlArena *arena, size_t payload_size);

HL_INLINE const char *hl_hash_table_key(const HlHashTable *table, const void *payload) {
    return (const char *)payload + table->payload_size;
}

HL_INLINE size_t hl_hash_partition(uint64_t hash, size_t partition_count) {
    return ((hash >> 32) * partition_count) >> 32;
}

/* Each of these takes a batch, and gives each key's payload. */

/* Adds copies of the keys that are new. */
HlStatus hl_hash_table_insert(HlHashTable *table, const char *const *keys, size_t count,
                              void **payloads, HlError *err);
/* Links in another table's entries where their keys are new, so that table's arena must last. */
HlStatus hl_hash_table_adopt(HlHashTable *table, const HlHashEntry *entries, size_t count,
                             void **payloads, HlError *err);
/* Null for an absent key. Threads may search one table together. */
void hl_hash_table_find(const HlHashTable *table, const char *const *keys, size_t count,
                        void **payloads);
