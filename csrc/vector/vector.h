/* Columns of values. A vector is a small view, passed around by value; its buffers belong to an
 * arena. The slot of a NULL may hold anything. hivelite_udf.h describes the layouts. */
#pragma once

#include "base/bits.h"
#include "base/options.h"
#include "types/time.h"

typedef enum HlEncoding {
    HL_FLAT,       /* Row i is slot i. */
    HL_CONSTANT,   /* Every row is slot 0. */
    HL_DICTIONARY, /* Row i is slot indices[i]. */
} HlEncoding;

typedef struct HlVector {
    const HlType *type;
    union {
        void *values;
        uint8_t *booleans;
        int64_t *integers;
        HlInt128 *wide_integers;
        HlTime *times;
        double *doubles;
        HlString *strings;
        HlRange *ranges;
    };
    uint64_t *validity;        /* One bit a slot, clear for NULL. Never absent. */
    struct HlVector *children; /* Always flat. */
    HlEncoding encoding;
    const uint32_t *indices;
    size_t capacity;
    size_t child_length; /* In a list: the slots of its children that are in use. */
} HlVector;

/* Some rows of a batch: those listed, or with no list the first `count`. */
typedef struct HlSelection {
    const uint32_t *rows;
    size_t count;
} HlSelection;

typedef struct HlBatch {
    HlVector *columns;
    size_t column_count;
    size_t row_count;
} HlBatch;

/* One value of any type. */
typedef struct HlCell {
    const HlVector *vector;
    size_t slot;
} HlCell;

HL_INLINE HlSelection hl_select_all(size_t count) { return (HlSelection){.count = count}; }

HL_INLINE size_t hl_selection_row(HlSelection selection, size_t index) {
    return selection.rows ? selection.rows[index] : index;
}

HlSelection hl_select_range(size_t start, size_t count, HlArena *arena);
/* Those of the first `count` whose bit is set. It has no list if that is all of them. */
HlSelection hl_select_set(const uint64_t *bits, size_t count, HlArena *arena);
/* The rows of `selection` that are at the positions in `kept`. */
HlSelection hl_selection_narrow(HlSelection selection, HlSelection kept, HlArena *arena);

/* ---- Reading ---- */

HL_INLINE HlCell hl_vector_cell(const HlVector *vector, size_t row) {
    if (vector->encoding == HL_FLAT) {
        return (HlCell){vector, row};
    }
    return (HlCell){vector, vector->encoding == HL_CONSTANT ? 0 : vector->indices[row]};
}

HL_INLINE bool hl_cell_is_null(HlCell cell) {
    return !hl_bit_get(cell.vector->validity, cell.slot);
}
HL_INLINE bool hl_cell_boolean(HlCell cell) { return cell.vector->booleans[cell.slot]; }
HL_INLINE int64_t hl_cell_integer(HlCell cell) { return cell.vector->integers[cell.slot]; }
HL_INLINE double hl_cell_double(HlCell cell) { return cell.vector->doubles[cell.slot]; }
HL_INLINE HlString hl_cell_string(HlCell cell) { return cell.vector->strings[cell.slot]; }
HL_INLINE HlTime hl_cell_time(HlCell cell) { return cell.vector->times[cell.slot]; }

/* Integers read as decimals too. */
HL_INLINE HlDecimal hl_cell_decimal(HlCell cell) {
    const HlVector *vector = cell.vector;
    bool is_narrow = vector->type->layout == HL_LAYOUT_INT64;
    return (HlDecimal){is_narrow ? vector->integers[cell.slot] : vector->wide_integers[cell.slot],
                       vector->type->scale};
}

/* The entries of an array or a map. */
HL_INLINE size_t hl_cell_length(HlCell list) { return list.vector->ranges[list.slot].length; }

/* An array's element, or a map's key. */
HL_INLINE HlCell hl_cell_element(HlCell list, size_t index) {
    return (HlCell){&list.vector->children[0], list.vector->ranges[list.slot].offset + index};
}

HL_INLINE HlCell hl_cell_map_value(HlCell map, size_t index) {
    return (HlCell){&map.vector->children[1], map.vector->ranges[map.slot].offset + index};
}

/* A struct's field, or a union's alternative. */
HL_INLINE HlCell hl_cell_field(HlCell cell, size_t field) {
    return (HlCell){&cell.vector->children[field], cell.slot};
}

/* The rows that are not NULL, among the first `count`. */
HlSelection hl_select_present(const HlVector *vector, size_t count, HlArena *arena);

/* Sets a bit for each of a flat BOOLEAN vector's first `count` rows that is `wanted`, so not NULL.
 */
void hl_vector_find_booleans(const HlVector *vector, size_t count, bool wanted, uint64_t *bits);

/* Joins the strings from row `*row` on that lie end to end in memory, and moves past them. It is
 * for copying many at once, and stops at a NULL, which gives an empty string. */
HlString hl_vector_take_adjacent(const HlVector *vector, size_t count, size_t *row);

/* ---- Views, which share their source's buffers and must not be written ---- */

HlVector hl_vector_null(HlArena *arena, const HlType *type);
/* The selected rows, without moving any value. The view may keep `selection.rows`. */
HlVector hl_vector_slice(const HlVector *source, HlSelection selection, HlArena *arena);
/* A flat vector from slot `first` on, which is a multiple of 64. */
HlVector hl_vector_skip(const HlVector *source, size_t first, HlArena *arena);
/* The first `count` rows with the flat encoding. */
HlVector hl_vector_flatten(const HlVector *source, size_t count, HlArena *arena);
HlBatch hl_batch_flatten(const HlBatch *source, HlArena *arena);
HlBatch hl_batch_slice(const HlBatch *source, HlSelection selection, HlArena *arena);

/* ---- Writing, to vectors made here. One arena serves all the calls on a vector. ---- */

/* A flat vector with no NULLs, whose values are yet to be set. `capacity` is batch-sized. */
HlVector hl_vector_new(HlArena *arena, const HlType *type, size_t capacity);
/* Makes room for a data-sized number of slots. The buffers may move. */
HlStatus hl_vector_reserve(HlVector *vector, size_t capacity, HlArena *arena, HlError *err);
HlBatch hl_batch_new(HlArena *arena, size_t column_count, size_t row_count);

HL_INLINE void hl_vector_set_null(HlVector *vector, size_t slot) {
    hl_bit_clear(vector->validity, slot);
}

HL_INLINE void hl_vector_set_decimal(HlVector *vector, size_t slot, HlInt128 unscaled) {
    if (vector->type->layout == HL_LAYOUT_INT64) {
        vector->integers[slot] = (int64_t)unscaled;
    } else {
        vector->wide_integers[slot] = unscaled;
    }
}

/* Makes room for so many more entries. */
HlStatus hl_list_grow(HlVector *list, size_t count, HlArena *arena, HlError *err);

HL_INLINE HlStatus hl_list_add_entries(HlVector *list, size_t count, HlArena *arena, size_t *first,
                                       HlError *err) {
    *first = list->child_length;
    if (HL_UNLIKELY(count > list->children[0].capacity - *first)) {
        HL_TRY(hl_list_grow(list, count, arena, err));
    }
    list->child_length += count;
    return HL_OK;
}

/* Gives the list at `slot` new entries, whose slots in the children begin at `*first`. */
HL_INLINE HlStatus hl_list_start(HlVector *list, size_t slot, size_t length, HlArena *arena,
                                 size_t *first, HlError *err) {
    HL_TRY(hl_list_add_entries(list, length, arena, first, err));
    list->ranges[slot] = (HlRange){(uint32_t)*first, (uint32_t)length};
    return HL_OK;
}

/* Adds one entry to the list that was started last. */
HL_INLINE HlStatus hl_list_extend(HlVector *list, size_t slot, HlArena *arena, size_t *entry,
                                  HlError *err) {
    list->ranges[slot].length++;
    return hl_list_add_entries(list, 1, arena, entry, err);
}

/* Stores a value of the same type, or NULL. Its strings stay borrowed. */
HlStatus hl_vector_set(HlVector *target, size_t slot, HlCell value, HlArena *arena, HlError *err);
/* The same, borrowing nothing. */
HlStatus hl_vector_set_copy(HlVector *target, size_t slot, HlCell value, HlArena *arena,
                            HlError *err);
/* Makes some slots' values zeros, so that one which a user's code forgets is no wild pointer. */
void hl_vector_clear(HlVector *vector, size_t first, size_t count);
/* Stores row i of `source` at the i-th selected slot. Its strings stay borrowed. */
HlStatus hl_vector_scatter(HlVector *target, HlSelection slots, const HlVector *source,
                           HlArena *arena, HlError *err);

/* Flat copies that borrow nothing. */
HlStatus hl_vector_copy(const HlVector *source, size_t count, HlArena *arena, HlVector *copy,
                        HlError *err);
HlStatus hl_batch_copy(const HlBatch *source, HlArena *arena, HlBatch *copy, HlError *err);
/* As a constant vector. */
HlStatus hl_cell_copy(HlCell value, HlArena *arena, HlVector *copy, HlError *err);
