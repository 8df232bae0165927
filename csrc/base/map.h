/* A plan-sized map from strings to pointers. All zeros is the empty map. */
#pragma once

#include "base/string.h"

typedef struct HlMap {
    struct HlMapEntry *entries;
    size_t count;
    size_t capacity;
} HlMap;

/* Null if the key is absent. */
void *hl_map_get(const HlMap *map, HlString key);
/* The next value, in no order, from `*position`, which starts as 0. Null after the last. */
void *hl_map_next(const HlMap *map, size_t *position);
/* The key's bytes must outlive the map. */
void hl_map_put(HlMap *map, HlArena *arena, HlString key, void *value);
