#include "python/function.h"

#include "python/call.h"

/* (type name,) for a column, and (type name, value) for a constant. */
static PyObject *describe_argument(HlUdfCall *call, const HlColumn *column) {
    const char *type = call->host->type_name(call, column->type);
    return column->validity ? Py_BuildValue("(sN)", type,
                                            hl_python_from_value(call, column, 0, HL_PYTHON_NATIVE))
                            : Py_BuildValue("(s)", type);
}

static int bind_function(HlUdfCall *call) {
    const HlPythonFunction *function = call->udf->data;
    hl_interpreter_enter(function->interpreter);
    PyObject *arguments = PyList_New(0);
    for (size_t i = 0; arguments && i < call->argument_count; i++) {
        PyObject *argument = describe_argument(call, &call->arguments[i]);
        if (!argument || PyList_Append(arguments, argument) < 0) {
            Py_CLEAR(arguments);
        }
        Py_XDECREF(argument);
    }
    PyObject *site = arguments ? PyObject_CallMethod(function->overload, "bind", "Nn", arguments,
                                                     (Py_ssize_t)call->alias_count)
                               : NULL;
    if (!site) {
        return hl_python_fail(call);
    }
    call->bound = site;
    call->host->defer(call, hl_python_release, site);
    PyObject *result_type = PyObject_GetAttrString(site, "result_type");
    const char *name = result_type ? PyUnicode_AsUTF8(result_type) : NULL;
    call->result->type = name ? call->host->parse_type(call, name) : NULL;
    Py_XDECREF(result_type);
    if (!name) {
        return hl_python_fail(call);
    }
    return call->result->type ? HL_UDF_OK : HL_UDF_ERROR;
}

static bool read_site(PyObject *opened, HlPythonCall *state, size_t argument_count) {
    PyObject *takes_none = NULL;
    PyObject *constants = NULL;
    int is_journaled = 0;
    if (!PyArg_ParseTuple(opened, "SO!Op", &takes_none, &PyTuple_Type, &constants, &state->results,
                          &is_journaled)) {
        return false;
    }
    state->results = state->results == Py_None ? NULL : state->results;
    state->is_journaled = is_journaled;
    for (size_t i = 0; i < argument_count; i++) {
        PyObject *constant = PyTuple_GET_ITEM(constants, (Py_ssize_t)i);
        state->arguments[i] = (HlPythonArgument){PyBytes_AS_STRING(takes_none)[i],
                                                 constant == Py_None ? NULL : constant};
    }
    return true;
}

static int open_function(HlUdfCall *call) {
    enum { SPARE_SLOTS = 2 };
    const HlPythonFunction *function = call->udf->data;
    size_t count = call->argument_count;
    HlPythonCall *state = call->state = call->host->allocate(call, sizeof *state);
    HlPythonArgument *arguments = call->host->allocate(call, count * sizeof *arguments);
    PyObject **slots = call->host->allocate(call, (SPARE_SLOTS + count) * sizeof *slots);
    if (!state || !arguments || !slots) {
        return HL_UDF_ERROR;
    }
    *state = (HlPythonCall){
        .interpreter = function->interpreter, .arguments = arguments, .slots = slots + SPARE_SLOTS};
    hl_python_enter(call);
    PyObject *opened = PyObject_CallMethod(call->bound, "open", NULL);
    if (opened) {
        call->host->defer(call, hl_python_release, opened);
    }
    return opened && read_site(opened, state, count) ? HL_UDF_OK : hl_python_fail(call);
}

static void close_function(HlUdfCall *call) {
    HlPythonCall *state = hl_python_enter(call);
    Py_CLEAR(state->callable);
    Py_CLEAR(state->rows);
}

static int fork_interpreter(HlUdfCall *call) {
    hl_python_enter(call);
    PyObject *answer = PyObject_CallMethod(call->bound, "prepare_fork", NULL);
    bool is_allowed = answer == Py_True;
    Py_XDECREF(answer);
    if (!answer && PyErr_ExceptionMatches(PyExc_KeyboardInterrupt)) {
        PyErr_SetInterrupt();
    }
    PyErr_Clear();
    if (!is_allowed) {
        return -1;
    }
    PyOS_BeforeFork();
    pid_t child = fork();
    if (child != 0) {
        PyOS_AfterFork_Parent();
        return child;
    }
    PyOS_AfterFork_Child();
    Py_XDECREF(PyObject_CallMethod(call->bound, "enter_worker", NULL));
    PyErr_Clear();
    return 0;
}

bool hl_python_function(HlInterpreter *interpreter, PyObject *details, HlUdfHandle *handle) {
    /* In the order of the sites' `kind`. */
    static void (*const kinds[])(HlUdf *) = {
        hl_python_define_scalar,        hl_python_define_vectorized,
        hl_python_define_aggregate,     hl_python_define_table,
        hl_python_define_closing_table, hl_python_define_merging_aggregate};
    HlPythonFunction function = {.udf = {HL_UDF_ABI_VERSION,
                                         HL_UDF_SEES_NULLS | HL_UDF_CALLING_THREAD,
                                         .bind = bind_function, .open = open_function,
                                         .close = close_function, .fork = fork_interpreter},
                                 .interpreter = interpreter};
    int kind = 0;
    int is_deterministic = 0;
    if (!PyArg_ParseTuple(details, "Oiszp", &function.overload, &kind, &function.udf.signature,
                          &function.udf.summary, &is_deterministic)) {
        return false;
    }
    function.udf.flags |= is_deterministic ? HL_UDF_DETERMINISTIC : 0;
    kinds[kind](&function.udf);
    HlPythonFunction *kept = function.udf.data = PyMem_RawMalloc(sizeof function);
    if (!kept) {
        return PyErr_NoMemory() != NULL;
    }
    *kept = function;
    *handle = (HlUdfHandle){&kept->udf, PyMem_RawFree, kept};
    return true;
}
