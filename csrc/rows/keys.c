#include "rows/keys.h"

#include "rows/packed.h"

#define NULL_WORD 0xB7E151628AED2A6BULL

/* A column as the slots of its keys' records, which are all that most keys need. */
typedef struct HlKeyColumn {
    const uint64_t *words; /* Zero for a long string; anything for NULL. */
    HlSelection long_rows; /* Those whose value is more than a word. */
} Column;

HL_INLINE HlString long_value(const HlVector *vector, size_t row) {
    return vector->type->layout == HL_LAYOUT_INT128
               ? (HlString){(const char *)&vector->wide_integers[row], sizeof(HlInt128)}
               : vector->strings[row];
}

static Column column_of_strings(HlVector vector, size_t count, HlArena *scratch) {
    uint64_t *restrict words = hl_arena_allocate(scratch, count * sizeof *words);
    uint32_t *restrict long_rows = hl_arena_allocate(scratch, count * sizeof *long_rows);
    size_t long_count = 0;
    bool has_nulls = !hl_bits_all_set(vector.validity, count);
    for (size_t i = 0; i < count; i++) {
        HlString text = vector.strings[i];
        text.length &= has_nulls ? -(size_t)hl_bit_get(vector.validity, i) : SIZE_MAX;
        words[i] = hl_record_short_slot(text);
        long_rows[long_count] = (uint32_t)i;
        long_count += text.length >= HL_WORD;
    }
    return (Column){words, {long_rows, long_count}};
}

static Column column_of(const HlVector *vector, size_t count, HlArena *scratch) {
    HlLayout layout = vector->type->layout;
    if (layout == HL_LAYOUT_INT64) {
        return (Column){vector->values};
    }
    if (layout == HL_LAYOUT_STRING) {
        return column_of_strings(*vector, count, scratch);
    }
    uint64_t *words = HL_NEW_ARRAY(scratch, uint64_t, count);
    if (layout == HL_LAYOUT_INT128) {
        return (Column){words, hl_select_present(vector, count, scratch)};
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = layout == HL_LAYOUT_BOOL
                       ? vector->booleans[i]
                       : hl_load_word(&(double){hl_double_canonical(vector->doubles[i])});
    }
    return (Column){words};
}

static void hash_column(HlVector vector, Column column, size_t count, uint64_t *restrict hashes) {
    bool has_nulls = !hl_bits_all_set(vector.validity, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t is_null = has_nulls ? (uint64_t)hl_bit_get(vector.validity, i) - 1 : 0;
        hashes[i] =
            hl_hash_combine(hashes[i], (column.words[i] & ~is_null) | (NULL_WORD & is_null));
    }
    for (size_t i = 0; i < column.long_rows.count; i++) {
        size_t row = hl_selection_row(column.long_rows, i);
        HlString value = long_value(&vector, row);
        hashes[row] = hl_hash_bytes(hashes[row], value.data, value.length);
    }
}

HlStatus hl_keys_prepare(const HlRecordLayout *layout, const HlVector *columns, size_t count,
                         HlArena *scratch, HlKeys *keys, HlError *err) {
    *keys = (HlKeys){layout, hl_batch_new(scratch, layout->types.count, count),
                     HL_NEW_ARRAY(scratch, uint64_t, count),
                     HL_NEW_ARRAY(scratch, Column, layout->types.count)};
    for (size_t i = 0; i < layout->types.count; i++) {
        HL_TRY(hl_vector_pack(&columns[i], count, true, scratch, &keys->batch.columns[i], err));
        keys->columns[i] = column_of(&keys->batch.columns[i], count, scratch);
        hash_column(keys->batch.columns[i], keys->columns[i], count, keys->hashes);
    }
    return HL_OK;
}

/* ---- Comparing ---- */

/* A record's slot as a column's words have it. */
HL_INLINE uint64_t word_at(HlLayout layout, const char *slot) {
    switch (layout) {
    case HL_LAYOUT_BOOL:
        return (uint8_t)*slot;
    case HL_LAYOUT_INT128:
        return 0;
    case HL_LAYOUT_STRING:
        return hl_load_word(slot) & -(hl_load_word(slot) >> 63);
    default:
        return hl_load_word(slot);
    }
}

HL_INLINE bool reject_by_words(HlLayout layout, const HlKeys *keys, size_t index, HlSelection rows,
                               void **candidates, size_t record_offset) {
    const uint64_t *validity = keys->batch.columns[index].validity;
    const uint64_t *words = keys->columns[index].words;
    size_t count = keys->batch.row_count;
    size_t offset = keys->layout->offsets[index];
    bool has_nulls = !hl_bits_all_set(validity, count);
    bool found_any = false;
    for (size_t place = 0; place < rows.count; place++) {
        size_t i = hl_selection_row(rows, place);
        if (!candidates[i]) {
            continue;
        }
        const char *record = (const char *)candidates[i] + record_offset;
        uint64_t is_present = !has_nulls || hl_bit_get(validity, i);
        if (HL_UNLIKELY((is_present == hl_record_is_null(record, index)) |
                        ((word_at(layout, record + offset) ^ words[i]) & -is_present))) {
            candidates[i] = NULL;
            found_any = true;
        }
    }
    return found_any;
}

static bool reject_by_long_values(const HlKeys *keys, size_t index, void **candidates,
                                  size_t record_offset) {
    HlVector vector = keys->batch.columns[index];
    HlSelection rows = keys->columns[index].long_rows;
    size_t offset = keys->layout->offsets[index];
    bool found_any = false;
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = hl_selection_row(rows, i);
        if (!candidates[row]) {
            continue;
        }
        const char *record = (const char *)candidates[row] + record_offset;
        HlString wanted = long_value(&vector, row);
        HlString held = vector.type->layout == HL_LAYOUT_INT128
                            ? (HlString){record + offset, wanted.length}
                            : hl_record_string(record, offset);
        if (HL_UNLIKELY(!hl_texts_match(wanted, held))) {
            candidates[row] = NULL;
            found_any = true;
        }
    }
    return found_any;
}

static bool reject_by_column(const HlKeys *keys, size_t index, HlSelection rows, void **candidates,
                             size_t offset) {
    switch (keys->batch.columns[index].type->layout) {
    case HL_LAYOUT_BOOL:
        return reject_by_words(HL_LAYOUT_BOOL, keys, index, rows, candidates, offset);
    case HL_LAYOUT_INT128:
        return reject_by_words(HL_LAYOUT_INT128, keys, index, rows, candidates, offset);
    case HL_LAYOUT_STRING:
        return reject_by_words(HL_LAYOUT_STRING, keys, index, rows, candidates, offset);
    default:
        return reject_by_words(HL_LAYOUT_INT64, keys, index, rows, candidates, offset);
    }
}

bool hl_keys_reject_mismatches(const HlKeys *keys, HlSelection rows, void **candidates,
                               size_t offset) {
    bool found_any = false;
    for (size_t i = 0; i < keys->batch.column_count; i++) {
        found_any |= reject_by_column(keys, i, rows, candidates, offset);
        found_any |= reject_by_long_values(keys, i, candidates, offset);
    }
    return found_any;
}
