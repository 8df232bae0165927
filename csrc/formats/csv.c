/* OpenCSVSerde: one line to a row, and every column a STRING. */
#include "base/bytes.h"
#include "base/utf8.h"
#include "formats/parsed_lines.h"
#include "formats/serdes.h"
#include "formats/text_file.h"
#include "functions/row.h"
#include "vector/text.h"

/* Each is one character. */
typedef struct {
    HlString separator;
    HlString quote;
    HlString escape;
} Dialect;

static HlStatus read_character(const HlFileSchema *schema, const char *key, const char *fallback,
                               HlString *character, HlError *err) {
    *character = hl_string(hl_schema_property(schema, key, fallback));
    character->length = hl_utf8_offset(*character, 1);
    return character->length > 0
               ? HL_OK
               : hl_fail(err, HL_ERROR_SEMANTIC, "OpenCSVSerde's %s must be a character", key);
}

static HlStatus read_dialect(const HlFileSchema *schema, Dialect *dialect, HlError *err) {
    HL_TRY(read_character(schema, "separatorChar", ",", &dialect->separator, err));
    HL_TRY(read_character(schema, "quoteChar", "\"", &dialect->quote, err));
    return read_character(schema, "escapeChar", "\"", &dialect->escape, err);
}

static HlStatus define(const HlFileSchema *schema, HlArena *arena, HlColumnDefinitionList *columns,
                       HlError *err) {
    *columns = (HlColumnDefinitionList){0};
    for (size_t i = 0; i < schema->columns.count; i++) {
        HlColumnDefinition column = schema->columns.items[i];
        column.type = hl_type(HL_STRING);
        HL_APPEND(arena, columns, column);
    }
    return read_dialect(schema, &(Dialect){0}, err);
}

HL_INLINE bool starts_with(HlString text, HlString character) {
    return text.length > 0 && text.data[0] == character.data[0] &&
           (character.length == 1 || hl_string_starts_with(text, character));
}

/* A bit for each byte that could start a mark: a quote, an escape or a separator. */
HL_INLINE unsigned find_marks(const Dialect *dialect, HlBytes bytes) {
    return hl_bytes_mask((bytes == dialect->quote.data[0]) | (bytes == dialect->escape.data[0]) |
                         (bytes == dialect->separator.data[0]));
}

/* ---- Reading ---- */

typedef struct {
    HlParsedLines base;
    Dialect dialect;
    size_t needed_count; /* Of a line's fields, up to the last that is wanted. */
} Reader;

HL_INLINE void store(const Reader *reader, size_t line, size_t column, HlString field) {
    HlVector *target = &reader->base.columns[column];
    if (column < reader->base.schema->columns.count && target->type) {
        target->strings[line] = field;
        hl_bit_set(target->validity, line);
    }
}

/* The first byte that could start a mark, or `end`. Lines are padded. */
HL_INLINE const char *find_special(const Dialect *dialect, const char *at, const char *end) {
    for (; at < end; at += HL_BYTES_SIZE) {
        unsigned stops = find_marks(dialect, hl_bytes_load(at));
        if (stops) {
            at += __builtin_ctz(stops);
            break;
        }
    }
    return at < end ? at : end;
}

HL_INLINE HlBytes first_places(size_t count) {
    return (HlBytes){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} < (signed char)count;
}

/* The first bytes of the quote and the escape, by value, so that they stay in registers. */
typedef struct {
    char quote;
    char escape;
} Marks;

/* Most fields are what lies between the separators that the line reader found, less two quotes. */
HL_INLINE bool unwrap(Marks marks, HlString *field) {
    if (field->length >= 2 && field->data[0] == marks.quote &&
        field->data[field->length - 1] == marks.quote) {
        *field = hl_string_slice(*field, 1, field->length - 1);
    }
    HlBytes found = {0};
    size_t start = 0;
    for (; start + HL_BYTES_SIZE < field->length; start += HL_BYTES_SIZE) {
        HlBytes bytes = hl_bytes_load(field->data + start);
        found |= (bytes == marks.quote) | (bytes == marks.escape);
    }
    HlBytes last = hl_bytes_load(field->data + start);
    found |= ((last == marks.quote) | (last == marks.escape)) & first_places(field->length - start);
    return !hl_bytes_mask(found);
}

/* Whether the fields in `text` surely close their quotes, so that they need not be parsed. */
HL_INLINE bool is_balanced(Marks marks, HlString text) {
    size_t whole = text.length - (text.length % HL_BYTES_SIZE);
    HlBytes last = hl_bytes_load(text.data + whole);
    HlBytes inside = first_places(text.length - whole);
    HlBytes quotes = (last == marks.quote) & inside;
    HlBytes escapes = (last == marks.escape) & inside;
    for (size_t i = 0; i < whole; i += HL_BYTES_SIZE) {
        HlBytes bytes = hl_bytes_load(text.data + i);
        quotes ^= bytes == marks.quote;
        escapes |= bytes == marks.escape;
    }
    return !hl_bytes_mask(escapes) && !__builtin_parity(hl_bytes_mask(quotes));
}

/* opencsv's CSVParser, whose states these are. */
typedef struct {
    const Dialect *dialect;
    HlString line;
    HlString rest;
    bool is_in_quotes;
    bool is_in_field;
    char *field;
    size_t length;
} Parser;

static bool is_at(const Parser *parser, HlString character) {
    return starts_with(parser->rest, character);
}

static bool accept(Parser *parser, HlString character) {
    bool is_there = is_at(parser, character);
    parser->rest = hl_string_skip(parser->rest, is_there ? character.length : 0);
    return is_there;
}

static void keep(Parser *parser, HlString text) {
    memcpy(parser->field + parser->length, text.data, text.length);
    parser->length += text.length;
}

/* A quote in the middle of a field is kept, unless it is among the line's first three characters.
 */
static void take_quote(Parser *parser) {
    const Dialect *dialect = parser->dialect;
    HlString before = {parser->line.data,
                       parser->line.length - parser->rest.length - dialect->quote.length};
    bool is_doubled = (parser->is_in_quotes || parser->is_in_field) &&
                      accept(parser, dialect->quote);
    parser->is_in_field = !parser->is_in_field;
    if (is_doubled) {
        keep(parser, dialect->quote);
        return;
    }
    parser->is_in_quotes = !parser->is_in_quotes;
    if (hl_utf8_offset(before, 2) == before.length ||
        hl_string_ends_with(before, dialect->separator) || parser->rest.length == 0 ||
        is_at(parser, dialect->separator)) {
        return;
    }
    if (parser->length > 0 &&
        hl_string_trim((HlString){parser->field, parser->length}).length == 0) {
        parser->length = 0;
    } else {
        keep(parser, dialect->quote);
    }
}

/* False at the end of the line. */
static bool take_field(Parser *parser) {
    const Dialect *dialect = parser->dialect;
    while (parser->rest.length > 0) {
        if (accept(parser, dialect->escape)) {
            parser->is_in_field = true;
            HlString escapable[] = {dialect->quote, dialect->escape, dialect->separator};
            for (size_t i = 0; i < HL_COUNT_OF(escapable); i++) {
                if (accept(parser, escapable[i])) {
                    keep(parser, escapable[i]);
                    break;
                }
            }
        } else if (accept(parser, dialect->quote)) {
            take_quote(parser);
        } else if (!parser->is_in_quotes && accept(parser, dialect->separator)) {
            return true;
        } else {
            HlString rest = parser->rest;
            const char *end = find_special(dialect, rest.data + 1, rest.data + rest.length);
            keep(parser, (HlString){rest.data, (size_t)(end - rest.data)});
            parser->rest = hl_string_skip(rest, (size_t)(end - rest.data));
            parser->is_in_field = true;
        }
    }
    return false;
}

/* Takes the field at the start of `*rest`, which is left absent after the last one. */
static HlStatus parse_field(const Reader *reader, HlString line, HlString *rest, char **room,
                            HlString *field, HlError *err) {
    if (!*room && !(*room = hl_arena_try_allocate(reader->base.scratch, rest->length, err))) {
        return HL_FAILED;
    }
    Parser parser = {&reader->dialect, line, *rest, .field = *room};
    *rest = take_field(&parser) ? parser.rest : (HlString){0};
    *field = (HlString){parser.field, parser.length};
    *room += parser.length;
    return parser.is_in_quotes
               ? hl_fail(err, HL_ERROR_RUNTIME,
                         "a quoted field is not closed. As in Hive, a field cannot hold a line "
                         "break, and a backslash escapes the quote after it")
               : HL_OK;
}

HL_INLINE HlStatus split(const Reader *reader, size_t line, size_t *count, HlError *err) {
    const HlLines lines = reader->base.lines;
    const Dialect *dialect = &reader->dialect;
    const Marks marks = {dialect->quote.data[0], dialect->escape.data[0]};
    bool has_plain_bytes = dialect->separator.length == 1 && dialect->quote.length == 1;
    HlString text = hl_lines_whole(&lines, line);
    char *room = NULL;
    uint32_t next = lines.starts[line] + 1; /* The first separator in the rest. */
    *count = 0;
    for (HlString rest = text; rest.data; ++*count) {
        if (has_plain_bytes && *count == reader->needed_count && is_balanced(marks, rest)) {
            break;
        }
        while (lines.text + lines.positions[next] < rest.data) {
            next++;
        }
        size_t length = (size_t)(lines.text + lines.positions[next] - rest.data);
        HlString field = {rest.data, length};
        if (has_plain_bytes && unwrap(marks, &field)) {
            rest = length < rest.length ? hl_string_skip(rest, length + 1) : (HlString){0};
        } else {
            HlString after = rest; /* So that only these two need be in memory. */
            HlString parsed;
            HL_TRY(parse_field(reader, text, &after, &room, &parsed, err));
            rest = after;
            field = parsed;
        }
        store(reader, line, *count, field);
    }
    return HL_OK;
}

HL_VECTORIZED static HlStatus parse_line(void *state, size_t line, HlError *err) {
    Reader *reader = state;
    HlParsedLines *base = &reader->base;
    HlString text = hl_lines_whole(&base->lines, line);
    size_t count = 0;
    if (text.length == 0) {
        return HL_OK;
    }
    HL_TRY(split(reader, line, &count, err));
    for (size_t i = 0; count == 1 && i < base->wanted.count; i++) {
        size_t column = hl_selection_row(base->wanted, i);
        const char *delimiter = column > 0 ? hl_likely_delimiter(text) : NULL;
        if (delimiter) {
            const char *cause = base->misread.count
                                    ? ""
                                    : hl_arena_printf(base->scratch,
                                                      "The line has none of the table's separator: "
                                                      "SET SERDEPROPERTIES ('separatorChar'='%s')",
                                                      delimiter);
            hl_misread_add(&base->misread,
                           (HlMisread){.line = line, column, hl_type(HL_STRING), text, cause});
        }
    }
    return HL_OK;
}

static HlStatus reader_open(void *state, const HlFileSchema *schema, HlSelection wanted,
                            HlArena *arena, HlError *err) {
    Reader *reader = state;
    Dialect *dialect = &reader->dialect;
    HL_TRY(read_dialect(schema, dialect, err));
    if (hl_string_equals(dialect->escape, HL_LITERAL("\""))) {
        dialect->escape = HL_LITERAL("\\");
    }
    if (hl_string_equals(dialect->separator, dialect->quote) ||
        hl_string_equals(dialect->separator, dialect->escape) ||
        hl_string_equals(dialect->quote, dialect->escape)) {
        return hl_fail(err, HL_ERROR_RUNTIME,
                       "OpenCSVSerde's separatorChar, quoteChar and escapeChar must all differ");
    }
    for (size_t i = 0; i < wanted.count; i++) {
        reader->needed_count = hl_max(reader->needed_count, hl_selection_row(wanted, i) + 1);
    }
    reader->base = (HlParsedLines){schema, wanted, parse_line};
    return hl_parsed_lines_open(&reader->base, dialect->separator.data[0], arena, err);
}

/* ---- Writing ---- */

typedef struct {
    const HlFileSchema *schema;
    Dialect dialect;
    bool quotes_all;
    bool allows_line_breaks;
} Encoder;

/* How many of the first bytes are neither a line break nor the start of a mark. */
HL_INLINE size_t count_plain(const Dialect *dialect, HlString text) {
    for (size_t start = 0; start < text.length; start += HL_BYTES_SIZE) {
        char spare[HL_BYTES_SIZE];
        HlBytes bytes =
            hl_bytes_load(hl_bytes_padded(hl_string_skip(text, start), sizeof spare, spare));
        unsigned stops = find_marks(dialect, bytes) | hl_bytes_match_any(bytes, "\r\n");
        if (stops) {
            return hl_min(start + (size_t)__builtin_ctz(stops), text.length);
        }
    }
    return text.length;
}

HL_INLINE void write_character(HlString character, HlBuffer *out) {
    if (character.length == 1) {
        hl_buffer_append_byte(out, character.data[0]);
    } else {
        hl_buffer_append_string(out, character);
    }
}

static bool has_mark(const Dialect *dialect, HlString text) {
    return hl_string_find(text, dialect->quote, 0) != HL_NOT_FOUND ||
           hl_string_find(text, dialect->escape, 0) != HL_NOT_FOUND ||
           hl_string_find(text, dialect->separator, 0) != HL_NOT_FOUND;
}

/* False if it holds a line break. */
static bool write_field(const Encoder *encoder, HlString text, HlBuffer *out) {
    const Dialect *dialect = &encoder->dialect;
    size_t count = count_plain(dialect, text);
    bool is_quoted = encoder->quotes_all || (count < text.length && has_mark(dialect, text));
    bool is_one_line = true;
    if (is_quoted) {
        write_character(dialect->quote, out);
    }
    for (; count < text.length; count = 1 + count_plain(dialect, hl_string_skip(text, 1))) {
        hl_buffer_append(out, text.data, count);
        text = hl_string_skip(text, count);
        is_one_line &= text.data[0] != '\n' && text.data[0] != '\r';
        if (starts_with(text, dialect->quote) || starts_with(text, dialect->escape)) {
            write_character(dialect->escape, out);
        }
    }
    hl_buffer_append_string(out, text);
    if (is_quoted) {
        write_character(dialect->quote, out);
    }
    return is_one_line;
}

static HlStatus encode_row(HlRow *row) {
    const Encoder *encoder = row->call->binding->data;
    HlBuffer *out = hl_row_buffer(row);
    HlBuffer printed = {.arena = row->call->arena};
    for (size_t i = 0; i < hl_arg_count(row); i++) {
        if (i > 0) {
            write_character(encoder->dialect.separator, out);
        }
        if (hl_arg_is_null(row, i)) {
            continue;
        }
        HlString text;
        if (hl_arg_type(row, i)->kind == HL_STRING) {
            text = hl_arg_string(row, i);
        } else {
            printed.length = 0;
            hl_cell_write_text(hl_arg(row, i), &printed);
            HL_TRY(hl_buffer_finish(&printed, &text, row->call->err));
        }
        if (!write_field(encoder, text, out) && !encoder->allows_line_breaks) {
            return hl_fail(
                row->call->err, HL_ERROR_RUNTIME,
                "a value for column %s holds a line break, which would split its row even in "
                "quotes. Store the table as PARQUET or ORC, or SET " HL_ALLOW_DELIMITERS
                "=true to write it raw, as Hive does",
                encoder->schema->columns.items[i].name);
        }
    }
    hl_buffer_append_byte(out, '\n');
    return hl_return_buffer(row);
}

static HlStatus encode_batch(HlCall *call) { return hl_each_row(call, encode_row); }

static HlStatus bind_encoder(const HlFileSchema *schema, HlBinding *binding, HlError *err) {
    Encoder *encoder = HL_NEW(binding->arena, Encoder);
    *encoder = (Encoder){schema, .quotes_all = hl_schema_flag(schema, "applyQuotesToAll", true),
                         .allows_line_breaks = hl_text_allows_delimiters(schema)};
    binding->run = encode_batch;
    binding->data = encoder;
    return read_dialect(schema, &encoder->dialect, err);
}

const HlFormat hl_csv_format = {HL_FILE_TEXT,
                                &(const HlReaderDef)HL_PARSED_LINES_READER(Reader, reader_open),
                                &(const HlWriterDef)HL_TEXT_WRITER(bind_encoder), define};
