/* One connection's dealings with the interpreter while the engine works.
 *
 * The engine runs without the GIL. A callback takes it, and keeps it afterwards, so that a run of
 * batches pays for it once: beside a busy thread, each taking can wait out a switch interval. It
 * is given back when the engine has to wait, or polls after a while. */
#pragma once

#include <stddef.h>

/* Python 3.13's headers take any draft of C23 to have this keyword. */
#if __STDC_VERSION__ < 202311L
#define nullptr NULL
#endif

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "hivelite.h"

typedef struct HlInterpreter {
    PyThreadState *released; /* Null while this thread has the GIL. */
    int64_t next_signal_check;
    PyObject *cause; /* The exception behind the engine's error, if there is one. */
} HlInterpreter;

/* Each does nothing if the GIL is already as wanted. */
void hl_interpreter_enter(HlInterpreter *interpreter);
void hl_interpreter_leave(HlInterpreter *interpreter);
/* Leaves, at the start of a call to the engine. */
void hl_interpreter_hand_over(HlInterpreter *interpreter);

/* As HlHost's `poll`. Runs signal handlers, so that Ctrl-C stops a statement. */
HlStatus hl_interpreter_poll(HlInterpreter *interpreter, bool idle, HlError *err);

/* Moves the current exception to `cause`, and gives "TypeName: text", valid until the next call. */
const char *hl_interpreter_catch(HlInterpreter *interpreter);

/* A module's attribute, imported on first use and then kept in `*cache`. Borrowed, or null. */
PyObject *hl_python_import(PyObject **cache, const char *module, const char *name);
/* Drops a reference from a thread that may not have the GIL. */
void hl_python_release(void *object);

/* By the monotonic clock. */
int64_t hl_python_milliseconds(void);
