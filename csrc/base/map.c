#include "base/map.h"

#include "base/words.h"

typedef struct HlMapEntry {
    HlString key;
    void *value;
} Entry;

static Entry *find_slot(const HlMap *map, HlString key) {
    for (size_t slot = hl_hash_text(key);; slot++) {
        Entry *entry = &map->entries[slot & (map->capacity - 1)];
        if (!entry->key.data || hl_string_equals(entry->key, key)) {
            return entry;
        }
    }
}

static void grow(HlMap *map, HlArena *arena) {
    HlMap old = *map;
    map->capacity = hl_max(16, 2 * old.capacity);
    map->entries = HL_NEW_ARRAY(arena, Entry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key.data) {
            *find_slot(map, old.entries[i].key) = old.entries[i];
        }
    }
}

void *hl_map_get(const HlMap *map, HlString key) {
    return map->count ? find_slot(map, key)->value : NULL;
}

void *hl_map_next(const HlMap *map, size_t *position) {
    void *value = NULL;
    while (!value && *position < map->capacity) {
        value = map->entries[(*position)++].value;
    }
    return value;
}

void hl_map_put(HlMap *map, HlArena *arena, HlString key, void *value) {
    if (2 * map->count >= map->capacity) {
        grow(map, arena);
    }
    Entry *entry = find_slot(map, key);
    map->count += !entry->key.data;
    *entry = (Entry){key, value};
}
