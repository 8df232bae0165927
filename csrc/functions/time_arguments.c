#include "functions/time_arguments.h"

HlStatus hl_bind_times(HlBinding *binding, HlError *err) {
    for (size_t i = 0; i < binding->argument_count; i++) {
        const HlType *given = binding->given_types[i];
        const HlType *wanted = binding->argument_types[i];
        if (given->kind == HL_VOID || hl_type_is_text(given)) {
            continue;
        }
        if (hl_type_is_datetime(wanted) && !hl_type_is_datetime(given)) {
            return hl_binding_refuse(binding, i, "a date, a timestamp or text", err);
        }
        if (hl_type_is_text(wanted)) {
            return hl_binding_refuse(binding, i, "text", err);
        }
    }
    return HL_OK;
}

HlStatus hl_bind_times_strictly(HlBinding *binding, HlError *err) {
    for (size_t i = 0; i < binding->argument_count; i++) {
        if (binding->given_types[i]->kind == HL_VOID) {
            return hl_binding_fail(binding, err,
                                   "argument %zu may not be a bare NULL; cast it to %s", i + 1,
                                   hl_type_name(binding->arena, binding->argument_types[i]));
        }
    }
    return hl_bind_times(binding, err);
}
