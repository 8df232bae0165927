#include "formats/delimited.h"

#include "base/utf8.h"

/* A number names a byte; otherwise only the first character counts, and only its low byte. */
static char byte_named(const char *text, char fallback) {
    HlString name = hl_string(text ? text : "");
    int64_t number = 0;
    if (name.length == 0) {
        return fallback;
    }
    if (!strchr(text, '.') && hl_parse_integer(name, &number) &&
        number == hl_integer_wrap(number, HL_TINYINT)) {
        return (char)number;
    }
    size_t position = 0;
    return (char)hl_utf8_next(name, &position);
}

static size_t levels_of(const HlType *type) {
    size_t deepest = 0;
    for (size_t i = 0; i < type->child_count; i++) {
        deepest = hl_max(deepest, levels_of(type->children[i]));
    }
    return deepest + hl_type_is_nested(type) + (type->kind == HL_MAP);
}

static bool is_enabled(const HlFileSchema *schema, const char *key) {
    return hl_string_equals_ignoring_case(hl_string(hl_schema_property(schema, key, "")), "true");
}

HlStatus hl_delimited_options(const HlFileSchema *schema, HlDelimitedOptions *options,
                              HlError *err) {
    const char *escape = hl_schema_property(schema, "escape.delim", NULL);
    *options = (HlDelimitedOptions){
        .separators = {1,  2,  3,  4,  5,  6,  7,  8,  11, 14, 15, 16,
                       17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 28, 29},
        .null_text = hl_string(hl_schema_property(schema, "serialization.null.format", "\\N")),
        .has_escape = escape != NULL,
        .escape = byte_named(escape, '\\'),
        .escapes_line_ends = is_enabled(schema, "serialization.escape.crlf"),
        .last_column_takes_rest = is_enabled(schema, "serialization.last.column.takes.rest"),
    };
    /* Hive 2 wrote the collection's key with this misspelling. */
    const char *given[] = {
        hl_schema_property(schema, "field.delim",
                           hl_schema_property(schema, "serialization.format", NULL)),
        hl_schema_property(schema, "collection.delim",
                           hl_schema_property(schema, "colelction.delim", NULL)),
        hl_schema_property(schema, "mapkey.delim", NULL),
    };
    for (size_t i = 0; i < HL_COUNT_OF(given); i++) {
        options->separators[i] = byte_named(given[i], options->separators[i]);
    }
    for (size_t i = 0; i < schema->columns.count; i++) {
        if (levels_of(schema->columns.items[i].type) >= HL_DELIMITER_LEVELS) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "column %s nests more deeply than the %d levels that delimited text has "
                           "separators for",
                           schema->columns.items[i].name, HL_DELIMITER_LEVELS);
        }
    }
    return HL_OK;
}
