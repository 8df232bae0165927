/* The engine's calls to a cluster, which the host's `cluster` answers: a Driver or a Task of
 * hivelite.spark. */
#include <stdarg.h>

#include "hivelite_cluster.h"
#include "python/module.h"

/* The cluster says what kind of error its exception is, and what the user should see as the cause.
 */
static HlStatus catch_failure(HlConnectionObject *self, PyObject *cluster, HlError *err) {
    HlInterpreter *interpreter = &self->interpreter;
    int kind = HL_ERROR_RUNTIME;
    const char *message = hl_interpreter_catch(interpreter);
    PyObject *cause = NULL;
    PyObject *described =
        cluster ? PyObject_CallMethod(cluster, "describe", "O", interpreter->cause) : NULL;
    if (described && PyArg_ParseTuple(described, "iyO", &kind, &message, &cause)) {
        Py_SETREF(interpreter->cause, Py_NewRef(cause));
    }
    PyErr_Clear();
    HlStatus status = hl_fail(err, (HlErrorKind)kind, "%s", message);
    Py_XDECREF(described);
    return status;
}

/* Calls a method, with the GIL, on a tuple that `format` builds. Its answer becomes `self->lent`.
 */
static HlStatus call(HlConnectionObject *self, HlError *err, const char *name, const char *format,
                     ...) {
    hl_interpreter_enter(&self->interpreter);
    va_list values;
    va_start(values, format);
    PyObject *arguments = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *cluster = arguments ? PyObject_GetAttrString(self->host, "cluster") : NULL;
    PyObject *method = cluster ? PyObject_GetAttrString(cluster, name) : NULL;
    Py_XSETREF(self->lent, method ? PyObject_Call(method, arguments, NULL) : NULL);
    HlStatus status = self->lent ? HL_OK : catch_failure(self, cluster, err);
    Py_XDECREF(method);
    Py_XDECREF(cluster);
    Py_XDECREF(arguments);
    return status;
}

static HlStatus begin(void *context, const HlBaggage *baggage, size_t *slot_count,
                      const char **refusal, HlError *err) {
    HlConnectionObject *self = context;
    hl_interpreter_enter(&self->interpreter);
    if (call(self, err, "begin", "(NN)", hl_python_paths(baggage->paths, baggage->path_count),
             hl_python_paths(baggage->functions, baggage->function_count)) != HL_OK) {
        return HL_FAILED;
    }
    return PyArg_ParseTuple(self->lent, "nz", slot_count, refusal) ? HL_OK
                                                                   : catch_failure(self, NULL, err);
}

static PyObject *list_inputs(const HlStageRequest *request) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < request->input_count; i++) {
        HlStageInput input = request->inputs[i];
        PyObject *item = Py_BuildValue("(nnnN)", input.stage, input.first_task, input.task_count,
                                       PyBool_FromLong(input.is_broadcast));
        if (!item || PyList_Append(list, item) < 0) {
            Py_CLEAR(list);
        }
        Py_XDECREF(item);
    }
    return list;
}

/* Each `wait` is brief, so that the statement can be cancelled. */
static HlStatus run(void *context, const HlStageRequest *request, uint64_t *size, HlError *err) {
    HlConnectionObject *self = context;
    hl_interpreter_enter(&self->interpreter);
    HlStatus status = call(self, err, "start", "(nnnNny#y#)", request->stage, request->task_count,
                           request->bucket_count, list_inputs(request), request->small_size,
                           request->sql.data, request->sql.length, request->job.data,
                           request->job.length);
    while (status == HL_OK && self->lent == Py_None) {
        status = hl_python_host(self).poll(self, false, err);
        status = status == HL_OK ? call(self, err, "wait", "()") : status;
    }
    *size = status == HL_OK ? PyLong_AsUnsignedLongLong(self->lent) : 0;
    return status;
}

static HlStatus collect(void *context, size_t stage, HlError *err) {
    return call(context, err, "collect", "(n)", stage);
}

static HlStatus emit(void *context, size_t bucket, HlString block, HlError *err) {
    return call(context, err, "emit", "(ny#)", bucket, block.data, block.length);
}

static HlStatus receive(void *context, HlString *block, HlError *err) {
    HlConnectionObject *self = context;
    if (call(self, err, "receive", "()") != HL_OK) {
        return HL_FAILED;
    }
    *block = (HlString){PyBytes_AS_STRING(self->lent), (size_t)PyBytes_GET_SIZE(self->lent)};
    return HL_OK;
}

static HlStatus locate(void *context, const char *path, const char **copy, HlError *err) {
    HlConnectionObject *self = context;
    if (call(self, err, "locate", "(y)", path) != HL_OK) {
        return HL_FAILED;
    }
    *copy = PyBytes_AS_STRING(self->lent);
    return HL_OK;
}

PyObject *hl_connection_object_use_cluster(PyObject *object, PyObject *) {
    static const HlClusterHost cluster = {begin, run, collect, emit, receive, locate};
    HlConnectionObject *self = (HlConnectionObject *)object;
    if (!hl_connection_object_begin(self)) {
        return NULL;
    }
    hl_connection_use_cluster(self->connection, &cluster);
    return hl_connection_object_end(self, HL_OK, NULL) ? Py_NewRef(Py_None) : NULL;
}

PyObject *hl_connection_object_run_task(PyObject *object, PyObject *arguments) {
    HlConnectionObject *self = (HlConnectionObject *)object;
    HlTaskRequest task;
    if (!PyArg_ParseTuple(arguments, "y#y#nn", &task.sql.data, &task.sql.length, &task.job.data,
                          &task.job.length, &task.stage, &task.index) ||
        !hl_connection_object_begin(self)) {
        return NULL;
    }
    HlError err;
    hl_interpreter_hand_over(&self->interpreter);
    return hl_connection_object_end(self, hl_connection_run_task(self->connection, &task, &err),
                                    &err)
               ? Py_NewRef(Py_None)
               : NULL;
}
