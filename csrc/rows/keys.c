#include "rows/keys.h"

#include "rows/packed.h"
#include "rows/words.h"

#define NULL_WORD 0xB7E151628AED2A6BULL

/* A value of up to eight bytes, as a key's record holds it. */
HL_INLINE uint64_t narrow_value(HlLayout layout, const void *values, size_t row) {
    if (layout == HL_LAYOUT_BOOL) {
        return ((const uint8_t *)values)[row];
    }
    if (layout == HL_LAYOUT_DOUBLE) {
        return hl_load_word(&(double){hl_double_canonical(((const double *)values)[row])});
    }
    return ((const uint64_t *)values)[row];
}

HL_INLINE uint64_t hash_value(HlLayout layout, uint64_t hash, const void *values, size_t row) {
    if (layout == HL_LAYOUT_STRING) {
        HlString string = ((const HlString *)values)[row];
        return hl_hash_bytes(hash, string.data, string.length);
    }
    if (layout == HL_LAYOUT_INT128) {
        const char *value = (const char *)values + (row * sizeof(HlInt128));
        return hl_hash_combine(hl_hash_combine(hash, hl_load_word(value)),
                               hl_load_word(value + HL_WORD));
    }
    return hl_hash_combine(hash, narrow_value(layout, values, row));
}

HL_INLINE void hash_rows(HlLayout layout, HlVector column, size_t count,
                         uint64_t *restrict hashes) {
    bool has_nulls = !hl_bits_all_set(column.validity, count);
    for (size_t i = 0; i < count; i++) {
        hashes[i] = has_nulls && !hl_bit_get(column.validity, i)
                        ? hl_hash_combine(hashes[i], NULL_WORD)
                        : hash_value(layout, hashes[i], column.values, i);
    }
}

static void hash_column(const HlVector *column, size_t count, uint64_t *hashes) {
    switch (column->type->layout) {
    case HL_LAYOUT_BOOL:
        hash_rows(HL_LAYOUT_BOOL, *column, count, hashes);
        break;
    case HL_LAYOUT_INT64:
        hash_rows(HL_LAYOUT_INT64, *column, count, hashes);
        break;
    case HL_LAYOUT_INT128:
        hash_rows(HL_LAYOUT_INT128, *column, count, hashes);
        break;
    case HL_LAYOUT_DOUBLE:
        hash_rows(HL_LAYOUT_DOUBLE, *column, count, hashes);
        break;
    default:
        hash_rows(HL_LAYOUT_STRING, *column, count, hashes);
        break;
    }
}

HlStatus hl_keys_prepare(const HlRecordLayout *layout, const HlVector *columns, size_t count,
                         HlArena *scratch, HlKeys *keys, HlError *err) {
    *keys = (HlKeys){layout, hl_batch_new(scratch, layout->types.count, count),
                     HL_NEW_ARRAY(scratch, uint64_t, count)};
    for (size_t i = 0; i < layout->types.count; i++) {
        HL_TRY(hl_vector_pack(&columns[i], count, true, scratch, &keys->batch.columns[i], err));
        hash_column(&keys->batch.columns[i], count, keys->hashes);
    }
    return HL_OK;
}

HL_INLINE bool value_matches(HlLayout layout, const void *values, size_t row, const char *record,
                             size_t offset) {
    if (layout == HL_LAYOUT_STRING) {
        HlString wanted = ((const HlString *)values)[row];
        HlString held = hl_record_string(record, offset);
        return wanted.length == held.length && hl_bytes_equal(wanted.data, held.data, held.length);
    }
    if (layout == HL_LAYOUT_INT128) {
        return hl_bytes_equal((const char *)values + (row * sizeof(HlInt128)), record + offset,
                              sizeof(HlInt128));
    }
    return narrow_value(layout, values, row) ==
           (layout == HL_LAYOUT_BOOL ? (uint8_t)record[offset] : hl_load_word(record + offset));
}

HL_INLINE bool reject_rows(HlLayout layout, const HlKeys *keys, size_t index, void **candidates,
                           size_t record_offset) {
    HlVector column = keys->batch.columns[index];
    size_t count = keys->batch.row_count;
    size_t offset = keys->layout->offsets[index];
    bool has_nulls = !hl_bits_all_set(column.validity, count);
    bool found_any = false;
    for (size_t i = 0; i < count; i++) {
        if (!candidates[i]) {
            continue;
        }
        const char *record = (const char *)candidates[i] + record_offset;
        bool is_null = has_nulls && !hl_bit_get(column.validity, i);
        if (HL_UNLIKELY(is_null != hl_record_is_null(record, index) ||
                        !(is_null || value_matches(layout, column.values, i, record, offset)))) {
            candidates[i] = NULL;
            found_any = true;
        }
    }
    return found_any;
}

static bool reject_by_column(const HlKeys *keys, size_t index, void **candidates, size_t offset) {
    switch (keys->batch.columns[index].type->layout) {
    case HL_LAYOUT_BOOL:
        return reject_rows(HL_LAYOUT_BOOL, keys, index, candidates, offset);
    case HL_LAYOUT_INT64:
        return reject_rows(HL_LAYOUT_INT64, keys, index, candidates, offset);
    case HL_LAYOUT_INT128:
        return reject_rows(HL_LAYOUT_INT128, keys, index, candidates, offset);
    case HL_LAYOUT_DOUBLE:
        return reject_rows(HL_LAYOUT_DOUBLE, keys, index, candidates, offset);
    default:
        return reject_rows(HL_LAYOUT_STRING, keys, index, candidates, offset);
    }
}

bool hl_keys_reject_mismatches(const HlKeys *keys, void **candidates, size_t offset) {
    bool found_any = false;
    for (size_t i = 0; i < keys->batch.column_count; i++) {
        found_any |= reject_by_column(keys, i, candidates, offset);
    }
    return found_any;
}
