/* The engine's calls upward. */
#include "python/module.h"

static HlStatus host_poll(void *context, bool idle, HlError *err) {
    HlConnectionObject *self = context;
    return hl_interpreter_poll(&self->interpreter, idle, err);
}

static void host_yield(void *context) {
    HlConnectionObject *self = context;
    hl_interpreter_leave(&self->interpreter);
}

HlStatus hl_connection_object_catch(HlConnectionObject *self, HlError *err) {
    HlErrorKind kind = PyErr_ExceptionMatches(PyExc_NotImplementedError) ? HL_ERROR_UNSUPPORTED
                                                                         : HL_ERROR_SEMANTIC;
    return hl_fail(err, kind, "%s", hl_interpreter_catch(&self->interpreter));
}

static PyObject *list_of_paths(const char *const *paths, size_t count) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *path = PyUnicode_DecodeFSDefault(paths[i]);
        if (!path || PyList_Append(list, path) < 0) {
            Py_CLEAR(list);
        }
        Py_XDECREF(path);
    }
    return list;
}

static HlStatus host_load_function(void *context, const HlFunctionRequest *request,
                                   HlUdfHandle *loaded, HlError *err) {
    HlConnectionObject *self = context;
    hl_interpreter_enter(&self->interpreter);
    PyObject *definition =
        PyObject_CallMethod(self->host, "load_function", "szN", request->name, request->class_name,
                            list_of_paths(request->resources, request->resource_count));
    HlStatus status = definition ? hl_python_host_function(self, definition, loaded, err)
                                 : hl_connection_object_catch(self, err);
    Py_XDECREF(definition);
    hl_interpreter_leave(&self->interpreter);
    return status;
}

/* Takes the reference to `answer`, which is bytes or null. */
static HlStatus lend(HlConnectionObject *self, PyObject *answer, const char **text, HlError *err) {
    Py_XSETREF(self->lent, answer);
    *text = answer ? PyBytes_AsString(answer) : NULL;
    return *text ? HL_OK : hl_connection_object_catch(self, err);
}

static HlStatus host_list_installed(void *context, const char **names, HlError *err) {
    HlConnectionObject *self = context;
    hl_interpreter_enter(&self->interpreter);
    return lend(self, PyObject_CallMethod(self->host, "list_installed", NULL), names, err);
}

static HlStatus host_unpack_archive(void *context, const char *path, const char **folder,
                                    HlError *err) {
    HlConnectionObject *self = context;
    hl_interpreter_enter(&self->interpreter);
    return lend(self, PyObject_CallMethod(self->host, "unpack_archive", "y", path), folder, err);
}

static void host_warn(void *context, const char *message) {
    HlConnectionObject *self = context;
    hl_interpreter_enter(&self->interpreter);
    PyObject *outcome = PyObject_CallMethod(self->host, "warn", "y", message);
    if (!outcome) {
        PyErr_WriteUnraisable(self->host);
    }
    Py_XDECREF(outcome);
}

HlHost hl_python_host(HlConnectionObject *self) {
    return (HlHost){.context = self,
                    .poll = host_poll,
                    .yield = host_yield,
                    .load_function = host_load_function,
                    .list_installed = host_list_installed,
                    .unpack_archive = host_unpack_archive,
                    .warn = host_warn,
                    .formats = &hl_python_formats};
}
