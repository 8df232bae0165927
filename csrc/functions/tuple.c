#include "functions/tuple.h"

HlStatus hl_bind_tuple(HlBinding *binding, HlError *err) {
    HlNameList names = {0};
    for (size_t i = 0; i < binding->argument_count; i++) {
        if (binding->argument_types[i]->kind != HL_STRING) {
            return hl_binding_fail(binding, err, "argument %zu must be a string, not %s", i + 1,
                                   hl_type_name(binding->arena, binding->argument_types[i]));
        }
        HL_APPEND(binding->arena, &names, hl_arena_printf(binding->arena, "c%zu", i));
    }
    binding->result_type = hl_type_array(
        binding->arena, hl_type_nested(binding->arena, HL_STRUCT, binding->argument_types,
                                       names.items, names.count - 1));
    return HL_OK;
}
