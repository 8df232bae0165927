/* The JSON SerDes, with an object on each line. HCatalog's is Hive's; OpenX's adds some properties.
 */
#include <math.h>

#include "formats/parsed_lines.h"
#include "formats/serdes.h"
#include "formats/text_file.h"
#include "formats/timestamp_formats.h"
#include "functions/row.h"
#include "types/base64.h"
#include "vector/from_json.h"
#include "vector/text.h"

static bool is_openx(const HlFileSchema *schema) {
    return hl_string_starts_with(hl_string(schema->storage->serde), HL_LITERAL("org.openx."));
}

static bool has_raw_binary(const HlFileSchema *schema) {
    return hl_string_equals_ignoring_case(
        hl_string(hl_schema_property(schema, "json.binary.format", "")), "rawstring");
}

/* A row as a struct, whose fields have the names that the members have. */
static const HlType *row_type(const HlFileSchema *schema, HlArena *arena) {
    HlTypeList types = {0};
    HlNameList names = {0};
    for (size_t i = 0; i < schema->columns.count; i++) {
        const char *name = schema->columns.items[i].name;
        HL_APPEND(arena, &types, schema->columns.items[i].type);
        HL_APPEND(arena, &names,
                  is_openx(schema)
                      ? hl_schema_property(schema, hl_arena_printf(arena, "mapping.%s", name), name)
                      : name);
    }
    return hl_type_nested(arena, HL_STRUCT, types.items, names.items, types.count);
}

/* ---- Reading ---- */

typedef struct {
    HlParsedLines base;
    size_t recent_columns[HL_JSON_MAX_RECENT_NAMES]; /* Those of the names that the parser keeps. */
    const HlType *row_type;
    HlJsonParser parser;
    HlJsonRules rules;
    const HlTimestampFormats *timestamp_formats;
    size_t line; /* These two are being read. */
    size_t column;
    bool allows_empty_lines;
    bool allows_malformed_lines;
    bool has_dots_in_keys; /* The member a.b is the column a_b. */
} Reader;

static HlStatus find_column(const Reader *reader, const HlJsonValue *member, size_t likely,
                            size_t *column, HlError *err) {
    HlString name;
    HL_TRY(hl_json_text(member, reader->base.scratch, &name, err));
    if (reader->has_dots_in_keys && memchr(name.data, '.', name.length)) {
        char *copy = hl_string_to_text(reader->base.scratch, name);
        for (char *dot = copy; (dot = strchr(dot, '.'));) {
            *dot = '_';
        }
        name.data = copy;
    }
    *column = hl_json_find_field(reader->row_type, name, likely, &reader->rules);
    return *column != HL_NOT_FOUND || reader->rules.ignores_unknown_fields
               ? HL_OK
               : hl_fail(err, HL_ERROR_RUNTIME, "the table has no column for the member %.*s",
                         HL_STRING_ARGS(name));
}

static HlStatus reject_line(Reader *reader, size_t line, const HlJsonValue *root, HlError *err) {
    HlParsedLines *base = &reader->base;
    HlString text = hl_lines_whole(&base->lines, line);
    if (hl_string_trim(text).length == 0) {
        return reader->allows_empty_lines
                   ? HL_OK
                   : hl_fail(err, HL_ERROR_RUNTIME,
                             "the line is empty; remove it, or SET SERDEPROPERTIES "
                             "('text.null.empty.line'='true')");
    }
    if (!reader->allows_malformed_lines) {
        (void)(root ? hl_fail(err, HL_ERROR_RUNTIME, "the line is not a JSON object")
                    : hl_fail(err, HL_ERROR_RUNTIME, "malformed JSON at byte %zu: %s",
                              reader->parser.position + 1, reader->parser.fault));
        return hl_error_append(err, ". Each line must be one whole object; `jq -c` rewrites a file "
                                    "that is indented, and `jq -c '.[]'` one that is an array");
    }
    for (size_t i = 0; i < base->wanted.count; i++) {
        size_t column = hl_selection_row(base->wanted, i);
        hl_misread_add(
            &base->misread,
            (HlMisread){.line = line,
                        column,
                        base->columns[column].type,
                        text,
                        "The line is not a JSON object, which 'ignore.malformed.json' allows"});
    }
    return HL_OK;
}

static HlStatus parse_line(void *state, size_t line, HlError *err) {
    Reader *reader = state;
    const HlParsedLines *base = &reader->base;
    const HlJsonValue *root = NULL;
    HL_TRY(hl_json_parse(&reader->parser, hl_lines_whole(&base->lines, line), &root, err));
    if (!root || root->kind != HL_JSON_OBJECT) {
        return root && root->kind == HL_JSON_NULL ? HL_OK : reject_line(reader, line, root, err);
    }
    size_t column = HL_NOT_FOUND;
    size_t position = 0;
    reader->line = line;
    for (const HlJsonValue *member = root + 1; member < hl_json_next(root);
         member = hl_json_next(member + 1)) {
        size_t *known = &reader->recent_columns[position++ % HL_JSON_MAX_RECENT_NAMES];
        if (!member->is_recent) {
            HL_TRY(find_column(reader, member, column + 1, known, err));
        }
        reader->column = column = *known;
        if (column != HL_NOT_FOUND && base->columns[column].type &&
            hl_vector_set_json(&base->columns[column], line, member + 1, &reader->rules,
                               base->scratch, err) != HL_OK) {
            return hl_error_append(err, ", in column %s", base->schema->columns.items[column].name);
        }
    }
    return HL_OK;
}

static bool parse_timestamp(void *state, HlString text, HlTime *time) {
    const Reader *reader = state;
    return hl_timestamp_formats_parse(reader->timestamp_formats, text, time);
}

static void note_misread(void *state, const HlType *type, HlString text) {
    Reader *reader = state;
    hl_misread_add(
        &reader->base.misread,
        (HlMisread){.line = reader->line,
                    reader->column,
                    type,
                    text,
                    "The JSON string is no number: declare the column STRING and CAST it",
                    .is_zero = type->kind != HL_DECIMAL});
}

static HlStatus reader_open(void *state, const HlFileSchema *schema, HlSelection wanted,
                            HlArena *arena, HlError *err) {
    Reader *reader = state;
    const HlTimestampFormats *formats = NULL;
    HL_TRY(hl_timestamp_formats(schema, arena, &formats, err));
    *reader = (Reader){
        .base = {schema, wanted, parse_line},
        .row_type = row_type(schema, arena),
        .parser = {.values.arena = arena, .is_lenient = is_openx(schema)},
        .rules = {.ignores_unknown_fields =
                      hl_schema_flag(schema, "text.ignore.extra.fields", true),
                  .stringifies = hl_schema_flag(schema, "json.stringify.complex.fields", true),
                  .reads_positions = !is_openx(schema),
                  .has_raw_binary = has_raw_binary(schema),
                  .parse_timestamp = formats ? parse_timestamp : NULL,
                  .note_misread = note_misread,
                  .context = reader},
        .timestamp_formats = formats,
        .allows_empty_lines = hl_schema_flag(schema, "text.null.empty.line", is_openx(schema)),
        .allows_malformed_lines = is_openx(schema) &&
                                  hl_schema_flag(schema, "ignore.malformed.json", false),
        .has_dots_in_keys = is_openx(schema) && hl_schema_flag(schema, "dots.in.keys", false)};
    hl_json_expect_alike(&reader->parser);
    return hl_parsed_lines_open(&reader->base, '\n', arena, err);
}

/* ---- Writing, as HiveJsonWriter does ---- */

typedef struct {
    const HlType *row_type;
    bool has_raw_binary;
} Encoder;

static void write_primitive(const Encoder *encoder, HlCell value, bool is_name, HlBuffer *out) {
    const HlType *type = value.vector->type;
    if (type->kind == HL_BINARY && encoder->has_raw_binary) {
        hl_json_write_string(hl_cell_string(value), out);
        return;
    }
    bool has_own_quotes = hl_type_is_text(type) || hl_type_is_datetime(type);
    bool is_bare = type->kind <= HL_DECIMAL ||
                   (hl_type_is_floating(type) && isfinite(hl_cell_double(value)));
    const char *quote = has_own_quotes || (is_bare && !is_name) ? "" : "\"";
    hl_buffer_append_text(out, quote);
    if (type->kind == HL_BINARY) {
        hl_base64_encode(hl_cell_string(value), out);
    } else if (type->kind == HL_DECIMAL) {
        char digits[HL_SCALAR_TEXT_SIZE];
        hl_buffer_append(out, digits,
                         hl_format_decimal(hl_decimal_normalize(hl_cell_decimal(value)), digits));
    } else {
        hl_cell_write_json(value, out);
    }
    hl_buffer_append_text(out, quote);
}

static void write_value(const Encoder *encoder, HlCell value, HlBuffer *out) {
    const HlType *type = value.vector->type;
    if (hl_cell_is_null(value)) {
        hl_buffer_append_text(out, "null");
        return;
    }
    if (!hl_type_is_nested(type)) {
        write_primitive(encoder, value, false, out);
        return;
    }
    size_t count = type->kind == HL_UNION    ? 1
                   : type->kind == HL_STRUCT ? type->child_count
                                             : hl_cell_length(value);
    hl_buffer_append_byte(out, type->kind == HL_ARRAY ? '[' : '{');
    for (size_t i = 0; i < count; i++) {
        hl_buffer_append(out, ",", i > 0);
        size_t field = type->kind == HL_UNION ? (size_t)hl_cell_integer(value) : i;
        if (type->kind == HL_UNION) {
            hl_buffer_printf(out, "\"%zu\"", field);
        } else if (type->kind == HL_STRUCT) {
            hl_json_write_string(hl_string(type->names[i]), out);
        } else if (type->kind == HL_MAP && hl_cell_is_null(hl_cell_element(value, i))) {
            hl_buffer_append_text(out, "\"null\"");
        } else if (type->kind == HL_MAP) {
            write_primitive(encoder, hl_cell_element(value, i), true, out);
        }
        hl_buffer_append(out, ":", type->kind != HL_ARRAY);
        write_value(encoder,
                    type->kind == HL_ARRAY ? hl_cell_element(value, i)
                    : type->kind == HL_MAP ? hl_cell_map_value(value, i)
                                           : hl_cell_field(value, field),
                    out);
    }
    hl_buffer_append_byte(out, type->kind == HL_ARRAY ? ']' : '}');
}

static HlStatus encode_row(HlRow *row) {
    const Encoder *encoder = row->call->binding->data;
    HlBuffer *out = hl_row_buffer(row);
    for (size_t i = 0; i < hl_arg_count(row); i++) {
        hl_buffer_append_byte(out, i > 0 ? ',' : '{');
        hl_json_write_string(hl_string(encoder->row_type->names[i]), out);
        hl_buffer_append_byte(out, ':');
        write_value(encoder, hl_arg(row, i), out);
    }
    hl_buffer_append_text(out, "}\n");
    return hl_return_buffer(row);
}

static HlStatus encode_batch(HlCall *call) { return hl_each_row(call, encode_row); }

static HlStatus bind_encoder(const HlFileSchema *schema, HlBinding *binding, HlError *) {
    Encoder encoder = {row_type(schema, binding->arena), has_raw_binary(schema)};
    binding->run = encode_batch;
    binding->data = hl_arena_copy(binding->arena, &encoder, sizeof encoder);
    return HL_OK;
}

const HlFormat hl_json_format = {HL_FILE_TEXT,
                                 &(const HlReaderDef)HL_PARSED_LINES_READER(Reader, reader_open),
                                 &(const HlWriterDef)HL_TEXT_WRITER(bind_encoder)};
