/* The extension module hivelite._engine. hivelite/_engine.pyi describes it to Python. */
#pragma once

#include "python/interpreter.h"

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
    bool is_busy;
    pid_t process;
} HlConnectionObject;

extern PyTypeObject hl_connection_type;
extern PyTypeObject hl_result_type_object;

/* Every use of the engine stands between these. `begin` is false, with an exception set, if the
 * connection is closed or in use; `end` is false, with one set, if `status` is a failure. */
bool hl_connection_object_begin(HlConnectionObject *self);
bool hl_connection_object_end(HlConnectionObject *self, HlStatus status, const HlError *err);
/* Closes the result now, or when the connection is next free. */
void hl_connection_object_abandon(HlConnectionObject *self, HlOpenResult *open);

/* Turns the current exception into the engine's error. */
HlStatus hl_connection_object_catch(HlConnectionObject *self, HlError *err);

/* The callbacks by which the engine reaches `self->host`. */
HlHost hl_python_host(HlConnectionObject *self);
extern const struct HlFormatHost hl_python_formats;
/* Makes a UDF of a hivelite.functions.definition.Definition. Needs the GIL. */
HlStatus hl_python_host_function(HlConnectionObject *self, PyObject *definition,
                                 HlUdfHandle *handle, HlError *err);

PyObject *hl_result_object_new(HlConnectionObject *connection, HlOpenResult *open);
