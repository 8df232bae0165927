/* The row format. A record holds no pointer, so it can be copied, spilled or sent as it is:
 *
 *     size (4 bytes) | NULL bits | a fixed slot for each column | long strings and packed nested
 * values
 *
 * Records are whole words with zeroed gaps, so keys hash and compare a word at a time. */
#pragma once

#include "base/words.h"
#include "vector/vector.h"

typedef struct HlRecordLayout {
    HlTypeList types;
    const uint32_t *offsets;
    size_t fixed_size;
    bool is_key; /* Rows that compare as equal give equal bytes. */
} HlRecordLayout;

/* Keeps the list's items. */
const HlRecordLayout *hl_record_layout_new(HlArena *arena, HlTypeList types, bool is_key);

HL_INLINE size_t hl_record_size(const char *record) {
    uint32_t size = 0;
    memcpy(&size, record, sizeof size);
    return size;
}

HL_INLINE bool hl_record_is_null(const char *record, size_t column) {
    return (record[sizeof(uint32_t) + (column / 8)] >> (column % 8)) & 1;
}

/* The slot of a string of under eight bytes holds it, below a byte that has its length and a set
 * top bit. That of a longer one holds its range, for which this gives zero. */
HL_INLINE uint64_t hl_record_short_slot(HlString text) {
    uint64_t is_short = -(uint64_t)(text.length < HL_WORD);
    return hl_load_short(text.data, text.length & is_short) |
           (((0x80 | text.length) << 56) & is_short);
}

/* A string, or a packed nested value, given its column's offset. */
HL_INLINE HlString hl_record_string(const char *record, size_t offset) {
    uint64_t slot = hl_load_word(record + offset);
    uint64_t is_short = -(slot >> 63);
    return (HlString){record + ((offset & is_short) | ((uint32_t)slot & ~is_short)),
                      (slot << 1) >> (33 + (24 & is_short))};
}

/* Encodes `count` rows end to end in the arena, and points `records` at them. */
HlStatus hl_records_encode(const HlRecordLayout *layout, const HlVector *columns, size_t count,
                           HlArena *arena, const char **records, HlError *err);
/* The same, with `gaps[i]` bytes, in whole words, left for the caller before each record. */
HlStatus hl_records_encode_spaced(const HlRecordLayout *layout, const HlBatch *rows,
                                  const size_t *gaps, HlArena *scratch, HlArena *arena,
                                  char **records, HlError *err);

/* Decodes every column into `columns`. Their strings point into the records. */
HlStatus hl_records_decode(const HlRecordLayout *layout, const char *const *records, size_t count,
                           HlArena *arena, HlVector *columns, HlError *err);
/* The same, for at most a batch of records that lie end to end. */
HlStatus hl_records_decode_all(const HlRecordLayout *layout, HlString bytes, HlArena *arena,
                               HlBatch *batch, HlError *err);
