/* min and max. */
#include "functions/row.h"
#include "vector/compare.h"

/* The best value so far, as the one slot of a vector that is made when it is needed. */
typedef struct {
    union {
        HlInt128 fixed;
        int64_t integer;
        double real;
        HlString string;
        const HlVector *nested;
    };
    uint64_t validity;
    size_t capacity; /* Of the string's memory. */
} Extreme;

HL_INLINE HlVector view_of(Extreme *extreme, const HlType *type) {
    if (hl_type_is_nested(type) && extreme->validity) {
        return *extreme->nested;
    }
    return (HlVector){.type = type, .values = &extreme->fixed, .validity = &extreme->validity};
}

static HlStatus keep_string(const HlCall *call, Extreme *extreme, HlString value) {
    char *memory = (char *)extreme->string.data;
    if (value.length >= extreme->capacity) {
        extreme->capacity = hl_max(2 * extreme->capacity, value.length + 1);
        memory = hl_arena_try_allocate(call->lasting, extreme->capacity, call->err);
        if (!memory) {
            return HL_FAILED;
        }
    }
    extreme->string = (HlString){memcpy(memory, value.data, value.length), value.length};
    return HL_OK;
}

static HlStatus keep(const HlCall *call, Extreme *extreme, HlCell value) {
    const HlType *type = value.vector->type;
    if (type->layout == HL_LAYOUT_STRING) {
        HL_TRY(keep_string(call, extreme, hl_cell_string(value)));
    } else if (hl_type_is_nested(type)) {
        HlVector *copy = HL_NEW(call->lasting, HlVector);
        HL_TRY(hl_cell_copy(value, call->lasting, copy, call->err));
        extreme->nested = copy;
    } else {
        memcpy(&extreme->fixed,
               (const char *)value.vector->values + (value.slot * hl_type_width(type)),
               hl_type_width(type));
    }
    extreme->validity = 1;
    return HL_OK;
}

/* A NULL inside a nested value loses to anything, for either function. */
HL_INLINE int compare_with_best(HlLayout layout, HlCell value, Extreme *extreme,
                                bool wants_greater) {
    switch (layout) {
    case HL_LAYOUT_INT64:
        return (hl_cell_integer(value) > extreme->integer) -
               (hl_cell_integer(value) < extreme->integer);
    case HL_LAYOUT_DOUBLE:
        return hl_double_compare(hl_cell_double(value), extreme->real);
    case HL_LAYOUT_STRING:
        return hl_texts_compare(hl_cell_string(value), extreme->string);
    default: {
        HlVector best = view_of(extreme, value.vector->type);
        return (wants_greater ? hl_cell_compare : hl_cell_compare_nulls_last)(value,
                                                                              (HlCell){&best, 0});
    }
    }
}

HL_INLINE HlStatus consider(HlRow *row, HlLayout layout, HlCell value) {
    bool wants_greater = *(const bool *)row->call->binding->data;
    Extreme *extreme = hl_group_state(row);
    if (extreme->validity) {
        int order = compare_with_best(layout, value, extreme, wants_greater);
        if (wants_greater ? order <= 0 : order >= 0) {
            return HL_OK;
        }
    }
    if (layout != HL_LAYOUT_INT64 && layout != HL_LAYOUT_DOUBLE) {
        return keep(row->call, extreme, value);
    }
    memcpy(&extreme->integer, &value.vector->integers[value.slot], sizeof extreme->integer);
    extreme->validity = 1;
    return HL_OK;
}

static HlStatus update_integer_row(HlRow *row) {
    return consider(row, HL_LAYOUT_INT64, hl_arg(row, 0));
}
static HlStatus update_double_row(HlRow *row) {
    return consider(row, HL_LAYOUT_DOUBLE, hl_arg(row, 0));
}
static HlStatus update_string_row(HlRow *row) {
    return consider(row, HL_LAYOUT_STRING, hl_arg(row, 0));
}
static HlStatus update_row(HlRow *row) {
    return consider(row, hl_arg_type(row, 0)->layout, hl_arg(row, 0));
}

static HlStatus merge_row(HlRow *row) {
    HlVector other = view_of(hl_other_state(row), row->call->binding->result_type);
    return hl_bit_get(other.validity, 0) ? consider(row, other.type->layout, (HlCell){&other, 0})
                                         : HL_OK;
}

/* A string is copied, since a window goes on to overwrite the state's. */
static HlStatus finish_row(HlRow *row) {
    Extreme *extreme = hl_group_state(row);
    HlVector best = view_of(extreme, hl_result_type(row));
    return extreme->validity && best.type->layout == HL_LAYOUT_STRING
               ? hl_return_copy(row, extreme->string)
               : hl_return_cell(row, (HlCell){&best, 0});
}

static HlStatus update_batch(HlCall *call) {
    switch (call->binding->result_type->layout) {
    case HL_LAYOUT_INT64:
        return hl_each_row(call, update_integer_row);
    case HL_LAYOUT_DOUBLE:
        return hl_each_row(call, update_double_row);
    case HL_LAYOUT_STRING:
        return hl_each_row(call, update_string_row);
    default:
        return hl_each_row(call, update_row);
    }
}

static HlStatus merge_batch(HlCall *call) { return hl_each_row(call, merge_row); }
static HlStatus finish_batch(HlCall *call) { return hl_each_row(call, finish_row); }

static const HlAggregateDef extreme_aggregate = {sizeof(Extreme),    update_batch,
                                                 merge_batch,        finish_batch,
                                                 .is_summary = true, .combines_results = true};

static bool is_ordered(const HlType *type) {
    bool ordered = type->kind != HL_MAP;
    for (size_t i = 0; ordered && i < type->child_count; i++) {
        ordered = is_ordered(type->children[i]);
    }
    return ordered;
}

static HlStatus bind_extreme(HlBinding *binding, HlError *err) {
    return is_ordered(binding->result_type)
               ? HL_OK
               : hl_binding_refuse(binding, 0, "of a type that holds no map", err);
}

const HlFunction hl_extreme_functions[] = {
    {
        .signature = "min(value T) -> T",
        .bind = bind_extreme,
        .aggregate = &extreme_aggregate,
        .data = &(const bool){false},
        .summary = "The least value that is not NULL.",
        .example = {"min(x) FROM (VALUES ('b'), (NULL), ('a')) t(x)", "a"},
    },
    {
        .signature = "max(value T) -> T",
        .bind = bind_extreme,
        .aggregate = &extreme_aggregate,
        .data = &(const bool){true},
        .summary = "The greatest value that is not NULL.",
        .example = {"max(x) FROM (VALUES (1), (NULL), (3)) t(x)", "3"},
    },
    {0},
};
