#include "python/interpreter.h"

#include <time.h>

enum { SIGNAL_CHECK_MILLISECONDS = 40 };

int64_t hl_python_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (now.tv_sec * 1000) + (now.tv_nsec / 1000000);
}

void hl_interpreter_enter(HlInterpreter *interpreter) {
    if (interpreter->released) {
        PyEval_RestoreThread(interpreter->released);
        interpreter->released = NULL;
    }
}

void hl_interpreter_leave(HlInterpreter *interpreter) {
    if (!interpreter->released) {
        interpreter->released = PyEval_SaveThread();
    }
}

void hl_interpreter_hand_over(HlInterpreter *interpreter) {
    interpreter->next_signal_check = hl_python_milliseconds() + SIGNAL_CHECK_MILLISECONDS;
    hl_interpreter_leave(interpreter);
}

HlStatus hl_interpreter_poll(HlInterpreter *interpreter, bool idle, HlError *err) {
    if (hl_python_milliseconds() >= interpreter->next_signal_check) {
        hl_interpreter_enter(interpreter);
        if (PyErr_CheckSignals() < 0) {
            return hl_fail(err, HL_ERROR_CANCELLED, "interrupted by %s",
                           hl_interpreter_catch(interpreter));
        }
        hl_interpreter_hand_over(interpreter);
    } else if (idle) {
        hl_interpreter_leave(interpreter);
    }
    return HL_OK;
}

const char *hl_interpreter_catch(HlInterpreter *interpreter) {
    static char description[HL_ERROR_MESSAGE_SIZE / 2]; /* The GIL guards it. */
    PyObject *type = NULL;
    PyObject *exception = NULL;
    PyObject *traceback = NULL;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback) {
        PyException_SetTraceback(exception, traceback);
    }
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    Py_XSETREF(interpreter->cause, exception);

    PyObject *text = PyObject_Str(exception);
    const char *utf8 = text ? PyUnicode_AsUTF8(text) : NULL;
    PyErr_Clear();
    char formatted[sizeof description];
    snprintf(formatted, sizeof formatted, "%s%s%s", Py_TYPE(exception)->tp_name,
             utf8 && utf8[0] ? ": " : "", utf8 ? utf8 : "");
    Py_XDECREF(text);
    return memcpy(description, formatted, sizeof description);
}

PyObject *hl_python_import(PyObject **cache, const char *module, const char *name) {
    if (!*cache) {
        PyObject *imported = PyImport_ImportModule(module);
        *cache = imported ? PyObject_GetAttrString(imported, name) : NULL;
        Py_XDECREF(imported);
    }
    return *cache;
}

void hl_python_release(void *object) {
    PyGILState_STATE state = PyGILState_Ensure();
    Py_XDECREF((PyObject *)object);
    PyGILState_Release(state);
}
