#include "rows/packed.h"

static void pack_length(size_t length, HlBuffer *out) {
    hl_buffer_append(out, &(uint32_t){(uint32_t)length}, sizeof(uint32_t));
}

static size_t unpack_length(const char **cursor) {
    uint32_t length = 0;
    memcpy(&length, *cursor, sizeof length);
    *cursor += sizeof length;
    return length;
}

void hl_cell_pack(HlCell cell, bool as_key, HlBuffer *out) {
    const HlType *type = cell.vector->type;
    hl_buffer_append_byte(out, (char)!hl_cell_is_null(cell));
    if (hl_cell_is_null(cell)) {
        return;
    }
    switch (type->layout) {
    case HL_LAYOUT_DOUBLE:
        hl_buffer_append(
            out,
            &(double){as_key ? hl_double_canonical(hl_cell_double(cell)) : hl_cell_double(cell)},
            sizeof(double));
        break;
    case HL_LAYOUT_STRING:
        pack_length(hl_cell_string(cell).length, out);
        hl_buffer_append_string(out, hl_cell_string(cell));
        break;
    case HL_LAYOUT_LIST:
        pack_length(hl_cell_length(cell), out);
        for (size_t i = 0; i < hl_cell_length(cell); i++) {
            hl_cell_pack(hl_cell_element(cell, i), as_key, out);
            if (type->kind == HL_MAP) {
                hl_cell_pack(hl_cell_map_value(cell, i), as_key, out);
            }
        }
        break;
    case HL_LAYOUT_STRUCT:
        for (size_t i = 0; i < type->child_count; i++) {
            hl_cell_pack(hl_cell_field(cell, i), as_key, out);
        }
        break;
    case HL_LAYOUT_UNION:
        pack_length((size_t)hl_cell_integer(cell), out);
        hl_cell_pack(hl_cell_field(cell, (size_t)hl_cell_integer(cell)), as_key, out);
        break;
    default:
        hl_buffer_append(out, (const char *)cell.vector->values + (cell.slot * hl_type_width(type)),
                         hl_type_width(type));
        break;
    }
}

HlStatus hl_vector_pack(const HlVector *column, size_t count, bool as_key, HlArena *arena,
                        HlVector *packed, HlError *err) {
    if (!hl_type_is_nested(column->type)) {
        *packed = hl_vector_flatten(column, count, arena);
        return HL_OK;
    }
    *packed = hl_vector_new(arena, hl_type(HL_BINARY), count);
    HlBuffer bytes = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        size_t start = bytes.length;
        hl_cell_pack(hl_vector_cell(column, i), as_key, &bytes);
        packed->strings[i].length = bytes.length - start;
    }
    HlString all;
    HL_TRY(hl_buffer_finish(&bytes, &all, err));
    for (size_t i = 0; i < count; i++) {
        packed->strings[i].data = all.data;
        all.data += packed->strings[i].length;
    }
    return HL_OK;
}

static HlStatus unpack_list(HlVector *list, size_t slot, const char **cursor, HlArena *arena,
                            HlError *err) {
    size_t length = unpack_length(cursor);
    size_t first = 0;
    HL_TRY(hl_list_start(list, slot, length, arena, &first, err));
    for (size_t i = 0; i < length; i++) {
        for (size_t child = 0; child < list->type->child_count; child++) {
            HL_TRY(hl_vector_unpack(&list->children[child], first + i, cursor, arena, err));
        }
    }
    return HL_OK;
}

HlStatus hl_vector_unpack(HlVector *target, size_t slot, const char **cursor, HlArena *arena,
                          HlError *err) {
    const HlType *type = target->type;
    bool is_valid = *(*cursor)++;
    hl_bit_assign(target->validity, slot, is_valid);
    if (!is_valid) {
        return HL_OK;
    }
    switch (type->layout) {
    case HL_LAYOUT_STRING:
        target->strings[slot].length = unpack_length(cursor);
        target->strings[slot].data = *cursor;
        *cursor += target->strings[slot].length;
        return HL_OK;
    case HL_LAYOUT_LIST:
        return unpack_list(target, slot, cursor, arena, err);
    case HL_LAYOUT_STRUCT:
        for (size_t i = 0; i < type->child_count; i++) {
            HL_TRY(hl_vector_unpack(&target->children[i], slot, cursor, arena, err));
        }
        return HL_OK;
    case HL_LAYOUT_UNION:
        target->integers[slot] = (int64_t)unpack_length(cursor);
        return hl_vector_unpack(&target->children[target->integers[slot]], slot, cursor, arena,
                                err);
    default:
        memcpy((char *)target->values + (slot * hl_type_width(type)), *cursor, hl_type_width(type));
        *cursor += hl_type_width(type);
        return HL_OK;
    }
}
