/* Table functions: an iterator for each row, which is read only as fast as its rows are wanted. */
#include "python/call.h"

enum { ROWS_TO_LEARN_FROM = 2048 };

/* Takes the reference to `rows`, which is an iterable, None for no rows, or null. */
static bool start_rows(HlPythonCall *state, PyObject *rows) {
    Py_CLEAR(state->rows);
    if (rows && rows != Py_None) {
        state->rows = PyObject_GetIter(rows);
    }
    Py_XDECREF(rows);
    return state->rows || rows == Py_None;
}

static bool start_row(HlUdfCall *call, HlPythonCall *state, size_t row) {
    return start_rows(state, hl_python_skips_row(call, state, row)
                                 ? Py_NewRef(Py_None)
                                 : hl_python_call_row(call, state, NULL, row));
}

/* A row of one column may be given bare or in a tuple. */
static bool store_row(HlUdfCall *call, PyObject *value, size_t out) {
    HlColumn *column = call->result;
    if (column->type->kind < HL_ARRAY && PyTuple_Check(value) && PyTuple_GET_SIZE(value) == 1) {
        value = PyTuple_GET_ITEM(value, 0);
    } else if (column->type->kind == HL_STRUCT && column->type->child_count == 1 &&
               !hl_python_is_record(value)) {
        column = column->children;
    }
    return hl_python_to_value(call, value, column, out);
}

/* On HL_UDF_ERROR an exception is set, and `*outcome` says where it came from. */
static inline __attribute__((always_inline)) int take_row(HlUdfCall *call, HlPythonCall *state,
                                                          size_t out, const char **outcome) {
    PyObject *value = state->rows ? PyIter_Next(state->rows) : NULL;
    if (!value) {
        *outcome = HL_PYTHON_RAISED;
        return PyErr_Occurred() ? HL_UDF_ERROR : HL_UDF_DONE;
    }
    bool fits = state->results ? PyList_Append(state->results, value) == 0
                               : store_row(call, value, out);
    Py_DECREF(value);
    *outcome = HL_PYTHON_MISFIT;
    return fits ? HL_UDF_OK : HL_UDF_ERROR;
}

/* Gives one row; or, while learning, gathers as many as are wanted for that. */
static int take_rows(HlUdfCall *call, HlPythonCall *state, size_t out, const char **outcome) {
    int code = take_row(call, state, out, outcome);
    while (state->results && code == HL_UDF_OK &&
           PyList_GET_SIZE(state->results) < ROWS_TO_LEARN_FROM) {
        code = take_row(call, state, out, outcome);
    }
    return code;
}

static bool has_rows_to_learn_from(const HlPythonCall *state) {
    return state->results && PyList_GET_SIZE(state->results) > 0;
}

/* Goes on through the batch, unless it gives no rows at all to learn from. */
static int learn_from_rows(HlUdfCall *call, HlPythonCall *state, size_t row) {
    for (;; row++) {
        const char *outcome = HL_PYTHON_RAISED;
        int code = start_row(call, state, row) ? take_rows(call, state, 0, &outcome) : HL_UDF_ERROR;
        if (code == HL_UDF_ERROR) {
            return hl_python_fail_on_row(call, row, outcome);
        }
        if (!has_rows_to_learn_from(state)) {
            return code;
        }
        if (code == HL_UDF_OK || row + 1 == call->row_count) {
            return hl_python_learn(call);
        }
    }
}

static int next_row(HlUdfCall *call, size_t row, size_t out) {
    HlPythonCall *state = hl_python_enter(call);
    if (call->position++ == 0) {
        if (row == 0 && hl_python_start_batch(call) != HL_UDF_OK) {
            return HL_UDF_ERROR;
        }
        if (state->results) {
            return learn_from_rows(call, state, row);
        }
        if (!start_row(call, state, row)) {
            return hl_python_fail_on_row(call, row, HL_PYTHON_RAISED);
        }
    }
    const char *outcome = NULL;
    int code = take_row(call, state, out, &outcome);
    return code == HL_UDF_ERROR ? hl_python_fail_on_row(call, row, outcome) : code;
}

static int next_closing_row(HlUdfCall *call, size_t out) {
    HlPythonCall *state = hl_python_enter(call);
    const char *outcome = HL_PYTHON_RAISED;
    int code = call->position++ > 0 ||
                       start_rows(state, PyObject_CallMethod(call->bound, "finish", NULL))
                   ? take_rows(call, state, out, &outcome)
                   : HL_UDF_ERROR;
    if (code == HL_UDF_ERROR) {
        return hl_python_fail_in(call, "close", outcome);
    }
    return has_rows_to_learn_from(state) ? hl_python_learn(call) : code;
}

void hl_python_define_table(HlUdf *udf) { udf->next = next_row; }

void hl_python_define_closing_table(HlUdf *udf) {
    udf->next = next_row;
    udf->finish = next_closing_row;
}
