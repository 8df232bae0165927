/* Scalar functions: a call for each row. */
#include "python/call.h"

/* Makes the result NULL wherever a parameter that excludes None would get it. */
static void skip_null_rows(HlUdfCall *call, const HlPythonCall *state) {
    for (size_t i = 0; i < call->argument_count; i++) {
        for (size_t word = 0; !state->arguments[i].takes_none && word * 64 < call->row_count;
             word++) {
            call->result->validity[word] &= call->arguments[i].validity[word];
        }
    }
}

static int run_batch(HlUdfCall *call) {
    if (hl_python_start_batch(call) != HL_UDF_OK) {
        return HL_UDF_ERROR;
    }
    const HlPythonCall state = *(HlPythonCall *)call->state; /* A copy can stay in registers. */
    skip_null_rows(call, &state);
    HlPythonWatch watch = {0};
    for (size_t row = 0; row < call->row_count; row++) {
        if (!hl_python_may_go_on(call, &watch, row)) {
            return HL_UDF_ERROR;
        }
        if (hl_udf_is_null(call->result, row)) {
            continue;
        }
        PyObject *value = hl_python_call_row(call, &state, NULL, row);
        if (!value || !hl_python_give(call, &state, value, row)) {
            return hl_python_fail_on_row(call, row, value ? HL_PYTHON_MISFIT : HL_PYTHON_RAISED);
        }
    }
    return state.results ? hl_python_learn(call) : HL_UDF_OK;
}

void hl_python_define_scalar(HlUdf *udf) {
    udf->flags |= HL_UDF_COSTLY;
    udf->batch = run_batch;
}
