#include "formats/delimited.h"

#include "base/utf8.h"
#include "formats/timestamp_formats.h"

enum { USUAL_LEVELS = 24 };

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

/* LazySerDeParameters' bytes: the control characters that are not white space, then 128 to 255. */
static void set_default_separators(char *separators) {
    for (unsigned byte = 1; byte <= UINT8_MAX; byte = byte == ' ' - 1 ? 128 : byte + 1) {
        if (!strchr("\t\n\f\r\033", (int)byte)) {
            *separators++ = (char)byte;
        }
    }
}

static HlStatus check_depth(const HlFileSchema *schema, HlError *err) {
    size_t limit =
        hl_schema_flag(schema, "hive.serialization.extend.additional.nesting.levels", false)
            ? HL_DELIMITER_LEVELS
            : USUAL_LEVELS;
    for (size_t i = 0; i < schema->columns.count; i++) {
        if (levels_of(schema->columns.items[i].type) >= limit) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "column %s nests more deeply than the %zu levels that delimited text "
                           "has separators for",
                           schema->columns.items[i].name, limit);
        }
    }
    return HL_OK;
}

HlStatus hl_delimited_options(const HlFileSchema *schema, HlDelimitedOptions *options,
                              HlError *err) {
    const char *escape = hl_schema_property(schema, "escape.delim", NULL);
    *options = (HlDelimitedOptions){
        .null_text = hl_string(hl_schema_property(schema, "serialization.null.format", "\\N")),
        .has_escape = escape != NULL,
        .escape = byte_named(escape, '\\'),
        .has_base64 = hl_schema_flag(schema, "hive.serialization.decode.binary.as.base64", true),
        .has_json = hl_text_equals(schema->storage->serde, HL_DELIMITED_JSON_SERDE),
        .has_extended_booleans = hl_properties_get_boolean(
            schema->environment->settings, "hive.lazysimple.extended_boolean_literal", false),
        .last_column_takes_rest =
            hl_schema_flag(schema, "serialization.last.column.takes.rest", false),
    };
    set_default_separators(options->separators);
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
    if (hl_string_ends_with(hl_string(schema->storage->serde), HL_LITERAL(".MultiDelimitSerDe"))) {
        options->long_delimiter = hl_string(hl_schema_property(schema, "field.delim", ""));
        options->separators[0] = '\1';
        if (options->long_delimiter.length == 0) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "MultiDelimitSerDe needs the SerDe property 'field.delim'");
        }
    }
    return check_depth(schema, err);
}

HlStatus hl_delimited_define(const HlFileSchema *schema, HlArena *arena, HlColumnDefinitionList *,
                             HlError *err) {
    const HlTimestampFormats *formats = NULL;
    HL_TRY(hl_timestamp_formats(schema, arena, &formats, err));
    return hl_delimited_options(schema, &(HlDelimitedOptions){0}, err);
}
