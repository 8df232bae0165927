/* The engine's calls upward. */
#include "hivelite_remote.h"
#include "python/module.h"

static HlStatus host_poll(void *context, bool idle, HlError *err) {
    HlConnectionObject *self = context;
    if (self->is_cancelled && *self->is_cancelled) {
        return hl_fail(err, HL_ERROR_CANCELLED, "the statement was cancelled");
    }
    return hl_interpreter_poll(&self->interpreter, idle, err);
}

static void host_note_progress(void *context, double fraction) {
    HlConnectionObject *self = context;
    self->progress = fraction;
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

PyObject *hl_python_paths(const char *const *paths, size_t count) {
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
    PyObject *definition = PyObject_CallMethod(
        self->host, "load_function", "szNz", request->name, request->class_name,
        hl_python_paths(request->resources, request->resource_count), request->java_classpath);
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

static bool report_entries(const HlRemoteRequest *request, PyObject *entries) {
    for (Py_ssize_t i = 0; i < PyList_Size(entries); i++) {
        const char *uri = NULL;
        int is_folder = 0;
        unsigned long long size = 0;
        long long modified = 0;
        if (!PyArg_ParseTuple(PyList_GetItem(entries, i), "spKL", &uri, &is_folder, &size,
                              &modified)) {
            return false;
        }
        request->report(request->receiver, &(HlRemoteEntry){uri, is_folder, size, modified});
    }
    return true;
}

static HlStatus host_reach_remote(void *context, const HlRemoteRequest *request, HlError *err) {
    HlConnectionObject *self = context;
    const char *paths[] = {request->path, request->target};
    hl_interpreter_enter(&self->interpreter);
    PyObject *entries =
        PyObject_CallMethod(self->host, "reach_remote", "iNN", request->operation,
                            hl_python_paths(paths, request->target ? 2 : 1),
                            hl_python_paths(request->settings, request->setting_count));
    HlStatus status = HL_OK;
    if (!entries || !report_entries(request, entries)) {
        HlErrorKind kind = PyErr_ExceptionMatches(PyExc_NotImplementedError) ? HL_ERROR_UNSUPPORTED
                                                                             : HL_ERROR_IO;
        status = hl_fail(err, kind, "cannot reach %s: %s", paths[request->path[0] == '/'],
                         hl_interpreter_catch(&self->interpreter));
    }
    Py_XDECREF(entries);
    hl_interpreter_leave(&self->interpreter);
    return status;
}

/* Borrowed from the host's class. */
static const char *find_program_folder(PyObject *host) {
    PyObject *folder = PyObject_GetAttrString(host, "program_folder");
    const char *text = folder ? PyBytes_AsString(folder) : NULL;
    Py_XDECREF(folder);
    PyErr_Clear();
    return text;
}

HlHost hl_python_host(HlConnectionObject *self) {
    return (HlHost){.context = self,
                    .poll = host_poll,
                    .yield = host_yield,
                    .load_function = host_load_function,
                    .list_installed = host_list_installed,
                    .unpack_archive = host_unpack_archive,
                    .warn = host_warn,
                    .note_progress = host_note_progress,
                    .program_folder = find_program_folder(self->host),
                    .reach_remote = host_reach_remote,
                    .formats = &hl_python_formats};
}
