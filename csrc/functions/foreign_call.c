#include "functions/foreign_call.h"

#include "syntax/query.h"
#include "vector/text.h"

HlColumn hl_column_export(const HlVector *vector, HlArena *arena) {
    HlColumn column = {.type = vector->type,
                       .values = vector->values,
                       .validity = vector->validity,
                       .engine = (void *)vector};
    if (hl_type_is_nested(vector->type)) {
        column.children = HL_NEW_ARRAY(arena, HlColumn, vector->type->child_count);
        for (size_t i = 0; i < vector->type->child_count; i++) {
            column.children[i] = hl_column_export(&vector->children[i], arena);
        }
    }
    return column;
}

static void refresh(HlColumn *column) {
    const HlVector *vector = column->engine;
    column->values = vector->values;
    column->validity = vector->validity;
    for (size_t i = 0; i < column->type->child_count; i++) {
        refresh(&column->children[i]);
    }
}

static HlForeignCall *foreign_of(HlUdfCall *call) { return (HlForeignCall *)call; }

HL_PRINTF(2) static int host_fail(HlUdfCall *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)hl_fail_list(foreign_of(call)->err, HL_ERROR_RUNTIME, format, arguments);
    va_end(arguments);
    return HL_UDF_ERROR;
}

static void *host_allocate(HlUdfCall *call, size_t size) {
    return hl_arena_try_allocate(foreign_of(call)->arena, size, foreign_of(call)->err);
}

static void *host_allocate_lasting(HlUdfCall *call, size_t size) {
    return hl_arena_try_allocate(foreign_of(call)->lasting, size, foreign_of(call)->err);
}

static int host_start_list(HlUdfCall *call, HlColumn *list, size_t row, size_t length,
                           size_t *first) {
    if (hl_list_start(list->engine, row, length, foreign_of(call)->arena, first,
                      foreign_of(call)->err) != HL_OK) {
        return HL_UDF_ERROR;
    }
    for (size_t i = 0; i < list->type->child_count; i++) {
        hl_vector_clear(list->children[i].engine, *first, length);
    }
    refresh(list);
    return HL_UDF_OK;
}

static int host_to_text(HlUdfCall *call, const HlColumn *column, size_t row, HlString *text) {
    HlForeignCall *foreign = foreign_of(call);
    foreign->buffer.length = 0;
    hl_cell_write_text((HlCell){column->engine, row}, &foreign->buffer);
    char *copy = hl_buffer_finish(&foreign->buffer, text, foreign->err) == HL_OK
                     ? host_allocate(call, text->length)
                     : NULL;
    if (!copy) {
        return HL_UDF_ERROR;
    }
    text->data = memcpy(copy, text->data, text->length);
    return HL_UDF_OK;
}

static int host_from_text(HlUdfCall *call, HlColumn *column, size_t row, HlString text) {
    if (column->type->layout == HL_LAYOUT_STRING) {
        char *copy = host_allocate(call, text.length);
        if (!copy) {
            return HL_UDF_ERROR;
        }
        text.data = memcpy(copy, text.data, text.length);
    }
    hl_vector_parse_slot(column->engine, row, text, HL_TEXT_CAST);
    return HL_UDF_OK;
}

static const HlType *host_parse_type(HlUdfCall *call, const char *name) {
    const HlType *type = NULL;
    return hl_parse_type_text(foreign_of(call)->arena, name, &type, foreign_of(call)->err) == HL_OK
               ? type
               : NULL;
}

static const char *host_type_name(HlUdfCall *call, const HlType *type) {
    return hl_type_to_text(foreign_of(call)->arena, type);
}

static void host_defer(HlUdfCall *call, void (*release)(void *), void *pointer) {
    hl_arena_defer(foreign_of(call)->arena, release, pointer);
}

static int host_poll(HlUdfCall *call) {
    HlForeignCall *foreign = foreign_of(call);
    return hl_environment_poll(foreign->environment, true, foreign->err) == HL_OK ? HL_UDF_OK
                                                                                  : HL_UDF_ERROR;
}

static bool host_setting(HlUdfCall *call, size_t index, const char **key, const char **value) {
    const HlProperties *settings = foreign_of(call)->environment->settings;
    if (index >= settings->count) {
        return false;
    }
    *key = settings->items[index].key;
    *value = settings->items[index].value;
    return true;
}

static const HlUdfHost host = {
    .fail = host_fail,
    .allocate = host_allocate,
    .allocate_lasting = host_allocate_lasting,
    .start_list = host_start_list,
    .to_text = host_to_text,
    .from_text = host_from_text,
    .parse_type = host_parse_type,
    .type_name = host_type_name,
    .defer = host_defer,
    .poll = host_poll,
    .setting = host_setting,
};

void hl_foreign_call_begin(HlForeignCall *foreign, HlArena *arena, HlError *err) {
    foreign->call.host = &host;
    foreign->arena = foreign->lasting = arena;
    foreign->buffer = (HlBuffer){.arena = arena};
    foreign->err = err;
    err->message[0] = '\0';
}

void hl_foreign_call_set_arguments(HlForeignCall *foreign, const HlVector *vectors, size_t count,
                                   size_t row_count) {
    HlColumn *columns = HL_NEW_ARRAY(foreign->arena, HlColumn, count);
    HlVector *flat = HL_NEW_ARRAY(foreign->arena, HlVector, count);
    for (size_t i = 0; i < count; i++) {
        flat[i] = hl_vector_flatten(&vectors[i], row_count, foreign->arena);
        columns[i] = hl_column_export(&flat[i], foreign->arena);
    }
    foreign->call.arguments = columns;
    foreign->call.argument_count = count;
    foreign->call.row_count = row_count;
}
