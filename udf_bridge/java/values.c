#include "java/values.h"

#include <string.h>

static bool is_number(const HlType *type) {
    return (type->kind >= HL_TINYINT && type->kind <= HL_BIGINT) ||
           type->layout == HL_LAYOUT_DOUBLE;
}

/* An array's elements; or for each of some rows, a value from each child. */
static int put_children(HlUdfCall *call, HlJavaChannel *channel, const HlColumn *column,
                        size_t first, size_t count) {
    int code = HL_UDF_OK;
    for (size_t row = first; row < first + count; row++) {
        for (size_t i = 0; i < column->type->child_count && code == HL_UDF_OK; i++) {
            code = hl_java_put_value(call, channel, &column->children[i], row);
        }
    }
    return code;
}

int hl_java_put_value(HlUdfCall *call, HlJavaChannel *channel, const HlColumn *column, size_t row) {
    bool is_present = column->type->kind != HL_VOID && !hl_udf_is_null(column, row);
    hl_java_put_byte(channel, is_present);
    if (!is_present) {
        return HL_UDF_OK;
    }
    if (is_number(column->type)) {
        hl_java_put(channel, (const int64_t *)column->values + row, sizeof(int64_t));
        return HL_UDF_OK;
    }
    HlString text = {0};
    switch (column->type->layout) {
    case HL_LAYOUT_BOOL:
        hl_java_put_byte(channel, hl_udf_boolean(column, row));
        return HL_UDF_OK;
    case HL_LAYOUT_STRING:
        hl_java_put_string(channel, hl_udf_string(column, row));
        return HL_UDF_OK;
    case HL_LAYOUT_LIST: {
        HlRange range = hl_udf_range(column, row);
        hl_java_put_count(channel, range.length);
        return put_children(call, channel, column, range.offset, range.length);
    }
    case HL_LAYOUT_STRUCT:
        return put_children(call, channel, column, row, 1);
    case HL_LAYOUT_UNION:
        hl_java_put_byte(channel, (int)hl_udf_integer(column, row));
        return hl_java_put_value(call, channel, &column->children[hl_udf_integer(column, row)],
                                 row);
    default: {
        int code = call->host->to_text(call, column, row, &text);
        hl_java_put_string(channel, text);
        return code;
    }
    }
}

static int take_children(HlUdfCall *call, HlJavaChannel *channel, HlColumn *column, size_t first,
                         size_t count) {
    int code = HL_UDF_OK;
    for (size_t row = first; row < first + count; row++) {
        for (size_t i = 0; i < column->type->child_count && code == HL_UDF_OK; i++) {
            code = hl_java_take_value(call, channel, &column->children[i], row);
        }
    }
    return code;
}

static int take_string(HlUdfCall *call, HlJavaChannel *channel, HlColumn *column, size_t row) {
    HlString text = hl_java_take_string(channel);
    if (column->type->kind != HL_STRING && column->type->kind != HL_BINARY) {
        return call->host->from_text(call, column, row, text);
    }
    char *copy = hl_udf_new_string(call, column, row, text.length);
    if (!copy) {
        return HL_UDF_ERROR;
    }
    memcpy(copy, text.data, text.length);
    return HL_UDF_OK;
}

static int take_union(HlUdfCall *call, HlJavaChannel *channel, HlColumn *column, size_t row) {
    size_t tag = (size_t)hl_java_take_byte(channel);
    if (tag >= column->type->child_count) {
        return call->host->fail(call, "it returned a union with the tag %zu", tag);
    }
    for (size_t i = 0; i < column->type->child_count; i++) {
        if (i != tag) {
            hl_udf_set_null(&column->children[i], row);
        }
    }
    hl_udf_set_integer(column, row, (int64_t)tag);
    return hl_java_take_value(call, channel, &column->children[tag], row);
}

int hl_java_take_value(HlUdfCall *call, HlJavaChannel *channel, HlColumn *column, size_t row) {
    if (!hl_java_take_byte(channel)) {
        return hl_udf_set_null(column, row);
    }
    if (is_number(column->type)) {
        hl_java_take(channel, (int64_t *)column->values + row, sizeof(int64_t));
        return HL_UDF_OK;
    }
    switch (column->type->layout) {
    case HL_LAYOUT_BOOL:
        return hl_udf_set_boolean(column, row, hl_java_take_byte(channel));
    case HL_LAYOUT_LIST: {
        size_t length = hl_java_take_count(channel);
        size_t first = 0;
        return call->host->start_list(call, column, row, length, &first) == HL_UDF_OK
                   ? take_children(call, channel, column, first, length)
                   : HL_UDF_ERROR;
    }
    case HL_LAYOUT_STRUCT:
        return take_children(call, channel, column, row, 1);
    case HL_LAYOUT_UNION:
        return take_union(call, channel, column, row);
    default:
        return take_string(call, channel, column, row);
    }
}
