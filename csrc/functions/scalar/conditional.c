/* Logic, tests for NULL, and choices between values. */
#include "functions/collection.h"
#include "functions/comparable.h"
#include "functions/row.h"
#include "types/coercion.h"
#include "vector/compare.h"

static HlStatus not_row(HlRow *row) { return hl_return_boolean(row, !hl_arg_boolean(row, 0)); }

static HlStatus not_batch(HlCall *call) { return hl_each_row(call, not_row); }

/* The values that pass a test. */
enum { NULLS = 1, FALSES = 2, TRUES = 4 };

static HlStatus test_row(HlRow *row) {
    const unsigned *passing = row->call->binding->data;
    bool is_true = !hl_arg_is_null(row, 0) && hl_arg_type(row, 0)->kind == HL_BOOLEAN &&
                   hl_arg_boolean(row, 0);
    return hl_return_boolean(row, *passing & (hl_arg_is_null(row, 0) ? NULLS : FALSES << is_true));
}

static HlStatus test_batch(HlCall *call) { return hl_each_row(call, test_row); }

/* The results are every other argument from `first`, and the last one. */
static HlStatus unify_results(HlBinding *binding, size_t first, HlError *err) {
    const HlType **types = binding->argument_types;
    size_t last = binding->argument_count - 1;
    const HlType *common = types[first];
    for (size_t i = first + 2; i <= last + 1; i += 2) {
        const HlType *next = types[hl_min(i, last)];
        const HlType *met = hl_type_common(binding->arena, common, next);
        if (!met) {
            return hl_binding_fail(binding, err, "the results %s and %s have no common type",
                                   hl_type_name(binding->arena, common),
                                   hl_type_name(binding->arena, next));
        }
        common = met;
    }
    for (size_t i = first; i <= last + 1; i += 2) {
        types[hl_min(i, last)] = common;
    }
    binding->result_type = common;
    return HL_OK;
}

static HlStatus bind_when(HlBinding *binding, HlError *err) {
    for (size_t i = 0; i + 1 < binding->argument_count; i += 2) {
        const HlType *type = binding->argument_types[i];
        if (type->kind != HL_BOOLEAN && type->kind != HL_VOID) {
            return hl_binding_fail(binding, err, "a condition must be boolean, not %s",
                                   hl_type_name(binding->arena, type));
        }
        binding->argument_types[i] = hl_type(HL_BOOLEAN);
    }
    return binding->argument_count % 2
               ? unify_results(binding, 1, err)
               : hl_binding_fail(binding, err, "the ELSE result is missing");
}

static HlStatus bind_case(HlBinding *binding, HlError *err) {
    if (binding->argument_count % 2) {
        return hl_binding_fail(binding, err, "the ELSE result is missing");
    }
    size_t count = binding->argument_count / 2;
    uint32_t *compared = HL_NEW_ARRAY(binding->arena, uint32_t, count);
    for (size_t i = 1; i < count; i++) {
        compared[i] = (uint32_t)((2 * i) - 1);
        HL_TRY(hl_binding_check_type_safety(binding, 0, compared[i], err));
        HL_TRY(hl_binding_pair_type(binding, 0, compared[i], &binding->argument_types[compared[i]],
                                    err));
    }
    binding->argument_types[0] = binding->argument_types[1];
    HL_TRY(hl_binding_make_comparable(binding, (HlSelection){compared, count}, err));
    return unify_results(binding, 2, err);
}

static HlStatus nullif_row(HlRow *row) {
    return hl_element_equals(hl_arg(row, 0), hl_arg(row, 1)) ? hl_return_null(row)
                                                             : hl_return_cell(row, hl_arg(row, 0));
}

static HlStatus nullif_batch(HlCall *call) { return hl_each_row(call, nullif_row); }

/* GenericUDFNullif converts the second argument to the first one's type, even where that rounds. */
static HlStatus bind_nullif(HlBinding *binding, HlError *err) {
    const HlType *first = binding->argument_types[0];
    const HlType *second = binding->argument_types[1];
    bool are_akin = hl_type_equals(first, second) || second->kind == HL_VOID ||
                    (hl_type_is_numeric(first) && hl_type_is_numeric(second)) ||
                    (hl_type_is_text(first) && hl_type_is_text(second)) ||
                    (hl_type_is_datetime(first) && hl_type_is_datetime(second));
    if (!are_akin || first->kind == HL_VOID || first->kind == HL_UNION) {
        return hl_binding_refuse_comparison(binding, first, second, err);
    }
    binding->result_type = binding->argument_types[1] = first;
    return HL_OK;
}

static HlStatus assert_true_row(HlRow *row) {
    if (hl_arg_is_null(row, 0) || !hl_arg_boolean(row, 0)) {
        return hl_fail(row->call->err, HL_ERROR_RUNTIME, "ASSERT_TRUE(): assertion failed.");
    }
    return hl_return_null(row);
}

static HlStatus assert_true_batch(HlCall *call) { return hl_each_row(call, assert_true_row); }

const HlFunction hl_conditional_functions[] = {
    {
        .signature = "and(a ~boolean, more ~boolean...) -> boolean",
        .form = HL_FORM_AND,
        .flags = HL_FUNCTION_SEES_NULLS | HL_FUNCTION_CASTS,
        .summary = "False if any operand is false, else NULL if any is NULL, else true.",
        .example = {"NULL AND false", "false"},
    },
    {
        .signature = "or(a ~boolean, more ~boolean...) -> boolean",
        .form = HL_FORM_OR,
        .flags = HL_FUNCTION_SEES_NULLS | HL_FUNCTION_CASTS,
        .summary = "True if any operand is true, else NULL if any is NULL, else false.",
        .example = {"NULL OR true", "true"},
    },
    {
        .signature = "not(a ~boolean) -> boolean",
        .aliases = "!",
        .flags = HL_FUNCTION_CASTS,
        .run = not_batch,
        .summary = "The opposite of a.",
        .example = {"NOT true", "false"},
    },
    {
        .signature = "isnull(a any) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = test_batch,
        .data = &(const unsigned){NULLS},
        .summary = "Whether a is NULL.",
        .example = {"isnull(NULL)", "true"},
    },
    {
        .signature = "isnotnull(a any) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = test_batch,
        .data = &(const unsigned){FALSES | TRUES},
        .summary = "Whether a is not NULL.",
        .example = {"'' IS NOT NULL", "true"},
    },
    {
        .signature = "istrue(a ~boolean) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = test_batch,
        .data = &(const unsigned){TRUES},
        .summary = "Whether a is true; never NULL.",
        .example = {"NULL IS TRUE", "false"},
    },
    {
        .signature = "isnottrue(a ~boolean) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = test_batch,
        .data = &(const unsigned){NULLS | FALSES},
        .summary = "Whether a is false or NULL.",
        .example = {"NULL IS NOT TRUE", "true"},
    },
    {
        .signature = "isfalse(a ~boolean) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = test_batch,
        .data = &(const unsigned){FALSES},
        .summary = "Whether a is false; never NULL.",
        .example = {"NULL IS FALSE", "false"},
    },
    {
        .signature = "isnotfalse(a ~boolean) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = test_batch,
        .data = &(const unsigned){NULLS | TRUES},
        .summary = "Whether a is true or NULL.",
        .example = {"NULL IS NOT FALSE", "true"},
    },
    {
        .signature = "when(condition boolean, result any, more any...) -> ?",
        .form = HL_FORM_CASE,
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = bind_when,
        .summary = "The result that follows the first true condition, else the ELSE result.",
        .example = {"CASE WHEN 1 > 2 THEN 'a' ELSE 'b' END", "b"},
    },
    {
        .signature = "case(a any, candidate any, result any, more any...) -> ?",
        .form = HL_FORM_CASE_OF,
        .flags = HL_FUNCTION_SEES_NULLS | HL_FUNCTION_CASTS | HL_FUNCTION_INTERNAL,
        .bind = bind_case,
    },
    {
        .signature = "if(condition boolean, a T, b T) -> T",
        .form = HL_FORM_CASE,
        .flags = HL_FUNCTION_SEES_NULLS,
        .summary = "a if the condition is true, otherwise b.",
        .example = {"if(NULL, 1, 2)", "2"},
    },
    {
        .signature = "coalesce(a T, more T...) -> T",
        .aliases = "nvl",
        .form = HL_FORM_COALESCE,
        .flags = HL_FUNCTION_SEES_NULLS,
        .summary = "The first argument that is not NULL.",
        .example = {"coalesce(NULL, 2, 3)", "2"},
    },
    {
        .signature = "nullif(a any, b any) -> ?",
        .bind = bind_nullif,
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = nullif_batch,
        .summary = "NULL if a equals b, otherwise a.",
        .example = {"nullif(1, 1)", "NULL"},
    },
    {
        .signature = "assert_true(condition boolean) -> void",
        .flags = HL_FUNCTION_SEES_NULLS | HL_FUNCTION_VOLATILE | HL_FUNCTION_GUARDED,
        .run = assert_true_batch,
        .summary = "NULL if the condition is true; otherwise the statement fails.",
        .example = {"assert_true(1 < 2)", "NULL"},
    },
    {0},
};
