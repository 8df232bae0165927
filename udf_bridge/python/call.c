#include "python/call.h"

static HlInterpreter *interpreter_of(const HlUdfCall *call) {
    return ((const HlPythonFunction *)call->udf->data)->interpreter;
}

int hl_python_fail(HlUdfCall *call) {
    return call->host->fail(call, "%s", hl_interpreter_catch(interpreter_of(call)));
}

int hl_python_fail_in(HlUdfCall *call, const char *method, const char *outcome) {
    return call->host->fail(call, "%s() %s %s", method, outcome,
                            hl_interpreter_catch(interpreter_of(call)));
}

int hl_python_fail_on_row(HlUdfCall *call, size_t row, const char *outcome) {
    /* The exception is taken first, since describing the arguments runs Python code. */
    char cause[HL_ERROR_MESSAGE_SIZE / 2];
    snprintf(cause, sizeof cause, "%s", hl_interpreter_catch(interpreter_of(call)));
    HlPythonCall describing = *(HlPythonCall *)call->state;
    describing.callable = PyObject_GetAttrString(call->bound, "describe");
    PyObject *shown = describing.callable ? hl_python_call_row(call, &describing, NULL, row) : NULL;
    const char *text = shown ? PyUnicode_AsUTF8(shown) : NULL;
    PyErr_Clear();
    int code = call->host->fail(call, "%s %s %s", text ? text : "the call", outcome, cause);
    Py_XDECREF(shown);
    Py_XDECREF(describing.callable);
    return code;
}

int hl_python_start_batch(HlUdfCall *call) {
    HlPythonCall *state = hl_python_enter(call);
    Py_XSETREF(state->callable, PyObject_CallMethod(call->bound, "start_batch", NULL));
    return state->callable ? HL_UDF_OK : hl_python_fail(call);
}

int hl_python_learn(HlUdfCall *call) {
    PyObject *has_learnt = PyObject_CallMethod(call->bound, "learn", NULL);
    if (!has_learnt) {
        return hl_python_fail(call);
    }
    int code = has_learnt == Py_True ? HL_UDF_REBIND : HL_UDF_OK;
    Py_DECREF(has_learnt);
    return code;
}

bool hl_python_check_watch(HlUdfCall *call, HlPythonWatch *watch, size_t row) {
    enum { POLL_MILLISECONDS = 20, MAX_STRIDE = 256 };
    int64_t now = hl_python_milliseconds();
    if (watch->next_row == 0) {
        watch->start = watch->last_poll = now;
    }
    size_t rows_per_millisecond = row / (size_t)(now - watch->start + 1);
    watch->next_row = row + 1 +
                      (rows_per_millisecond < MAX_STRIDE ? rows_per_millisecond : MAX_STRIDE);
    if (now - watch->last_poll < POLL_MILLISECONDS) {
        return true;
    }
    watch->last_poll = now;
    bool may_go_on = call->host->poll(call) == HL_UDF_OK;
    hl_python_enter(call);
    return may_go_on;
}
