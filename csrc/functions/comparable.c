#include "functions/comparable.h"

#include "types/coercion.h"

/* A string constant is compared with a CHAR as a CHAR, so that its padding does not count. */
static const HlType *type_beside(const HlBinding *binding, size_t argument, const HlType *other) {
    const HlType *type = binding->argument_types[argument];
    bool is_string_constant = type->kind == HL_STRING && binding->constants[argument];
    return is_string_constant && other->kind == HL_CHAR ? hl_type(HL_CHAR) : type;
}

HlStatus hl_binding_make_comparable(HlBinding *binding, HlSelection arguments, HlError *err) {
    const HlType **types = binding->argument_types;
    const HlType *common = type_beside(binding, hl_selection_row(arguments, 0),
                                       types[hl_selection_row(arguments, arguments.count - 1)]);
    for (size_t i = 1; i < arguments.count; i++) {
        const HlType *next = type_beside(binding, hl_selection_row(arguments, i), common);
        const HlType *met = hl_type_common_for_comparison(binding->arena, common, next);
        if (!met) {
            return hl_binding_fail(binding, err, "cannot compare %s with %s",
                                   hl_type_name(binding->arena, common),
                                   hl_type_name(binding->arena, next));
        }
        common = met;
    }
    for (size_t i = 0; i < arguments.count; i++) {
        types[hl_selection_row(arguments, i)] = common;
    }
    return HL_OK;
}
