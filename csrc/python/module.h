/* The extension module hivelite._engine. hivelite/_engine.pyi describes it to Python. */
#pragma once

#include "python/interpreter.h"

#include <stdatomic.h>

/* A result that the engine has open. The connection owns it, since it must close it first. */
typedef struct HlOpenResult {
    struct HlOpenResult *next;
    HlResult *result;  /* Null once it is closed. */
    bool is_abandoned; /* Its Python object is done with it. */
} HlOpenResult;

typedef struct HlConnectionObject {
    PyObject ob_base;
    HlConnection *connection; /* Null once it is closed. */
    PyObject *host;           /* A hivelite.host.Host. */
    PyObject *lent;           /* The host's latest answer, whose bytes the engine borrows. */
    HlInterpreter interpreter;
    HlOpenResult *results;
    const atomic_bool *is_cancelled; /* Of the statement at work, if there is one. */
    _Atomic double progress;
    bool is_busy;
    pid_t process;
} HlConnectionObject;

extern PyTypeObject hl_connection_type;
extern PyTypeObject hl_statement_type;

/* Every use of the engine stands between these. `begin` is false, with an exception set, if the
 * connection is closed or in use; `end` is false, with one set, if `status` is a failure. */
bool hl_connection_object_begin(HlConnectionObject *self);
bool hl_connection_object_end(HlConnectionObject *self, HlStatus status, const HlError *err);
/* Takes the result. Null, with an exception set, on failure. */
HlOpenResult *hl_connection_object_adopt(HlConnectionObject *self, HlResult *result);
/* Closes the result now, or when the connection is next free. */
void hl_connection_object_abandon(HlConnectionObject *self, HlOpenResult *open);

/* Turns the current exception into the engine's error. */
HlStatus hl_connection_object_catch(HlConnectionObject *self, HlError *err);

/* The callbacks by which the engine reaches `self->host`. */
HlHost hl_python_host(HlConnectionObject *self);
extern const struct HlFormatHost hl_python_formats;
/* A list of str. */
PyObject *hl_python_paths(const char *const *paths, size_t count);
/* A connection's methods for hivelite.spark. */
PyObject *hl_connection_object_use_cluster(PyObject *object, PyObject *unused);
PyObject *hl_connection_object_run_task(PyObject *object, PyObject *arguments);
/* Makes a UDF of a hivelite.functions.definition.Definition. Needs the GIL. */
HlStatus hl_python_host_function(HlConnectionObject *self, PyObject *definition,
                                 HlUdfHandle *handle, HlError *err);

/* Of a list of rows of `row_type`, or if that is null of an Arrow stream's capsule. Null, with
 * an exception set, on failure. */
HlMemoryTable *hl_python_memory_table(PyObject *source, const char *row_type);
