/* One statement: its run, which any thread may cancel, and then its rows. */
#include "hivelite_arrow.h"
#include "python/module.h"
#include "python/values.h"

enum { RECORD_BATCH_SIZE = 16 << 20 };

typedef struct {
    PyObject ob_base;
    HlConnectionObject *connection;
    HlOpenResult *open; /* Null unless there may be more rows. */
    HlUdfCall *batch;   /* The latest that `open` gave. */
    atomic_bool is_cancelled;
} StatementObject;

static PyObject *statement_new(PyTypeObject *type, PyObject *arguments, PyObject *) {
    PyObject *connection = NULL;
    if (!PyArg_ParseTuple(arguments, "O!", &hl_connection_type, &connection)) {
        return NULL;
    }
    StatementObject *self = (StatementObject *)type->tp_alloc(type, 0);
    if (self) {
        self->connection = (HlConnectionObject *)Py_NewRef(connection);
    }
    return (PyObject *)self;
}

static void release(StatementObject *self) {
    HlOpenResult *open = self->open;
    self->open = NULL;
    self->batch = NULL;
    if (open) {
        hl_connection_object_abandon(self->connection, open);
    }
}

static void statement_dealloc(PyObject *object) {
    StatementObject *self = (StatementObject *)object;
    release(self);
    Py_DECREF(self->connection);
    Py_TYPE(object)->tp_free(object);
}

static bool begin(StatementObject *self) {
    if (!hl_connection_object_begin(self->connection)) {
        return false;
    }
    self->connection->is_cancelled = &self->is_cancelled;
    return true;
}

static PyObject *describe_columns(HlResult *result) {
    size_t count = hl_result_column_count(result);
    PyObject *columns = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; columns && i < count; i++) {
        HlResultColumn column = hl_result_column(result, i);
        PyObject *item = Py_BuildValue("(ssis)", column.label, column.name, (int)column.type->kind,
                                       column.type_name);
        if (item) {
            PyList_SET_ITEM(columns, (Py_ssize_t)i, item);
        } else {
            Py_CLEAR(columns);
        }
    }
    return columns;
}

static PyObject *statement_execute(PyObject *object, PyObject *sql) {
    StatementObject *self = (StatementObject *)object;
    HlConnectionObject *connection = self->connection;
    Py_ssize_t length = 0;
    if (!PyUnicode_Check(sql)) {
        return PyErr_Format(PyExc_TypeError, "a statement must be a str, not %.100R", sql);
    }
    const char *text = PyUnicode_AsUTF8AndSize(sql, &length);
    release(self);
    if (!text || !begin(self)) {
        return NULL;
    }
    HlError err;
    HlResult *result = NULL;
    connection->progress = 0;
    hl_interpreter_hand_over(&connection->interpreter);
    HlStatus status = hl_connection_execute(connection->connection,
                                            (HlString){text, (size_t)length}, &result, &err);
    if (!hl_connection_object_end(connection, status, &err)) {
        return NULL;
    }
    if (!result) {
        Py_RETURN_NONE;
    }
    self->open = hl_connection_object_adopt(connection, result);
    return self->open ? describe_columns(result) : NULL;
}

static PyObject *statement_cancel(PyObject *object, PyObject *) {
    ((StatementObject *)object)->is_cancelled = true;
    Py_RETURN_NONE;
}

/* Moves `batch` on, to null after the last. The GIL is kept unless the engine has to wait, since
 * most batches are ready. */
static HlStatus next_batch(StatementObject *self, HlError *err) {
    HlStatus status = self->open ? hl_result_next(self->open->result, &self->batch, err) : HL_OK;
    if (status != HL_OK || (self->batch && self->batch->row_count == 0)) {
        self->batch = NULL;
    }
    return status;
}

static PyObject *end_fetch(StatementObject *self, HlStatus status, const HlError *err,
                           PyObject *outcome) {
    if (status != HL_OK || !self->batch) {
        release(self);
    }
    if (!hl_connection_object_end(self->connection, status, err)) {
        Py_CLEAR(outcome);
    }
    return outcome;
}

static HlStatus fail_in_python(StatementObject *self, HlError *err) {
    return hl_fail(err, HL_ERROR_RUNTIME, "%s",
                   hl_interpreter_catch(&self->connection->interpreter));
}

/* ---- Rows as tuples ---- */

enum { SHARED_TEXT_BITS = 8 };

/* Short strings are mostly codes that repeat, and memory is most of a row's cost. */
typedef struct {
    uint64_t key;
    PyObject *string;
} SharedText;

static PyObject *share_text(SharedText *slots, HlString text) {
    uint64_t key = 1;
    for (size_t i = 0; i < text.length; i++) {
        key = (key << 8) | (unsigned char)text.data[i];
    }
    SharedText *slot = &slots[(key * 0x9E3779B97F4A7C15U) >> (64 - SHARED_TEXT_BITS)];
    if (slot->key != key) {
        slot->key = key;
        Py_XSETREF(slot->string, hl_python_from_string(text));
    }
    return Py_XNewRef(slot->string);
}

static bool append_row(PyObject *rows, HlUdfCall *batch, size_t row, HlPythonStyle style,
                       SharedText *shared) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)batch->argument_count);
    for (size_t i = 0; tuple && i < batch->argument_count; i++) {
        const HlColumn *column = &batch->arguments[i];
        bool is_short = column->type->kind == HL_STRING && !hl_udf_is_null(column, row) &&
                        hl_udf_string(column, row).length < sizeof(uint64_t);
        PyObject *value = is_short ? share_text(shared, hl_udf_string(column, row))
                                   : hl_python_from_value(batch, column, row, style);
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

static bool append_batch(PyObject *rows, HlUdfCall *batch, HlPythonStyle style) {
    SharedText shared[1 << SHARED_TEXT_BITS] = {0};
    size_t row = 0;
    while (row < batch->row_count && append_row(rows, batch, row, style, shared)) {
        row++;
    }
    for (size_t i = 0; i < Py_ARRAY_LENGTH(shared); i++) {
        Py_XDECREF(shared[i].string);
    }
    return row == batch->row_count;
}

static HlStatus append_batches(StatementObject *self, PyObject *rows, Py_ssize_t wanted,
                               HlPythonStyle style, HlError *err) {
    do {
        HlStatus status = next_batch(self, err);
        hl_interpreter_enter(&self->connection->interpreter);
        if (!self->batch) {
            return status;
        }
        if (PyErr_CheckSignals() < 0 || !append_batch(rows, self->batch, style)) {
            return fail_in_python(self, err);
        }
    } while (PyList_GET_SIZE(rows) < wanted);
    return HL_OK;
}

static PyObject *statement_fetch(PyObject *object, PyObject *arguments) {
    StatementObject *self = (StatementObject *)object;
    PyObject *rows = NULL;
    Py_ssize_t wanted = 0;
    int style = 0;
    if (!PyArg_ParseTuple(arguments, "O!ni", &PyList_Type, &rows, &wanted, &style) ||
        !begin(self)) {
        return NULL;
    }
    HlError err;
    HlStatus status = append_batches(self, rows, wanted, (HlPythonStyle)style, &err);
    return end_fetch(self, status, &err, Py_NewRef(Py_None));
}

static PyObject *statement_skip(PyObject *object, PyObject *) {
    StatementObject *self = (StatementObject *)object;
    if (!begin(self)) {
        return NULL;
    }
    HlError err;
    HlStatus status = HL_OK;
    hl_interpreter_hand_over(&self->connection->interpreter);
    do {
        status = next_batch(self, &err);
    } while (self->batch);
    hl_interpreter_enter(&self->connection->interpreter);
    return end_fetch(self, status, &err, Py_NewRef(Py_None));
}

/* ---- Rows as text ---- */

static PyObject *statement_fetch_text(PyObject *object, PyObject *) {
    StatementObject *self = (StatementObject *)object;
    if (!begin(self)) {
        return NULL;
    }
    HlError err;
    HlString text = {"", 0};
    HlStatus status = next_batch(self, &err);
    if (self->batch) {
        status = hl_result_batch_text(self->open->result, &text, &err);
    }
    hl_interpreter_enter(&self->connection->interpreter);
    Py_ssize_t count = self->batch ? (Py_ssize_t)self->batch->row_count : 0;
    PyObject *block = Py_BuildValue("(y#n)", text.data, (Py_ssize_t)text.length, count);
    return end_fetch(self, block ? status : fail_in_python(self, &err), &err, block);
}

/* ---- Rows as Arrow ---- */

/* Starts with the last `repeated` rows that were fetched. They are the tail of one batch, which is
 * added whole: `*extra` counts its rows before them. */
static HlStatus gather(StatementObject *self, HlArrowBuilder *builder, size_t repeated,
                       size_t *extra, HlError *err) {
    if (repeated > 0 && self->batch) {
        *extra = self->batch->row_count - repeated;
    } else if (next_batch(self, err) != HL_OK) {
        return HL_FAILED;
    }
    while (self->batch) {
        const HlUdfCall *batch = self->batch;
        if (hl_arrow_builder_append(builder, batch->arguments, batch->row_count, err) != HL_OK) {
            return HL_FAILED;
        }
        if (hl_arrow_builder_size(builder) >= RECORD_BATCH_SIZE) {
            break;
        }
        if (next_batch(self, err) != HL_OK) {
            return HL_FAILED;
        }
    }
    return HL_OK;
}

static PyObject *statement_fetch_arrow(PyObject *object, PyObject *arguments) {
    StatementObject *self = (StatementObject *)object;
    PyObject *take = NULL;
    Py_ssize_t repeated = 0;
    if (!PyArg_ParseTuple(arguments, "On", &take, &repeated) || !begin(self)) {
        return NULL;
    }
    HlError err;
    if (!self->open) {
        return end_fetch(self, HL_OK, NULL, Py_NewRef(Py_None));
    }
    HlArrowBuilder *builder = hl_result_new_arrow_builder(self->open->result);
    HlArrowData data;
    size_t extra = 0;
    hl_interpreter_hand_over(&self->connection->interpreter);
    HlStatus status = gather(self, builder, (size_t)repeated, &extra, &err);
    hl_interpreter_enter(&self->connection->interpreter);
    if (status != HL_OK) {
        hl_arrow_builder_discard(builder);
        return end_fetch(self, status, &err, NULL);
    }
    hl_arrow_builder_finish(builder, &data);
    PyObject *taken = PyObject_CallFunction(take, "O&O&n", PyLong_FromVoidPtr, &data.array,
                                            PyLong_FromVoidPtr, &data.schema, (Py_ssize_t)extra);
    hl_arrow_release(&data);
    return end_fetch(self, taken ? HL_OK : fail_in_python(self, &err), &err, taken);
}

static PyMethodDef methods[] = {
    {"execute", statement_execute, METH_O, NULL},
    {"cancel", statement_cancel, METH_NOARGS, NULL},
    {"fetch", statement_fetch, METH_VARARGS, NULL},
    {"fetch_arrow", statement_fetch_arrow, METH_VARARGS, NULL},
    {"fetch_text", statement_fetch_text, METH_NOARGS, NULL},
    {"skip", statement_skip, METH_NOARGS, NULL},
    {0},
};

PyTypeObject hl_statement_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "hivelite._engine.Statement",
    .tp_basicsize = sizeof(StatementObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = statement_new,
    .tp_dealloc = statement_dealloc,
    .tp_methods = methods,
};
