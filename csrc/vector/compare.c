#include "vector/compare.h"

#include "base/words.h"

HL_INLINE int compare_slots(HlLayout layout, const HlVector *left, size_t i, const HlVector *right,
                            size_t j) {
    switch (layout) {
    case HL_LAYOUT_BOOL:
        return left->booleans[i] - right->booleans[j];
    case HL_LAYOUT_INT64:
        return (left->integers[i] > right->integers[j]) - (left->integers[i] < right->integers[j]);
    case HL_LAYOUT_INT128: /* An HlTime's seconds are the high half, so times order this way too. */
        return (left->wide_integers[i] > right->wide_integers[j]) -
               (left->wide_integers[i] < right->wide_integers[j]);
    case HL_LAYOUT_DOUBLE:
        return hl_double_compare(left->doubles[i], right->doubles[j]);
    case HL_LAYOUT_STRING:
        return hl_string_compare(left->strings[i], right->strings[j]);
    default:
        return hl_cell_compare((HlCell){left, i}, (HlCell){right, j});
    }
}

/* `null_order` is how NULL compares with a value. */
static int compare_cells(HlCell left, HlCell right, int null_order);

static int compare_arrays(HlCell left, HlCell right, int null_order) {
    int order = 0;
    for (size_t i = 0; order == 0 && i < hl_min(hl_cell_length(left), hl_cell_length(right)); i++) {
        order = compare_cells(hl_cell_element(left, i), hl_cell_element(right, i), null_order);
    }
    return order ? order : (int)hl_cell_length(left) - (int)hl_cell_length(right);
}

/* The entry with the least key that is greater than that of entry `previous`, or HL_NOT_FOUND. */
static size_t next_entry(HlCell map, size_t previous) {
    size_t next = HL_NOT_FOUND;
    for (size_t i = 0; i < hl_cell_length(map); i++) {
        HlCell key = hl_cell_element(map, i);
        if ((previous == HL_NOT_FOUND ||
             hl_cell_compare(key, hl_cell_element(map, previous)) > 0) &&
            (next == HL_NOT_FOUND || hl_cell_compare(key, hl_cell_element(map, next)) < 0)) {
            next = i;
        }
    }
    return next;
}

/* As FullMapEqualComparer: by size, and then entry by entry in the order of the keys. */
static int compare_maps(HlCell left, HlCell right) {
    int order = (int)hl_cell_length(left) - (int)hl_cell_length(right);
    for (size_t i = HL_NOT_FOUND, j = HL_NOT_FOUND; order == 0;) {
        i = next_entry(left, i);
        j = next_entry(right, j);
        if (i == HL_NOT_FOUND || j == HL_NOT_FOUND) {
            return (i != HL_NOT_FOUND) - (j != HL_NOT_FOUND);
        }
        order = hl_cell_compare(hl_cell_element(left, i), hl_cell_element(right, j));
        order = order ? order
                      : hl_cell_compare(hl_cell_map_value(left, i), hl_cell_map_value(right, j));
    }
    return order;
}

static int compare_cells(HlCell left, HlCell right, int null_order) {
    if (hl_cell_is_null(left) || hl_cell_is_null(right)) {
        return null_order * (hl_cell_is_null(left) - hl_cell_is_null(right));
    }
    const HlType *type = left.vector->type;
    int order = 0;
    switch (type->layout) {
    case HL_LAYOUT_LIST:
        return type->kind == HL_MAP ? compare_maps(left, right)
                                    : compare_arrays(left, right, null_order);
    case HL_LAYOUT_STRUCT:
        for (size_t i = 0; order == 0 && i < type->child_count; i++) {
            order = compare_cells(hl_cell_field(left, i), hl_cell_field(right, i), null_order);
        }
        return order;
    case HL_LAYOUT_UNION: {
        size_t tag = (size_t)hl_cell_integer(left);
        order = (int)(hl_cell_integer(left) - hl_cell_integer(right));
        return order
                   ? order
                   : compare_cells(hl_cell_field(left, tag), hl_cell_field(right, tag), null_order);
    }
    default:
        return compare_slots(type->layout, left.vector, left.slot, right.vector, right.slot);
    }
}

int hl_cell_compare(HlCell left, HlCell right) { return compare_cells(left, right, -1); }

int hl_cell_compare_nulls_last(HlCell left, HlCell right) { return compare_cells(left, right, 1); }

uint64_t hl_cell_hash_by_parts(HlCell cell) {
    if (hl_cell_is_null(cell)) {
        return 0;
    }
    const HlType *type = cell.vector->type;
    uint64_t hash = 1;
    switch (type->layout) {
    case HL_LAYOUT_BOOL:
        return hl_hash_combine(0, hl_cell_boolean(cell));
    case HL_LAYOUT_INT64:
    case HL_LAYOUT_STRING:
        return hl_cell_hash(cell);
    case HL_LAYOUT_INT128:
        return hl_hash_words((const char *)&cell.vector->wide_integers[cell.slot],
                             sizeof(HlInt128));
    case HL_LAYOUT_DOUBLE:
        return hl_hash_combine(0,
                               hl_load_word(&(double){hl_double_canonical(hl_cell_double(cell))}));
    case HL_LAYOUT_LIST:
        for (size_t i = 0; i < hl_cell_length(cell); i++) {
            uint64_t part = hl_cell_hash(hl_cell_element(cell, i));
            hash = type->kind == HL_MAP ? hash + part : hl_hash_combine(hash, part);
        }
        break;
    case HL_LAYOUT_STRUCT:
        for (size_t i = 0; i < type->child_count; i++) {
            hash = hl_hash_combine(hash, hl_cell_hash(hl_cell_field(cell, i)));
        }
        break;
    case HL_LAYOUT_UNION:
        return hl_cell_hash(hl_cell_field(cell, (size_t)hl_cell_integer(cell)));
    }
    return hash;
}

HL_INLINE void compare_rows(HlLayout layout, HlVector left, HlVector right, size_t count,
                            const uint64_t *live, unsigned accepted, uint8_t *restrict answers) {
    bool follows_pointers = layout >= HL_LAYOUT_STRING;
    uint8_t is_less = (accepted & HL_LESS) != 0;
    uint8_t is_equal = (accepted & HL_EQUAL) != 0;
    uint8_t is_greater = (accepted & HL_GREATER) != 0;
    for (size_t i = 0; i < count; i++) {
        int order = follows_pointers && !hl_bit_get(live, i)
                        ? 0
                        : compare_slots(layout, &left, i, &right, i);
        answers[i] = ((order < 0) & is_less) | ((order == 0) & is_equal) |
                     ((order > 0) & is_greater);
    }
}

/* Most unequal strings differ in length, which is quicker to see than which is greater. */
static void match_strings(const HlString *left, const HlString *right, size_t count,
                          const uint64_t *live, bool wanted, uint8_t *restrict answers) {
    for (size_t i = 0; i < count; i++) {
        bool may_match = hl_bit_get(live, i) & (left[i].length == right[i].length);
        /* Whether the lengths agree defeats prediction, so a short string is compared anyway: with
         * itself, if need be. */
        size_t size =
            hl_bit_get(live, i) && (right[i].length <= HL_PAIR || may_match) ? right[i].length : 0;
        const HlString *other = (const HlString *[]){right, left}[may_match];
        answers[i] = (may_match & hl_bytes_equal(other[i].data, right[i].data, size)) == wanted;
    }
}

HL_VECTORIZED void hl_vector_compare(const HlVector *left, const HlVector *right, size_t count,
                                     const uint64_t *live, unsigned accepted, uint8_t *answers) {
    switch (left->type->layout) {
    case HL_LAYOUT_BOOL:
        compare_rows(HL_LAYOUT_BOOL, *left, *right, count, live, accepted, answers);
        break;
    case HL_LAYOUT_INT64:
        compare_rows(HL_LAYOUT_INT64, *left, *right, count, live, accepted, answers);
        break;
    case HL_LAYOUT_INT128:
        compare_rows(HL_LAYOUT_INT128, *left, *right, count, live, accepted, answers);
        break;
    case HL_LAYOUT_DOUBLE:
        compare_rows(HL_LAYOUT_DOUBLE, *left, *right, count, live, accepted, answers);
        break;
    case HL_LAYOUT_STRING:
        if (accepted == HL_EQUAL || accepted == (HL_LESS | HL_GREATER)) {
            match_strings(left->strings, right->strings, count, live, accepted == HL_EQUAL,
                          answers);
        } else {
            compare_rows(HL_LAYOUT_STRING, *left, *right, count, live, accepted, answers);
        }
        break;
    default:
        compare_rows(HL_LAYOUT_LIST, *left, *right, count, live, accepted, answers);
        break;
    }
}
