/* Arrays as sets, and taking elements out. All keep the elements' order, and NULL equals NULL. */
#include "functions/collection.h"

/* A set of cells, in the call's buffer. A member can be struck out. */
typedef struct {
    HlCell cell;
    bool is_struck;
} Member;

typedef struct {
    Member *members;
    size_t mask;
} Set;

static HlStatus set_new(HlRow *row, size_t count, Set *set) {
    size_t capacity = 4;
    while (capacity < 2 * count) {
        capacity *= 2;
    }
    HlBuffer *buffer = hl_row_buffer(row);
    *set = (Set){(Member *)hl_buffer_reserve(buffer, capacity * sizeof(Member)), capacity - 1};
    if (!set->members) {
        return hl_buffer_finish(buffer, &(HlString){0}, row->call->err);
    }
    memset(set->members, 0, capacity * sizeof(Member));
    return HL_OK;
}

/* The member that equals the cell, or the empty place for it. */
HL_INLINE Member *set_find(Set set, HlCell cell) {
    size_t place = hl_cell_hash(cell) & set.mask;
    while (set.members[place].cell.vector && !hl_element_equals(set.members[place].cell, cell)) {
        place = (place + 1) & set.mask;
    }
    return &set.members[place];
}

static void set_add_all(Set set, HlCell array, bool is_struck) {
    for (size_t i = 0; i < hl_cell_length(array); i++) {
        *set_find(set, hl_cell_element(array, i)) = (Member){hl_cell_element(array, i), is_struck};
    }
}

/* Returns the elements that are not struck out, and strikes each out as it does. */
static HlStatus return_remaining(HlRow *row, Set set, HlCell array, bool takes_strangers) {
    for (size_t i = 0; i < hl_cell_length(array); i++) {
        HlCell element = hl_cell_element(array, i);
        Member *member = set_find(set, element);
        if (member->cell.vector ? !member->is_struck : takes_strangers) {
            *member = (Member){element, true};
            HL_TRY(hl_return_element(row, element));
        }
    }
    return HL_OK;
}

static HlStatus start(HlRow *row, Set *set) {
    size_t count = 0;
    for (size_t i = 0; i < hl_arg_count(row); i++) {
        count += hl_cell_length(hl_arg(row, i));
    }
    HL_TRY(set_new(row, count, set));
    return hl_return_list(row, 0, &(size_t){0});
}

/* Among so few elements, a search costs less than a set. */
HL_INLINE bool are_few(const HlRow *row) {
    return hl_cell_length(hl_arg(row, 0)) + hl_cell_length(hl_arg(row, hl_arg_count(row) - 1)) <=
           12;
}

HL_INLINE HlStatus return_if_new(HlRow *row, HlCell element) {
    return hl_list_find((HlCell){row->call->result, row->index}, element) == HL_NOT_FOUND
               ? hl_return_element(row, element)
               : HL_OK;
}

static HlStatus union_row(HlRow *row) {
    if (are_few(row)) {
        HL_TRY(hl_return_list(row, 0, &(size_t){0}));
        for (size_t i = 0; i < hl_arg_count(row); i++) {
            for (size_t j = 0; j < hl_cell_length(hl_arg(row, i)); j++) {
                HL_TRY(return_if_new(row, hl_cell_element(hl_arg(row, i), j)));
            }
        }
        return HL_OK;
    }
    Set set;
    HL_TRY(start(row, &set));
    for (size_t i = 0; i < hl_arg_count(row); i++) {
        HL_TRY(return_remaining(row, set, hl_arg(row, i), true));
    }
    return HL_OK;
}

HL_INLINE HlStatus return_filtered(HlRow *row, bool excludes) {
    if (are_few(row)) {
        HL_TRY(hl_return_list(row, 0, &(size_t){0}));
        for (size_t i = 0; i < hl_cell_length(hl_arg(row, 0)); i++) {
            HlCell element = hl_cell_element(hl_arg(row, 0), i);
            bool is_wanted = (hl_list_find(hl_arg(row, 1), element) == HL_NOT_FOUND) == excludes;
            HL_TRY(is_wanted ? return_if_new(row, element) : HL_OK);
        }
        return HL_OK;
    }
    Set set;
    HL_TRY(start(row, &set));
    set_add_all(set, hl_arg(row, 1), excludes);
    return return_remaining(row, set, hl_arg(row, 0), excludes);
}

static HlStatus except_row(HlRow *row) { return return_filtered(row, true); }
static HlStatus intersect_row(HlRow *row) { return return_filtered(row, false); }
static HlStatus union_batch(HlCall *call) { return hl_each_row(call, union_row); }
static HlStatus except_batch(HlCall *call) { return hl_each_row(call, except_row); }
static HlStatus intersect_batch(HlCall *call) { return hl_each_row(call, intersect_row); }

static HlStatus bind_pair(HlBinding *binding, HlError *err) {
    HL_TRY(hl_bind_collection(binding, err));
    return hl_binding_require_same(binding, 1, binding->given_types[0], err);
}

/* Without the second argument, it is the NULLs that go. */
static HlStatus remove_row(HlRow *row) {
    HlCell array = hl_arg(row, 0);
    bool has_value = hl_arg_count(row) > 1;
    if (hl_cell_is_null(array) ||
        (has_value && hl_arg_is_null(row, 1) && hl_cell_length(array) > 0)) {
        return hl_return_null(row);
    }
    HL_TRY(hl_return_list(row, 0, &(size_t){0}));
    for (size_t i = 0; i < hl_cell_length(array); i++) {
        HlCell element = hl_cell_element(array, i);
        if (has_value ? !hl_element_equals(element, hl_arg(row, 1)) : !hl_cell_is_null(element)) {
            HL_TRY(hl_return_element(row, element));
        }
    }
    return HL_OK;
}

static HlStatus remove_batch(HlCall *call) { return hl_each_row(call, remove_row); }

const HlFunction hl_array_set_functions[] = {
    {
        .signature = "array_distinct(elements array<T>) -> array<T>",
        .bind = hl_bind_collection,
        .run = union_batch,
        .summary = "The array without repeats.",
        .example = {"array_distinct(array(2, 1, 2))", "[2,1]"},
    },
    {
        .signature = "array_union(a array<T>, b array<any>) -> array<T>",
        .bind = bind_pair,
        .run = union_batch,
        .summary = "The elements of a and then of b, without repeats.",
        .example = {"array_union(array(1, 2), array(2, 3))", "[1,2,3]"},
    },
    {
        .signature = "array_intersect(a array<T>, b array<any>) -> array<T>",
        .bind = bind_pair,
        .run = intersect_batch,
        .summary = "The elements of a that are in b, without repeats.",
        .example = {"array_intersect(array(1, 2), array(2, 3))", "[2]"},
    },
    {
        .signature = "array_except(a array<T>, b array<any>) -> array<T>",
        .bind = bind_pair,
        .run = except_batch,
        .summary = "The elements of a that are not in b, without repeats.",
        .example = {"array_except(array(1, 2), array(2, 3))", "[1]"},
    },
    {
        .signature = "array_remove(elements array<T>, value any) -> array<T>",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = hl_bind_array_and_element,
        .run = remove_batch,
        .summary = "The array without any element that equals the value.",
        .example = {"array_remove(array(1, 2, 1), 1)", "[2]"},
    },
    {
        .signature = "array_compact(elements array<T>) -> array<T>",
        .bind = hl_bind_collection,
        .run = remove_batch,
        .summary = "The array without its NULLs.",
        .example = {"array_compact(array(1, NULL, 2))", "[1,2]"},
    },
    {0},
};
