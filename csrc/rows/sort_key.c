/* Keys are kept short, so that a sort mostly sees all that it needs in their first word. Writers
 * store whole words, and so may scribble on the word after their value. */
#include "rows/sort_key.h"

#include "base/words.h"

/* The byte that precedes each value. An integer's is PRESENT plus its length, or less than PRESENT
 * by one more than that if it is negative. END closes a list, so that a prefix of it comes first.
 */
enum { END, NULL_FIRST, PRESENT = 0x80, NULL_LAST = 0xFE };

enum { MAX_NUMBER_SIZE = 1 + HL_WORD };

#define SIGN_BIT (1ULL << 63)
#define EACH_BYTE 0x0101010101010101ULL

HL_INLINE size_t significant_bytes(uint64_t value) {
    return value ? (size_t)(71 - __builtin_clzll(value)) / 8 : 0;
}

HL_INLINE char *write_number(size_t marker, uint64_t value, size_t length, char *out) {
    *out = (char)marker;
    hl_store_word(out + 1, __builtin_bswap64(value << ((64 - (8 * length)) % 64)));
    return out + 1 + length;
}

HL_INLINE char *write_unsigned(uint64_t value, char *out) {
    return write_number(PRESENT + significant_bytes(value), value, significant_bytes(value), out);
}

HL_INLINE char *write_signed(int64_t value, char *out) {
    uint64_t sign = (uint64_t)(value >> 63);
    size_t length = significant_bytes((uint64_t)value ^ sign);
    return write_number((PRESENT + length) ^ sign, (uint64_t)value, length, out);
}

HL_INLINE bool has_byte_below_two(uint64_t word) {
    return (word - (2 * EACH_BYTE)) & ~word & (0x80 * EACH_BYTE);
}

/* A zero ends the string, so the bytes 0 and 1 are written as 1 1 and 1 2. */
HL_INLINE char *write_string(HlString text, char *out) {
    *out++ = (char)PRESENT;
    size_t done = 0;
    for (; done + HL_WORD <= text.length && !has_byte_below_two(hl_load_word(text.data + done));
         done += HL_WORD, out += HL_WORD) {
        memcpy(out, text.data + done, HL_WORD);
    }
    size_t rest = text.length - done;
    if (rest < HL_WORD) {
        uint64_t word = hl_load_short(text.data + done, rest);
        if (!has_byte_below_two(word | (~0ULL << (8 * rest)))) {
            hl_store_word(out, word);
            return out + rest + 1;
        }
    }
    for (; done < text.length; done++) {
        bool is_escaped = (unsigned char)text.data[done] < 2;
        *out = 1;
        out += is_escaped;
        *out++ = (char)(text.data[done] + is_escaped);
    }
    *out = 0;
    return out + 1;
}

static char *write_nested(HlCell cell, char null_marker, char *out);

HL_INLINE char *write_cell(HlLayout layout, HlCell cell, char null_marker, char *out) {
    if (hl_cell_is_null(cell)) {
        *out = null_marker;
        return out + 1;
    }
    switch (layout) {
    case HL_LAYOUT_BOOL:
        *out = (char)(PRESENT + hl_cell_boolean(cell));
        return out + 1;
    case HL_LAYOUT_INT64:
        return write_signed(hl_cell_integer(cell), out);
    case HL_LAYOUT_INT128: {
        HlInt128 value = cell.vector->wide_integers[cell.slot];
        return write_unsigned((uint64_t)value, write_signed((int64_t)(value >> 64), out));
    }
    case HL_LAYOUT_DOUBLE: {
        uint64_t bits = hl_load_word(&(double){hl_double_canonical(hl_cell_double(cell))});
        return write_number(PRESENT, bits & SIGN_BIT ? ~bits : bits ^ SIGN_BIT, HL_WORD, out);
    }
    case HL_LAYOUT_STRING:
        return write_string(hl_cell_string(cell), out);
    default:
        return write_nested(cell, null_marker, out);
    }
}

/* The values directly inside a nested one, in the order in which they are compared. */
static size_t part_count(HlCell cell) {
    const HlType *type = cell.vector->type;
    if (type->layout == HL_LAYOUT_LIST) {
        return hl_cell_length(cell) * type->child_count;
    }
    return type->layout == HL_LAYOUT_UNION ? 1 : type->child_count;
}

static HlCell part_of(HlCell cell, size_t index) {
    switch (cell.vector->type->kind) {
    case HL_ARRAY:
        return hl_cell_element(cell, index);
    case HL_MAP:
        return index % 2 ? hl_cell_map_value(cell, index / 2) : hl_cell_element(cell, index / 2);
    case HL_UNION:
        return hl_cell_field(cell, (size_t)hl_cell_integer(cell));
    default:
        return hl_cell_field(cell, index);
    }
}

static char *write_nested(HlCell cell, char null_marker, char *out) {
    out = write_signed(cell.vector->type->kind == HL_UNION ? hl_cell_integer(cell) : 0, out);
    for (size_t i = 0, count = part_count(cell); i < count; i++) {
        HlCell part = part_of(cell, i);
        out = write_cell(part.vector->type->layout, part, null_marker, out);
    }
    *out = END;
    return out + 1;
}

HL_INLINE void write_rows(HlLayout layout, HlSortKeys keys, HlVector column, HlOrder order) {
    char null_marker = (char)(order.nulls_first != order.descending ? NULL_FIRST : NULL_LAST);
    for (size_t i = 0; i < keys.count; i++) {
        char *start = keys.ends[i];
        /* An integer is turned over first, since reading back its bytes would stall. */
        bool is_integer = layout == HL_LAYOUT_INT64 && hl_bit_get(column.validity, i);
        char *end = keys.ends[i] =
            is_integer ? write_signed(column.integers[i] ^ -(int64_t)order.descending, start)
                       : write_cell(layout, (HlCell){&column, i}, null_marker, start);
        for (; order.descending && !is_integer && start < end; start += HL_WORD) {
            hl_store_word(start, ~hl_load_word(start));
        }
        hl_store_word(end, 0);
    }
}

void hl_sort_keys_append(HlSortKeys *keys, const HlVector *column, HlOrder order) {
    switch (column->type->layout) {
    case HL_LAYOUT_INT64:
        write_rows(HL_LAYOUT_INT64, *keys, *column, order);
        break;
    case HL_LAYOUT_STRING:
        write_rows(HL_LAYOUT_STRING, *keys, *column, order);
        break;
    default:
        write_rows(column->type->layout, *keys, *column, order);
        break;
    }
}

/* ---- Making room ---- */

HL_INLINE size_t most_for_string(HlCell cell) {
    return 2 + (hl_cell_is_null(cell) ? 0 : 2 * hl_cell_string(cell).length);
}

static size_t most_for_cell(HlCell cell) {
    if (cell.vector->type->layout == HL_LAYOUT_STRING) {
        return most_for_string(cell);
    }
    size_t size = 2 * (size_t)MAX_NUMBER_SIZE;
    for (size_t i = 0, count = hl_cell_is_null(cell) ? 0 : part_count(cell); i < count; i++) {
        size += most_for_cell(part_of(cell, i));
    }
    return size;
}

HlStatus hl_sort_keys_new(const HlBatch *columns, HlArena *arena, HlSortKeys *keys, HlError *err) {
    size_t count = columns->row_count;
    size_t *sizes = HL_NEW_ARRAY(arena, size_t, count);
    size_t fixed_size = HL_WORD;
    for (size_t index = 0; index < columns->column_count; index++) {
        const HlVector *column = &columns->columns[index];
        if (column->type->layout == HL_LAYOUT_STRING) {
            for (size_t i = 0; i < count; i++) {
                sizes[i] += most_for_string((HlCell){column, i});
            }
        } else if (hl_type_is_nested(column->type)) {
            for (size_t i = 0; i < count; i++) {
                sizes[i] += most_for_cell((HlCell){column, i});
            }
        } else {
            fixed_size += 2 + hl_type_width(column->type);
        }
    }
    size_t total = count * fixed_size;
    for (size_t i = 0; i < count; i++) {
        total += sizes[i];
    }
    char *next = hl_arena_try_allocate(arena, total, err);
    if (!next) {
        return HL_FAILED;
    }
    *keys = (HlSortKeys){count, hl_arena_allocate(arena, count * sizeof(char *)),
                         hl_arena_allocate(arena, count * sizeof(char *))};
    for (size_t i = 0; i < count; i++) {
        keys->starts[i] = keys->ends[i] = next;
        next += fixed_size + sizes[i];
    }
    return HL_OK;
}
