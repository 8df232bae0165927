#include "functions/pile.h"

#include "base/words.h"
#include "functions/row.h"

enum { FIRST_CAPACITY = 32, FIRST_SLOT_COUNT = 4 };

typedef struct HlPileSlot {
    uint32_t end; /* Of its key, which is never zero. */
    uint32_t hash;
} Slot;

HlStatus hl_pile_grow(HlPile *pile, size_t extra, const HlCall *call) {
    size_t capacity =
        hl_max(hl_max(2 * pile->capacity, FIRST_CAPACITY), hl_round_up(pile->size + extra + 1, 16));
    char *data = hl_arena_try_allocate(call->lasting, capacity, call->err);
    if (!data) {
        return HL_FAILED;
    }
    pile->data = pile->size ? memcpy(data, pile->data, pile->size) : data;
    pile->capacity = capacity;
    return HL_OK;
}

static HlStatus add_slots(HlPileSet *set, const HlCall *call) {
    size_t slot_count = hl_max(2 * set->slot_count, FIRST_SLOT_COUNT);
    Slot *slots = hl_arena_try_allocate(call->lasting, slot_count * sizeof *slots, call->err);
    if (!slots) {
        return HL_FAILED;
    }
    memset(slots, 0, slot_count * sizeof *slots);
    for (size_t i = 0; i < set->slot_count; i++) {
        size_t position = set->slots[i].hash;
        while (set->slots[i].end && slots[position & (slot_count - 1)].end) {
            position++;
        }
        if (set->slots[i].end) {
            slots[position & (slot_count - 1)] = set->slots[i];
        }
    }
    set->slots = slots;
    set->slot_count = slot_count;
    return HL_OK;
}

HlStatus hl_pile_set_add(HlPileSet *set, HlString key, const HlCall *call, size_t *offset) {
    if (4 * set->count >= 3 * set->slot_count) {
        HL_TRY(add_slots(set, call));
    }
    uint32_t hash = (uint32_t)hl_hash_bytes(0, key.data, key.length);
    for (size_t position = hash;; position++) {
        Slot *slot = &set->slots[position & (set->slot_count - 1)];
        if (slot->end == 0) {
            *offset = set->keys.size;
            if (*offset + key.length > UINT32_MAX) {
                return hl_call_fail(call, "one group's values take more than the limit of 4 GB");
            }
            HL_TRY(hl_pile_append(&set->keys, key.data, key.length, call));
            *slot = (Slot){(uint32_t)set->keys.size, hash};
            set->count++;
            return HL_OK;
        }
        *offset = slot->end - key.length;
        if (slot->hash == hash && slot->end >= key.length &&
            hl_bytes_equal(set->keys.data + *offset, key.data, key.length)) {
            return HL_OK;
        }
    }
}

void hl_pile_set_prefetch(const HlPileSet *set, HlString key) {
    if (set->slot_count > 0) {
        __builtin_prefetch(&set->slots[hl_hash_text(key) & (set->slot_count - 1)]);
        __builtin_prefetch(set->keys.data + set->keys.size);
    }
}

void hl_pile_set_clear(HlPileSet *set) {
    memset(set->slots, 0, set->slot_count * sizeof *set->slots);
    set->keys.size = set->count = 0;
}
