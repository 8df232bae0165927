/* Making vectors and writing to them. */
#include "vector/vector.h"

static bool has_aligned_children(const HlType *type) {
    return type->layout == HL_LAYOUT_STRUCT || type->layout == HL_LAYOUT_UNION;
}

HlVector hl_vector_new(HlArena *arena, const HlType *type, size_t capacity) {
    HlVector vector = {
        .type = type,
        .values = hl_arena_allocate(arena, capacity * hl_type_width(type)),
        .validity = hl_arena_allocate(arena, hl_bits_size(capacity)),
        .capacity = capacity,
    };
    memset(vector.validity, 0xFF, hl_bits_size(capacity));
    if (hl_type_is_nested(type)) {
        vector.children = HL_NEW_ARRAY(arena, HlVector, type->child_count);
        for (size_t i = 0; i < type->child_count; i++) {
            vector.children[i] =
                hl_vector_new(arena, type->children[i], has_aligned_children(type) ? capacity : 0);
        }
    }
    return vector;
}

HlBatch hl_batch_new(HlArena *arena, size_t column_count, size_t row_count) {
    return (HlBatch){hl_arena_allocate(arena, column_count * sizeof(HlVector)), column_count,
                     row_count};
}

HlStatus hl_vector_reserve(HlVector *vector, size_t capacity, HlArena *arena, HlError *err) {
    if (capacity <= vector->capacity) {
        return HL_OK;
    }
    if (capacity > INT32_MAX) {
        return hl_fail(err, HL_ERROR_RUNTIME,
                       "the arrays or maps of one batch would have more than %d entries",
                       INT32_MAX);
    }
    capacity = hl_min(hl_max(capacity, hl_max(2 * vector->capacity, 16)), INT32_MAX);
    size_t width = hl_type_width(vector->type);
    size_t old_bits_size = hl_bits_size(vector->capacity);
    /* The old buffers stay, because a cell being copied into this vector may be reading them. */
    void *values = hl_arena_try_allocate(arena, capacity * width, err);
    char *validity = values ? hl_arena_try_allocate(arena, hl_bits_size(capacity), err) : NULL;
    if (!validity) {
        return HL_FAILED;
    }
    memset(validity + old_bits_size, 0xFF, hl_bits_size(capacity) - old_bits_size);
    vector->validity = memcpy(validity, vector->validity, old_bits_size);
    vector->values = memcpy(values, vector->values, vector->capacity * width);
    vector->capacity = capacity;
    for (size_t i = 0; has_aligned_children(vector->type) && i < vector->type->child_count; i++) {
        HL_TRY(hl_vector_reserve(&vector->children[i], capacity, arena, err));
    }
    return HL_OK;
}

HlStatus hl_list_grow(HlVector *list, size_t count, HlArena *arena, HlError *err) {
    for (size_t i = 0; i < list->type->child_count; i++) {
        HL_TRY(hl_vector_reserve(&list->children[i], list->child_length + hl_min(count, UINT32_MAX),
                                 arena, err));
    }
    return HL_OK;
}

static HlStatus own_string(HlString *string, HlArena *arena, HlError *err) {
    char *bytes = hl_arena_try_allocate(arena, string->length, err);
    if (!bytes) {
        return HL_FAILED;
    }
    string->data = memcpy(bytes, string->data, string->length);
    return HL_OK;
}

static HlStatus store(HlVector *target, size_t slot, HlCell value, bool own, HlArena *arena,
                      HlError *err);

static HlStatus store_list(HlVector *target, size_t slot, HlCell list, bool own, HlArena *arena,
                           HlError *err) {
    HlRange range = list.vector->ranges[list.slot];
    size_t first = 0;
    HL_TRY(hl_list_start(target, slot, range.length, arena, &first, err));
    for (size_t child = 0; child < target->type->child_count; child++) {
        for (size_t i = 0; i < range.length; i++) {
            HlCell entry = {&list.vector->children[child], range.offset + i};
            HL_TRY(store(&target->children[child], first + i, entry, own, arena, err));
        }
    }
    return HL_OK;
}

static HlStatus store(HlVector *target, size_t slot, HlCell value, bool own, HlArena *arena,
                      HlError *err) {
    hl_bit_assign(target->validity, slot, !hl_cell_is_null(value));
    if (hl_cell_is_null(value)) {
        return HL_OK;
    }
    switch (target->type->layout) {
    case HL_LAYOUT_BOOL:
        target->booleans[slot] = hl_cell_boolean(value);
        break;
    case HL_LAYOUT_INT64:
        target->integers[slot] = hl_cell_integer(value);
        break;
    case HL_LAYOUT_INT128:
        target->wide_integers[slot] = value.vector->wide_integers[value.slot];
        break;
    case HL_LAYOUT_DOUBLE:
        target->doubles[slot] = hl_cell_double(value);
        break;
    case HL_LAYOUT_STRING:
        target->strings[slot] = hl_cell_string(value);
        return own ? own_string(&target->strings[slot], arena, err) : HL_OK;
    case HL_LAYOUT_LIST:
        return store_list(target, slot, value, own, arena, err);
    case HL_LAYOUT_STRUCT:
        for (size_t i = 0; i < target->type->child_count; i++) {
            HL_TRY(store(&target->children[i], slot, hl_cell_field(value, i), own, arena, err));
        }
        break;
    case HL_LAYOUT_UNION: {
        int64_t tag = target->integers[slot] = hl_cell_integer(value);
        return store(&target->children[tag], slot, hl_cell_field(value, (size_t)tag), own, arena,
                     err);
    }
    }
    return HL_OK;
}

HlStatus hl_vector_set(HlVector *target, size_t slot, HlCell value, HlArena *arena, HlError *err) {
    return store(target, slot, value, false, arena, err);
}

HlStatus hl_vector_set_copy(HlVector *target, size_t slot, HlCell value, HlArena *arena,
                            HlError *err) {
    return store(target, slot, value, true, arena, err);
}

void hl_vector_clear(HlVector *vector, size_t first, size_t count) {
    size_t width = hl_type_width(vector->type);
    memset((char *)vector->values + (first * width), 0, count * width);
    for (size_t i = 0; has_aligned_children(vector->type) && i < vector->type->child_count; i++) {
        hl_vector_clear(&vector->children[i], first, count);
    }
}

HL_INLINE void scatter_fixed(HlVector *target, HlSelection slots, const HlVector *source,
                             size_t width) {
    for (size_t i = 0; i < slots.count; i++) {
        memcpy((char *)target->values + (hl_selection_row(slots, i) * width),
               (char *)source->values + (i * width), width);
    }
}

HlStatus hl_vector_scatter(HlVector *target, HlSelection slots, const HlVector *source,
                           HlArena *arena, HlError *err) {
    if (target->type->kind == HL_STRUCT && source->encoding == HL_FLAT &&
        hl_bits_all_set(source->validity, slots.count) &&
        hl_bits_all_set(target->validity, target->capacity)) {
        for (size_t i = 0; i < target->type->child_count; i++) {
            HL_TRY(
                hl_vector_scatter(&target->children[i], slots, &source->children[i], arena, err));
        }
        return HL_OK;
    }
    if (hl_type_is_nested(target->type)) {
        for (size_t i = 0; i < slots.count; i++) {
            HL_TRY(hl_vector_set(target, hl_selection_row(slots, i), hl_vector_cell(source, i),
                                 arena, err));
        }
        return HL_OK;
    }
    HlVector flat = hl_vector_flatten(source, slots.count, arena);
    switch (hl_type_width(target->type)) {
    case 1:
        scatter_fixed(target, slots, &flat, 1);
        break;
    case 8:
        scatter_fixed(target, slots, &flat, 8);
        break;
    default:
        scatter_fixed(target, slots, &flat, 16);
        break;
    }
    if (!hl_bits_all_set(flat.validity, slots.count) ||
        !hl_bits_all_set(target->validity, target->capacity)) {
        for (size_t i = 0; i < slots.count; i++) {
            hl_bit_assign(target->validity, hl_selection_row(slots, i),
                          hl_bit_get(flat.validity, i));
        }
    }
    return HL_OK;
}

/* Moves a column's strings into one allocation. */
static HlStatus own_strings(HlVector *vector, size_t count, HlArena *arena, HlError *err) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += hl_bit_get(vector->validity, i) ? vector->strings[i].length : 0;
    }
    char *bytes = hl_arena_try_allocate(arena, size, err);
    if (!bytes) {
        return HL_FAILED;
    }
    size_t copied = 0;
    if (count > 0) { /* Rows that were made in one buffer are a single copy. */
        HlString adjacent = hl_vector_take_adjacent(vector, count, &copied);
        memcpy(bytes, adjacent.data, adjacent.length);
    }
    for (size_t i = 0; i < count; i++) {
        if (hl_bit_get(vector->validity, i)) {
            HlString *string = &vector->strings[i];
            string->data = i < copied ? bytes : memcpy(bytes, string->data, string->length);
            bytes += string->length;
        }
    }
    return HL_OK;
}

HlStatus hl_vector_copy(const HlVector *source, size_t count, HlArena *arena, HlVector *copy,
                        HlError *err) {
    if (hl_type_is_nested(source->type)) {
        *copy = hl_vector_new(arena, source->type, count);
        for (size_t i = 0; i < count; i++) {
            HL_TRY(store(copy, i, hl_vector_cell(source, i), true, arena, err));
        }
        return HL_OK;
    }
    *copy = hl_vector_flatten(source, count, arena);
    if (source->encoding == HL_FLAT) {
        copy->values = hl_arena_copy(arena, source->values, count * hl_type_width(source->type));
        copy->validity = hl_arena_copy(arena, source->validity, hl_bits_size(count));
        copy->capacity = count;
    }
    return source->type->layout == HL_LAYOUT_STRING ? own_strings(copy, count, arena, err) : HL_OK;
}

HlStatus hl_batch_copy(const HlBatch *source, HlArena *arena, HlBatch *copy, HlError *err) {
    *copy = hl_batch_new(arena, source->column_count, source->row_count);
    for (size_t i = 0; i < source->column_count; i++) {
        HL_TRY(
            hl_vector_copy(&source->columns[i], source->row_count, arena, &copy->columns[i], err));
    }
    return HL_OK;
}

HlStatus hl_cell_copy(HlCell value, HlArena *arena, HlVector *copy, HlError *err) {
    *copy = hl_vector_new(arena, value.vector->type, 1);
    copy->encoding = HL_CONSTANT;
    return store(copy, 0, value, true, arena, err);
}
