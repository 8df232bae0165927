/* Table functions that give a row for each entry of an array or a map. Most are views. */
#include "functions/collection.h"

static void set_columns(HlBinding *binding, const HlType *const *types, const char *const *names,
                        size_t count) {
    binding->result_type = hl_type_array(
        binding->arena, hl_type_nested(binding->arena, HL_STRUCT, types, names, count));
}

static HlStatus bind_explode(HlBinding *binding, HlError *err) {
    const HlType *list = binding->argument_types[0];
    set_columns(binding, list->children,
                (const char *[]){list->kind == HL_MAP ? "key" : "col", "value"}, list->child_count);
    return hl_bind_collection(binding, err);
}

/* Rows whose columns are `columns`, with the ranges of the argument. */
static HlStatus return_columns(HlCall *call, HlVector *columns) {
    const HlVector *list = &call->arguments[0];
    size_t size = hl_bits_size(list->child_length);
    HlVector rows = call->result->children[0];
    rows.validity = memset(hl_arena_allocate(call->arena, size), 0xFF, size);
    rows.capacity = list->child_length;
    rows.children = columns;
    return hl_call_return_entries(call, list, rows);
}

static HlStatus explode_batch(HlCall *call) {
    return return_columns(call, call->arguments[0].children);
}

static HlStatus bind_posexplode(HlBinding *binding, HlError *err) {
    set_columns(binding,
                (const HlType *[]){hl_type(HL_INT), binding->argument_types[0]->children[0]},
                (const char *[]){"pos", "val"}, 2);
    return hl_bind_collection(binding, err);
}

/* Lists may share entries at different positions, so positions cannot be laid over them. */
static HlStatus posexplode_row(HlRow *row) {
    HlCall *call = row->call;
    HlCell list = hl_arg(row, 0);
    size_t first = 0;
    HL_TRY(hl_return_list(row, hl_cell_length(list), &first));
    HlVector *columns = call->result->children[0].children;
    for (size_t i = 0; i < hl_cell_length(list); i++) {
        columns[0].integers[first + i] = (int64_t)i;
        HL_TRY(hl_call_store(call, &columns[1], first + i, hl_cell_element(list, i)));
    }
    return HL_OK;
}

static HlStatus posexplode_batch(HlCall *call) { return hl_each_row(call, posexplode_row); }

static HlStatus bind_inline(HlBinding *binding, HlError *) {
    binding->result_type = binding->argument_types[0];
    return HL_OK;
}

static HlStatus inline_batch(HlCall *call) {
    const HlVector *list = &call->arguments[0];
    HlVector *columns = call->result->children[0].children;
    for (size_t i = 0; i < list->children[0].type->child_count; i++) {
        columns[i] = hl_vector_field(&list->children[0], list->child_length, i, call->arena);
    }
    return return_columns(call, columns);
}

const HlFunction hl_explode_functions[] = {
    {
        .signature = "explode(elements array<any>) -> ?",
        .flags = HL_FUNCTION_TABLE,
        .bind = bind_explode,
        .run = explode_batch,
        .summary = "A row for each element of an array, or for each key and value of a map.",
        .example = {"explode(map('a', 1))", "a\t1"},
    },
    {.signature = "explode(entries map<any,any>) -> ?",
     .flags = HL_FUNCTION_TABLE,
     .bind = bind_explode,
     .run = explode_batch},
    {
        .signature = "posexplode(elements array<any>) -> ?",
        .flags = HL_FUNCTION_TABLE,
        .bind = bind_posexplode,
        .run = posexplode_batch,
        .summary =
            "A row for each element of an array, after its position, which is counted from 0.",
        .example = {"posexplode(array('a'))", "0\ta"},
    },
    {
        .signature = "inline(structs array<struct>) -> ?",
        .flags = HL_FUNCTION_TABLE,
        .bind = bind_inline,
        .run = inline_batch,
        .summary = "A row for each struct in an array, with a column for each field.",
        .example = {"inline(array(struct(1, 'a')))", "1\ta"},
    },
    {0},
};
