/* A function's overloads, each handed to the adapter for its language. */
#include "java/function.h"
#include "native/library.h"
#include "native/plain.h"
#include "python/function.h"
#include "python/module.h"

typedef struct {
    HlUdfHandle handle;
    HlUdf linked; /* A copy that leads on to the next overload. */
} Overload;

typedef struct {
    PyObject *description; /* Owns the text that the overloads point to. */
    size_t count;
    Overload overloads[];
} Definition;

static void release_definition(void *owner) {
    Definition *definition = owner;
    for (size_t i = 0; i < definition->count; i++) {
        definition->overloads[i].handle.release(definition->overloads[i].handle.owner);
    }
    hl_python_release(definition->description);
    PyMem_RawFree(definition);
}

static int revive_jvm(HlUdfCall *call, const HlJavaFunction *function) {
    HlInterpreter *interpreter = function->host;
    hl_interpreter_enter(interpreter);
    PyObject *outcome = PyObject_CallMethod(function->jvm, "revive", NULL);
    int code = outcome ? HL_UDF_OK
                       : call->host->fail(call, "%s", hl_interpreter_catch(interpreter));
    Py_XDECREF(outcome);
    return code;
}

static HlStatus adapt_java(HlConnectionObject *self, PyObject *details, HlUdfHandle *handle,
                           HlError *err) {
    HlJavaFunction java = {.revive = revive_jvm, .host = &self->interpreter};
    int kind = 0;
    Py_ssize_t length = 0;
    if (!PyArg_ParseTuple(details, "iIzy#sO", &kind, &java.flags, &java.summary,
                          &java.identity.data, &length, &java.address, &java.jvm)) {
        return hl_connection_object_catch(self, err);
    }
    java.kind = (HlJavaKind)kind;
    java.identity.length = (size_t)length;
    return hl_java_function(java, handle, err);
}

static HlStatus adapt(HlConnectionObject *self, PyObject *description, HlUdfHandle *handle,
                      HlError *err) {
    const char *adapter = NULL;
    PyObject *details = NULL;
    if (!PyArg_ParseTuple(description, "sO!", &adapter, &PyTuple_Type, &details)) {
        return hl_connection_object_catch(self, err);
    }
    if (strcmp(adapter, "library") == 0) {
        const char *path = NULL;
        const char *name = NULL;
        return PyArg_ParseTuple(details, "ys", &path, &name)
                   ? hl_native_load(path, name, handle, err)
                   : hl_connection_object_catch(self, err);
    }
    if (strcmp(adapter, "java") == 0) {
        return adapt_java(self, details, handle, err);
    }
    if (strcmp(adapter, "plain") == 0) {
        HlPlainFunction plain = {0};
        unsigned long long address = 0;
        bool is_read = PyArg_ParseTuple(details, "KssI", &address, &plain.codes, &plain.signature,
                                        &plain.flags);
        plain.address = (void *)(uintptr_t)address;
        return is_read ? hl_native_wrap(plain, handle, err) : hl_connection_object_catch(self, err);
    }
    return hl_python_function(&self->interpreter, details, handle)
               ? HL_OK
               : hl_connection_object_catch(self, err);
}

static HlStatus add_overloads(HlConnectionObject *self, Definition *definition, PyObject *overloads,
                              HlError *err) {
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(overloads); i++) {
        Overload *overload = &definition->overloads[i];
        if (adapt(self, PyTuple_GET_ITEM(overloads, i), &overload->handle, err) != HL_OK) {
            return HL_FAILED;
        }
        definition->count++;
        overload->linked = *overload->handle.udf;
        if (i > 0) {
            definition->overloads[i - 1].linked.overload = &overload->linked;
        }
    }
    return HL_OK;
}

HlStatus hl_python_host_function(HlConnectionObject *self, PyObject *description,
                                 HlUdfHandle *handle, HlError *err) {
    PyObject *overloads = NULL;
    PyObject *kept = NULL;
    *handle = (HlUdfHandle){.release = release_definition};
    if (!PyArg_ParseTuple(description, "O!syO", &PyTuple_Type, &overloads, &handle->language,
                          &handle->resource, &kept)) {
        return hl_connection_object_catch(self, err);
    }
    Definition *definition = PyMem_RawCalloc(
        1, sizeof *definition + ((size_t)PyTuple_GET_SIZE(overloads) * sizeof(Overload)));
    if (!definition) {
        return hl_fail(err, HL_ERROR_MEMORY, "there is no memory for the function");
    }
    definition->description = Py_NewRef(description);
    handle->udf = &definition->overloads[0].linked;
    handle->owner = definition;
    if (add_overloads(self, definition, overloads, err) == HL_OK) {
        return HL_OK;
    }
    release_definition(definition);
    return HL_FAILED;
}
