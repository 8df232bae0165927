/* Searching, cutting and joining arrays, and the parts of maps. */
#include "functions/collection.h"
#include "vector/text.h"

static HlStatus bind_contains(HlBinding *binding, HlError *err) {
    HL_TRY(hl_bind_array_and_element(binding, err));
    return hl_type_contains(binding->given_types[1], HL_MAP) ||
                   hl_type_contains(binding->given_types[1], HL_UNION)
               ? hl_binding_refuse(binding, 1, "a value with no map or union in it", err)
               : HL_OK;
}

static HlStatus contains_row(HlRow *row) {
    return hl_return_boolean(row, !hl_arg_is_null(row, 0) && !hl_arg_is_null(row, 1) &&
                                      hl_list_find(hl_arg(row, 0), hl_arg(row, 1)) != HL_NOT_FOUND);
}

static HlStatus contains_batch(HlCall *call) { return hl_each_row(call, contains_row); }

static HlStatus position_row(HlRow *row) {
    size_t index = hl_list_find(hl_arg(row, 0), hl_arg(row, 1));
    return hl_return_integer(row, index == HL_NOT_FOUND ? 0 : (int64_t)index + 1);
}

static HlStatus position_batch(HlCall *call) { return hl_each_row(call, position_row); }

HL_INLINE HlStatus return_any_extreme(HlRow *row, int sign) {
    HlCell array = hl_arg(row, 0);
    HlCell best = {0};
    for (size_t i = 0; i < hl_cell_length(array); i++) {
        HlCell element = hl_cell_element(array, i);
        if (!hl_cell_is_null(element) &&
            (!best.vector || sign * hl_element_compare(element, best) > 0)) {
            best = element;
        }
    }
    return best.vector ? hl_return_cell(row, best) : hl_return_null(row);
}

/* With no branch on the values. Inverting their bits turns the least into the greatest. */
HL_INLINE HlStatus return_extreme_integer(HlRow *row, int64_t inversion) {
    HlCell array = hl_arg(row, 0);
    int64_t best = INT64_MIN;
    bool has_any = false;
    for (size_t i = 0; i < hl_cell_length(array); i++) {
        HlCell element = hl_cell_element(array, i);
        if (!hl_cell_is_null(element)) {
            int64_t value = hl_cell_integer(element) ^ inversion;
            best = value > best ? value : best;
            has_any = true;
        }
    }
    return has_any ? hl_return_integer(row, best ^ inversion) : hl_return_null(row);
}

HL_INLINE HlStatus return_extreme(HlRow *row, int sign) {
    return hl_result_type(row)->layout == HL_LAYOUT_INT64 ? return_extreme_integer(row, -(sign < 0))
                                                          : return_any_extreme(row, sign);
}

static HlStatus least_row(HlRow *row) { return return_extreme(row, -1); }
static HlStatus greatest_row(HlRow *row) { return return_extreme(row, 1); }
static HlStatus least_batch(HlCall *call) { return hl_each_row(call, least_row); }
static HlStatus greatest_batch(HlCall *call) { return hl_each_row(call, greatest_row); }

/* GenericUDFArrayAppend leaves an empty array empty. */
static HlStatus append_row(HlRow *row) {
    if (hl_arg_is_null(row, 0)) {
        return hl_return_null(row);
    }
    HL_TRY(hl_return_cell(row, hl_arg(row, 0)));
    return hl_cell_length(hl_arg(row, 0)) > 0 ? hl_return_element(row, hl_arg(row, 1)) : HL_OK;
}

static HlStatus append_batch(HlCall *call) { return hl_each_row(call, append_row); }

/* ---- Views, which share their argument's entries ---- */

static HlStatus slice_row(HlRow *row) {
    HlRange whole = row->call->arguments[0].ranges[row->index];
    int64_t start = hl_arg_integer(row, 1);
    int64_t length = hl_arg_integer(row, 2);
    bool is_empty = whole.length == 0 || start + length > whole.length;
    if (!is_empty && (start < 0 || length < 0)) {
        return hl_call_fail(row->call, "the start and the length may not be negative");
    }
    row->call->result->ranges[row->index] =
        is_empty ? (HlRange){0} : (HlRange){whole.offset + (uint32_t)start, (uint32_t)length};
    return HL_OK;
}

static HlStatus slice_batch(HlCall *call) {
    hl_call_share_entries(call, &call->arguments[0], 0);
    return hl_each_row(call, slice_row);
}

static HlStatus bind_slice(HlBinding *binding, HlError *err) {
    for (size_t i = 1; i < binding->argument_count; i++) {
        if (binding->given_types[i]->kind != HL_INT) {
            return hl_binding_refuse(binding, i, "an int", err);
        }
    }
    return hl_bind_collection(binding, err);
}

static HlStatus map_part_row(HlRow *row) {
    row->call->result->ranges[row->index] =
        hl_arg_is_null(row, 0) ? (HlRange){0} : row->call->arguments[0].ranges[row->index];
    return HL_OK;
}

static HlStatus keys_batch(HlCall *call) {
    hl_call_share_entries(call, &call->arguments[0], 0);
    return hl_each_row(call, map_part_row);
}

static HlStatus values_batch(HlCall *call) {
    hl_call_share_entries(call, &call->arguments[0], 1);
    return hl_each_row(call, map_part_row);
}

/* ---- array_join ---- */

static void write_as_java(HlCell cell, HlBuffer *out);

static void write_entries_as_java(HlCell cell, HlBuffer *out) {
    HlTypeKind kind = cell.vector->type->kind;
    size_t count = kind == HL_STRUCT ? cell.vector->type->child_count : hl_cell_length(cell);
    hl_buffer_append_byte(out, kind == HL_MAP ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        hl_buffer_append_text(out, i ? ", " : "");
        write_as_java(kind == HL_STRUCT ? hl_cell_field(cell, i) : hl_cell_element(cell, i), out);
        if (kind == HL_MAP) {
            hl_buffer_append_byte(out, '=');
            write_as_java(hl_cell_map_value(cell, i), out);
        }
    }
    hl_buffer_append_byte(out, kind == HL_MAP ? '}' : ']');
}

/* As toString does for the objects that Hive holds values in. */
static void write_as_java(HlCell cell, HlBuffer *out) {
    HlTypeKind kind = cell.vector->type->kind;
    if (hl_cell_is_null(cell) || kind == HL_DECIMAL) {
        hl_cell_write_json(cell, out);
    } else if (kind == HL_BINARY) {
        for (size_t i = 0; i < hl_cell_string(cell).length; i++) {
            hl_buffer_printf(out, "%s%02x", i ? " " : "", (uint8_t)hl_cell_string(cell).data[i]);
        }
    } else if (kind == HL_ARRAY || kind == HL_MAP || kind == HL_STRUCT) {
        write_entries_as_java(cell, out);
    } else {
        hl_cell_write_text(cell, out);
    }
}

static HlStatus join_row(HlRow *row) {
    HlCell array = hl_arg(row, 0);
    if (hl_cell_is_null(array) || hl_arg_is_null(row, 1) || hl_cell_length(array) == 0) {
        return hl_return_null(row);
    }
    HlBuffer *out = hl_row_buffer(row);
    HlString separator = {"", 0};
    for (size_t i = 0; i < hl_cell_length(array); i++) {
        HlCell element = hl_cell_element(array, i);
        element = hl_cell_is_null(element) && hl_arg_count(row) > 2 ? hl_arg(row, 2) : element;
        if (hl_cell_is_null(element)) {
            continue;
        }
        hl_buffer_append_string(out, separator);
        separator = hl_arg_string(row, 1);
        if (element.vector->type->kind == HL_STRING) {
            hl_buffer_append_string(out, hl_cell_string(element));
        } else {
            write_as_java(element, out);
        }
    }
    return hl_return_buffer(row);
}

static HlStatus join_batch(HlCall *call) { return hl_each_row(call, join_row); }

const HlFunction hl_array_functions[] = {
    {
        .signature = "array_contains(elements array<any>, value any) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = bind_contains,
        .run = contains_batch,
        .summary = "Whether the array has the value, which must be of its elements' type. It is "
                   "false, not NULL, if either is NULL.",
        .example = {"array_contains(array(1, 2), 2)", "true"},
    },
    {
        .signature = "array_position(elements array<any>, value any) -> int",
        .bind = hl_bind_array_and_element,
        .run = position_batch,
        .summary = "Where the value first occurs, counted from 1; 0 if it does not.",
        .example = {"array_position(array('a', 'b'), 'b')", "2"},
    },
    {
        .signature = "array_min(elements array<T>) -> T",
        .bind = hl_bind_collection,
        .run = least_batch,
        .summary = "The least element that is not NULL.",
        .example = {"array_min(array(3, NULL, 2))", "2"},
    },
    {
        .signature = "array_max(elements array<T>) -> T",
        .bind = hl_bind_collection,
        .run = greatest_batch,
        .summary = "The greatest element that is not NULL.",
        .example = {"array_max(array(3, NULL, 2))", "3"},
    },
    {
        .signature = "array_append(elements array<T>, value any) -> array<T>",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = hl_bind_array_and_element,
        .run = append_batch,
        .summary = "The array with the value at its end. An empty array stays empty.",
        .example = {"array_append(array(1, 2), 3)", "[1,2,3]"},
    },
    {
        .signature = "array_slice(elements array<T>, start int, length int) -> array<T>",
        .bind = bind_slice,
        .run = slice_batch,
        .summary = "That many elements from the start, which is counted from 0; none if there are "
                   "not that many.",
        .example = {"array_slice(array('a', 'b', 'c'), 1, 2)", "[\"b\",\"c\"]"},
    },
    {
        .signature =
            "array_join(elements array<any>, separator ~string, for_null ~string?) -> string",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = hl_bind_collection,
        .run = join_batch,
        .summary = "The elements as text, with the separator between them. NULLs are left out "
                   "unless for_null is given. An empty array gives NULL.",
        .example = {"array_join(array(1, NULL, 3), '-', '?')", "1-?-3"},
    },
    {
        .signature = "map_keys(entries map<K,V>) -> array<K>",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = hl_bind_collection,
        .run = keys_batch,
        .summary = "A map's keys, in its order; none for NULL.",
        .example = {"map_keys(map(1, 'a', 2, 'b'))", "[1,2]"},
    },
    {
        .signature = "map_values(entries map<K,V>) -> array<V>",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = hl_bind_collection,
        .run = values_batch,
        .summary = "A map's values, in its order; none for NULL.",
        .example = {"map_values(map('a', 1, 'b', 2))", "[1,2]"},
    },
    {0},
};
