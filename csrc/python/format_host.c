/* The engine's calls to hivelite.formats. They come from any thread, so each takes the GIL afresh.
 */
#include "hivelite_formats.h"
#include "python/module.h"

struct HlHostFile {
    HlConnectionObject *connection;
    PyObject *object;
};

/* Takes a call's outcome, and gives up the GIL. */
static HlStatus conclude(HlConnectionObject *connection, PyObject *outcome, PyGILState_STATE state,
                         HlError *err) {
    HlStatus status = HL_OK;
    if (!outcome) {
        HlErrorKind kind = PyErr_ExceptionMatches(PyExc_NotImplementedError) ? HL_ERROR_UNSUPPORTED
                           : PyErr_ExceptionMatches(PyExc_MemoryError)       ? HL_ERROR_MEMORY
                                                                             : HL_ERROR_IO;
        const char *description = hl_interpreter_catch(&connection->interpreter);
        const char *text = strstr(description, ": ");
        status = hl_fail(err, kind, "%s", text ? text + 2 : description);
    }
    Py_XDECREF(outcome);
    PyGILState_Release(state);
    return status;
}

static HlStatus call(const HlHostFile *file, HlError *err, size_t *number, const char *method,
                     const char *format, ...) {
    PyGILState_STATE state = PyGILState_Ensure();
    va_list values;
    va_start(values, format);
    PyObject *arguments = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *bound = arguments ? PyObject_GetAttrString(file->object, method) : NULL;
    PyObject *outcome = bound ? PyObject_CallObject(bound, arguments) : NULL;
    if (outcome && number) {
        *number = PyLong_AsSize_t(outcome);
    }
    Py_XDECREF(bound);
    Py_XDECREF(arguments);
    return conclude(file->connection, outcome, state, err);
}

static HlStatus open_file(void *context, HlString request, HlHostFile **file, HlError *err) {
    HlConnectionObject *connection = context;
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *object = PyObject_CallMethod(connection->host, "open_file", "y#", request.data,
                                           (Py_ssize_t)request.length);
    *file = object ? PyMem_RawMalloc(sizeof **file) : NULL;
    if (*file) {
        **file = (HlHostFile){connection, Py_NewRef(object)};
    } else if (object) {
        Py_SETREF(object, PyErr_NoMemory());
    }
    return conclude(connection, object, state, err);
}

static void close_file(void *resource) {
    HlHostFile *file = resource;
    hl_python_release(file->object);
    PyMem_RawFree(file);
}

static HlStatus switch_file(HlHostFile *file, int descriptor, uint64_t size, bool has_sound_chunks,
                            size_t *group_count, HlError *err) {
    return call(file, err, group_count, "switch_file", "(iKO)", descriptor,
                (unsigned long long)size, has_sound_chunks ? Py_True : Py_False);
}

static HlStatus seek(HlHostFile *file, size_t first_group, size_t end_group, HlError *err) {
    return call(file, err, NULL, "seek", "(nn)", (Py_ssize_t)first_group, (Py_ssize_t)end_group);
}

static HlStatus next_rows(HlHostFile *file, size_t *row_count, HlError *err) {
    return call(file, err, row_count, "next_rows", "()");
}

typedef struct {
    const uint32_t *items;
    size_t count;
} Numbers;

static PyObject *list_of(void *given) {
    const Numbers *numbers = given;
    PyObject *list = PyList_New((Py_ssize_t)numbers->count);
    for (size_t i = 0; list && i < numbers->count; i++) {
        PyObject *number = PyLong_FromSize_t(numbers->items[i]);
        if (!number || PyList_SetItem(list, (Py_ssize_t)i, number) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static HlStatus read_columns(HlHostFile *file, const uint32_t *columns, size_t column_count,
                             HlArrowData *batch, HlError *err) {
    return call(file, err, NULL, "read_columns", "(O&O&O&)", list_of,
                &(Numbers){columns, column_count}, PyLong_FromVoidPtr, &batch->array,
                PyLong_FromVoidPtr, &batch->schema);
}

static HlStatus write_rows(HlHostFile *file, HlArrowData *rows, HlError *err) {
    return call(file, err, NULL, "write_rows", "(O&O&)", PyLong_FromVoidPtr, &rows->array,
                PyLong_FromVoidPtr, &rows->schema);
}

static PyObject *view_of(void *memory) {
    const HlString *bytes = memory;
    return PyMemoryView_FromMemory((char *)bytes->data, (Py_ssize_t)bytes->length, PyBUF_WRITE);
}

static HlStatus read_bytes(HlHostFile *file, char *bytes, size_t capacity, size_t *size,
                           HlError *err) {
    return call(file, err, size, "readinto", "(O&)", view_of, &(HlString){bytes, capacity});
}

static HlStatus write_bytes(HlHostFile *file, HlString bytes, HlError *err) {
    return call(file, err, NULL, "write", "(y#)", bytes.data, (Py_ssize_t)bytes.length);
}

static HlStatus finish(HlHostFile *file, HlError *err) {
    return call(file, err, NULL, "close", "()");
}

const HlFormatHost hl_python_formats = {
    .open = open_file,
    .close = close_file,
    .switch_file = switch_file,
    .seek = seek,
    .next_rows = next_rows,
    .read_columns = read_columns,
    .read_bytes = read_bytes,
    .write_rows = write_rows,
    .write_bytes = write_bytes,
    .finish = finish,
};
