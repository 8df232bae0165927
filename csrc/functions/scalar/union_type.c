/* Building unions, and turning them into structs. */
#include "functions/collection.h"

static HlStatus bind_create(HlBinding *binding, HlError *err) {
    binding->result_type = hl_type_nested(binding->arena, HL_UNION, binding->argument_types + 1,
                                          NULL, binding->argument_count - 1);
    return binding->given_types[0]->kind == HL_INT ? HL_OK
                                                   : hl_binding_refuse(binding, 0, "an int", err);
}

static HlStatus tag_row(HlRow *row) {
    if (hl_arg_is_null(row, 0)) {
        return hl_return_null(row);
    }
    int64_t tag = hl_arg_integer(row, 0);
    return (size_t)tag < hl_result_type(row)->child_count
               ? hl_return_integer(row, tag)
               : hl_call_fail(row->call, "the tag must be from 0 to %zu, not %d",
                              hl_result_type(row)->child_count - 1, (int)tag);
}

static HlStatus create_batch(HlCall *call) {
    memcpy(call->result->children, call->arguments + 1,
           (call->argument_count - 1) * sizeof(HlVector));
    return hl_each_row(call, tag_row);
}

/* A view that is NULL wherever the union holds another alternative. */
static HlVector alternative_of(const HlVector *source, size_t count, size_t tag, HlArena *arena) {
    HlVector view = hl_vector_field(source, count, tag, arena);
    for (size_t i = 0; i < count; i++) {
        if (hl_bit_get(view.validity, i) && source->integers[i] != (int64_t)tag) {
            hl_vector_set_null(&view, i);
        }
    }
    return view;
}

static HlStatus bind_alternative(HlBinding *binding, HlError *err) {
    const HlType *type = binding->argument_types[0];
    HlCell tag;
    if (binding->given_types[1]->kind != HL_INT || !hl_binding_constant(binding, 1, &tag) ||
        (size_t)hl_cell_integer(tag) >= type->child_count) {
        return hl_binding_fail(binding, err, "the tag must be an int from 0 to %zu",
                               type->child_count - 1);
    }
    binding->result_type = type->children[hl_cell_integer(tag)];
    return HL_OK;
}

static HlStatus alternative_batch(HlCall *call) {
    *call->result = alternative_of(&call->arguments[0], call->row_count,
                                   (size_t)call->arguments[1].integers[0], call->arena);
    return HL_OK;
}

static const HlType *type_with_structs(HlArena *arena, const HlType *type) {
    if (!hl_type_is_nested(type)) {
        return type;
    }
    HlTypeList children = {0};
    HlNameList tags = {0};
    for (size_t i = 0; i < type->child_count; i++) {
        HL_APPEND(arena, &children, type_with_structs(arena, type->children[i]));
        HL_APPEND(arena, &tags, hl_arena_printf(arena, "tag_%zu", i));
    }
    bool is_union = type->kind == HL_UNION;
    return hl_type_nested(arena, is_union ? HL_STRUCT : type->kind, children.items,
                          is_union ? tags.items : type->names, children.count);
}

static HlVector view_with_structs(const HlVector *source, size_t count, const HlType *type,
                                  HlArena *arena) {
    HlVector view = *source;
    view.type = type;
    view.children = HL_NEW_ARRAY(arena, HlVector, type->child_count);
    for (size_t i = 0; i < type->child_count; i++) {
        bool is_list = type->layout == HL_LAYOUT_LIST;
        HlVector child = is_list
                             ? source->children[i]
                             : (source->type->kind == HL_UNION ? alternative_of : hl_vector_field)(
                                   source, count, i, arena);
        view.children[i] = view_with_structs(&child, is_list ? source->child_length : count,
                                             type->children[i], arena);
    }
    return view;
}

static HlStatus bind_extract(HlBinding *binding, HlError *err) {
    binding->result_type = type_with_structs(binding->arena, binding->argument_types[0]);
    return hl_type_contains(binding->argument_types[0], HL_UNION)
               ? HL_OK
               : hl_binding_refuse(binding, 0, "a value with a union in it", err);
}

static HlStatus extract_batch(HlCall *call) {
    *call->result =
        view_with_structs(&call->arguments[0], call->row_count, call->result->type, call->arena);
    return HL_OK;
}

const HlFunction hl_union_type_functions[] = {
    {
        .signature = "create_union(tag int, alternative any, more any...) -> ?",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = bind_create,
        .run = create_batch,
        .summary = "A union of the alternatives' types, which holds the one that the tag picks, "
                   "counted from 0.",
        .example = {"create_union(1, 'a', 2)", "{1:2}"},
    },
    {
        .signature = "extract_union(value any) -> ?",
        .bind = bind_extract,
        .run = extract_batch,
        .summary = "The value with each union in it made a struct of the fields tag_0, tag_1 and "
                   "so on. With a tag, that alternative of a union, or NULL if it holds another.",
        .example = {"extract_union(create_union(1, 'a', 2))", "{\"tag_0\":null,\"tag_1\":2}"},
    },
    {.signature = "extract_union(value uniontype, tag const int) -> ?",
     .bind = bind_alternative,
     .run = alternative_batch},
    {0},
};
