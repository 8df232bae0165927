/* Building arrays, maps and structs, and taking them apart. */
#include "functions/collection.h"
#include "types/coercion.h"
#include "vector/text.h"

/* Converts every `step`-th argument from `first` to their common type; NULLs alone are strings. */
static HlStatus unify(HlBinding *binding, size_t first, size_t step, const HlType **common,
                      HlError *err) {
    *common = hl_type(HL_VOID);
    for (size_t i = first; i < binding->argument_count; i += step) {
        const HlType *met = hl_type_common(binding->arena, *common, binding->argument_types[i]);
        if (!met) {
            return hl_binding_fail(binding, err, "%s and %s have no common type",
                                   hl_type_name(binding->arena, *common),
                                   hl_type_name(binding->arena, binding->argument_types[i]));
        }
        *common = met;
    }
    *common = (*common)->kind == HL_VOID ? hl_type(HL_STRING) : *common;
    for (size_t i = first; i < binding->argument_count; i += step) {
        binding->argument_types[i] = *common;
    }
    return HL_OK;
}

static HlStatus bind_array(HlBinding *binding, HlError *err) {
    const HlType *element = NULL;
    HL_TRY(unify(binding, 0, 1, &element, err));
    binding->result_type = hl_type_array(binding->arena, element);
    return HL_OK;
}

/* Each argument goes to its place in all the rows' arrays at once. */
static HlStatus array_batch(HlCall *call) {
    HlVector *arrays = call->result;
    size_t count = call->row_count;
    uint32_t length = (uint32_t)call->argument_count;
    uint32_t *slots = hl_arena_allocate(call->arena, count * sizeof *slots);
    HL_TRY(hl_list_start(arrays, 0, count * length, call->arena, &(size_t){0}, call->err));
    for (uint32_t row = 0; row < count; row++) {
        arrays->ranges[row] = (HlRange){row * length, length};
    }
    for (uint32_t i = 0; i < length; i++) {
        for (uint32_t row = 0; row < count; row++) {
            slots[row] = (row * length) + i;
        }
        HL_TRY(hl_vector_scatter(&arrays->children[0], (HlSelection){slots, count},
                                 &call->arguments[i], call->arena, call->err));
    }
    return HL_OK;
}

static HlStatus bind_map(HlBinding *binding, HlError *err) {
    if (binding->argument_count % 2) {
        return hl_binding_fail(binding, err, "the arguments must be pairs of a key and a value");
    }
    const HlType *key = NULL;
    const HlType *value = NULL;
    HL_TRY(unify(binding, 0, 2, &key, err));
    HL_TRY(unify(binding, 1, 2, &value, err));
    binding->result_type = hl_type_map(binding->arena, key, value);
    return hl_type_is_nested(key)
               ? hl_binding_fail(binding, err, "a key must have a primitive type")
               : HL_OK;
}

/* A repeated key keeps its first place and its last value. */
static HlStatus map_row(HlRow *row) {
    size_t first = 0;
    HL_TRY(hl_return_list(row, 0, &first));
    HlCell map = {row->call->result, row->index};
    for (size_t i = 0; i < hl_arg_count(row); i += 2) {
        size_t index = hl_list_find(map, hl_arg(row, i));
        size_t entry = first + index;
        if (index == HL_NOT_FOUND) {
            HL_TRY(hl_return_entry(row, &entry));
        }
        HL_TRY(hl_return_child(row, 0, entry, hl_arg(row, i)));
        HL_TRY(hl_return_child(row, 1, entry, hl_arg(row, i + 1)));
    }
    return HL_OK;
}

static HlStatus map_batch(HlCall *call) { return hl_each_row(call, map_row); }

static HlStatus bind_struct(HlBinding *binding, HlError *) {
    HlNameList names = {0};
    for (size_t i = 0; i < binding->argument_count; i++) {
        HL_APPEND(binding->arena, &names, hl_arena_printf(binding->arena, "col%zu", i + 1));
    }
    binding->result_type = hl_type_nested(binding->arena, HL_STRUCT, binding->argument_types,
                                          names.items, names.count);
    return HL_OK;
}

static HlStatus bind_named_struct(HlBinding *binding, HlError *err) {
    HlNameList names = {0};
    HlTypeList types = {0};
    for (size_t i = 0; i < binding->argument_count; i += 2) {
        HlCell name;
        if (i + 1 == binding->argument_count || !hl_binding_constant(binding, i, &name)) {
            return hl_binding_fail(binding, err,
                                   "the arguments must be pairs of a constant name and a value");
        }
        HlBuffer text = {.arena = binding->arena};
        hl_cell_write_text(name, &text);
        HL_APPEND(binding->arena, &names,
                  hl_string_to_lower_text(binding->arena, hl_string(hl_buffer_text(&text))));
        HL_APPEND(binding->arena, &types, binding->argument_types[i + 1]);
    }
    binding->result_type =
        hl_type_nested(binding->arena, HL_STRUCT, types.items, names.items, names.count);
    return HL_OK;
}

/* The fields are every argument, or with names between them every second one. */
static HlStatus struct_batch(HlCall *call) {
    size_t count = call->result->type->child_count;
    for (size_t i = 0; i < count; i++) {
        size_t step = call->argument_count / count;
        call->result->children[i] = call->arguments[(step * i) + step - 1];
    }
    return HL_OK;
}

static HlStatus element_row(HlRow *row) {
    HlCell array = hl_arg(row, 0);
    size_t index = (size_t)hl_arg_integer(row, 1);
    return index < hl_cell_length(array) ? hl_return_cell(row, hl_cell_element(array, index))
                                         : hl_return_null(row);
}

static HlStatus element_batch(HlCall *call) { return hl_each_row(call, element_row); }

/* It is the key that is converted, never the map. */
static HlStatus bind_look_up(HlBinding *binding, HlError *err) {
    const HlType *key = binding->argument_types[1] = binding->argument_types[0]->children[0];
    return hl_type_converts_implicitly(binding->given_types[1], key)
               ? HL_OK
               : hl_binding_refuse(binding, 1,
                                   hl_arena_printf(binding->arena, "of the keys' type, %s",
                                                   hl_type_name(binding->arena, key)),
                                   err);
}

static HlStatus look_up_row(HlRow *row) {
    HlCell map = hl_arg(row, 0);
    size_t index = hl_list_find(map, hl_arg(row, 1));
    return index < hl_cell_length(map) ? hl_return_cell(row, hl_cell_map_value(map, index))
                                       : hl_return_null(row);
}

static HlStatus look_up_batch(HlCall *call) { return hl_each_row(call, look_up_row); }

static HlStatus size_row(HlRow *row) {
    return hl_return_integer(row,
                             hl_arg_is_null(row, 0) ? -1 : (int64_t)hl_cell_length(hl_arg(row, 0)));
}

static HlStatus size_batch(HlCall *call) { return hl_each_row(call, size_row); }

const HlFunction hl_nested_functions[] = {
    {
        .signature = "array(elements any...) -> ?",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = bind_array,
        .run = array_batch,
        .summary = "An array of the arguments.",
        .example = {"array(1, NULL, 3)", "[1,null,3]"},
    },
    {
        .signature = "map(keys_and_values any...) -> ?",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = bind_map,
        .run = map_batch,
        .summary = "A map of the arguments, which are keys and values in turn.",
        .example = {"map('a', 1, 'b', 2)", "{\"a\":1,\"b\":2}"},
    },
    {
        .signature = "struct(fields any...) -> ?",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = bind_struct,
        .run = struct_batch,
        .summary = "A struct of the arguments, named col1, col2 and so on.",
        .example = {"struct(1, 'x')", "{\"col1\":1,\"col2\":\"x\"}"},
    },
    {
        .signature = "named_struct(names_and_values any...) -> ?",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = bind_named_struct,
        .run = struct_batch,
        .summary = "A struct of the arguments, which are names and values in turn.",
        .example = {"named_struct('x', 1, 'y', 2)", "{\"x\":1,\"y\":2}"},
    },
    {
        .signature = "index(elements array<T>, position int) -> T",
        .bind = hl_bind_collection,
        .run = element_batch,
        .summary = "What a[b] gives: an array's element, counted from 0, or a map's value; NULL if "
                   "there is none.",
        .example = {"array('a', 'b')[1]", "b"},
    },
    {.signature = "index(entries map<K,V>, key primitive) -> V",
     .bind = bind_look_up,
     .run = look_up_batch},
    {
        .signature = "size(elements array<any>) -> int",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = size_batch,
        .summary = "How many entries an array or a map has; -1 for NULL.",
        .example = {"size(array(5, 6))", "2"},
    },
    {.signature = "size(entries map<any,any>) -> int",
     .flags = HL_FUNCTION_SEES_NULLS,
     .run = size_batch},
    {0},
};
