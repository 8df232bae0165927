/* Building strings out of others. */
#include "base/utf16.h"
#include "functions/row.h"

/* CHARs and VARCHARs alone give one that is as long as all together, if there can be one. */
static HlStatus bind_concat(HlBinding *binding, HlError *) {
    size_t length = 0;
    HlTypeKind kind = binding->argument_count ? HL_CHAR : HL_STRING;
    for (size_t i = 0; i < binding->argument_count; i++) {
        const HlType *type = binding->argument_types[i];
        kind = kind == HL_STRING || !hl_type_is_text(type) ? HL_STRING
                                                           : (HlTypeKind)hl_min(kind, type->kind);
        length += (size_t)type->precision;
        kind = length > (kind == HL_CHAR ? HL_MAX_CHAR_LENGTH : HL_MAX_VARCHAR_LENGTH) ? HL_STRING
                                                                                       : kind;
        binding->argument_types[i] = type->layout == HL_LAYOUT_STRING ? type : hl_type(HL_STRING);
    }
    binding->result_type = kind == HL_CHAR || kind == HL_VARCHAR
                               ? hl_type_bounded_text(binding->arena, kind, (int)length)
                               : hl_type(kind);
    return HL_OK;
}

static HlStatus concat_row(HlRow *row) {
    const HlVector *parts = row->call->arguments;
    size_t count = hl_arg_count(row);
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        length += parts[i].strings[row->index].length;
    }
    char *out = NULL;
    HL_TRY(hl_return_room(row, length, &out));
    for (size_t i = 0; i < count; i++) {
        HlString part = parts[i].strings[row->index];
        hl_copy_bytes(out, part.data, part.length);
        out += part.length;
    }
    return HL_OK;
}

static HlStatus concat_batch(HlCall *call) { return hl_each_row(call, concat_row); }

static HlStatus bind_concat_ws(HlBinding *binding, HlError *err) {
    for (size_t i = 1; i < binding->argument_count; i++) {
        const HlType *type = binding->argument_types[i];
        const HlType *element = type->kind == HL_ARRAY ? type->children[0] : type;
        if (!hl_type_is_text(element) && element->kind != HL_VOID) {
            return hl_binding_fail(binding, err,
                                   "argument %zu must be a string or an array of strings, not %s",
                                   i + 1, hl_type_name(binding->arena, type));
        }
    }
    return HL_OK;
}

static void append_elements(HlBuffer *out, HlCell array, HlString separator) {
    for (size_t i = 0; i < hl_cell_length(array); i++) {
        HlCell element = hl_cell_element(array, i);
        hl_buffer_append(out, separator.data, i ? separator.length : 0);
        /* GenericUDFConcatWS skips a NULL argument, but spells out a NULL element. */
        hl_buffer_append_string(out, hl_cell_is_null(element) ? HL_LITERAL("null")
                                                              : hl_cell_string(element));
    }
}

static HlStatus concat_ws_row(HlRow *row) {
    if (hl_arg_is_null(row, 0)) {
        return hl_return_null(row);
    }
    HlString separator = hl_arg_string(row, 0);
    HlBuffer *out = hl_row_buffer(row);
    for (size_t i = 1, written = 0; i < hl_arg_count(row); i++) {
        HlCell part = hl_arg(row, i);
        if (hl_cell_is_null(part)) {
            continue;
        }
        hl_buffer_append(out, separator.data, written++ ? separator.length : 0);
        if (part.vector->type->kind == HL_ARRAY) {
            append_elements(out, part, separator);
        } else {
            hl_buffer_append_string(out, hl_cell_string(part));
        }
    }
    return hl_return_buffer(row);
}

static HlStatus concat_ws_batch(HlCall *call) { return hl_each_row(call, concat_ws_row); }

/* Fills `size` bytes with copies of a piece, of which the last may be cut short. */
static void fill(char *out, size_t size, HlString piece) {
    if (piece.length == 1) {
        memset(out, piece.data[0], size);
        return;
    }
    memcpy(out, piece.data, hl_min(piece.length, size));
    for (size_t filled = piece.length; filled < size; filled *= 2) {
        memcpy(out + filled, out, hl_min(filled, size - filled));
    }
}

static HlStatus return_repeated(HlRow *row, HlString piece, int64_t count) {
    size_t size = count > 0 ? piece.length * (size_t)count : 0;
    char *out = NULL;
    HL_TRY(hl_return_room(row, size, &out));
    fill(out, size, piece);
    return HL_OK;
}

static HlStatus repeat_row(HlRow *row) {
    return return_repeated(row, hl_arg_string(row, 0), hl_arg_integer(row, 1));
}

static HlStatus repeat_batch(HlCall *call) { return hl_each_row(call, repeat_row); }

static HlStatus space_row(HlRow *row) {
    return return_repeated(row, HL_LITERAL(" "), hl_arg_integer(row, 0));
}

static HlStatus space_batch(HlCall *call) { return hl_each_row(call, space_row); }

static void append_padding(HlBuffer *out, HlString padding, size_t unit_count) {
    size_t units = hl_utf16_length(padding);
    size_t size = unit_count / units * padding.length;
    char *room = hl_buffer_reserve(out, size);
    if (room) {
        fill(room, size, padding);
        out->length += size;
        hl_utf16_append_slice(out, padding, 0, unit_count % units);
    }
}

HL_INLINE HlStatus pad(HlRow *row, bool on_left) {
    HlString text = hl_arg_string(row, 0);
    HlString padding = hl_arg_string(row, 2);
    if (padding.length == 0) {
        return hl_return_null(row);
    }
    if (hl_arg_integer(row, 1) < 0) {
        return hl_call_fail(row->call, "the length may not be negative");
    }
    size_t length = (size_t)hl_arg_integer(row, 1);
    if (hl_utf8_is_ascii(text) && hl_utf8_is_ascii(padding)) {
        if (length <= text.length) {
            return hl_return_string(row, hl_string_slice(text, 0, length));
        }
        char *out = NULL;
        HL_TRY(hl_return_room(row, length, &out));
        fill(on_left ? out : out + text.length, length - text.length, padding);
        memcpy(on_left ? out + length - text.length : out, text.data, text.length);
        return HL_OK;
    }
    size_t missing = length - hl_min(length, hl_utf16_length(text));
    HlBuffer *out = hl_row_buffer(row);
    append_padding(out, padding, on_left ? missing : 0);
    hl_utf16_append_slice(out, text, 0, length);
    append_padding(out, padding, on_left ? 0 : missing);
    return hl_return_buffer(row);
}

static HlStatus lpad_row(HlRow *row) { return pad(row, true); }

static HlStatus lpad_batch(HlCall *call) { return hl_each_row(call, lpad_row); }

static HlStatus rpad_row(HlRow *row) { return pad(row, false); }

static HlStatus rpad_batch(HlCall *call) { return hl_each_row(call, rpad_row); }

static HlStatus quote_row(HlRow *row) {
    HlBuffer *out = hl_row_buffer(row);
    hl_buffer_append_byte(out, '\'');
    for (HlString rest = hl_arg_string(row, 0), piece; hl_string_split(&rest, '\'', &piece);) {
        hl_buffer_append_string(out, piece);
        hl_buffer_append_text(out, rest.data ? "\\'" : "'");
    }
    return hl_return_buffer(row);
}

static HlStatus quote_batch(HlCall *call) { return hl_each_row(call, quote_row); }

static HlStatus elt_row(HlRow *row) {
    size_t chosen = hl_arg_is_null(row, 0) ? 0 : (size_t)hl_arg_integer(row, 0);
    return chosen > 0 && chosen < hl_arg_count(row) ? hl_return_cell(row, hl_arg(row, chosen))
                                                    : hl_return_null(row);
}

static HlStatus elt_batch(HlCall *call) { return hl_each_row(call, elt_row); }

const HlFunction hl_concat_functions[] = {
    {
        .signature = "concat(parts primitive...) -> ?",
        .flags = HL_FUNCTION_UNPADDED,
        .bind = bind_concat,
        .run = concat_batch,
        .summary = "The parts joined together; NULL if any is NULL.",
        .example = {"concat('a', 1, 'b')", "a1b"},
    },
    {
        .signature = "concat_ws(separator text, part any, more any...) -> string",
        .flags = HL_FUNCTION_SEES_NULLS,
        .bind = bind_concat_ws,
        .run = concat_ws_batch,
        .summary = "Strings, and arrays of them, joined by a separator. A NULL part is skipped.",
        .example = {"concat_ws('-', 'a', NULL, array('b', 'c'))", "a-b-c"},
    },
    {
        .signature = "repeat(text string, count int) -> string",
        .run = repeat_batch,
        .summary = "That many copies of the text.",
        .example = {"repeat('ab', 3)", "ababab"},
    },
    {
        .signature = "space(count int) -> string",
        .run = space_batch,
        .summary = "That many spaces.",
        .example = {"concat('a', space(2), 'b')", "a  b"},
    },
    {
        .signature = "lpad(text ~string, length int, padding ~string) -> string",
        .run = lpad_batch,
        .summary = "The text, padded on the left or cut short to that length; NULL if the padding "
                   "is empty.",
        .example = {"lpad(7, 3, '0')", "007"},
    },
    {
        .signature = "rpad(text ~string, length int, padding ~string) -> string",
        .run = rpad_batch,
        .summary = "The text, padded on the right or cut short to that length; NULL if the padding "
                   "is empty.",
        .example = {"rpad('a', 4, '.-')", "a.-."},
    },
    {
        .signature = "quote(text ~string) -> string",
        .run = quote_batch,
        .summary = "The text in single quotes, with a backslash before each of its own.",
        .example = {"quote(\"it's\")", "'it\\'s'"},
    },
    {
        .signature = "elt(position ~int, choice ~string, more ~string...) -> string",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = elt_batch,
        .summary = "The choice at that position, counting from 1; NULL if there is none.",
        .example = {"elt(2, 'a', 'b')", "b"},
    },
    {0},
};
