/* How INSERT, UPDATE and MERGE enforce a table's constraints. */
#include "functions/row.h"

static HlStatus enforce_row(HlRow *row) {
    if (hl_arg_is_null(row, 0) || hl_arg_boolean(row, 0)) {
        return hl_return_boolean(row, true);
    }
    HlString detail = hl_arg_count(row) > 1 && !hl_arg_is_null(row, 1) ? hl_arg_string(row, 1)
                                                                       : HL_LITERAL("");
    return hl_fail(row->call->err, HL_ERROR_RUNTIME,
                   "Either CHECK or NOT NULL constraint violated!%s%.*s",
                   detail.length > 0 ? " " : "", HL_STRING_ARGS(detail));
}

static HlStatus enforce_batch(HlCall *call) { return hl_each_row(call, enforce_row); }

const HlFunction hl_constraint_functions[] = {
    {
        .signature = "enforce_constraint(condition boolean, detail string?) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS | HL_FUNCTION_VOLATILE | HL_FUNCTION_GUARDED,
        .run = enforce_batch,
        .summary = "True, unless the condition is false, which fails the statement.",
        .example = {"enforce_constraint(1 < 2)", "true"},
    },
    {0},
};
