/* Selecting rows and changing encodings, without touching strings or list entries. */
#include "base/bytes.h"
#include "base/simd.h"
#include "vector/vector.h"

HlSelection hl_select_range(size_t start, size_t count, HlArena *arena) {
    uint32_t *rows = start > 0 ? hl_arena_allocate(arena, count * sizeof *rows) : NULL;
    for (size_t i = 0; rows && i < count; i++) {
        rows[i] = (uint32_t)(start + i);
    }
    return (HlSelection){rows, count};
}

HlSelection hl_select_set(const uint64_t *bits, size_t count, HlArena *arena) {
    if (hl_bits_all_set(bits, count)) {
        return hl_select_all(count);
    }
    uint32_t *rows = hl_arena_allocate(arena, (count * sizeof *rows) + HL_SIMD_PADDING);
    return (HlSelection){rows, hl_list_set_bits(bits, count, rows)};
}

HlSelection hl_selection_narrow(HlSelection selection, HlSelection kept, HlArena *arena) {
    if (!selection.rows || !kept.rows) {
        return (HlSelection){selection.rows ? selection.rows : kept.rows, kept.count};
    }
    uint32_t *rows = hl_arena_allocate(arena, kept.count * sizeof *rows);
    for (size_t i = 0; i < kept.count; i++) {
        rows[i] = selection.rows[kept.rows[i]];
    }
    return (HlSelection){rows, kept.count};
}

void hl_vector_find_booleans(const HlVector *vector, size_t count, bool wanted, uint64_t *bits) {
    for (size_t start = 0; start < count; start += 64) {
        bits[start / 64] = vector->validity[start / 64] &
                           hl_bytes_match((const char *)vector->booleans + start,
                                          hl_min(count - start, 64), (char)wanted);
    }
}

HlString hl_vector_take_adjacent(const HlVector *vector, size_t count, size_t *row) {
    HlCell cell = hl_vector_cell(vector, (*row)++);
    if (hl_cell_is_null(cell)) {
        return HL_LITERAL("");
    }
    HlString joined = hl_cell_string(cell);
    size_t next = *row;
    for (; next < count; next++) {
        cell = hl_vector_cell(vector, next);
        if (hl_cell_is_null(cell) || hl_cell_string(cell).data != joined.data + joined.length) {
            break;
        }
        joined.length += hl_cell_string(cell).length;
    }
    *row = next;
    return joined;
}

HlVector hl_vector_null(HlArena *arena, const HlType *type) {
    HlVector vector = hl_vector_new(arena, type, 1);
    memset(vector.values, 0, hl_type_width(type));
    hl_vector_set_null(&vector, 0);
    vector.encoding = HL_CONSTANT;
    return vector;
}

HlVector hl_vector_slice(const HlVector *source, HlSelection selection, HlArena *arena) {
    HlVector view = *source;
    if (!selection.rows || source->encoding == HL_CONSTANT) {
        return view;
    }
    view.encoding = HL_DICTIONARY;
    view.indices =
        hl_selection_narrow(
            (HlSelection){.rows = source->encoding == HL_DICTIONARY ? source->indices : NULL},
            selection, arena)
            .rows;
    return view;
}

HlVector hl_vector_skip(const HlVector *source, size_t first, HlArena *arena) {
    const HlType *type = source->type;
    HlVector view = *source;
    view.values = (char *)source->values + (first * hl_type_width(type));
    view.validity += first / 64;
    view.capacity -= first;
    if (type->layout == HL_LAYOUT_STRUCT || type->layout == HL_LAYOUT_UNION) {
        view.children = HL_NEW_ARRAY(arena, HlVector, type->child_count);
        for (size_t i = 0; i < type->child_count; i++) {
            view.children[i] = hl_vector_skip(&source->children[i], first, arena);
        }
    }
    return view;
}

HlBatch hl_batch_slice(const HlBatch *source, HlSelection selection, HlArena *arena) {
    HlBatch slice = hl_batch_new(arena, source->column_count, selection.count);
    for (size_t i = 0; i < source->column_count; i++) {
        slice.columns[i] = hl_vector_slice(&source->columns[i], selection, arena);
    }
    return slice;
}

HlBatch hl_batch_flatten(const HlBatch *source, HlArena *arena) {
    HlBatch flat = hl_batch_new(arena, source->column_count, source->row_count);
    for (size_t i = 0; i < flat.column_count; i++) {
        flat.columns[i] = hl_vector_flatten(&source->columns[i], flat.row_count, arena);
    }
    return flat;
}

HL_INLINE void gather_fixed(const HlVector *source, size_t count, char *restrict out,
                            size_t width) {
    const char *values = source->values;
    if (source->encoding == HL_CONSTANT) {
        for (size_t i = 0; i < count; i++) {
            memcpy(out + (i * width), values, width);
        }
        return;
    }
    const uint32_t *indices = source->indices;
    for (size_t i = 0; i < count; i++) {
        memcpy(out + (i * width), values + (indices[i] * width), width);
    }
}

static void gather_validity(const HlVector *source, size_t count, uint64_t *out) {
    bool is_constant = source->encoding == HL_CONSTANT;
    memset(out, is_constant && !hl_bit_get(source->validity, 0) ? 0 : 0xFF, hl_bits_size(count));
    /* Checking the source first pays while it has fewer words than there are rows to gather. */
    if (is_constant || (hl_bits_word_count(source->capacity) <= count &&
                        hl_bits_all_set(source->validity, source->capacity))) {
        return;
    }
    for (size_t start = 0; start < count; start += 64) {
        uint64_t word = 0;
        for (size_t i = start; i < hl_min(start + 64, count); i++) {
            word |= (uint64_t)hl_bit_get(source->validity, source->indices[i]) << (i % 64);
        }
        out[start / 64] = word;
    }
}

HlSelection hl_select_present(const HlVector *vector, size_t count, HlArena *arena) {
    uint64_t *validity = vector->validity;
    if (vector->encoding != HL_FLAT) {
        gather_validity(vector, count, validity = hl_arena_allocate(arena, hl_bits_size(count)));
    }
    return hl_select_set(validity, count, arena);
}

HlVector hl_vector_flatten(const HlVector *source, size_t count, HlArena *arena) {
    if (source->encoding == HL_FLAT) {
        return *source;
    }
    const HlType *type = source->type;
    HlVector flat = *source;
    flat.encoding = HL_FLAT;
    flat.capacity = count;
    flat.values = hl_arena_allocate(arena, count * hl_type_width(type));
    flat.validity = hl_arena_allocate(arena, hl_bits_size(count));
    gather_validity(source, count, flat.validity);
    switch (hl_type_width(type)) {
    case 1:
        gather_fixed(source, count, flat.values, 1);
        break;
    case 8:
        gather_fixed(source, count, flat.values, 8);
        break;
    case 16:
        gather_fixed(source, count, flat.values, 16);
        break;
    default:
        break;
    }
    if (type->layout == HL_LAYOUT_STRUCT || type->layout == HL_LAYOUT_UNION) {
        flat.children = HL_NEW_ARRAY(arena, HlVector, type->child_count);
        for (size_t i = 0; i < type->child_count; i++) {
            HlVector field = source->children[i];
            field.encoding = source->encoding;
            field.indices = source->indices;
            flat.children[i] = hl_vector_flatten(&field, count, arena);
        }
    }
    return flat;
}
