/* Aggregates: an instance of the user's class for each group. All of a process's rows reach one
 * thread, in order, so groups are merged only between the tasks of a cluster. */
#include "python/call.h"

typedef struct {
    PyObject *instance; /* None while a statement that was bound again replays its groups. */
    PyObject *site;     /* Borrowed. Null unless the group is journaled. */
    uint64_t digest;    /* Of its rows, by which the journal knows it again. */
} Group;

enum { PREFETCH_DISTANCE = 4 };

/* CPython finds its attributes through the words in front of it. */
static inline void prefetch_instance(const Group *group) {
    __builtin_prefetch(group->instance);
    __builtin_prefetch((const void *)((uintptr_t)group->instance - (4 * sizeof(void *))));
}

static uint64_t mix(uint64_t digest, const void *data, size_t size) {
    for (size_t i = 0; i < size; i += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + i, Py_MIN(sizeof word, size - i));
        unsigned __int128 product = (unsigned __int128)(digest ^ word ^ 0x2545F4914F6CDD1DU) *
                                    0x9E3779B97F4A7C15U;
        digest = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return digest;
}

static int digest_row(HlUdfCall *call, size_t row, uint64_t *digest) {
    *digest = mix(*digest, "", 1);
    for (size_t i = 0; i < call->argument_count; i++) {
        const HlColumn *column = &call->arguments[i];
        HlLayout layout = column->type->layout;
        HlString bytes = {NULL, SIZE_MAX};
        if (hl_udf_is_null(column, row)) {
            *digest = mix(*digest, &bytes.length, sizeof bytes.length);
            continue;
        }
        if (layout == HL_LAYOUT_INT64 || layout == HL_LAYOUT_DOUBLE) {
            bytes =
                (HlString){(const char *)column->values + (row * sizeof(int64_t)), sizeof(int64_t)};
        } else if (layout == HL_LAYOUT_STRING) {
            bytes = hl_udf_string(column, row);
        } else if (call->host->to_text(call, column, row, &bytes) != HL_UDF_OK) {
            return HL_UDF_ERROR;
        }
        *digest = mix(mix(*digest, &bytes.length, sizeof bytes.length), bytes.data, bytes.length);
    }
    return HL_UDF_OK;
}

/* For the methods that each group calls. Making the name's string anew would cost as much again. */
static PyObject *call_method(PyObject *object, const char *name, PyObject **interned) {
    *interned = *interned ? *interned : PyUnicode_InternFromString(name);
    return *interned ? PyObject_CallMethodNoArgs(object, *interned) : NULL;
}

static int init_group(HlUdfCall *call, void *memory) {
    const HlPythonCall *state = hl_python_enter(call);
    Group *group = memory;
    static PyObject *name;
    group->instance = call_method(call->bound, "start_group", &name);
    group->site = state->is_journaled ? call->bound : NULL;
    return group->instance ? HL_UDF_OK : hl_python_fail_in(call, "init", HL_PYTHON_RAISED);
}

static int iterate_batch(HlUdfCall *call) {
    if (hl_python_start_batch(call) != HL_UDF_OK) {
        return HL_UDF_ERROR;
    }
    const HlPythonCall state = *(HlPythonCall *)call->state;
    HlPythonWatch watch = {0};
    for (size_t row = 0; row < call->row_count; row++) {
        if (!hl_python_may_go_on(call, &watch, row)) {
            return HL_UDF_ERROR;
        }
        prefetch_instance(call->groups[Py_MIN(row + PREFETCH_DISTANCE, call->row_count - 1)]);
        Group *group = call->groups[row];
        if (!((call->live[row / 64] >> (row % 64)) & 1) || hl_python_skips_row(call, &state, row)) {
            continue;
        }
        if (state.is_journaled && digest_row(call, row, &group->digest) != HL_UDF_OK) {
            return HL_UDF_ERROR;
        }
        if (group->instance == Py_None) {
            continue;
        }
        PyObject *outcome = hl_python_call_row(call, &state, group->instance, row);
        if (!outcome) {
            return hl_python_fail_on_row(call, row, HL_PYTHON_RAISED);
        }
        Py_DECREF(outcome);
    }
    return HL_UDF_OK;
}

static int save_group(HlUdfCall *call, void *memory, HlString *partial) {
    HlPythonCall *state = hl_python_enter(call);
    const Group *group = memory;
    Py_XSETREF(state->rows, PyObject_CallMethod(call->bound, "save", "(O)", group->instance));
    if (!state->rows) {
        return hl_python_fail_in(call, "terminate_partial", HL_PYTHON_RAISED);
    }
    *partial = (HlString){PyBytes_AS_STRING(state->rows), (size_t)PyBytes_GET_SIZE(state->rows)};
    return HL_UDF_OK;
}

static int merge_group(HlUdfCall *call, void *memory, const void *partial, size_t size) {
    const HlPythonCall *state = hl_python_enter(call);
    Group *group = memory;
    if (state->is_journaled) {
        group->digest = mix(mix(group->digest, &size, sizeof size), partial, size);
    }
    if (group->instance == Py_None) {
        return HL_UDF_OK;
    }
    PyObject *outcome = PyObject_CallMethod(call->bound, "merge", "Oy#", group->instance, partial,
                                            (Py_ssize_t)size);
    Py_XDECREF(outcome);
    return outcome ? HL_UDF_OK : hl_python_fail_in(call, "merge", HL_PYTHON_RAISED);
}

static int terminate_group(HlUdfCall *call, void *memory, size_t row) {
    const HlPythonCall *state = hl_python_enter(call);
    const Group *group = memory;
    static PyObject *name;
    if (row + PREFETCH_DISTANCE < call->row_count) {
        prefetch_instance(call->groups[row + PREFETCH_DISTANCE]);
    }
    PyObject *value = group->site
                          ? PyObject_CallMethod(group->site, "terminate", "OK", group->instance,
                                                (unsigned long long)group->digest)
                          : call_method(group->instance, "terminate", &name);
    if (group->site && value == group->site) {
        Py_DECREF(value);
        return HL_UDF_REBIND;
    }
    if (!value || !hl_python_give(call, state, value, row)) {
        return hl_python_fail_in(call, "terminate", value ? HL_PYTHON_MISFIT : HL_PYTHON_RAISED);
    }
    return state->results && row + 1 == call->row_count ? hl_python_learn(call) : HL_UDF_OK;
}

static void destroy_group(const HlUdf *udf, void *memory) {
    Group *group = memory;
    hl_interpreter_enter(((const HlPythonFunction *)udf->data)->interpreter);
    if (group->site && !PyErr_Occurred()) {
        Py_XDECREF(PyObject_CallMethod(group->site, "keep", "OK", group->instance,
                                       (unsigned long long)group->digest));
        PyErr_Clear(); /* A group that is not kept is only computed again. */
    }
    Py_CLEAR(group->instance);
}

void hl_python_define_aggregate(HlUdf *udf) {
    udf->group_size = sizeof(Group);
    udf->init = init_group;
    udf->batch = iterate_batch;
    udf->terminate = terminate_group;
    udf->destroy = destroy_group;
}

void hl_python_define_merging_aggregate(HlUdf *udf) {
    hl_python_define_aggregate(udf);
    udf->terminate_partial = save_group;
    udf->merge = merge_group;
}
