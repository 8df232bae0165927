#include "python/function.h"

#include "python/values.h"

enum { STACK_ARGUMENTS = 16 };

typedef struct {
    HlUdf udf;
    HlInterpreter *interpreter;
    PyObject *object;
} Overload;

typedef struct {
    PyObject *owner; /* Keeps the objects, and so the signatures' text, alive. */
    Overload overloads[];
} Function;

/* A thread's view of a CallSite. */
typedef struct {
    PyObject *callable;
    PyObject *takes_none; /* Bytes: a flag for each argument. */
    PyObject *results;    /* While the result type is being learnt: a list of this batch's. */
} State;

static HlInterpreter *enter(const HlUdfCall *call) {
    const Overload *overload = call->udf->data;
    hl_interpreter_enter(overload->interpreter);
    return overload->interpreter;
}

static int fail(HlUdfCall *call) {
    return call->host->fail(call, "%s", hl_interpreter_catch(enter(call)));
}

static int bind_function(HlUdfCall *call) {
    const Overload *overload = call->udf->data;
    enter(call);
    PyObject *types = PyTuple_New((Py_ssize_t)call->argument_count);
    for (size_t i = 0; types && i < call->argument_count; i++) {
        PyObject *name = PyUnicode_FromString(call->host->type_name(call, call->arguments[i].type));
        if (!name) {
            Py_CLEAR(types);
            break;
        }
        PyTuple_SET_ITEM(types, (Py_ssize_t)i, name);
    }
    PyObject *site = types ? PyObject_CallMethod(overload->object, "bind", "(N)", types) : NULL;
    if (!site) {
        return fail(call);
    }
    call->bound = site;
    call->host->defer(call, hl_python_release, site);
    PyObject *result_type = PyObject_GetAttrString(site, "result_type");
    const char *name = result_type ? PyUnicode_AsUTF8(result_type) : NULL;
    call->result->type = name ? call->host->parse_type(call, name) : NULL;
    Py_XDECREF(result_type);
    if (!name) {
        return fail(call);
    }
    return call->result->type ? HL_UDF_OK : HL_UDF_ERROR;
}

static int open_function(HlUdfCall *call) {
    enter(call);
    State *state = call->state = call->host->allocate(call, sizeof(State));
    if (!state) {
        return HL_UDF_ERROR;
    }
    PyObject *opened = PyObject_CallMethod(call->bound, "open", NULL);
    if (!opened) {
        return fail(call);
    }
    call->host->defer(call, hl_python_release, opened);
    if (!PyArg_ParseTuple(opened, "OSO", &state->callable, &state->takes_none, &state->results)) {
        return fail(call);
    }
    state->results = state->results == Py_None ? NULL : state->results;
    return HL_UDF_OK;
}

/* The exception is taken first, since describing the arguments runs Python code. */
static int fail_on_row(HlUdfCall *call, PyObject *const *arguments, size_t count,
                       const char *outcome) {
    char cause[HL_ERROR_MESSAGE_SIZE / 2];
    snprintf(cause, sizeof cause, "%s", hl_interpreter_catch(enter(call)));
    PyObject *describe = PyObject_GetAttrString(call->bound, "describe");
    PyObject *shown = describe ? PyObject_Vectorcall(describe, arguments, count, NULL) : NULL;
    const char *text = shown ? PyUnicode_AsUTF8(shown) : NULL;
    PyErr_Clear();
    int code = call->host->fail(call, "%s %s %s", text ? text : "the call", outcome, cause);
    Py_XDECREF(shown);
    Py_XDECREF(describe);
    return code;
}

static int run_row(HlUdfCall *call, const State *state, size_t row, PyObject **arguments) {
    size_t count = 0;
    while (count < call->argument_count &&
           (arguments[count] = hl_python_from_value(call, &call->arguments[count], row,
                                                    HL_PYTHON_NATIVE)) != NULL) {
        count++;
    }
    PyObject *result = count == call->argument_count
                           ? PyObject_Vectorcall(state->callable, arguments,
                                                 count | PY_VECTORCALL_ARGUMENTS_OFFSET, NULL)
                           : NULL;
    int code = HL_UDF_OK;
    if (!result) {
        code = fail_on_row(call, arguments, count, "raised");
    } else if (state->results) {
        hl_udf_set_null(call->result, row);
        code = PyList_Append(state->results, result) < 0 ? fail(call) : HL_UDF_OK;
    } else if (!hl_python_to_value(call, result, call->result, row)) {
        code = fail_on_row(call, arguments, count, "returned a bad value.");
    }
    Py_XDECREF(result);
    while (count > 0) {
        Py_DECREF(arguments[--count]);
    }
    return code;
}

/* Makes the result NULL wherever a parameter that excludes None would get it. */
static void skip_null_rows(HlUdfCall *call, const State *state) {
    for (size_t i = 0; i < call->argument_count; i++) {
        for (size_t word = 0;
             !PyBytes_AS_STRING(state->takes_none)[i] && word * 64 < call->row_count; word++) {
            call->result->validity[word] &= call->arguments[i].validity[word];
        }
    }
}

static int learn_result_type(HlUdfCall *call) {
    PyObject *has_learnt = PyObject_CallMethod(call->bound, "learn", NULL);
    if (!has_learnt) {
        return fail(call);
    }
    int code = has_learnt == Py_True ? HL_UDF_REBIND : HL_UDF_OK;
    Py_DECREF(has_learnt);
    return code;
}

static int run_batch(HlUdfCall *call) {
    const State *state = call->state;
    enter(call);
    /* The spare slot in front lets a bound method add `self` without copying. */
    PyObject *on_stack[1 + STACK_ARGUMENTS];
    PyObject **slots = call->argument_count <= STACK_ARGUMENTS
                           ? on_stack
                           : call->host->allocate(call, (1 + call->argument_count) * sizeof *slots);
    if (!slots) {
        return HL_UDF_ERROR;
    }
    skip_null_rows(call, state);
    int code = HL_UDF_OK;
    for (size_t row = 0; row < call->row_count && code == HL_UDF_OK; row++) {
        code = hl_udf_is_null(call->result, row) ? HL_UDF_OK : run_row(call, state, row, slots + 1);
    }
    return code == HL_UDF_OK && state->results ? learn_result_type(call) : code;
}

static void release_function(void *owner) {
    Function *function = owner;
    hl_python_release(function->owner);
    PyMem_RawFree(function);
}

static bool describe_overload(Overload *overload, PyObject *owner) {
    PyObject *description = PyObject_CallMethod(overload->object, "describe", NULL);
    int is_deterministic = 0;
    overload->udf = (HlUdf){.abi_version = HL_UDF_ABI_VERSION,
                            .bind = bind_function,
                            .open = open_function,
                            .batch = run_batch,
                            .data = overload};
    bool is_described = description && PyList_Append(owner, description) == 0 &&
                        PyArg_ParseTuple(description, "szp", &overload->udf.signature,
                                         &overload->udf.summary, &is_deterministic);
    overload->udf.flags = HL_UDF_SEES_NULLS | HL_UDF_CALLING_THREAD |
                          (is_deterministic ? HL_UDF_DETERMINISTIC : 0);
    Py_XDECREF(description);
    return is_described;
}

bool hl_python_function(HlInterpreter *interpreter, PyObject *overloads, HlUdfHandle *handle) {
    size_t count = (size_t)PyList_GET_SIZE(overloads);
    Function *function = PyMem_RawCalloc(1, sizeof *function + (count * sizeof(Overload)));
    if (!function) {
        return PyErr_NoMemory() != NULL;
    }
    function->owner = PySequence_List(overloads);
    bool is_described = function->owner != NULL;
    for (size_t i = 0; is_described && i < count; i++) {
        Overload *overload = &function->overloads[i];
        *overload = (Overload){.interpreter = interpreter,
                               .object = PyList_GET_ITEM(function->owner, (Py_ssize_t)i)};
        is_described = describe_overload(overload, function->owner);
        overload->udf.overload = i + 1 < count ? &function->overloads[i + 1].udf : NULL;
    }
    if (!is_described) {
        release_function(function);
        return false;
    }
    *handle = (HlUdfHandle){&function->overloads[0].udf, release_function, function};
    return true;
}
