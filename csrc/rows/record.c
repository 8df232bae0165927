#include "rows/record.h"

#include "rows/packed.h"

enum { WORD = 8, SIZE_BYTES = sizeof(uint32_t) };

static bool is_variable(const HlType *type) { return type->layout >= HL_LAYOUT_STRING; }

const HlRecordLayout *hl_record_layout_new(HlArena *arena, HlTypeList types, bool is_key) {
    uint32_t *offsets = HL_NEW_ARRAY(arena, uint32_t, types.count);
    size_t size = SIZE_BYTES + ((types.count + 7) / 8);
    for (size_t i = 0; i < types.count; i++) {
        offsets[i] = (uint32_t)size;
        size += is_variable(types.items[i]) ? sizeof(HlRange) : hl_type_width(types.items[i]);
    }
    HlRecordLayout layout = {types, offsets, size, is_key};
    return hl_arena_copy(arena, &layout, sizeof layout);
}

HL_INLINE bool is_null(const char *record, size_t column) {
    return (record[SIZE_BYTES + (column / 8)] >> (column % 8)) & 1;
}

/* ---- Encoding ---- */

/* Replaces a nested column by the strings of its packed values. */
static HlStatus pack_column(HlVector *column, size_t count, bool as_key, HlArena *arena,
                            HlError *err) {
    HlVector packed = hl_vector_new(arena, hl_type(HL_BINARY), count);
    HlBuffer bytes = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        size_t start = bytes.length;
        hl_cell_pack((HlCell){column, i}, as_key, &bytes);
        packed.strings[i].length = bytes.length - start;
    }
    HlString all;
    HL_TRY(hl_buffer_finish(&bytes, &all, err));
    for (size_t i = 0; i < count; i++) {
        packed.strings[i].data = all.data;
        all.data += packed.strings[i].length;
    }
    *column = packed;
    return HL_OK;
}

HL_INLINE void encode_fixed(const char *values, size_t count, size_t offset, size_t width,
                            char *const *records) {
    for (size_t i = 0; i < count; i++) {
        memcpy(records[i] + offset, values + (i * width), width);
    }
}

/* Short keys are the usual ones, and two overlapping moves beat a call for them. */
HL_INLINE void copy_bytes(char *target, const char *source, size_t size) {
    if (size > 16) {
        memcpy(target, source, size);
    } else if (size >= 8) {
        memcpy(target, source, 8);
        memcpy(target + size - 8, source + size - 8, 8);
    } else if (size >= 4) {
        memcpy(target, source, 4);
        memcpy(target + size - 4, source + size - 4, 4);
    } else if (size > 0) {
        target[0] = source[0];
        target[size / 2] = source[size / 2];
        target[size - 1] = source[size - 1];
    }
}

static void encode_strings(HlVector column, size_t count, size_t offset, char *const *records,
                           size_t *ends) {
    for (size_t i = 0; i < count; i++) {
        if (hl_bit_get(column.validity, i)) {
            HlString string = column.strings[i];
            HlRange range = {(uint32_t)ends[i], (uint32_t)string.length};
            ends[i] += string.length;
            memcpy(records[i] + offset, &range, sizeof range);
            copy_bytes(records[i] + range.offset, string.data, string.length);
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

/* Lays out zeroed records for rows whose strings end at `ends`, and resets `ends` to their start.
 */
static HlStatus place_records(const HlRecordLayout *layout, size_t *ends, size_t count,
                              HlArena *arena, char **records, HlError *err) {
    size_t total = 0;
    size_t any = 0;
    for (size_t i = 0; i < count; i++) {
        ends[i] = hl_round_up(ends[i], WORD);
        total += ends[i];
        any |= ends[i];
    }
    if (any > UINT32_MAX) {
        return hl_fail(err, HL_ERROR_RUNTIME, "a row is larger than the limit of 4 GB");
    }
    char *next = hl_arena_try_allocate(arena, total, err);
    if (!next) {
        return HL_FAILED;
    }
    memset(next, 0, total);
    for (size_t i = 0; i < count; i++) {
        records[i] = memcpy(next, &(uint32_t){(uint32_t)ends[i]}, SIZE_BYTES);
        next += ends[i];
        ends[i] = layout->fixed_size;
    }
    return HL_OK;
}

HlStatus hl_records_encode(const HlRecordLayout *layout, const HlVector *columns, size_t count,
                           HlArena *arena, const char **records, HlError *err) {
    assert(count <= HL_BATCH_ROWS);
    size_t ends[HL_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        ends[i] = layout->fixed_size;
    }
    HlVector *flat = hl_arena_allocate(arena, layout->types.count * sizeof *flat);
    for (size_t index = 0; index < layout->types.count; index++) {
        HlVector *column = &flat[index];
        *column = hl_vector_flatten(&columns[index], count, arena);
        if (hl_type_is_nested(column->type)) {
            HL_TRY(pack_column(column, count, layout->is_key, arena, err));
        }
        for (size_t i = 0; is_variable(column->type) && i < count; i++) {
            ends[i] += hl_bit_get(column->validity, i) ? column->strings[i].length : 0;
        }
    }
    HL_TRY(place_records(layout, ends, count, arena, (char **)records, err));
    for (size_t index = 0; index < layout->types.count; index++) {
        encode_column(layout, index, &flat[index], count, (char *const *)records, ends);
    }
    return HL_OK;
}

/* ---- Decoding ---- */

HL_INLINE HlString variable_part(const char *record, size_t offset) {
    HlRange range;
    memcpy(&range, record + offset, sizeof range);
    return (HlString){record + range.offset, range.length};
}

/* A `width` of zero stands for a string. */
HL_INLINE void decode_primitive(HlVector column, size_t index, size_t offset, size_t width,
                                const char *const *records, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (width == 0) {
            column.strings[i] = variable_part(records[i], offset);
        } else {
            memcpy((char *)column.values + (i * width), records[i] + offset, width);
        }
        if (is_null(records[i], index)) {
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
                const char *cursor = variable_part(records[i], offset).data;
                HL_TRY(hl_vector_unpack(column, i, &cursor, arena, err));
            }
        }
    }
    return HL_OK;
}
