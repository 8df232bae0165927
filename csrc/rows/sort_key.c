#include "rows/sort_key.h"

#include "base/hash.h"

/* The byte that precedes each value. END closes a list, so that a prefix of it comes first. */
enum { END, NULL_FIRST, PRESENT, NULL_LAST };

#define SIGN_BIT (1ULL << 63)

void hl_sort_key_append_unsigned(uint64_t value, HlBuffer *key) {
    hl_buffer_append(key, &(uint64_t){__builtin_bswap64(value)}, sizeof value);
}

/* A zero byte is followed by 1 inside the string and by 0 at its end. */
static void append_string(HlString text, HlBuffer *key) {
    HlString piece;
    while (hl_string_split(&text, '\0', &piece)) {
        hl_buffer_append_string(key, piece);
        hl_buffer_append(key, text.data ? "\0\1" : "\0\0", 2);
    }
}

static void append_ascending(HlCell cell, char null_marker, HlBuffer *key) {
    const HlType *type = cell.vector->type;
    hl_buffer_append_byte(key, (char)(hl_cell_is_null(cell) ? null_marker : PRESENT));
    if (hl_cell_is_null(cell)) {
        return;
    }
    switch (type->layout) {
    case HL_LAYOUT_BOOL:
        hl_buffer_append_byte(key, (char)hl_cell_boolean(cell));
        break;
    case HL_LAYOUT_INT64:
        hl_sort_key_append_unsigned((uint64_t)hl_cell_integer(cell) ^ SIGN_BIT, key);
        break;
    case HL_LAYOUT_INT128: {
        HlUint128 value = (HlUint128)cell.vector->wide_integers[cell.slot];
        hl_sort_key_append_unsigned((uint64_t)(value >> 64) ^ SIGN_BIT, key);
        hl_sort_key_append_unsigned((uint64_t)value, key);
        break;
    }
    case HL_LAYOUT_DOUBLE: {
        uint64_t bits = hl_load_word(&(double){hl_double_canonical(hl_cell_double(cell))});
        hl_sort_key_append_unsigned(bits & SIGN_BIT ? ~bits : bits ^ SIGN_BIT, key);
        break;
    }
    case HL_LAYOUT_STRING:
        append_string(hl_cell_string(cell), key);
        break;
    case HL_LAYOUT_LIST:
        for (size_t i = 0; i < hl_cell_length(cell); i++) {
            append_ascending(hl_cell_element(cell, i), null_marker, key);
            if (type->kind == HL_MAP) {
                append_ascending(hl_cell_map_value(cell, i), null_marker, key);
            }
        }
        hl_buffer_append_byte(key, END);
        break;
    case HL_LAYOUT_STRUCT:
        for (size_t i = 0; i < type->child_count; i++) {
            append_ascending(hl_cell_field(cell, i), null_marker, key);
        }
        break;
    case HL_LAYOUT_UNION:
        hl_sort_key_append_unsigned((uint64_t)hl_cell_integer(cell), key);
        append_ascending(hl_cell_field(cell, (size_t)hl_cell_integer(cell)), null_marker, key);
        break;
    }
}

void hl_sort_key_append(HlCell cell, HlOrder order, HlBuffer *key) {
    size_t start = key->length;
    append_ascending(cell, order.nulls_first != order.descending ? NULL_FIRST : NULL_LAST, key);
    if (order.descending) {
        char *bytes = key->data;
        for (size_t i = start, end = key->length; i < end; i++) {
            bytes[i] = (char)~bytes[i];
        }
    }
}
