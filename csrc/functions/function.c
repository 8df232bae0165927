#include "base/thread.h"
#include "functions/row.h"

bool hl_environment_is_strict(const HlEnvironment *environment, const char *check,
                              bool by_default) {
    const char *mode = hl_properties_get(environment->settings, "hive.mapred.mode", NULL);
    return mode ? hl_text_equals(mode, "strict")
                : hl_properties_get_boolean(environment->settings, check, by_default);
}

HlStatus hl_environment_poll(const HlEnvironment *environment, bool idle, HlError *err) {
    const HlHost *host = environment->host;
    HL_TRY(hl_deadline_check(environment->deadline, err));
    if (*environment->is_cancelled) {
        return hl_fail(err, HL_ERROR_CANCELLED, "the statement was cancelled");
    }
    if (hl_thread_is_worker() || host->poll(host->context, idle, err) == HL_OK) {
        return HL_OK;
    }
    *environment->is_cancelled = true; /* Other threads may be waiting too. */
    return HL_FAILED;
}

HlStatus hl_call_open(HlCall *call, const HlBinding *binding, HlArena *lasting, HlError *err) {
    const HlFunction *function = binding->function;
    *call = (HlCall){
        .binding = binding,
        .arena = lasting,
        .lasting = lasting,
        .state = hl_arena_allocate_zeroed(lasting, function->state_size),
        .buffer = {.arena = lasting},
        .err = err,
    };
    return function->open ? function->open(call) : HL_OK;
}

void hl_call_set_arguments(HlCall *call, HlVector *arguments, size_t argument_count,
                           size_t row_count, HlArena *arena, HlError *err) {
    uint64_t *live =
        memset(hl_arena_allocate(arena, hl_bits_size(row_count)), 0xFF, hl_bits_size(row_count));
    for (size_t i = 0; i < argument_count; i++) {
        arguments[i] = hl_vector_flatten(&arguments[i], row_count, arena);
        if (!(call->binding->flags & HL_FUNCTION_SEES_NULLS)) {
            hl_bits_intersect(live, arguments[i].validity, row_count);
        }
    }
    call->row_count = call->rows_done = row_count;
    call->arguments = arguments;
    call->argument_count = argument_count;
    call->live = live;
    call->result = NULL;
    call->arena = arena;
    call->err = err;
}

HlStatus hl_call_run(HlCall *call, HlKernel kernel, HlVector *result) {
    *result = hl_vector_new(call->arena, call->binding->result_type, call->row_count);
    hl_bits_intersect(result->validity, call->live, call->row_count);
    call->result = result;
    return kernel(call);
}

HlStatus hl_call_return_argument(HlCall *call) {
    *call->result = call->arguments[0];
    return HL_OK;
}

void hl_bind_unchanged(HlBinding *binding) {
    binding->result_type = binding->argument_types[0] = binding->given_types[0];
    binding->run = hl_call_return_argument;
}

HlStatus hl_call_run_rows(HlCall *call, HlKernel kernel, HlSelection rows, HlVector *result) {
    HlBatch all = {(HlVector *)call->arguments, call->argument_count, call->row_count};
    HlBatch part = hl_batch_slice(&all, rows, call->arena);
    hl_call_set_arguments(call, part.columns, part.column_count, rows.count, call->arena,
                          call->err);
    return hl_call_run(call, kernel, result);
}

static HlStatus fail_in(const HlBinding *binding, HlErrorKind kind, HlError *err,
                        const char *format, va_list arguments) {
    HlError cause;
    (void)hl_fail_list(&cause, kind, format, arguments);
    return hl_fail(err, kind, "%s: %s", binding->name, cause.message);
}

HlStatus hl_binding_fail(const HlBinding *binding, HlError *err, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    HlStatus status = fail_in(binding, HL_ERROR_SEMANTIC, err, format, arguments);
    va_end(arguments);
    return status;
}

HlStatus hl_binding_refuse(const HlBinding *binding, size_t argument, const char *wanted,
                           HlError *err) {
    return hl_binding_fail(binding, err, "argument %zu must be %s, not %s", argument + 1, wanted,
                           hl_type_name(binding->arena, binding->given_types[argument]));
}

HlStatus hl_call_fail(const HlCall *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    HlStatus status = fail_in(call->binding, HL_ERROR_RUNTIME, call->err, format, arguments);
    va_end(arguments);
    return status;
}

bool hl_binding_constant(const HlBinding *binding, size_t argument, HlCell *value) {
    *value = (HlCell){argument < binding->argument_count ? binding->constants[argument] : NULL, 0};
    return value->vector && !hl_cell_is_null(*value);
}

HlString hl_call_allocate_strings(HlCall *call, size_t length, size_t count) {
    enum { MAX_SHARED_SIZE = 4096 };
    if (length > HL_MAX_VALUE_SIZE) {
        (void)hl_call_fail(call, "the result would be longer than the limit of 2 GB");
        return (HlString){0};
    }
    size_t size = length > MAX_SHARED_SIZE / 8 ? length
                                               : hl_min((length + 1) * count, MAX_SHARED_SIZE);
    char *bytes = hl_arena_try_allocate(call->arena, size, call->err);
    return (HlString){bytes, bytes ? size : 0};
}

HlStatus hl_call_store_copy(HlCall *call, HlVector *target, size_t slot, HlString text) {
    char *copy = hl_arena_try_allocate(call->arena, text.length, call->err);
    if (!copy) {
        return HL_FAILED;
    }
    target->strings[slot] = (HlString){memcpy(copy, text.data, text.length), text.length};
    return HL_OK;
}
