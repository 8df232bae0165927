#include "functions/foreign.h"

#include "functions/foreign_state.h"
#include "types/number.h"

static HlStatus outcome(const HlBinding *binding, int code, HlErrorKind kind, HlError *err) {
    if (code == HL_UDF_OK) {
        return HL_OK;
    }
    if (code == HL_UDF_REBIND) {
        return hl_fail(err, HL_ERROR_REBIND, "function %s keeps asking to be bound again",
                       binding->name);
    }
    if (err->message[0] == '\0') {
        return hl_fail(err, kind, "function %s failed without saying why", binding->name);
    }
    HlError cause = *err;
    return hl_fail(err, cause.kind == HL_ERROR_RUNTIME ? kind : cause.kind, "function %s: %s",
                   binding->name, cause.message);
}

HlStatus hl_foreign_leave(const HlCall *call, int code) {
    return outcome(call->binding, code, HL_ERROR_RUNTIME, call->err);
}

static HlStatus check_integers(const HlCall *call, const HlVector *values, size_t count) {
    const HlType *type = values->type;
    for (size_t i = 0; i < type->child_count; i++) {
        HL_TRY(check_integers(call, &values->children[i],
                              type->layout == HL_LAYOUT_LIST ? values->child_length : count));
    }
    for (size_t i = 0; hl_type_is_integer(type) && type->kind != HL_BIGINT && i < count; i++) {
        int64_t value = values->integers[i];
        if (HL_UNLIKELY(value != hl_integer_wrap(value, type->kind)) &&
            hl_bit_get(values->validity, i)) {
            return hl_fail(call->err, HL_ERROR_RUNTIME,
                           "function %s: it gave %lld, which does not fit the type %s",
                           call->binding->name, (long long)value, hl_type_name(call->arena, type));
        }
    }
    return HL_OK;
}

HlStatus hl_foreign_leave_result(const HlCall *call, int code) {
    HL_TRY(hl_foreign_leave(call, code));
    return check_integers(call, call->result, call->row_count);
}

HlUdfCall *hl_foreign_enter(HlCall *call) {
    HlForeignCall *foreign = call->state;
    hl_foreign_call_begin(foreign, call->arena, call->err);
    hl_foreign_call_set_arguments(foreign, call->arguments, call->argument_count, call->row_count);
    foreign->lasting = call->lasting;
    foreign->call.live = call->live;
    foreign->call.groups = call->groups;
    foreign->call.result = NULL;
    if (call->result) {
        hl_vector_clear(call->result, 0, call->row_count);
        HlColumn result = hl_column_export(call->result, call->arena);
        foreign->call.result = hl_arena_copy(call->arena, &result, sizeof result);
    }
    return &foreign->call;
}

HlStatus hl_foreign_measure(HlCall *call, HlKernel kernel) {
    const HlForeignBinding *bound = call->binding->data;
    int64_t start = hl_meter_start(bound->meter);
    HlStatus status = kernel(call);
    bool is_table = call->binding->flags & HL_FUNCTION_TABLE;
    hl_meter_stop(bound->meter, start, is_table ? call->rows_done : call->row_count);
    return status;
}

static HlStatus bind_foreign(HlBinding *binding, HlError *err) {
    const HlUdf *udf = hl_foreign_udf(binding);
    HlColumn *arguments = HL_NEW_ARRAY(binding->arena, HlColumn, binding->argument_count);
    for (size_t i = 0; i < binding->argument_count; i++) {
        arguments[i] = binding->constants[i]
                           ? hl_column_export(binding->constants[i], binding->arena)
                           : (HlColumn){.type = binding->argument_types[i]};
    }
    HlColumn result = {.type = binding->result_type};
    HlForeignCall foreign = {{.udf = udf,
                              .argument_count = binding->argument_count,
                              .arguments = arguments,
                              .result = &result,
                              .alias_count = binding->column_aliases.count,
                              .is_windowed = binding->is_windowed},
                             binding->environment};
    hl_foreign_call_begin(&foreign, binding->arena, err);
    HL_TRY(
        outcome(binding, udf->bind ? udf->bind(&foreign.call) : HL_UDF_OK, HL_ERROR_SEMANTIC, err));
    if (!result.type) {
        return hl_binding_fail(binding, err,
                               "its signature leaves the result type to `bind`, which gave none");
    }
    binding->flags |= udf->bind ? HL_FUNCTION_LEARNS_TYPE : 0;
    HlForeignBinding bound = {
        foreign.call.bound, result.type,
        hl_meter_named(binding->environment->function_meters, binding->arena, binding->name)};
    binding->data = hl_arena_copy(binding->arena, &bound, sizeof bound);
    binding->result_type = udf->next ? hl_foreign_table_type(binding->arena, result.type)
                                     : result.type;
    return HL_OK;
}

static void close_foreign(void *state) {
    HlForeignCall *foreign = state;
    HlError ignored;
    foreign->err = &ignored;
    foreign->call.udf->close(&foreign->call);
}

static int fork_foreign(HlCall *call) {
    HlForeignCall *foreign = call->state;
    return foreign->call.udf->fork(&foreign->call);
}

/* A function whose type is yet to be learnt should see a whole batch before it decides. */
static bool is_typed(const HlType *type) {
    return (type->kind == HL_STRUCT ? type->children[0] : type)->kind != HL_VOID;
}

static HlStatus open_foreign(HlCall *call) {
    HlForeignState *state = call->state;
    const HlUdf *udf = hl_foreign_udf(call->binding);
    const HlForeignBinding *bound = call->binding->data;
    state->foreign.call = (HlUdfCall){
        .udf = udf, .argument_count = call->binding->argument_count, .bound = bound->bound};
    state->foreign.environment = call->binding->environment;
    hl_foreign_call_begin(&state->foreign, call->lasting, call->err);
    HL_TRY(hl_foreign_leave(call, udf->open ? udf->open(&state->foreign.call) : HL_UDF_OK));
    if (udf->close) {
        hl_arena_defer(call->lasting, close_foreign, &state->foreign);
    }
    if (!(udf->flags & HL_UDF_DETERMINISTIC) || udf->terminate) {
        return HL_OK;
    }
    if ((udf->flags & HL_UDF_COSTLY) && !udf->next) {
        state->cache = hl_result_cache_new(call);
    }
    if (udf->fork && (udf->flags & HL_UDF_CALLING_THREAD) && !udf->finish &&
        is_typed(bound->result_type)) {
        state->workers = hl_workers_new(call, fork_foreign);
    }
    return HL_OK;
}

static unsigned flags_of(const HlUdf *udf) {
    return HL_FUNCTION_GUARDED | (udf->flags & HL_UDF_DETERMINISTIC ? 0 : HL_FUNCTION_VOLATILE) |
           (udf->flags & HL_UDF_SEES_NULLS ? HL_FUNCTION_SEES_NULLS : 0) |
           (udf->flags & HL_UDF_CALLING_THREAD ? HL_FUNCTION_CALLING_THREAD : 0);
}

static HlStatus define(HlArena *arena, const HlUdf *udf, HlFunction *function, HlError *err) {
    *function = (HlFunction){
        .signature = udf->signature,
        .flags = flags_of(udf),
        .bind = bind_foreign,
        .state_size = sizeof(HlForeignState),
        .open = open_foreign,
        .data = udf,
        .summary = udf->summary,
    };
    if (!udf->signature) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "`signature` must be set in the HlUdf");
    }
    if (udf->terminate && (udf->iterate || udf->batch)) {
        hl_foreign_define_aggregate(arena, udf, function);
    } else if (udf->next) {
        hl_foreign_define_table(udf, function);
    } else if (udf->row || udf->batch) {
        hl_foreign_define_scalar(function);
    } else {
        return hl_fail(
            err, HL_ERROR_SEMANTIC,
            "`row`, `batch`, `next`, or both `iterate` and `terminate` must be set in the HlUdf");
    }
    return HL_OK;
}

HlStatus hl_foreign_overloads(HlArena *arena, const HlUdf *udf, HlOverloads *overloads,
                              HlError *err) {
    enum { MAX_OVERLOADS = 1000 };
    for (const HlUdf *one = udf; one; one = one->overload) {
        if (!one->terminate != !udf->terminate || !one->next != !udf->next) {
            return hl_fail(
                err, HL_ERROR_SEMANTIC,
                "scalar, aggregate and table functions cannot be mixed in the overloads");
        }
        if (overloads->count == MAX_OVERLOADS) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "there are more than %d overloads",
                           MAX_OVERLOADS);
        }
        HlFunction *function = HL_NEW(arena, HlFunction);
        HlOverload overload = {.function = function};
        HL_TRY(define(arena, one, function, err));
        HL_TRY(hl_signature_parse(arena, one->signature, &overload.signature, err));
        HL_APPEND(arena, overloads, overload);
    }
    return HL_OK;
}
