#include "python/module.h"
#include "python/values.h"

typedef struct {
    PyObject ob_base;
    HlConnectionObject *connection;
    HlOpenResult *open; /* Null after the last row. */
} ResultObject;

PyObject *hl_result_object_new(HlConnectionObject *connection, HlOpenResult *open) {
    ResultObject *self = PyObject_New(ResultObject, &hl_result_type_object);
    if (!self) {
        hl_connection_object_abandon(connection, open);
        return NULL;
    }
    self->connection = (HlConnectionObject *)Py_NewRef(connection);
    self->open = open;
    return (PyObject *)self;
}

static void release(ResultObject *self) {
    HlOpenResult *open = self->open;
    self->open = NULL;
    if (open) {
        hl_connection_object_abandon(self->connection, open);
    }
}

static void result_dealloc(PyObject *object) {
    ResultObject *self = (ResultObject *)object;
    release(self);
    Py_DECREF(self->connection);
    PyObject_Free(object);
}

static PyObject *result_columns(PyObject *object, PyObject *) {
    const ResultObject *self = (ResultObject *)object;
    const HlResult *result = self->open ? self->open->result : NULL;
    size_t count = result ? hl_result_column_count(result) : 0;
    PyObject *columns = PyList_New(0);
    for (size_t i = 0; columns && i < count; i++) {
        PyObject *column = Py_BuildValue("(si)", hl_result_column_name(result, i),
                                         (int)hl_result_column_type(result, i)->kind);
        if (!column || PyList_Append(columns, column) < 0) {
            Py_CLEAR(columns);
        }
        Py_XDECREF(column);
    }
    return columns;
}

static bool append_row(PyObject *rows, HlUdfCall *batch, size_t row, HlPythonStyle style) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)batch->argument_count);
    for (size_t i = 0; tuple && i < batch->argument_count; i++) {
        PyObject *value = hl_python_from_value(batch, &batch->arguments[i], row, style);
        if (value) {
            PyTuple_SET_ITEM(tuple, (Py_ssize_t)i, value);
        } else {
            Py_CLEAR(tuple);
        }
    }
    /* Plain values make no cycles, and the collector would otherwise walk every row, repeatedly. */
    if (tuple && style != HL_PYTHON_NATIVE) {
        PyObject_GC_UnTrack(tuple);
    }
    bool is_appended = tuple && PyList_Append(rows, tuple) == 0;
    Py_XDECREF(tuple);
    return is_appended;
}

/* The GIL is kept unless the engine has to wait, since most batches are ready. */
static HlStatus append_batches(ResultObject *self, PyObject *rows, Py_ssize_t wanted,
                               HlPythonStyle style, HlError *err) {
    HlInterpreter *interpreter = &self->connection->interpreter;
    while (self->open && PyList_GET_SIZE(rows) < wanted) {
        HlUdfCall *batch = NULL;
        HlStatus status = hl_result_next(self->open->result, &batch, err);
        hl_interpreter_enter(interpreter);
        bool is_converted = status == HL_OK && PyErr_CheckSignals() == 0;
        for (size_t row = 0; is_converted && row < batch->row_count; row++) {
            is_converted = append_row(rows, batch, row, style);
        }
        if (status == HL_OK && !is_converted) {
            status = hl_fail(err, HL_ERROR_RUNTIME, "%s", hl_interpreter_catch(interpreter));
        }
        if (status != HL_OK || batch->row_count == 0) {
            release(self);
        }
        if (status != HL_OK) {
            return status;
        }
    }
    return HL_OK;
}

static PyObject *result_fetch(PyObject *object, PyObject *arguments) {
    ResultObject *self = (ResultObject *)object;
    PyObject *rows = NULL;
    Py_ssize_t wanted = 0;
    int style = 0;
    if (!PyArg_ParseTuple(arguments, "O!ni", &PyList_Type, &rows, &wanted, &style) ||
        !hl_connection_object_begin(self->connection)) {
        return NULL;
    }
    HlError err;
    HlStatus status = append_batches(self, rows, wanted, (HlPythonStyle)style, &err);
    return hl_connection_object_end(self->connection, status, &err) ? Py_NewRef(Py_None) : NULL;
}

static PyMethodDef methods[] = {
    {"columns", result_columns, METH_NOARGS, NULL},
    {"fetch", result_fetch, METH_VARARGS, NULL},
    {0},
};

PyTypeObject hl_result_type_object = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "hivelite._engine.Result",
    .tp_basicsize = sizeof(ResultObject),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_dealloc = result_dealloc,
    .tp_methods = methods,
};
