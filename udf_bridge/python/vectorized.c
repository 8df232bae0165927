/* Scalar functions that take and give Arrow arrays: a call for each batch. */
#include "hivelite_arrow.h"
#include "python/call.h"

/* The arrays own their memory, since the function may keep them. */
static int export_arguments(HlUdfCall *call, HlArrowData *batch) {
    const HlType **types = call->host->allocate(call, call->argument_count * sizeof *types);
    if (!types) {
        return HL_UDF_ERROR;
    }
    for (size_t i = 0; i < call->argument_count; i++) {
        types[i] = call->arguments[i].type;
    }
    HlError err;
    HlArrowBuilder *builder =
        hl_arrow_builder_new(types, NULL, call->argument_count, (HlArrowOptions){0});
    if (hl_arrow_builder_append(builder, call->arguments, call->row_count, &err) != HL_OK) {
        hl_arrow_builder_discard(builder);
        return call->host->fail(call, "%s", err.message);
    }
    hl_arrow_builder_finish(builder, batch);
    return HL_UDF_OK;
}

static int learn_type(HlUdfCall *call, const HlPythonCall *state, const HlArrowData *result) {
    const HlType *type = hl_udf_arrow_type(call, &result->schema);
    if (!type) {
        return HL_UDF_ERROR;
    }
    PyObject *name = PyUnicode_FromString(call->host->type_name(call, type));
    if (!name || !hl_python_give(call, state, name, 0)) {
        return hl_python_fail(call);
    }
    memset(call->result->validity, 0, (call->row_count + 7) / 8);
    return hl_python_learn(call);
}

static int call_on(HlUdfCall *call, HlArrowData *arguments, HlArrowData *result) {
    if (export_arguments(call, arguments) != HL_UDF_OK ||
        hl_python_start_batch(call) != HL_UDF_OK) {
        return HL_UDF_ERROR;
    }
    const HlPythonCall *state = call->state;
    PyObject *outcome = PyObject_CallFunction(
        state->callable, "(NN)(NN)", PyLong_FromVoidPtr(&arguments->array),
        PyLong_FromVoidPtr(&arguments->schema), PyLong_FromVoidPtr(&result->array),
        PyLong_FromVoidPtr(&result->schema));
    if (!outcome) {
        return call->host->fail(call, "a call on %zu rows raised %s", call->row_count,
                                hl_interpreter_catch(state->interpreter));
    }
    Py_DECREF(outcome);
    return state->results ? learn_type(call, state, result) : hl_udf_set_arrow_result(call, result);
}

static int run_batch(HlUdfCall *call) {
    HlArrowData arguments = {0};
    HlArrowData result = {0};
    int code = call_on(call, &arguments, &result);
    hl_arrow_release(&arguments);
    hl_arrow_release(&result);
    return code;
}

void hl_python_define_vectorized(HlUdf *udf) {
    udf->batch = run_batch;
    udf->fork = NULL; /* Arrow has threads of its own, which a fork would leave behind. */
}
