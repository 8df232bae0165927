#include "python/module.h"

static bool refuse(HlConnectionObject *self, const char *message) {
    Py_XDECREF(PyObject_CallMethod(self->host, "refuse", "s", message));
    return false;
}

/* A forked child shares its parent's locks and files, and has none of its threads. */
static bool is_inherited(const HlConnectionObject *self) { return self->process != getpid(); }

/* The engine gives up the GIL if it has threads to wait for. */
static void close_result(HlConnectionObject *self, HlResult *result) {
    hl_result_close(result);
    hl_interpreter_enter(&self->interpreter);
}

static void close_results(HlConnectionObject *self, bool all) {
    for (HlOpenResult **link = &self->results; *link;) {
        HlOpenResult *open = *link;
        if (open->result && (all || open->is_abandoned) && !is_inherited(self)) {
            close_result(self, open->result);
        }
        open->result = all ? NULL : open->result;
        if (open->is_abandoned) {
            *link = open->next;
            PyMem_Free(open);
        } else {
            link = &open->next;
        }
    }
}

bool hl_connection_object_begin(HlConnectionObject *self) {
    if (!self->connection) {
        return refuse(self, "the connection is closed");
    }
    if (is_inherited(self)) {
        return refuse(self,
                      "the connection was opened before this process was forked; open a new one");
    }
    if (self->is_busy) {
        return refuse(self, "the connection is in the middle of a statement; a UDF that runs "
                            "queries needs a connection of its own");
    }
    self->is_busy = true;
    return true;
}

bool hl_connection_object_end(HlConnectionObject *self, HlStatus status, const HlError *err) {
    hl_interpreter_enter(&self->interpreter);
    PyObject *cause = self->interpreter.cause;
    self->interpreter.cause = NULL;
    self->is_cancelled = NULL;
    close_results(self, false);
    self->is_busy = false;
    if (status != HL_OK) {
        Py_XDECREF(PyObject_CallMethod(self->host, "fail", "iyO", (int)err->kind, err->message,
                                       cause ? cause : Py_None));
    }
    Py_XDECREF(cause);
    return status == HL_OK;
}

HlOpenResult *hl_connection_object_adopt(HlConnectionObject *self, HlResult *result) {
    HlOpenResult *open = PyMem_Malloc(sizeof *open);
    if (!open) {
        close_result(self, result);
        PyErr_NoMemory();
        return NULL;
    }
    *open = (HlOpenResult){.next = self->results, .result = result};
    self->results = open;
    return open;
}

void hl_connection_object_abandon(HlConnectionObject *self, HlOpenResult *open) {
    open->is_abandoned = true;
    if (!self->is_busy) {
        self->is_busy = true; /* Closing can run Python code, which can drop another result. */
        close_results(self, false);
        self->is_busy = false;
    }
}

static void close_connection(HlConnectionObject *self) {
    HlConnection *connection = self->connection;
    self->connection = NULL;
    self->is_busy = true;
    close_results(self, true);
    if (connection && !is_inherited(self)) {
        hl_connection_close(connection);
    }
    self->is_busy = false;
}

static PyObject *connection_new(PyTypeObject *type, PyObject *arguments, PyObject *) {
    const char *warehouse = NULL;
    Py_ssize_t length = 0;
    PyObject *host = NULL;
    if (!PyArg_ParseTuple(arguments, "z#O", &warehouse, &length, &host)) {
        return NULL;
    }
    if (warehouse && strlen(warehouse) != (size_t)length) {
        return PyErr_Format(PyExc_ValueError, "the warehouse's path holds a NUL character");
    }
    HlConnectionObject *self = (HlConnectionObject *)type->tp_alloc(type, 0);
    if (!self) {
        return NULL;
    }
    self->host = Py_NewRef(host);
    self->process = getpid();
    HlHost callbacks = hl_python_host(self);
    HlError err;
    hl_interpreter_hand_over(&self->interpreter);
    if (!hl_connection_object_end(
            self, hl_connection_open(warehouse, &callbacks, &self->connection, &err), &err)) {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static void connection_dealloc(PyObject *object) {
    HlConnectionObject *self = (HlConnectionObject *)object;
    close_connection(self);
    Py_XDECREF(self->host);
    Py_XDECREF(self->lent);
    Py_TYPE(object)->tp_free(object);
}

static PyObject *connection_close(PyObject *object, PyObject *) {
    HlConnectionObject *self = (HlConnectionObject *)object;
    if (self->connection && self->is_busy && !is_inherited(self)) {
        refuse(self, "the connection cannot be closed in the middle of a statement");
        return NULL;
    }
    close_connection(self);
    Py_RETURN_NONE;
}

static PyObject *connection_substitute(PyObject *object, PyObject *sql) {
    HlConnectionObject *self = (HlConnectionObject *)object;
    Py_ssize_t length = 0;
    const char *data = PyUnicode_AsUTF8AndSize(sql, &length);
    if (!data || !hl_connection_object_begin(self)) {
        return NULL;
    }
    HlError err;
    HlString text = {data, (size_t)length};
    HlStatus status = hl_connection_substitute(self->connection, &text, &err);
    return hl_connection_object_end(self, status, &err)
               ? PyUnicode_DecodeUTF8(text.data, (Py_ssize_t)text.length, "replace")
               : NULL;
}

static PyObject *connection_resolve(PyObject *object, PyObject *arguments) {
    HlConnectionObject *self = (HlConnectionObject *)object;
    const char *uri = NULL;
    if (!PyArg_ParseTuple(arguments, "s", &uri) || !hl_connection_object_begin(self)) {
        return NULL;
    }
    HlError err;
    const char *path = NULL;
    HlStatus status = hl_connection_resolve(self->connection, uri, &path, &err);
    return hl_connection_object_end(self, status, &err) ? PyUnicode_DecodeFSDefault(path) : NULL;
}

static PyObject *connection_progress(PyObject *object, PyObject *) {
    return PyFloat_FromDouble(((HlConnectionObject *)object)->progress);
}

static PyObject *connection_set(PyObject *object, PyObject *arguments) {
    HlConnectionObject *self = (HlConnectionObject *)object;
    const char *key = NULL;
    const char *value = NULL;
    HlError err;
    if (!PyArg_ParseTuple(arguments, "ss", &key, &value) || !hl_connection_object_begin(self)) {
        return NULL;
    }
    return hl_connection_object_end(self, hl_connection_set(self->connection, key, value, &err),
                                    &err)
               ? Py_NewRef(Py_None)
               : NULL;
}

static PyObject *connection_add_function(PyObject *object, PyObject *arguments) {
    HlConnectionObject *self = (HlConnectionObject *)object;
    const char *name = NULL;
    PyObject *definition = NULL;
    if (!PyArg_ParseTuple(arguments, "sO", &name, &definition) ||
        !hl_connection_object_begin(self)) {
        return NULL;
    }
    HlError err;
    HlUdfHandle handle;
    HlStatus status = hl_python_host_function(self, definition, &handle, &err);
    status = status == HL_OK ? hl_connection_add_function(self->connection, name, handle, &err)
                             : status;
    return hl_connection_object_end(self, status, &err) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *connection_register(PyObject *object, PyObject *arguments) {
    HlConnectionObject *self = (HlConnectionObject *)object;
    const char *name = NULL;
    PyObject *source = NULL;
    const char *row_type = NULL;
    if (!PyArg_ParseTuple(arguments, "sO|s", &name, &source, &row_type)) {
        return NULL;
    }
    /* Before the connection is busy, since the source may be one of its own cursors. */
    HlMemoryTable *table = source == Py_None ? NULL : hl_python_memory_table(source, row_type);
    bool is_begun = (table || source == Py_None) && hl_connection_object_begin(self);
    if (is_begun) {
        hl_connection_register(self->connection, name, table);
    } else if (table) {
        hl_memory_table_release(table);
    }
    return is_begun && hl_connection_object_end(self, HL_OK, NULL) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *connection_warehouse(PyObject *object, PyObject *) {
    HlConnectionObject *self = (HlConnectionObject *)object;
    return self->connection || refuse(self, "the connection is closed")
               ? PyUnicode_DecodeFSDefault(hl_connection_warehouse(self->connection))
               : NULL;
}

static PyMethodDef methods[] = {
    {"substitute", connection_substitute, METH_O, NULL},
    {"resolve", connection_resolve, METH_VARARGS, NULL},
    {"progress", connection_progress, METH_NOARGS, NULL},
    {"set", connection_set, METH_VARARGS, NULL},
    {"add_function", connection_add_function, METH_VARARGS, NULL},
    {"register", connection_register, METH_VARARGS, NULL},
    {"warehouse", connection_warehouse, METH_NOARGS, NULL},
    {"close", connection_close, METH_NOARGS, NULL},
    {"use_cluster", hl_connection_object_use_cluster, METH_NOARGS, NULL},
    {"run_task", hl_connection_object_run_task, METH_VARARGS, NULL},
    {0},
};

PyTypeObject hl_connection_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "hivelite._engine.Connection",
    .tp_basicsize = sizeof(HlConnectionObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = connection_new,
    .tp_dealloc = connection_dealloc,
    .tp_methods = methods,
};
