/* Sorting the elements of an array. Equal ones keep their order, and NULL is the least. */
#include "functions/collection.h"

enum { INSERTION_LIMIT = 12 };

/* Vectors that are laid out as the elements are, and that they are ordered by. */
typedef struct {
    const HlVector *keys;
    size_t key_count;
    int sign;
} Order;

HL_INLINE bool is_after(const Order *order, uint32_t left, uint32_t right) {
    int outcome = 0;
    for (size_t i = 0; outcome == 0 && i < order->key_count; i++) {
        outcome =
            hl_element_compare((HlCell){&order->keys[i], left}, (HlCell){&order->keys[i], right});
    }
    return outcome * order->sign > 0;
}

/* A merge sort. `spare` has room for half the slots. */
static void sort_slots(const Order *order, uint32_t *slots, size_t count, uint32_t *spare) {
    if (count <= INSERTION_LIMIT) {
        for (size_t i = 1; i < count; i++) {
            uint32_t slot = slots[i];
            size_t place = i;
            for (; place > 0 && is_after(order, slots[place - 1], slot); place--) {
                slots[place] = slots[place - 1];
            }
            slots[place] = slot;
        }
        return;
    }
    size_t half = count / 2;
    sort_slots(order, slots, half, spare);
    sort_slots(order, slots + half, count - half, spare);
    memcpy(spare, slots, half * sizeof *slots);
    for (size_t left = 0, right = half; left < half;) {
        uint32_t *next = &slots[left + right - half];
        *next = right < count && is_after(order, spare[left], slots[right]) ? slots[right++]
                                                                            : spare[left++];
    }
}

static HlStatus return_sorted(HlRow *row, const Order *order) {
    const HlVector *array = &row->call->arguments[0];
    HlRange range = array->ranges[row->index];
    HlBuffer *buffer = hl_row_buffer(row);
    uint32_t *slots = (uint32_t *)hl_buffer_reserve(buffer, 2 * sizeof *slots * range.length);
    if (!slots) {
        return hl_buffer_finish(buffer, &(HlString){0}, row->call->err);
    }
    for (uint32_t i = 0; i < range.length; i++) {
        slots[i] = range.offset + i;
    }
    sort_slots(order, slots, range.length, slots + range.length);
    size_t first = 0;
    HL_TRY(hl_return_list(row, range.length, &first));
    for (size_t i = 0; i < range.length; i++) {
        HL_TRY(hl_return_child(row, 0, first + i, (HlCell){&array->children[0], slots[i]}));
    }
    return HL_OK;
}

static HlStatus sort_row(HlRow *row) {
    return return_sorted(row, &(Order){row->call->arguments[0].children, 1, 1});
}

static HlStatus sort_batch(HlCall *call) { return hl_each_row(call, sort_row); }

static HlStatus bind_sort(HlBinding *binding, HlError *err) {
    return binding->result_type->children[0]->kind == HL_UNION
               ? hl_binding_refuse(binding, 0, "an array of anything but unions", err)
               : hl_bind_collection(binding, err);
}

/* ---- sort_array_by ---- */

/* -1 for DESC and 1 for ASC, if that is what the last of several names is; otherwise 0. */
static int direction_of(HlString name, size_t argument, size_t argument_count) {
    name = hl_string_trim(name);
    return argument > 1 && argument == argument_count - 1
               ? hl_string_equals_ignoring_case(name, "asc") -
                     hl_string_equals_ignoring_case(name, "desc")
               : 0;
}

static HlStatus find_field(const HlBinding *binding, HlString name, HlArena *arena, size_t *field,
                           HlError *err) {
    const HlType *type = binding->result_type->children[0];
    *field = hl_type_find_field(type, hl_string_to_text(arena, name));
    return *field == HL_NOT_FOUND ? hl_binding_fail(binding, err, "%s has no field %.*s",
                                                    hl_type_name(arena, type), HL_STRING_ARGS(name))
                                  : HL_OK;
}

static HlStatus bind_sort_by(HlBinding *binding, HlError *err) {
    binding->result_type = binding->argument_types[0];
    HlCell name;
    for (size_t i = 1; i < binding->argument_count; i++) {
        if (hl_binding_constant(binding, i, &name) &&
            !direction_of(hl_cell_string(name), i, binding->argument_count)) {
            HL_TRY(find_field(binding, hl_cell_string(name), binding->arena, &(size_t){0}, err));
        }
    }
    return HL_OK;
}

/* As in Hive, names that are not constants are read from one row, and hold for the rest. */
static HlStatus read_order(HlRow *row, Order *order) {
    HlCall *call = row->call;
    HlVector *keys = HL_NEW_ARRAY(call->arena, HlVector, call->argument_count);
    *order = (Order){keys, 0, 1};
    for (size_t i = 1; i < call->argument_count; i++) {
        int direction = direction_of(hl_arg_string(row, i), i, call->argument_count);
        size_t field = 0;
        if (direction) {
            order->sign = direction;
        } else {
            HL_TRY(
                find_field(call->binding, hl_arg_string(row, i), call->arena, &field, call->err));
            keys[order->key_count++] = hl_vector_field(&call->arguments[0].children[0],
                                                       call->arguments[0].child_length, field,
                                                       call->arena);
        }
    }
    return HL_OK;
}

static HlStatus sort_by_row(HlRow *row) {
    Order *order = row->call->state;
    if (!order->keys) {
        HL_TRY(read_order(row, order));
    }
    return return_sorted(row, order);
}

static HlStatus sort_by_batch(HlCall *call) {
    *(Order *)call->state = (Order){0};
    return hl_each_row(call, sort_by_row);
}

const HlFunction hl_array_sort_functions[] = {
    {
        .signature = "sort_array(elements array<T>) -> array<T>",
        .bind = bind_sort,
        .run = sort_batch,
        .summary = "The elements in ascending order, NULLs first.",
        .example = {"sort_array(array(3, NULL, 1))", "[null,1,3]"},
    },
    {
        .signature = "sort_array_by(structs array<struct>, field text, more text...) -> ?",
        .bind = bind_sort_by,
        .run = sort_by_batch,
        .state_size = sizeof(Order),
        .summary = "The structs in order of the named fields. A last argument of ASC or DESC gives "
                   "the direction of all.",
        .example = {"sort_array_by(array(struct(1, 'b'), struct(2, 'a')), 'col2').col1", "[2,1]"},
    },
    {0},
};
