#include "base/bytes.h"
#include "base/utf8.h"
#include "vector/text.h"

size_t hl_cell_format_scalar(HlCell cell, char *out) {
    const HlType *type = cell.vector->type;
    switch (type->kind) {
    case HL_DECIMAL:
        return hl_format_decimal(hl_cell_decimal(cell), out);
    case HL_FLOAT:
    case HL_DOUBLE:
        return hl_format_double(hl_cell_double(cell), type->kind == HL_FLOAT, out);
    case HL_DATE:
        return hl_format_date(hl_cell_integer(cell), out);
    case HL_TIMESTAMP:
        return hl_format_timestamp(hl_cell_time(cell), out);
    case HL_TIMESTAMP_LOCAL:
        return hl_format_zoned_timestamp(hl_cell_time(cell), type->zone, out);
    case HL_INTERVAL_MONTHS:
        return hl_format_interval_months(hl_cell_integer(cell), out);
    case HL_INTERVAL_TIME:
        return hl_format_interval_time(hl_cell_time(cell), out);
    default:
        return hl_format_integer(hl_cell_integer(cell), out);
    }
}

static void write_padding(HlCell cell, HlBuffer *out) {
    const HlType *type = cell.vector->type;
    if (type->kind == HL_CHAR) {
        size_t width = (size_t)type->precision;
        hl_buffer_append_repeated(out, ' ',
                                  width - hl_min(width, hl_utf8_length(hl_cell_string(cell))));
    }
}

void hl_cell_write_text(HlCell cell, HlBuffer *out) {
    const HlType *type = cell.vector->type;
    if (hl_cell_is_null(cell)) {
        hl_buffer_append_text(out, "NULL");
    } else if (hl_type_is_nested(type) || type->kind == HL_BOOLEAN) {
        hl_cell_write_json(cell, out);
    } else if (type->layout == HL_LAYOUT_STRING) {
        hl_buffer_append_string(out, hl_cell_string(cell));
        write_padding(cell, out);
    } else {
        char *room = hl_buffer_reserve(out, HL_SCALAR_TEXT_SIZE);
        out->length += room ? hl_cell_format_scalar(cell, room) : 0;
    }
}

/* How many of the first bytes need no escape. */
HL_INLINE size_t count_plain(HlString text) {
    for (size_t start = 0; start < text.length; start += HL_BYTES_SIZE) {
        char spare[HL_BYTES_SIZE];
        HlBytes bytes =
            hl_bytes_load(hl_bytes_padded(hl_string_skip(text, start), sizeof spare, spare));
        unsigned stops = hl_bytes_mask((bytes == '"') | (bytes == '\\') | ((bytes & ~0x1F) == 0));
        if (stops) {
            return hl_min(start + (size_t)__builtin_ctz(stops), text.length);
        }
    }
    return text.length;
}

static void write_escaped(HlString text, HlBuffer *out) {
    static const char letters['\\' + 1] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                           ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    for (size_t count = 0; (count = count_plain(text)) < text.length;
         text = hl_string_skip(text, count + 1)) {
        unsigned char byte = (unsigned char)text.data[count];
        hl_buffer_append(out, text.data, count);
        if (letters[byte]) {
            hl_buffer_append(out, (char[]){'\\', letters[byte]}, 2);
        } else {
            hl_buffer_printf(out, "\\u%04x", byte);
        }
    }
    hl_buffer_append_string(out, text);
}

void hl_json_write_string(HlString text, HlBuffer *out) {
    hl_buffer_append_byte(out, '"');
    write_escaped(text, out);
    hl_buffer_append_byte(out, '"');
}

static void write_list(HlCell list, HlBuffer *out) {
    bool is_map = list.vector->type->kind == HL_MAP;
    hl_buffer_append_byte(out, is_map ? '{' : '[');
    for (size_t i = 0; i < hl_cell_length(list); i++) {
        hl_buffer_append_text(out, i ? "," : "");
        hl_cell_write_json(hl_cell_element(list, i), out);
        if (is_map) {
            hl_buffer_append_byte(out, ':');
            hl_cell_write_json(hl_cell_map_value(list, i), out);
        }
    }
    hl_buffer_append_byte(out, is_map ? '}' : ']');
}

static void write_struct(HlCell cell, HlBuffer *out) {
    const HlType *type = cell.vector->type;
    hl_buffer_append_byte(out, '{');
    for (size_t i = 0; i < type->child_count; i++) {
        hl_buffer_append_text(out, i ? "," : "");
        hl_json_write_string(hl_string(type->names[i]), out);
        hl_buffer_append_byte(out, ':');
        hl_cell_write_json(hl_cell_field(cell, i), out);
    }
    hl_buffer_append_byte(out, '}');
}

/* The forms are those of SerDeUtils.buildJSONString. */
void hl_cell_write_json(HlCell cell, HlBuffer *out) {
    if (hl_cell_is_null(cell)) {
        hl_buffer_append_text(out, "null");
        return;
    }
    char text[HL_SCALAR_TEXT_SIZE];
    switch (cell.vector->type->kind) {
    case HL_BOOLEAN:
        hl_buffer_append_text(out, hl_cell_boolean(cell) ? "true" : "false");
        break;
    case HL_DECIMAL:
        hl_buffer_append(out, text,
                         hl_format_decimal(hl_decimal_normalize(hl_cell_decimal(cell)), text));
        break;
    case HL_STRING:
    case HL_VARCHAR:
    case HL_CHAR:
        hl_buffer_append_byte(out, '"');
        write_escaped(hl_cell_string(cell), out);
        write_padding(cell, out);
        hl_buffer_append_byte(out, '"');
        break;
    case HL_DATE:
    case HL_TIMESTAMP:
    case HL_TIMESTAMP_LOCAL:
        hl_json_write_string((HlString){text, hl_cell_format_scalar(cell, text)}, out);
        break;
    case HL_ARRAY:
    case HL_MAP:
        write_list(cell, out);
        break;
    case HL_STRUCT:
        write_struct(cell, out);
        break;
    case HL_UNION:
        hl_buffer_printf(out, "{%d:", (int)hl_cell_integer(cell));
        hl_cell_write_json(hl_cell_field(cell, (size_t)hl_cell_integer(cell)), out);
        hl_buffer_append_byte(out, '}');
        break;
    default:
        hl_cell_write_text(cell, out);
        break;
    }
}
