/* Data frames and lists of rows, as tables. */
#include "hivelite_arrow.h"
#include "python/module.h"
#include "python/values.h"

static bool write_rows(HlMemoryTable *table, PyObject *rows, HlError *err) {
    size_t count = (size_t)PyTuple_GET_SIZE(rows);
    for (size_t done = 0; done < count;) {
        HlUdfCall *piece = hl_memory_table_extend(table, count - done, err);
        for (size_t row = 0; row < piece->row_count; row++, done++) {
            PyObject *value = PyTuple_GET_ITEM(rows, (Py_ssize_t)done);
            if (value == Py_None) {
                PyErr_SetString(PyExc_ValueError, "None is not a row");
                return false;
            }
            if (!hl_python_to_value(piece, value, piece->result, row)) {
                return false;
            }
        }
    }
    return true;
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
    if (stream) {
        return true;
    }
    PyObject *rows = PySequence_Tuple(source);
    bool is_written = rows && write_rows(table, rows, &err);
    Py_XDECREF(rows);
    return is_written;
}

HlMemoryTable *hl_python_memory_table(PyObject *source, const char *row_type) {
    HlMemoryTable *table = hl_memory_table_new();
    if (fill(table, source, row_type)) {
        return table;
    }
    hl_memory_table_release(table);
    return NULL;
}
