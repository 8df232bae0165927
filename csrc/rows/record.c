#include "rows/record.h"

#include "rows/packed.h"

enum { SIZE_BYTES = sizeof(uint32_t), PREFETCH_SIZE = 2048 };

static bool is_variable(const HlType *type) { return type->layout >= HL_LAYOUT_STRING; }

const HlRecordLayout *hl_record_layout_new(HlArena *arena, HlTypeList types, bool is_key) {
    uint32_t *offsets = HL_NEW_ARRAY(arena, uint32_t, types.count);
    size_t size = SIZE_BYTES + ((types.count + 7) / 8);
    for (size_t i = 0; i < types.count; i++) {
        offsets[i] = (uint32_t)size;
        size += is_variable(types.items[i]) ? HL_WORD : hl_type_width(types.items[i]);
    }
    HlRecordLayout layout = {types, offsets, size, is_key};
    return hl_arena_copy(arena, &layout, sizeof layout);
}

/* ---- Encoding ---- */

HL_INLINE void encode_fixed(const char *values, size_t count, size_t offset, size_t width,
                            char *const *records) {
    for (size_t i = 0; i < count; i++) {
        memcpy(records[i] + offset, values + (i * width), width);
    }
}

static void encode_strings(HlVector column, size_t count, size_t offset, char *const *records,
                           size_t *ends) {
    for (size_t i = 0; i < count; i++) {
        if (!hl_bit_get(column.validity, i)) {
            continue;
        }
        HlString string = column.strings[i];
        if (string.length < HL_WORD) {
            hl_store_word(records[i] + offset, hl_record_short_slot(string));
        } else {
            hl_store_word(records[i] + offset, ends[i] | (string.length << 32));
            hl_copy_bytes(records[i] + ends[i], string.data, string.length);
            ends[i] += string.length;
        }
    }
}

static void encode_column(const HlRecordLayout *layout, size_t index, const HlVector *column,
                          size_t count, char *const *records, size_t *ends) {
    size_t offset = layout->offsets[index];
    size_t width = hl_type_width(column->type);
    if (column->type->layout == HL_LAYOUT_STRING) {
        encode_strings(*column, count, offset, records, ends);
        width = 0;
    } else if (column->type->layout == HL_LAYOUT_DOUBLE && layout->is_key) {
        for (size_t i = 0; i < count; i++) {
            memcpy(records[i] + offset, &(double){hl_double_canonical(column->doubles[i])},
                   sizeof(double));
        }
    } else if (width == 8) {
        encode_fixed(column->values, count, offset, 8, records);
    } else if (width == 16) {
        encode_fixed(column->values, count, offset, 16, records);
    } else {
        encode_fixed(column->values, count, offset, 1, records);
    }
    for (size_t start = 0; start < count; start += 64) {
        for (uint64_t nulls = ~column->validity[start / 64]; nulls; nulls &= nulls - 1) {
            size_t row = start + (size_t)__builtin_ctzll(nulls);
            if (row >= count) {
                break;
            }
            ((unsigned char *)records[row])[SIZE_BYTES + (index / 8)] |= 1U << (index % 8);
            memset(records[row] + offset, 0, width);
        }
    }
}

/* Lays out zeroed records for rows whose strings end at `ends`, and resets those to their start. */
static HlStatus place_records(const HlRecordLayout *layout, size_t *ends, const size_t *gaps,
                              size_t count, HlArena *arena, char **records, HlError *err) {
    size_t total = 0;
    size_t any = 0;
    for (size_t i = 0; i < count; i++) {
        ends[i] = hl_round_up(ends[i], HL_WORD);
        size_t size = ends[i] + (gaps ? gaps[i] : 0);
        total += size;
        any |= size;
    }
    if (any > INT32_MAX) {
        return hl_fail(err, HL_ERROR_RUNTIME, "a row is larger than the limit of 2 GB");
    }
    char *next = hl_arena_try_allocate(arena, total, err);
    if (!next) {
        return HL_FAILED;
    }
    memset(next, 0, total);
    for (size_t i = 0, fixed_size = layout->fixed_size; i < count; i++) {
        next += gaps ? gaps[i] : 0;
        records[i] = memcpy(next, &(uint32_t){(uint32_t)ends[i]}, SIZE_BYTES);
        next += ends[i];
        ends[i] = fixed_size;
    }
    return HL_OK;
}

HlStatus hl_records_encode_spaced(const HlRecordLayout *layout, const HlBatch *rows,
                                  const size_t *gaps, HlArena *scratch, HlArena *arena,
                                  char **records, HlError *err) {
    size_t count = rows->row_count;
    assert(count <= HL_BATCH_ROWS);
    size_t ends[HL_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        ends[i] = layout->fixed_size;
    }
    HlVector *flat = hl_arena_allocate(scratch, layout->types.count * sizeof *flat);
    for (size_t index = 0; index < layout->types.count; index++) {
        HL_TRY(hl_vector_pack(&rows->columns[index], count, layout->is_key, scratch, &flat[index],
                              err));
        HlVector column = flat[index];
        if (is_variable(column.type)) {
            for (size_t i = 0; i < count; i++) {
                size_t length = hl_bit_get(column.validity, i) ? column.strings[i].length : 0;
                ends[i] += length < HL_WORD ? 0 : length;
            }
        }
    }
    HL_TRY(place_records(layout, ends, gaps, count, arena, records, err));
    for (size_t index = 0; index < layout->types.count; index++) {
        encode_column(layout, index, &flat[index], count, records, ends);
    }
    return HL_OK;
}

HlStatus hl_records_encode(const HlRecordLayout *layout, const HlVector *columns, size_t count,
                           HlArena *arena, const char **records, HlError *err) {
    HlBatch rows = {(HlVector *)columns, layout->types.count, count};
    return hl_records_encode_spaced(layout, &rows, NULL, arena, arena, (char **)records, err);
}

/* ---- Decoding ---- */

/* A `width` of zero stands for a string. */
HL_INLINE void decode_primitive(HlVector column, size_t index, size_t offset, size_t width,
                                const char *const *records, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (width == 0) {
            column.strings[i] = hl_record_string(records[i], offset);
        } else {
            memcpy((char *)column.values + (i * width), records[i] + offset, width);
        }
        if (hl_record_is_null(records[i], index)) {
            hl_vector_set_null(&column, i);
        }
    }
}

HlStatus hl_records_decode(const HlRecordLayout *layout, const char *const *records, size_t count,
                           HlArena *arena, HlVector *columns, HlError *err) {
    for (size_t index = 0; index < layout->types.count; index++) {
        HlVector *column = &columns[index];
        size_t offset = layout->offsets[index];
        *column = hl_vector_new(arena, layout->types.items[index], count);
        switch (column->type->layout) {
        case HL_LAYOUT_BOOL:
            decode_primitive(*column, index, offset, 1, records, count);
            break;
        case HL_LAYOUT_INT64:
        case HL_LAYOUT_DOUBLE:
            decode_primitive(*column, index, offset, 8, records, count);
            break;
        case HL_LAYOUT_INT128:
            decode_primitive(*column, index, offset, 16, records, count);
            break;
        case HL_LAYOUT_STRING:
            decode_primitive(*column, index, offset, 0, records, count);
            break;
        default:
            for (size_t i = 0; i < count; i++) {
                const char *cursor = hl_record_string(records[i], offset).data;
                HL_TRY(hl_vector_unpack(column, i, &cursor, arena, err));
            }
        }
    }
    return HL_OK;
}

HlStatus hl_records_decode_all(const HlRecordLayout *layout, HlString bytes, HlArena *arena,
                               HlBatch *batch, HlError *err) {
    const char *records[HL_BATCH_ROWS];
    size_t count = 0;
    for (; bytes.length > 0; bytes = hl_string_skip(bytes, hl_record_size(bytes.data))) {
        __builtin_prefetch(bytes.data + hl_min(PREFETCH_SIZE, bytes.length));
        records[count++] = bytes.data;
    }
    *batch = hl_batch_new(arena, layout->types.count, count);
    return hl_records_decode(layout, records, count, arena, batch->columns, err);
}
