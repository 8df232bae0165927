/* Comparisons, BETWEEN and IN. */
#include "functions/cast.h"
#include "functions/comparable.h"
#include "functions/row.h"
#include "vector/compare.h"

static HlStatus bind_comparable(HlBinding *binding, HlError *err) {
    return hl_binding_make_comparable(binding, hl_select_all(binding->argument_count), err);
}

static HlStatus compare_batch(HlCall *call) {
    const unsigned *accepted = call->binding->data;
    hl_vector_compare(&call->arguments[0], &call->arguments[1], call->row_count, call->live,
                      *accepted, call->result->booleans);
    return HL_OK;
}

static HlStatus same_row(HlRow *row) {
    return hl_return_boolean(row, hl_cell_compare(hl_arg(row, 0), hl_arg(row, 1)) == 0);
}

static HlStatus same_batch(HlCall *call) { return hl_each_row(call, same_row); }

/* Compares the first argument with each of the others, and joins the answers with OR, or with AND
 * of their opposites. One decisive answer outweighs any NULL. */
static void compare_with_each(HlCall *call, const unsigned *decisive, size_t step,
                              bool decided_result) {
    size_t count = call->row_count;
    const HlVector *value = &call->arguments[0];
    uint8_t *answers = hl_arena_allocate(call->arena, count);
    uint8_t *decided = hl_arena_allocate_zeroed(call->arena, count);
    uint64_t *both = hl_arena_allocate(call->arena, hl_bits_size(count));
    for (size_t i = 1; i < call->argument_count; i++, decisive += step) {
        memcpy(both, value->validity, hl_bits_size(count));
        hl_bits_intersect(both, call->arguments[i].validity, count);
        hl_bits_intersect(call->result->validity, both, count);
        hl_vector_compare(value, &call->arguments[i], count, both, *decisive, answers);
        for (size_t row = 0; row < count; row++) {
            decided[row] |= answers[row] & hl_bit_get(both, row);
        }
    }
    for (size_t row = 0; row < count; row++) {
        call->result->booleans[row] = decided[row] == decided_result;
        call->result->validity[row / 64] |= (uint64_t)decided[row] << (row % 64);
    }
}

static HlStatus between_batch(HlCall *call) {
    compare_with_each(call, (const unsigned[]){HL_LESS, HL_GREATER}, 1, false);
    return HL_OK;
}

static HlStatus in_batch(HlCall *call) {
    compare_with_each(call, &(const unsigned){HL_EQUAL}, 0, true);
    return HL_OK;
}

static HlStatus extreme_row(HlRow *row) {
    const int *direction = row->call->binding->data;
    HlCell extreme = hl_arg(row, 0);
    for (size_t i = 1; i < hl_arg_count(row); i++) {
        if (*direction * hl_cell_compare(hl_arg(row, i), extreme) > 0) {
            extreme = hl_arg(row, i);
        }
    }
    return hl_return_cell(row, extreme);
}

static HlStatus extreme_batch(HlCall *call) { return hl_each_row(call, extreme_row); }

static HlStatus bind_extreme(HlBinding *binding, HlError *err) {
    HL_TRY(bind_comparable(binding, err));
    binding->result_type = binding->argument_types[0];
    return HL_OK;
}

/* ---- IN with constants, which are hashed once ---- */

typedef struct {
    HlCell *slots;
    size_t mask;
    bool has_null;
} ConstantSet;

static HlCell *find_slot(const ConstantSet *set, HlCell value) {
    for (uint64_t position = hl_cell_hash(value);; position++) {
        HlCell *slot = &set->slots[position & set->mask];
        if (!slot->vector || hl_cell_compare(*slot, value) == 0) {
            return slot;
        }
    }
}

static HlStatus in_set_row(HlRow *row) {
    const ConstantSet *set = row->call->binding->data;
    bool is_found = find_slot(set, hl_arg(row, 0))->vector != NULL;
    return !is_found && set->has_null ? hl_return_null(row) : hl_return_boolean(row, is_found);
}

static HlStatus in_set_batch(HlCall *call) { return hl_each_row(call, in_set_row); }

static HlStatus bind_in(HlBinding *binding, HlError *err) {
    HL_TRY(bind_comparable(binding, err));
    size_t slot_count = 16;
    for (size_t i = 1; i < binding->argument_count; i++) {
        if (!binding->constants[i]) {
            return HL_OK;
        }
        slot_count *= slot_count < 8 * i ? 2 : 1;
    }
    ConstantSet *set = HL_NEW(binding->arena, ConstantSet);
    *set = (ConstantSet){.slots = HL_NEW_ARRAY(binding->arena, HlCell, slot_count),
                         .mask = slot_count - 1};
    for (size_t i = 1; i < binding->argument_count; i++) {
        HlVector *converted = HL_NEW(binding->arena, HlVector);
        HL_TRY(hl_cast_vector(binding->constants[i], 1, binding->argument_types[i],
                              HL_CAST_IMPLICIT, binding->environment, binding->arena, converted,
                              err));
        HlCell value = {converted, 0};
        set->has_null |= hl_cell_is_null(value);
        *find_slot(set, value) = value;
    }
    binding->data = set;
    binding->run = in_set_batch;
    binding->evaluated_count = 1;
    binding->flags &= ~(unsigned)HL_FUNCTION_SEES_NULLS;
    return HL_OK;
}

const HlFunction hl_comparison_functions[] = {
    {
        .signature = "=(a any, b any) -> boolean",
        .aliases = "==",
        .flags = HL_FUNCTION_EQUALITY,
        .bind = bind_comparable,
        .run = compare_batch,
        .data = &(const unsigned){HL_EQUAL},
        .summary = "Whether a equals b.",
        .example = {"'1.0' = 1", "true"},
    },
    {
        .signature = "<>(a any, b any) -> boolean",
        .aliases = "!=",
        .bind = bind_comparable,
        .run = compare_batch,
        .data = &(const unsigned){HL_LESS | HL_GREATER},
        .summary = "Whether a differs from b.",
        .example = {"1 <> 2", "true"},
    },
    {
        .signature = "<(a any, b any) -> boolean",
        .bind = bind_comparable,
        .run = compare_batch,
        .data = &(const unsigned){HL_LESS},
        .summary = "Whether a is less than b.",
        .example = {"'10' < '9'", "true"},
    },
    {
        .signature = "<=(a any, b any) -> boolean",
        .bind = bind_comparable,
        .run = compare_batch,
        .data = &(const unsigned){HL_LESS | HL_EQUAL},
        .summary = "Whether a is at most b.",
        .example = {"2 <= 2", "true"},
    },
    {
        .signature = ">(a any, b any) -> boolean",
        .bind = bind_comparable,
        .run = compare_batch,
        .data = &(const unsigned){HL_GREATER},
        .summary = "Whether a is greater than b.",
        .example = {"2 > 2", "false"},
    },
    {
        .signature = ">=(a any, b any) -> boolean",
        .bind = bind_comparable,
        .run = compare_batch,
        .data = &(const unsigned){HL_GREATER | HL_EQUAL},
        .summary = "Whether a is at least b.",
        .example = {"3 >= 2.5", "true"},
    },
    {
        .signature = "<=>(a any, b any) -> boolean",
        .aliases = "is_not_distinct_from",
        .flags = HL_FUNCTION_EQUALITY | HL_FUNCTION_SEES_NULLS,
        .bind = bind_comparable,
        .run = same_batch,
        .summary = "Whether a equals b, where NULL equals NULL.",
        .example = {"NULL <=> NULL", "true"},
    },
    {
        .signature = "between(a any, low any, high any) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = bind_comparable,
        .run = between_batch,
        .summary = "Whether a is at least low and at most high.",
        .example = {"5 BETWEEN 1 AND 5", "true"},
    },
    {
        .signature = "in(a any, candidate any, more any...) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = bind_in,
        .run = in_batch,
        .summary = "Whether a equals a candidate; NULL if it equals none but one of them is NULL.",
        .example = {"2 IN (1, 2, 3)", "true"},
    },
    {
        .signature = "greatest(a primitive, b primitive, more primitive...) -> ?",
        .bind = bind_extreme,
        .run = extreme_batch,
        .data = &(const int){1},
        .summary = "The greatest argument; NULL if any is NULL.",
        .example = {"greatest(2, 7, 4)", "7"},
    },
    {
        .signature = "least(a primitive, b primitive, more primitive...) -> ?",
        .bind = bind_extreme,
        .run = extreme_batch,
        .data = &(const int){-1},
        .summary = "The least argument; NULL if any is NULL.",
        .example = {"least('pear', 'fig')", "fig"},
    },
    {0},
};
