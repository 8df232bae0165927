#include "formats/delimited.h"
#include "formats/text_file.h"
#include "functions/row.h"
#include "types/base64.h"
#include "vector/text.h"

typedef struct {
    const HlFileSchema *schema;
    HlDelimitedOptions options;
    bool allows_delimiters;
    bool is_plain; /* Each value is written as its own text, unless that holds a delimiter. */
} Encoder;

typedef struct {
    const Encoder *encoder;
    HlBuffer *out;
    size_t column;
    HlCall *call;
} Encoding;

/* A quick test that lets most values through. It is a loop that the compiler can vectorise. */
static bool may_need_escapes(const HlDelimitedOptions *options, HlString text) {
    char field = options->separators[0];
    char item = options->separators[1];
    char key = options->separators[2];
    char escape = options->escape;
    unsigned char found = 0;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        found |= (unsigned char)(((unsigned char)byte < ' ') | (byte == field) | (byte == item) |
                                 (byte == key) | (byte == escape));
    }
    return found;
}

static HlStatus refuse(const Encoding *encoding, char byte) {
    const char *column = encoding->encoder->schema->columns.items[encoding->column].name;
    if (byte == '\n' || byte == '\r') {
        (void)hl_fail(
            encoding->call->err, HL_ERROR_RUNTIME,
            "a value for column %s holds a line break, which would split its row in a text file",
            column);
    } else {
        (void)hl_fail(encoding->call->err, HL_ERROR_RUNTIME,
                      byte > ' ' ? "a value for column %s holds the delimiter '%c', which would "
                                   "shift what follows it in a text file"
                                 : "a value for column %s holds the delimiter '\\%03o', which "
                                   "would shift what follows it in a text file",
                      column, (unsigned char)byte);
    }
    return hl_error_append(encoding->call->err,
                           ". Give the table ESCAPED BY '\\\\', store it as PARQUET or ORC, or "
                           "SET " HL_ALLOW_DELIMITERS "=true to write it raw, as Hive does");
}

/* Rewrites the text that has just been written from `start`, if it would not read back whole. */
static HlStatus protect(const Encoding *encoding, size_t start, size_t level, bool can_escape) {
    const HlDelimitedOptions *options = &encoding->encoder->options;
    HlBuffer *out = encoding->out;
    HlString text = {out->data + start, out->length - start};
    if (!may_need_escapes(options, text)) {
        return HL_OK;
    }
    can_escape &= options->has_escape;
    char *copy = hl_arena_try_allocate(encoding->call->arena, text.length, encoding->call->err);
    if (!copy) {
        return HL_FAILED;
    }
    memcpy(copy, text.data, text.length);
    out->length = start;
    for (size_t i = 0; i < text.length; i++) {
        char byte = copy[i];
        bool ends_line = byte == '\n' || byte == '\r';
        bool is_harmful = ends_line || memchr(options->separators, byte, level);
        if (can_escape && (is_harmful || byte == options->escape)) {
            hl_buffer_append_byte(out, options->escape);
            if (ends_line) {
                byte = byte == '\n' ? 'n' : 'r';
            }
        } else if (is_harmful && !encoding->encoder->allows_delimiters) {
            return refuse(encoding, byte);
        }
        hl_buffer_append_byte(out, byte);
    }
    return HL_OK;
}

static HlStatus write_value(const Encoding *encoding, HlCell value, size_t level);

static HlStatus write_nested(const Encoding *encoding, HlCell value, size_t level) {
    const HlType *type = value.vector->type;
    const char *separators = encoding->encoder->options.separators;
    if (type->kind == HL_UNION) {
        hl_buffer_printf(encoding->out, "%d%c", (int)hl_cell_integer(value), separators[level]);
        return write_value(encoding, hl_cell_field(value, (size_t)hl_cell_integer(value)),
                           level + 1);
    }
    size_t count = type->kind == HL_STRUCT ? type->child_count : hl_cell_length(value);
    for (size_t i = 0; i < count; i++) {
        hl_buffer_append(encoding->out, &separators[level], i > 0);
        HL_TRY(write_value(
            encoding, type->kind == HL_STRUCT ? hl_cell_field(value, i) : hl_cell_element(value, i),
            level + 1 + (type->kind == HL_MAP)));
        if (type->kind == HL_MAP) {
            hl_buffer_append_byte(encoding->out, separators[level + 1]);
            HL_TRY(write_value(encoding, hl_cell_map_value(value, i), level + 2));
        }
    }
    return HL_OK;
}

static HlStatus write_value(const Encoding *encoding, HlCell value, size_t level) {
    const HlType *type = value.vector->type;
    size_t start = encoding->out->length;
    if (hl_cell_is_null(value)) {
        hl_buffer_append_string(encoding->out, encoding->encoder->options.null_text);
        return HL_OK;
    }
    bool has_json = encoding->encoder->options.has_json;
    if (hl_type_is_nested(type) && !has_json) {
        return write_nested(encoding, value, level);
    }
    if (type->kind == HL_BINARY && encoding->encoder->options.has_base64 && !has_json) {
        HlBuffer *out = encoding->out;
        hl_base64_encode(hl_cell_string(value), out);
        while (out->length > start && out->data[out->length - 1] == '=') {
            out->length--; /* LazyUtils writes no padding. */
        }
    } else {
        hl_cell_write_text(value, encoding->out);
    }
    return encoding->out->length > start ? protect(encoding, start, level, hl_type_is_text(type))
                                         : HL_OK;
}

static HlStatus end_long_field(const Encoding *encoding, size_t start, bool is_last) {
    HlString delimiter = encoding->encoder->options.long_delimiter;
    size_t end = encoding->out->length;
    HlString row;
    hl_buffer_append(encoding->out, delimiter.data, is_last ? 0 : delimiter.length);
    HL_TRY(hl_buffer_finish(encoding->out, &row, encoding->call->err));
    if (hl_string_find(row, delimiter, start) >= end || encoding->encoder->allows_delimiters) {
        return HL_OK;
    }
    return hl_fail(encoding->call->err, HL_ERROR_RUNTIME,
                   "a value for column %s would be split at the delimiter '%.*s'. Choose another, "
                   "or SET " HL_ALLOW_DELIMITERS "=true to write it raw, as Hive does",
                   encoding->encoder->schema->columns.items[encoding->column].name,
                   HL_STRING_ARGS(delimiter));
}

static HlStatus encode_row(HlRow *row) {
    Encoding encoding = {
        .encoder = row->call->binding->data, .out = hl_row_buffer(row), .call = row->call};
    const HlDelimitedOptions *options = &encoding.encoder->options;
    for (; encoding.column < hl_arg_count(row); encoding.column++) {
        size_t start = encoding.out->length;
        bool is_last = encoding.column + 1 == hl_arg_count(row);
        HL_TRY(write_value(&encoding, hl_arg(row, encoding.column), 1));
        if (HL_UNLIKELY(options->long_delimiter.data)) {
            HL_TRY(end_long_field(&encoding, start, is_last));
        } else {
            hl_buffer_append(encoding.out, options->separators, !is_last);
        }
    }
    hl_buffer_append_byte(encoding.out, '\n');
    return hl_return_buffer(row);
}

/* ---- Plain rows, which are written side by side and then checked all at once ---- */

static size_t count_delimiters(HlString text, char delimiter) {
    enum { CHUNK_SIZE = 240 }; /* Counts that fit in a byte vectorise best. */
    size_t total = 0;
    for (; text.length > 0; text = hl_string_skip(text, hl_min(text.length, CHUNK_SIZE))) {
        uint8_t count = 0;
        for (size_t i = 0; i < hl_min(text.length, CHUNK_SIZE); i++) {
            count += (text.data[i] == delimiter) | (text.data[i] == '\n') | (text.data[i] == '\r');
        }
        total += count;
    }
    return total;
}

static HlStatus encode_plain_rows(HlCall *call, bool *is_done) {
    const Encoder *encoder = call->binding->data;
    HlBuffer *out = &call->buffer;
    HlString *lines = call->result->strings;
    out->length = 0;
    for (size_t row = 0; row < call->row_count; row++) {
        size_t start = out->length;
        for (size_t column = 0; column < call->argument_count; column++) {
            HlCell value = {&call->arguments[column], row};
            if (hl_cell_is_null(value)) {
                hl_buffer_append_string(out, encoder->options.null_text);
            } else {
                hl_cell_write_text(value, out);
            }
            hl_buffer_append_byte(
                out,
                (char)(column + 1 < call->argument_count ? encoder->options.separators[0] : '\n'));
        }
        lines[row].length = out->length - start;
    }
    HlString text;
    HL_TRY(hl_buffer_finish(out, &text, call->err));
    *is_done = encoder->allows_delimiters ||
               count_delimiters(text, encoder->options.separators[0]) ==
                   call->row_count * call->argument_count;
    for (size_t row = 0; row < call->row_count; text.data += lines[row++].length) {
        lines[row].data = text.data;
    }
    return HL_OK;
}

static HlStatus encode_batch(HlCall *call) {
    bool is_done = false;
    if (((const Encoder *)call->binding->data)->is_plain) {
        HL_TRY(encode_plain_rows(call, &is_done));
    }
    return is_done ? HL_OK : hl_each_row(call, encode_row);
}

static HlStatus bind_encoder(const HlFileSchema *schema, HlBinding *binding, HlError *err) {
    Encoder *encoder = HL_NEW(binding->arena, Encoder);
    encoder->schema = schema;
    encoder->allows_delimiters = hl_text_allows_delimiters(schema);
    binding->run = encode_batch;
    binding->data = encoder;
    HL_TRY(hl_delimited_options(schema, &encoder->options, err));
    encoder->is_plain = !encoder->options.has_escape && !encoder->options.long_delimiter.data;
    for (size_t i = 0; i < schema->columns.count; i++) {
        const HlType *type = schema->columns.items[i].type;
        encoder->is_plain &= !hl_type_is_nested(type) && type->kind != HL_BINARY;
    }
    return HL_OK;
}

const HlWriterDef hl_delimited_writer = HL_TEXT_WRITER(bind_encoder);
