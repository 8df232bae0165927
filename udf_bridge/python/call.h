/* What the kinds of Python function share. The other half of each is a class in
 * hivelite/functions/sites.py. */
#pragma once

#include "python/values.h"

typedef struct HlPythonFunction {
    HlUdf udf;
    HlInterpreter *interpreter;
    PyObject *overload;
} HlPythonFunction;

typedef struct HlPythonArgument {
    bool takes_none;
    PyObject *constant; /* Borrowed. Null unless every row can be given this one object. */
} HlPythonArgument;

/* A thread's `state`. The call's `bound` is the site. */
typedef struct HlPythonCall {
    HlInterpreter *interpreter;
    PyObject *callable; /* For the current batch. */
    PyObject *results; /* Borrowed. While the result type is being learnt: a list to add them to. */
    PyObject *rows;    /* A table function's current iterator, or an aggregate's last partial. */
    bool is_journaled; /* An aggregate's groups are being recorded or replayed. */
    HlPythonArgument *arguments;
    PyObject **slots; /* For one row's arguments. Two spare ones lie in front. */
} HlPythonCall;

/* Takes the GIL. */
static inline HlPythonCall *hl_python_enter(const HlUdfCall *call) {
    HlPythonCall *state = call->state;
    if (state->interpreter->released) {
        hl_interpreter_enter(state->interpreter);
    }
    return state;
}

/* Each of these turns the current exception into the call's error. */
int hl_python_fail(HlUdfCall *call);
int hl_python_fail_in(HlUdfCall *call, const char *method, const char *outcome);
/* `outcome` follows the call in the message: "f(1) raised ...". */
int hl_python_fail_on_row(HlUdfCall *call, size_t row, const char *outcome);

#define HL_PYTHON_RAISED "raised"
#define HL_PYTHON_MISFIT "gave a bad value."

/* Takes the GIL, and asks the site what to call. */
int hl_python_start_batch(HlUdfCall *call);
/* Hands the site the results so far. HL_UDF_REBIND if they settle the type. */
int hl_python_learn(HlUdfCall *call);

/* Lets a batch of slow calls be stopped. It reads the clock about once a millisecond. */
typedef struct HlPythonWatch {
    size_t next_row;
    int64_t start;
    int64_t last_poll;
} HlPythonWatch;

bool hl_python_check_watch(HlUdfCall *call, HlPythonWatch *watch, size_t row);

static inline bool hl_python_may_go_on(HlUdfCall *call, HlPythonWatch *watch, size_t row) {
    return row < watch->next_row || hl_python_check_watch(call, watch, row);
}

/* Whether a parameter that excludes None would be given it. */
static inline bool hl_python_skips_row(const HlUdfCall *call, const HlPythonCall *state,
                                       size_t row) {
    for (size_t i = 0; i < call->argument_count; i++) {
        if (!state->arguments[i].takes_none && hl_udf_is_null(&call->arguments[i], row)) {
            return true;
        }
    }
    return false;
}

/* Calls the batch's callable on a row, after `self` if that is not null. A new reference, or null.
 */
static inline __attribute__((always_inline)) PyObject *hl_python_call_row(HlUdfCall *call,
                                                                          const HlPythonCall *state,
                                                                          PyObject *self,
                                                                          size_t row) {
    PyObject **slots = state->slots;
    size_t count = 0;
    for (; count < call->argument_count; count++) {
        PyObject *constant = state->arguments[count].constant;
        slots[count] =
            constant ? Py_NewRef(constant)
                     : hl_python_from_value(call, &call->arguments[count], row, HL_PYTHON_NATIVE);
        if (!slots[count]) {
            break;
        }
    }
    size_t extra = self != NULL;
    slots[-1] = self;
    PyObject *result = count == call->argument_count
                           ? PyObject_Vectorcall(state->callable, slots - extra,
                                                 (count + extra) | PY_VECTORCALL_ARGUMENTS_OFFSET,
                                                 NULL)
                           : NULL;
    while (count > 0) {
        count--;
        Py_DECREF(slots[count]);
    }
    return result;
}

/* Takes the reference to `value`, and stores it, or keeps it to learn from. False on a misfit. */
static inline bool hl_python_give(HlUdfCall *call, const HlPythonCall *state, PyObject *value,
                                  size_t row) {
    bool fits = state->results ? hl_udf_set_null(call->result, row) == HL_UDF_OK &&
                                     PyList_Append(state->results, value) == 0
                               : hl_python_to_value(call, value, call->result, row);
    Py_DECREF(value);
    return fits;
}

/* Each fills in the callbacks of one kind. */
void hl_python_define_scalar(HlUdf *udf);
void hl_python_define_vectorized(HlUdf *udf);
void hl_python_define_aggregate(HlUdf *udf);
void hl_python_define_merging_aggregate(HlUdf *udf);
void hl_python_define_table(HlUdf *udf);
void hl_python_define_closing_table(HlUdf *udf);
