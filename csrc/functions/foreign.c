#include "functions/foreign.h"

#include "functions/foreign_call.h"

static HlStatus outcome(const HlForeignCall *foreign, const HlBinding *binding, int code) {
    if (code == HL_UDF_OK) {
        return HL_OK;
    }
    if (code == HL_UDF_REBIND) {
        return hl_fail(foreign->err, HL_ERROR_REBIND, "function %s keeps asking to be bound again",
                       binding->name);
    }
    if (foreign->err->message[0] == '\0') {
        return hl_fail(foreign->err, HL_ERROR_RUNTIME, "function %s failed without saying why",
                       binding->name);
    }
    HlError cause = *foreign->err;
    return hl_fail(foreign->err, cause.kind, "function %s: %s", binding->name, cause.message);
}

static HlUdfCall *begin(HlForeignCall *foreign, const HlBinding *binding, HlArena *arena,
                        HlError *err) {
    hl_foreign_call_begin(foreign, arena, err);
    foreign->call.udf = binding->function->data;
    foreign->call.argument_count = binding->argument_count;
    return &foreign->call;
}

static HlStatus bind_foreign(HlBinding *binding, HlError *err) {
    HlForeignCall foreign = {0};
    HlUdfCall *call = begin(&foreign, binding, binding->arena, err);
    HlColumn *arguments = HL_NEW_ARRAY(binding->arena, HlColumn, binding->argument_count);
    for (size_t i = 0; i < binding->argument_count; i++) {
        arguments[i] = binding->constants[i]
                           ? hl_column_export(binding->constants[i], binding->arena)
                           : (HlColumn){.type = binding->argument_types[i]};
    }
    HlColumn result = {.type = binding->result_type};
    call->arguments = arguments;
    call->result = &result;
    HL_TRY(outcome(&foreign, binding, call->udf->bind ? call->udf->bind(call) : HL_UDF_OK));
    binding->result_type = result.type;
    binding->data = call->bound;
    return result.type
               ? HL_OK
               : hl_binding_fail(binding, err,
                                 "its signature leaves the result type to `bind`, which gave none");
}

static void close_foreign(void *state) {
    HlForeignCall *foreign = state;
    HlError ignored;
    foreign->err = &ignored;
    foreign->call.udf->close(&foreign->call);
}

static HlStatus open_foreign(HlCall *engine_call) {
    HlForeignCall *foreign = engine_call->state;
    HlUdfCall *call = begin(foreign, engine_call->binding, engine_call->lasting, engine_call->err);
    call->bound = (void *)engine_call->binding->data;
    HL_TRY(outcome(foreign, engine_call->binding,
                   call->udf->open ? call->udf->open(call) : HL_UDF_OK));
    if (call->udf->close) {
        hl_arena_defer(engine_call->lasting, close_foreign, foreign);
    }
    return HL_OK;
}

static int run_rows(HlUdfCall *call, const uint64_t *live) {
    int (*run_row)(HlUdfCall *, size_t) = call->udf->row;
    int code = HL_UDF_OK;
    for (size_t row = 0; row < call->row_count && code == HL_UDF_OK; row++) {
        code = hl_bit_get(live, row) ? run_row(call, row) : HL_UDF_OK;
    }
    return code;
}

static HlStatus run_foreign(HlCall *engine_call) {
    HlForeignCall *foreign = engine_call->state;
    HlUdfCall *call = begin(foreign, engine_call->binding, engine_call->arena, engine_call->err);
    hl_foreign_call_set_arguments(foreign, engine_call->arguments, engine_call->argument_count,
                                  engine_call->row_count);
    /* A row that the function forgets to set must not be a wild pointer. */
    memset(engine_call->result->values, 0,
           engine_call->row_count * hl_type_width(engine_call->result->type));
    HlColumn result = hl_column_export(engine_call->result, engine_call->arena);
    call->result = &result;
    return outcome(foreign, engine_call->binding,
                   call->udf->batch ? call->udf->batch(call) : run_rows(call, engine_call->live));
}

static unsigned flags_of(const HlUdf *udf) {
    return HL_FUNCTION_GUARDED | (udf->flags & HL_UDF_DETERMINISTIC ? 0 : HL_FUNCTION_VOLATILE) |
           (udf->flags & HL_UDF_SEES_NULLS ? HL_FUNCTION_SEES_NULLS : 0) |
           (udf->flags & HL_UDF_CALLING_THREAD ? HL_FUNCTION_CALLING_THREAD : 0);
}

HlStatus hl_foreign_overloads(HlArena *arena, const HlUdf *udf, HlOverloads *overloads,
                              HlError *err) {
    for (; udf; udf = udf->overload) {
        if (!udf->signature || (!udf->row && !udf->batch)) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "`signature`, and one of `row` and `batch`, must be set in the HlUdf");
        }
        HlFunction *function = HL_NEW(arena, HlFunction);
        *function = (HlFunction){
            .signature = udf->signature,
            .flags = flags_of(udf),
            .bind = bind_foreign,
            .run = run_foreign,
            .state_size = sizeof(HlForeignCall),
            .open = open_foreign,
            .data = udf,
            .summary = udf->summary,
        };
        HlOverload overload = {.function = function};
        HL_TRY(hl_signature_parse(arena, udf->signature, &overload.signature, err));
        HL_APPEND(arena, overloads, overload);
    }
    return HL_OK;
}
