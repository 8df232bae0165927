/* What stands behind `value.name`: a struct's field, or that field of each struct in an array. */
#include "base/suggest.h"
#include "functions/collection.h"

static HlStatus bind_field(HlBinding *binding, HlError *err) {
    const HlType *given = binding->argument_types[0];
    const HlType *parent = given->kind == HL_ARRAY ? given->children[0] : given;
    const char *name =
        hl_string_to_text(binding->arena, hl_cell_string((HlCell){binding->constants[1], 0}));
    binding->evaluated_count = 1;
    if (parent->kind == HL_VOID) {
        binding->result_type = given;
        return HL_OK;
    }
    size_t field = parent->kind == HL_STRUCT ? hl_type_find_field(parent, name) : HL_NOT_FOUND;
    if (field == HL_NOT_FOUND) {
        (void)hl_fail(err, HL_ERROR_NO_COLUMN, "%s has no field %s",
                      hl_type_name(binding->arena, given), name);
        return hl_suggest_from(
            name,
            &(HlNameList){(const char **)parent->names, parent->names ? parent->child_count : 0, 0},
            err);
    }
    binding->data = hl_arena_copy(binding->arena, &field, sizeof field);
    binding->result_type = parent == given ? parent->children[field]
                                           : hl_type_array(binding->arena, parent->children[field]);
    return HL_OK;
}

static HlStatus field_batch(HlCall *call) {
    const HlVector *given = &call->arguments[0];
    const size_t *field = call->binding->data;
    if (!field) {
        *call->result = *given;
    } else if (given->type->kind == HL_STRUCT) {
        *call->result = hl_vector_field(given, call->row_count, *field, call->arena);
    } else {
        return hl_call_return_entries(
            call, given,
            hl_vector_field(&given->children[0], given->child_length, *field, call->arena));
    }
    return HL_OK;
}

const HlFunction hl_field_functions[] = {
    {.signature = ".(value any, name const string) -> ?",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_field,
     .run = field_batch},
    {0},
};
