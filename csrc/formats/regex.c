/* RegexSerDe: each column is a group of a pattern that the whole line must match. */
#include "functions/regex.h"

#include "formats/parsed_lines.h"
#include "formats/serdes.h"
#include "formats/text_file.h"
#include "vector/text.h"

typedef struct {
    HlParsedLines base;
    HlRegex *regex;
} Reader;

static HlStatus compile(const HlFileSchema *schema, HlArena *arena, HlRegex **regex, HlError *err) {
    const char *pattern = hl_schema_property(schema, "input.regex", NULL);
    if (!pattern) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "RegexSerDe needs the SerDe property 'input.regex'");
    }
    bool ignores_case = hl_schema_flag(schema, "input.regex.case.insensitive", false);
    *regex =
        hl_regex_new(arena, schema->environment,
                     HL_REGEX_WHOLE | HL_REGEX_DOT_ALL | (ignores_case ? HL_REGEX_IGNORE_CASE : 0));
    return hl_regex_compile(*regex, hl_string(pattern), err);
}

static HlStatus define(const HlFileSchema *schema, HlArena *arena, HlColumnDefinitionList *columns,
                       HlError *err) {
    for (size_t i = 0; i < columns->count; i++) {
        if (hl_type_is_nested(columns->items[i].type)) {
            return hl_fail(
                err, HL_ERROR_SEMANTIC,
                "RegexSerDe doesn't allow column %s with type %s; its types must be primitive",
                columns->items[i].name, hl_type_name(arena, columns->items[i].type));
        }
    }
    HlRegex *regex = NULL;
    return compile(schema, arena, &regex, err);
}

/* As Java's valueOf methods: an integer has no fraction, and all but "true" is false. */
static bool convert(HlVector *target, size_t line, HlString text) {
    if (target->type->kind == HL_BOOLEAN) {
        text = text.data && hl_string_equals_ignoring_case(text, "true") ? text
                                                                         : HL_LITERAL("false");
    }
    if (!text.data) {
        return true;
    }
    return !(hl_type_is_integer(target->type) && memchr(text.data, '.', text.length)) &&
           hl_vector_parse_slot(target, line, text, HL_TEXT_FIELD);
}

static HlStatus parse_line(void *state, size_t line, HlError *err) {
    Reader *reader = state;
    HlParsedLines *base = &reader->base;
    HlString text = hl_lines_whole(&base->lines, line);
    bool is_matched = false;
    if (base->wanted.count == 0) {
        return HL_OK;
    }
    HL_TRY(hl_regex_start(reader->regex, &text, base->scratch, err));
    HL_TRY(hl_regex_find(reader->regex, &is_matched, err));
    for (size_t i = 0; i < base->wanted.count; i++) {
        size_t column = hl_selection_row(base->wanted, i);
        HlVector *target = &base->columns[column];
        HlString value = is_matched ? hl_regex_group(reader->regex, column + 1) : text;
        if (!(is_matched && convert(target, line, value)) && value.length > 0) {
            hl_misread_add(
                &base->misread,
                (HlMisread){
                    .line = line,
                    column,
                    target->type,
                    value,
                    is_matched
                        ? "The group is not a value of that type: declare the column STRING and "
                          "convert it"
                        : "The line does not match 'input.regex', which must match all of it"});
        }
    }
    return HL_OK;
}

static HlStatus reader_open(void *state, const HlFileSchema *schema, HlSelection wanted,
                            HlArena *arena, HlError *err) {
    Reader *reader = state;
    HL_TRY(compile(schema, arena, &reader->regex, err));
    if (hl_regex_group_count(reader->regex) != schema->columns.count) {
        return hl_fail(err, HL_ERROR_RUNTIME,
                       "Number of matching groups doesn't match the number of columns: "
                       "'input.regex' has %zu, and the table %zu",
                       hl_regex_group_count(reader->regex), schema->columns.count);
    }
    reader->base = (HlParsedLines){schema, wanted, parse_line};
    return hl_parsed_lines_open(&reader->base, '\n', arena, err);
}

static HlStatus bind_encoder(const HlFileSchema *, HlBinding *, HlError *err) {
    return hl_fail(err, HL_ERROR_SEMANTIC,
                   "RegexSerDe can only read; LOAD DATA into the table, or write to another");
}

const HlFormat hl_regex_format = {HL_FILE_TEXT,
                                  &(const HlReaderDef)HL_PARSED_LINES_READER(Reader, reader_open),
                                  &(const HlWriterDef)HL_TEXT_WRITER(bind_encoder), define};
