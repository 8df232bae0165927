/* Memory that grows inside an aggregate's state. All zeros is empty. Growing leaves the old bytes
 * where they were, so a result may go on borrowing them. */
#pragma once

#include "base/words.h"
#include "functions/function.h"

typedef struct HlPile {
    char *data;
    size_t size;
    size_t capacity;
} HlPile;

HlStatus hl_pile_grow(HlPile *pile, size_t extra, const HlCall *call);

HL_INLINE HlStatus hl_pile_append(HlPile *pile, const void *data, size_t size, const HlCall *call) {
    if (HL_UNLIKELY(size >= pile->capacity - pile->size)) {
        HL_TRY(hl_pile_grow(pile, size, call));
    }
    hl_copy_bytes(pile->data + pile->size, data, size);
    pile->size += size;
    return HL_OK;
}

/* Distinct keys, end to end in the order first seen. No key may be a prefix of another, as is true
 * of packed values of one type. The caller may append data of its own after each new key. */
typedef struct HlPileSet {
    HlPile keys;
    size_t count;
    struct HlPileSlot *slots;
    size_t slot_count;
} HlPileSet;

/* Gives where the key is in the pile. It was new if `count` went up. */
HlStatus hl_pile_set_add(HlPileSet *set, HlString key, const HlCall *call, size_t *offset);
/* Starts fetching what adding the key will read first. */
void hl_pile_set_prefetch(const HlPileSet *set, HlString key);
/* Keeps its memory. */
void hl_pile_set_clear(HlPileSet *set);
