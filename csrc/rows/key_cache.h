/* A short cut to the payloads of a hash table's commonest keys, where a key is one word: an integer
 * or a short string. A hit costs a multiplication and a comparison. */
#pragma once

#include "vector/vector.h"

/* Starts as zeros, and serves one table. */
typedef struct HlKeyCache {
    struct HlKeyCacheSlot *slots; /* Null until there have been enough rows to repay them. */
    size_t row_count;
    size_t resting_until; /* After a batch that mostly missed. */
} HlKeyCache;

/* Gives the payloads that it knows of a flat column's keys, and selects the other rows. */
HlSelection hl_key_cache_find(HlKeyCache *cache, const HlVector *keys, size_t count,
                              HlArena *lasting, HlArena *scratch, void **payloads);
/* Takes the payloads that were then found for those rows. */
void hl_key_cache_add(HlKeyCache *cache, const HlVector *keys, size_t count, HlSelection missed,
                      void *const *payloads);
