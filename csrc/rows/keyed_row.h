/* A record behind its sort key. Like a record it starts with its size and holds no pointer. */
#pragma once

#include "base/words.h"

typedef struct HlKeyedRow {
    uint32_t size;
    uint32_t key_size;
    uint32_t group_size; /* The start of the key that says which group the row is in. */
    uint32_t origin;     /* Orders the rows of different runs whose keys are equal. */
    char key[];          /* Padded with zeros to whole words. The record follows. */
} HlKeyedRow;

typedef struct HlSortEntry {
    uint64_t word; /* Of the key, as a number: the one that is being compared. */
    const HlKeyedRow *row;
} HlSortEntry;

HL_INLINE const char *hl_keyed_row_record(const HlKeyedRow *row) {
    return row->key + hl_round_up(row->key_size, HL_WORD);
}

HL_INLINE uint64_t hl_key_word(const char *key, size_t offset) {
    return __builtin_bswap64(hl_load_word(key + offset));
}

HL_INLINE HlSortEntry hl_sort_entry(const HlKeyedRow *row) {
    return (HlSortEntry){row->key_size ? hl_key_word(row->key, 0) : 0, row};
}

/* Compares two keys from `offset` on. Neither is a prefix of the other, so one size is enough. */
HL_INLINE int hl_key_compare(const char *left, const char *right, size_t offset, size_t size) {
    for (; offset < size; offset += HL_WORD) {
        uint64_t left_word = hl_key_word(left, offset);
        uint64_t right_word = hl_key_word(right, offset);
        if (left_word != right_word) {
            return left_word < right_word ? -1 : 1;
        }
    }
    return 0;
}

HL_INLINE bool hl_keyed_row_has_group(const HlKeyedRow *row, const char *key, size_t group_size) {
    return row->group_size == group_size && hl_bytes_equal(row->key, key, group_size);
}

/* What ends between one sorted row and the next. */
typedef enum HlBreak { HL_BREAK_NONE, HL_BREAK_PEERS, HL_BREAK_GROUP } HlBreak;

/* `next` is null after the last row. */
HL_INLINE HlBreak hl_break_between(const HlKeyedRow *row, const HlKeyedRow *next) {
    if (!next || !hl_keyed_row_has_group(row, next->key, next->group_size)) {
        return HL_BREAK_GROUP;
    }
    return hl_key_compare(row->key, next->key, row->group_size & ~(HL_WORD - 1U), row->key_size)
               ? HL_BREAK_PEERS
               : HL_BREAK_NONE;
}
