/* The engine's calls upward. */
#include "native/library.h"
#include "python/function.h"
#include "python/module.h"

static HlStatus host_poll(void *context, bool idle, HlError *err) {
    HlConnectionObject *self = context;
    return hl_interpreter_poll(&self->interpreter, idle, err);
}

static HlStatus fail_with_exception(HlConnectionObject *self, HlError *err) {
    return hl_fail(err, HL_ERROR_SEMANTIC, "%s", hl_interpreter_catch(&self->interpreter));
}

HlStatus hl_python_host_function(HlConnectionObject *self, PyObject *definition,
                                 HlUdfHandle *handle, HlError *err) {
    if (PyList_Check(definition)) {
        return hl_python_function(&self->interpreter, definition, handle)
                   ? HL_OK
                   : fail_with_exception(self, err);
    }
    const char *path = NULL;
    const char *name = NULL;
    return PyArg_ParseTuple(definition, "ss", &path, &name)
               ? hl_native_load(path, name, handle, err)
               : fail_with_exception(self, err);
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
        PyObject_CallMethod(self->host, "load_function", "ssN", request->name, request->class_name,
                            list_of_paths(request->resources, request->resource_count));
    HlStatus status = definition ? hl_python_host_function(self, definition, loaded, err)
                                 : fail_with_exception(self, err);
    Py_XDECREF(definition);
    hl_interpreter_leave(&self->interpreter);
    return status;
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
    return (HlHost){
        .context = self, .poll = host_poll, .load_function = host_load_function, .warn = host_warn};
}
