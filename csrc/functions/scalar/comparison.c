/* Comparisons, BETWEEN and IN. */
#include "functions/cast.h"
#include "functions/collection.h"
#include "functions/comparable.h"
#include "types/coercion.h"

static HlStatus bind_comparable(HlBinding *binding, HlError *err) {
    return hl_binding_make_comparable(binding, hl_select_all(binding->argument_count), err);
}

static HlStatus bind_operator(HlBinding *binding, HlError *err) {
    const HlType **types = binding->argument_types;
    const unsigned *accepted = binding->data;
    if (hl_type_is_nested(types[0]) || hl_type_is_nested(types[1])) {
        bool tests_equality = *accepted == HL_EQUAL || *accepted == (HL_LESS | HL_GREATER);
        if (!tests_equality || types[0]->kind == HL_UNION || !hl_type_equals(types[0], types[1])) {
            return hl_binding_refuse_comparison(binding, types[0], types[1], err);
        }
    }
    const HlType *common = NULL;
    HL_TRY(hl_binding_check_type_safety(binding, 0, 1, err));
    HL_TRY(hl_binding_pair_type(binding, 0, 1, &common, err));
    types[0] = types[1] = common;
    return HL_OK;
}

static HlStatus compare_batch(HlCall *call) {
    const unsigned *accepted = call->binding->data;
    hl_vector_compare(&call->arguments[0], &call->arguments[1], call->row_count, call->live,
                      *accepted, call->result->booleans);
    return HL_OK;
}

static HlStatus same_row(HlRow *row) {
    return hl_return_boolean(row, hl_element_compare(hl_arg(row, 0), hl_arg(row, 1)) == 0);
}

static HlStatus same_batch(HlCall *call) { return hl_each_row(call, same_row); }

static HlStatus convert_argument(HlCall *call, size_t argument, const HlType *type,
                                 HlVector *converted) {
    return hl_cast_vector(&call->arguments[argument], call->row_count, type, HL_CAST_IMPLICIT,
                          call->binding->environment, call->arena, converted, call->err);
}

/* For `bind`: a constant argument in the type that it has been given since. */
static HlStatus convert_constant(const HlBinding *binding, size_t argument, HlCell *value,
                                 HlError *err) {
    HlVector *converted = HL_NEW(binding->arena, HlVector);
    *value = (HlCell){converted, 0};
    return hl_cast_vector(binding->constants[argument], 1, binding->argument_types[argument],
                          HL_CAST_IMPLICIT, binding->environment, binding->arena, converted, err);
}

/* Compares the first argument with each of the others, and joins the answers with OR, or with AND
 * of their opposites. One decisive answer outweighs any NULL. `decisive` has the orders that decide
 * for each argument; with none, it is passed over. */
static HlStatus compare_with_each(HlCall *call, const unsigned *decisive, bool decided_result) {
    size_t count = call->row_count;
    uint8_t *answers = hl_arena_allocate(call->arena, count);
    uint8_t *decided = hl_arena_allocate_zeroed(call->arena, count);
    uint64_t *both = hl_arena_allocate(call->arena, hl_bits_size(count));
    hl_bits_intersect(call->result->validity, call->arguments[0].validity, count);
    for (size_t i = 1; i < call->argument_count; i++) {
        if (!decisive[i]) {
            continue;
        }
        HlVector value;
        HL_TRY(convert_argument(call, 0, call->arguments[i].type, &value));
        memcpy(both, value.validity, hl_bits_size(count));
        hl_bits_intersect(both, call->arguments[i].validity, count);
        hl_bits_intersect(call->result->validity, both, count);
        hl_vector_compare(&value, &call->arguments[i], count, both, decisive[i], answers);
        for (size_t row = 0, end = hl_bits_all_set(both, count) ? 0 : count; row < end; row++) {
            answers[row] &= hl_bit_get(both, row);
        }
        for (size_t row = 0; row < count; row++) {
            decided[row] |= answers[row];
        }
    }
    HlVector result = *call->result;
    for (size_t row = 0; row < count; row++) {
        result.booleans[row] = decided[row] == decided_result;
    }
    for (size_t row = 0, end = hl_bits_all_set(result.validity, count) ? 0 : count; row < end;
         row++) {
        result.validity[row / 64] |= (uint64_t)decided[row] << (row % 64);
    }
    return HL_OK;
}

static HlStatus between_batch(HlCall *call) {
    const size_t *known_count = call->binding->data;
    HL_TRY(compare_with_each(call, (const unsigned[]){0, HL_LESS, HL_GREATER}, false));
    for (size_t i = 1; known_count && i <= *known_count; i++) {
        hl_bits_intersect(call->result->validity, call->arguments[i].validity, call->row_count);
    }
    return HL_OK;
}

/* The bounds meet first, and then the value. If nothing serves all three, each pair is on its own.
 */
static HlStatus type_bounds(HlBinding *binding, HlError *err) {
    const HlType **types = binding->argument_types;
    const HlType *common = hl_type_common_for_comparison(binding->arena, types[1], types[2]);
    if (!common) {
        return hl_binding_refuse_comparison(binding, types[1], types[2], err);
    }
    common = hl_type_common_for_comparison(binding->arena, types[0], common);
    for (size_t i = 1; i < binding->argument_count; i++) {
        HL_TRY(hl_binding_check_time_conversion(binding, 0, i, err));
    }
    if (common) {
        types[0] = types[1] = types[2] = common;
        return HL_OK;
    }
    HL_TRY(hl_binding_pair_type(binding, 0, 1, &types[1], err));
    return hl_binding_pair_type(binding, 0, 2, &types[2], err);
}

/* The data says how many bounds must be known. In GenericUDFBetween a NULL low bound makes the
 * answer NULL, and under NOT so does a high one. Hive's planner has SQL's rule where it can settle
 * one of the two comparisons by itself.
 */
static HlStatus bind_between(HlBinding *binding, HlError *err) {
    HL_TRY(type_bounds(binding, err));
    for (size_t i = 1; i < binding->argument_count; i++) {
        HlCell bound;
        if (binding->constants[i]) {
            HL_TRY(convert_constant(binding, i, &bound, err));
            binding->data = binding->constants[0] || hl_cell_is_null(bound) ? NULL : binding->data;
        }
    }
    return HL_OK;
}

static HlStatus in_batch(HlCall *call) {
    return compare_with_each(call, call->binding->data, true);
}

static HlStatus extreme_row(HlRow *row) {
    const int *direction = row->call->binding->data;
    HlCell extreme = hl_arg(row, 0);
    for (size_t i = 1; i < hl_arg_count(row); i++) {
        if (*direction * hl_element_compare(hl_arg(row, i), extreme) > 0) {
            extreme = hl_arg(row, i);
        }
    }
    return hl_return_cell(row, extreme);
}

static HlStatus extreme_integer_row(HlRow *row) {
    int64_t least = hl_arg_integer(row, 0);
    int64_t greatest = least;
    for (size_t i = 1; i < hl_arg_count(row); i++) {
        int64_t value = hl_arg_integer(row, i);
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
    }
    return hl_return_integer(row, *(const int *)row->call->binding->data > 0 ? greatest : least);
}

static HlStatus extreme_batch(HlCall *call) {
    return call->result->type->layout == HL_LAYOUT_INT64 ? hl_each_row(call, extreme_integer_row)
                                                         : hl_each_row(call, extreme_row);
}

/* Text that does not convert makes the answer NULL, unless nothing before it has converted. */
static HlStatus extreme_with_text_batch(HlCall *call) {
    const int *direction = call->binding->data;
    HlVector *converted = HL_NEW_ARRAY(call->arena, HlVector, call->argument_count);
    for (size_t i = 0; i < call->argument_count; i++) {
        HL_TRY(convert_argument(call, i, call->result->type, &converted[i]));
    }
    for (size_t row = 0; row < call->row_count; row++) {
        HlCell extreme = {&converted[0], row};
        bool is_known = hl_bit_get(call->live, row);
        for (size_t i = 1; is_known && i < call->argument_count; i++) {
            HlCell value = {&converted[i], row};
            is_known = hl_cell_is_null(extreme) || !hl_cell_is_null(value);
            if (hl_cell_is_null(extreme) || !is_known ||
                *direction * hl_cell_compare(value, extreme) > 0) {
                extreme = value;
            }
        }
        if (hl_bit_get(call->live, row)) {
            HL_TRY(hl_call_store(call, call->result, row, extreme));
        }
    }
    return HL_OK;
}

static HlStatus bind_extreme(HlBinding *binding, HlError *err) {
    if (bind_comparable(binding, err) !=
        HL_OK) { /* GenericUDFBaseNwayCompare then takes doubles. */
        for (size_t i = 0; i < binding->argument_count; i++) {
            binding->argument_types[i] = hl_type(HL_DOUBLE);
        }
    }
    binding->result_type = binding->argument_types[0];
    for (size_t i = 0; i < binding->argument_count && !hl_type_is_text(binding->result_type); i++) {
        if (hl_type_is_text(binding->given_types[i])) {
            binding->argument_types[i] = binding->given_types[i];
            binding->run = extreme_with_text_batch;
        }
    }
    return HL_OK;
}

/* Hive spells out IN on rows with = and AND, so that a NULL field makes the answer unknown. Only a
 * list of several constants with no NULL in them is looked up whole. */
static HlStatus in_rows_row(HlRow *row) {
    bool is_unknown = false;
    for (size_t i = 1; i < hl_arg_count(row); i++) {
        bool differs = false;
        bool has_null = hl_arg_is_null(row, 0) || hl_arg_is_null(row, i);
        size_t field_count = has_null ? 0 : hl_arg_type(row, 0)->child_count;
        for (size_t field = 0; field < field_count && !differs; field++) {
            HlCell left = hl_cell_field(hl_arg(row, 0), field);
            HlCell right = hl_cell_field(hl_arg(row, i), field);
            bool is_null = hl_cell_is_null(left) || hl_cell_is_null(right);
            has_null |= is_null;
            differs = !is_null && hl_cell_compare(left, right) != 0;
        }
        if (!differs && !has_null) {
            return hl_return_boolean(row, true);
        }
        is_unknown |= !differs;
    }
    return is_unknown ? hl_return_null(row) : hl_return_boolean(row, false);
}

static HlStatus in_rows_batch(HlCall *call) { return hl_each_row(call, in_rows_row); }

/* ---- IN with constants, which are hashed once ---- */

static bool is_exact(const HlType *type) {
    return hl_type_is_numeric(type) && !hl_type_is_floating(type);
}

typedef struct {
    HlCell *slots;
    size_t mask;
    bool has_null;
    HL_LIST(int64_t) words; /* The same values, if they are few and each fits a word. */
} ConstantSet;

/* Comparing with this many words costs less than one branch that goes the wrong way. */
enum { MAX_SCANNED_COUNT = 12 };

HL_INLINE HlCell *find_slot(const ConstantSet *set, HlCell value) {
    for (uint64_t position = hl_cell_hash(value);; position++) {
        HlCell *slot = &set->slots[position & set->mask];
        if (!slot->vector || hl_cells_equal(*slot, value)) {
            return slot;
        }
    }
}

/* Equal only for equal strings, if one of them is shorter than a word. */
HL_INLINE int64_t word_of(HlString text) {
    return (int64_t)(hl_load_prefix(text) | ((uint64_t)hl_min(text.length, HL_WORD) << 56));
}

HL_VECTORIZED static void find_words(const ConstantSet *set, const int64_t *words, size_t count,
                                     uint8_t *restrict found) {
    memset(found, 0, count);
    for (size_t i = 0; i < set->words.count; i++) {
        int64_t word = set->words.items[i];
        for (size_t row = 0; row < count; row++) {
            found[row] |= words[row] == word;
        }
    }
}

static HlStatus in_few_batch(HlCall *call) {
    const HlVector *values = &call->arguments[0];
    int64_t *words = values->integers;
    if (values->type->layout == HL_LAYOUT_STRING) {
        words = hl_arena_allocate(call->arena, call->row_count * sizeof *words);
        for (size_t row = 0, count = call->row_count; row < count; row++) {
            words[row] = hl_bit_get(call->live, row) ? word_of(values->strings[row]) : 0;
        }
    }
    find_words(call->binding->data, words, call->row_count, call->result->booleans);
    return HL_OK;
}

static HlStatus in_set_row(HlRow *row) {
    const ConstantSet *set = row->call->binding->data;
    bool is_found = find_slot(set, hl_arg(row, 0))->vector != NULL;
    return !is_found && set->has_null ? hl_return_null(row) : hl_return_boolean(row, is_found);
}

static HlStatus in_set_batch(HlCall *call) { return hl_each_row(call, in_set_row); }

static void add_constant(HlArena *arena, ConstantSet *set, HlCell value) {
    *find_slot(set, value) = value;
    HlLayout layout = value.vector->type->layout;
    if (set->words.count < MAX_SCANNED_COUNT &&
        (layout == HL_LAYOUT_INT64 ||
         (layout == HL_LAYOUT_STRING && hl_cell_string(value).length < HL_WORD))) {
        HL_APPEND(arena, &set->words,
                  layout == HL_LAYOUT_INT64 ? hl_cell_integer(value)
                                            : word_of(hl_cell_string(value)));
    }
}

static bool looks_up_rows(const HlBinding *binding) {
    for (size_t i = 1; i < binding->argument_count; i++) {
        HlCell row = {binding->constants[i], 0};
        for (size_t field = 0; !hl_cell_is_null(row) && field < row.vector->type->child_count;
             field++) {
            if (hl_cell_is_null(hl_cell_field(row, field))) {
                return false;
            }
        }
    }
    return binding->argument_count > 2;
}

/* Each candidate is compared as `=` would compare it. Usually one type serves for all. */
static HlStatus type_candidates(HlBinding *binding, bool *is_uniform, HlError *err) {
    const HlType **types = binding->argument_types;
    const HlType *common = hl_type(HL_VOID);
    *is_uniform = true;
    for (size_t i = 1; i < binding->argument_count; i++) {
        const HlType *met = hl_type_common_for_comparison(binding->arena, types[0], types[i]);
        if (!met) {
            return hl_binding_refuse_comparison(binding, types[0], types[i], err);
        }
        HL_TRY(hl_binding_check_time_conversion(binding, 0, i, err));
        HL_TRY(binding->constants[0] ? HL_OK : hl_binding_pair_type(binding, 0, i, &met, err));
        types[i] = met;
        *is_uniform &= i == 1 || types[i]->kind == common->kind ||
                       (is_exact(types[i]) && is_exact(common)) ||
                       (hl_type_is_text(types[i]) && hl_type_is_text(common));
        common = *is_uniform ? hl_type_common_for_comparison(binding->arena, common, types[i])
                             : common;
    }
    for (size_t i = 0; *is_uniform && i < binding->argument_count; i++) {
        types[i] = common;
    }
    return HL_OK;
}

/* Hive drops from the list the text that cannot be a value of a numeric column. */
static bool is_dropped(const HlBinding *binding, size_t candidate) {
    HlCell value;
    return !binding->constants[0] && hl_type_is_numeric(binding->given_types[0]) &&
           hl_type_is_text(binding->given_types[candidate]) &&
           hl_binding_constant(binding, candidate, &value) &&
           !hl_parse_double(hl_cell_string(value), false, &(double){0});
}

static HlStatus bind_in(HlBinding *binding, HlError *err) {
    bool is_uniform = false;
    HL_TRY(type_candidates(binding, &is_uniform, err));
    size_t slot_count = 16;
    bool is_constant = true;
    for (size_t i = 1; i < binding->argument_count; i++) {
        is_constant &= binding->constants[i] != NULL;
        slot_count *= slot_count < 8 * i ? 2 : 1;
    }
    if (binding->argument_types[0]->kind == HL_STRUCT && !(is_constant && looks_up_rows(binding))) {
        binding->run = in_rows_batch;
        return HL_OK;
    }
    if (!is_uniform || !is_constant) {
        unsigned *decisive = HL_NEW_ARRAY(binding->arena, unsigned, binding->argument_count);
        for (size_t i = 1; i < binding->argument_count; i++) {
            decisive[i] = is_dropped(binding, i) ? 0 : HL_EQUAL;
        }
        binding->data = decisive;
        return HL_OK;
    }
    ConstantSet *set = HL_NEW(binding->arena, ConstantSet);
    *set = (ConstantSet){.slots = HL_NEW_ARRAY(binding->arena, HlCell, slot_count),
                         .mask = slot_count - 1};
    for (size_t i = 1; i < binding->argument_count; i++) {
        HlCell value;
        HL_TRY(convert_constant(binding, i, &value, err));
        set->has_null |= hl_cell_is_null(value) && !is_dropped(binding, i);
        if (!hl_cell_is_null(value)) {
            add_constant(binding->arena, set, value);
        }
    }
    binding->data = set;
    binding->run = set->words.count + 1 == binding->argument_count ? in_few_batch : in_set_batch;
    binding->evaluated_count = 1;
    binding->flags &= ~(unsigned)HL_FUNCTION_SEES_NULLS;
    return HL_OK;
}

const HlFunction hl_comparison_functions[] = {
    {
        .signature = "=(a any, b any) -> boolean",
        .aliases = "==",
        .flags = HL_FUNCTION_EQUALITY | HL_FUNCTION_CASTS | HL_FUNCTION_AT_LEAST |
                 HL_FUNCTION_AT_MOST,
        .bind = bind_operator,
        .run = compare_batch,
        .data = &(const unsigned){HL_EQUAL},
        .summary = "Whether a equals b.",
        .example = {"'1.0' = 1", "true"},
    },
    {
        .signature = "<>(a any, b any) -> boolean",
        .aliases = "!=",
        .flags = HL_FUNCTION_CASTS,
        .bind = bind_operator,
        .run = compare_batch,
        .data = &(const unsigned){HL_LESS | HL_GREATER},
        .summary = "Whether a differs from b.",
        .example = {"1 <> 2", "true"},
    },
    {
        .signature = "<(a any, b any) -> boolean",
        .flags = HL_FUNCTION_CASTS | HL_FUNCTION_AT_MOST,
        .bind = bind_operator,
        .run = compare_batch,
        .data = &(const unsigned){HL_LESS},
        .summary = "Whether a is less than b.",
        .example = {"'10' < '9'", "true"},
    },
    {
        .signature = "<=(a any, b any) -> boolean",
        .flags = HL_FUNCTION_CASTS | HL_FUNCTION_AT_MOST,
        .bind = bind_operator,
        .run = compare_batch,
        .data = &(const unsigned){HL_LESS | HL_EQUAL},
        .summary = "Whether a is at most b.",
        .example = {"2 <= 2", "true"},
    },
    {
        .signature = ">(a any, b any) -> boolean",
        .flags = HL_FUNCTION_CASTS | HL_FUNCTION_AT_LEAST,
        .bind = bind_operator,
        .run = compare_batch,
        .data = &(const unsigned){HL_GREATER},
        .summary = "Whether a is greater than b.",
        .example = {"2 > 2", "false"},
    },
    {
        .signature = ">=(a any, b any) -> boolean",
        .flags = HL_FUNCTION_CASTS | HL_FUNCTION_AT_LEAST,
        .bind = bind_operator,
        .run = compare_batch,
        .data = &(const unsigned){HL_GREATER | HL_EQUAL},
        .summary = "Whether a is at least b.",
        .example = {"3 >= 2.5", "true"},
    },
    {
        .signature = "<=>(a any, b any) -> boolean",
        .aliases = "is_not_distinct_from",
        .flags = HL_FUNCTION_EQUALITY | HL_FUNCTION_SEES_NULLS | HL_FUNCTION_CASTS,
        .bind = bind_operator,
        .run = same_batch,
        .data = &(const unsigned){HL_EQUAL},
        .summary = "Whether a equals b, where NULL equals NULL.",
        .example = {"NULL <=> NULL", "true"},
    },
    {
        .signature = "between(a primitive, low primitive, high primitive) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS | HL_FUNCTION_CASTS | HL_FUNCTION_AT_LEAST |
                 HL_FUNCTION_AT_MOST,
        .bind = bind_between,
        .data = &(const size_t){1},
        .run = between_batch,
        .summary = "Whether a is at least low and at most high.",
        .example = {"5 BETWEEN 1 AND 5", "true"},
    },
    {
        .signature = "negated_between(a primitive, low primitive, high primitive) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS | HL_FUNCTION_CASTS | HL_FUNCTION_INTERNAL,
        .bind = bind_between,
        .run = between_batch,
        .data = &(const size_t){2},
    },
    {
        .signature = "in(a any, candidate any, more any...) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS | HL_FUNCTION_CASTS | HL_FUNCTION_AT_LEAST |
                 HL_FUNCTION_AT_MOST,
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
