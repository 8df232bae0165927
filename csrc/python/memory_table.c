/* Data frames and lists of rows, as tables. */
#include "hivelite_arrow.h"
#include "python/module.h"
#include "python/values.h"

/* A value's conversion can run Python code, and that may change the list. */
static bool write_row(HlUdfCall *piece, size_t row, PyObject *rows, size_t position) {
    PyObject *values = Py_XNewRef(PyList_GetItem(rows, (Py_ssize_t)position));
    bool is_row = values && (PyTuple_Check(values) || PyList_Check(values));
    if (values && !is_row) {
        PyErr_Format(PyExc_ValueError, "%.200R is not a row", values);
    }
    bool is_written = is_row && hl_python_to_other(piece, values, piece->result, row);
    Py_XDECREF(values);
    return is_written;
}

static bool write_rows(HlMemoryTable *table, PyObject *rows, HlError *err) {
    Py_ssize_t count = PyList_Size(rows);
    for (size_t done = 0; (Py_ssize_t)done < count;) {
        HlUdfCall *piece = hl_memory_table_extend(table, (size_t)count - done, err);
        for (size_t row = 0; row < piece->row_count; row++, done++) {
            if (!write_row(piece, row, rows, done)) {
                return false;
            }
        }
    }
    return count >= 0;
}

/* The producer may wait for threads that need the GIL. */
static HlStatus import_stream(HlMemoryTable *table, struct ArrowArrayStream *stream, HlError *err) {
    PyThreadState *thread = PyEval_SaveThread();
    HlStatus status = hl_memory_table_import(table, stream, err);
    PyEval_RestoreThread(thread);
    return status;
}

static bool fill(HlMemoryTable *table, PyObject *source, const char *row_type) {
    HlError err;
    struct ArrowArrayStream *stream = row_type ? NULL
                                               : PyCapsule_GetPointer(source, "arrow_array_stream");
    if (!row_type && !stream) {
        return false;
    }
    if ((stream ? import_stream(table, stream, &err)
                : hl_memory_table_define(table, row_type, &err)) != HL_OK) {
        PyErr_Format(PyExc_ValueError, "%s", err.message);
        return false;
    }
    return stream || write_rows(table, source, &err);
}

HlMemoryTable *hl_python_memory_table(PyObject *source, const char *row_type) {
    HlMemoryTable *table = hl_memory_table_new();
    if (fill(table, source, row_type)) {
        return table;
    }
    hl_memory_table_release(table);
    return NULL;
}
