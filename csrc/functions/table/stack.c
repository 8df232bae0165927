/* Table functions that lay their arguments out as a given number of rows. */
#include "functions/row.h"

/* The count is the user's to choose, so the rows are handed over in parts. */
enum { MAX_ROWS_AT_ONCE = 16 * HL_BATCH_ROWS };

typedef struct {
    int64_t sent; /* Rows already handed over for the first row of the next call. */
} Progress;

/* The columns are the arguments from `argument` on, and NULL past the last one. */
static HlStatus fill_row(HlCall *call, size_t row, size_t entry, size_t argument) {
    HlVector *rows = &call->result->children[0];
    for (size_t i = 0; i < rows->type->child_count; i++, argument++) {
        if (argument < call->argument_count) {
            HL_TRY(hl_call_store(call, &rows->children[i], entry,
                                 (HlCell){&call->arguments[argument], row}));
        } else {
            hl_vector_set_null(&rows->children[i], entry);
        }
    }
    return HL_OK;
}

/* The n-th row that an input row gives begins with the argument at `start + n * stride`. */
static HlStatus lay_out(HlCall *call, size_t start, size_t stride) {
    Progress *progress = call->state;
    for (size_t row = 0; row < call->row_count; row++) {
        HlCell count = {&call->arguments[0], row};
        int64_t total = hl_cell_is_null(count) ? 0 : hl_cell_integer(count);
        size_t wanted = total > 0 ? (size_t)(total - progress->sent) : 0;
        size_t length = hl_min(wanted, MAX_ROWS_AT_ONCE - call->result->child_length);
        size_t first = 0;
        HL_TRY(hl_list_start(call->result, row, length, call->arena, &first, call->err));
        for (size_t i = 0; i < length; i++) {
            HL_TRY(fill_row(call, row, first + i, start + (((size_t)progress->sent + i) * stride)));
        }
        if (length < wanted) {
            progress->sent += (int64_t)length;
            call->rows_done = row;
            break;
        }
        progress->sent = 0;
    }
    return HL_OK;
}

static void set_columns(HlBinding *binding, const HlType *const *types, size_t count) {
    HlNameList names = {0};
    for (size_t i = 0; i < count; i++) {
        HL_APPEND(binding->arena, &names, hl_arena_printf(binding->arena, "col%zu", i));
    }
    binding->result_type = hl_type_array(
        binding->arena, hl_type_nested(binding->arena, HL_STRUCT, types, names.items, count));
}

/* GenericUDTFStack converts nothing: the values of a column have one type, or are a bare NULL. */
static HlStatus unify_column(HlBinding *binding, size_t first, size_t width, HlError *err) {
    const HlType **types = binding->argument_types;
    for (size_t i = first; i < binding->argument_count; i += width) {
        if (types[first]->kind == HL_VOID) {
            types[first] = types[i];
        } else if (types[i]->kind != HL_VOID && !hl_type_equals(types[first], types[i])) {
            return hl_binding_fail(
                binding, err, "argument %zu is %s, but others in its column are %s", i + 1,
                hl_type_name(binding->arena, types[i]), hl_type_name(binding->arena, types[first]));
        }
    }
    for (size_t i = first; i < binding->argument_count; i += width) {
        types[i] = types[first];
    }
    return HL_OK;
}

static HlStatus bind_stack(HlBinding *binding, HlError *err) {
    HlCell count;
    if (binding->argument_types[0]->kind != HL_INT || !hl_binding_constant(binding, 0, &count) ||
        hl_cell_integer(count) < 1) {
        return hl_binding_fail(binding, err,
                               "the number of rows must be a constant int, at least 1");
    }
    size_t width = 1 + ((binding->argument_count - 2) / (size_t)hl_cell_integer(count));
    for (size_t column = 0; column < width; column++) {
        HL_TRY(unify_column(binding, 1 + column, width, err));
    }
    set_columns(binding, binding->argument_types + 1, width);
    return HL_OK;
}

static HlStatus stack_batch(HlCall *call) {
    return lay_out(call, 1, call->result->children[0].type->child_count);
}

static HlStatus bind_replicate(HlBinding *binding, HlError *err) {
    set_columns(binding, binding->argument_types, binding->argument_count);
    return binding->argument_types[0]->kind == HL_BIGINT
               ? HL_OK
               : hl_binding_fail(binding, err, "the number of rows must be a bigint");
}

static HlStatus replicate_batch(HlCall *call) { return lay_out(call, 0, 0); }

const HlFunction hl_stack_functions[] = {
    {
        .signature = "stack(count integral, value any, more any...) -> ?",
        .flags = HL_FUNCTION_TABLE | HL_FUNCTION_SEES_NULLS,
        .bind = bind_stack,
        .run = stack_batch,
        .state_size = sizeof(Progress),
        .summary =
            "The values, dealt in order into that many rows of equal width; NULLs fill the rest.",
        .example = {"stack(1, 'a', 2)", "a\t2"},
    },
    {
        .signature = "replicate_rows(count integral, value any, more any...) -> ?",
        .flags = HL_FUNCTION_TABLE | HL_FUNCTION_SEES_NULLS,
        .bind = bind_replicate,
        .run = replicate_batch,
        .state_size = sizeof(Progress),
        .summary = "A row of all the arguments, that many times.",
        .example = {"replicate_rows(1L, 'a')", "1\ta"},
    },
    {0},
};
