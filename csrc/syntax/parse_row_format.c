#include "syntax/parser.h"

/* A property is text, so the NUL character is kept as its number, which delimiters also accept. */
static void parse_character(HlParser *parser, HlAstRowFormat *format, const char *key) {
    HlString value = hl_parse_string(parser);
    hl_properties_set(&format->properties, parser->arena, key,
                      value.length > 0 && value.data[0] == '\0' ? "0" : value.data);
}

static void parse_delimited(HlParser *parser, HlAstRowFormat *format) {
    if (hl_accept(parser, "FIELDS")) {
        hl_expect(parser, "TERMINATED BY");
        parse_character(parser, format, "field.delim");
        hl_properties_set(&format->properties, parser->arena, "serialization.format",
                          hl_properties_get(&format->properties, "field.delim", ""));
        if (hl_accept(parser, "ESCAPED BY")) {
            parse_character(parser, format, "escape.delim");
        }
    }
    if (hl_accept(parser, "COLLECTION")) {
        hl_expect(parser, "ITEMS TERMINATED BY");
        parse_character(parser, format, "collection.delim");
    }
    if (hl_accept(parser, "MAP KEYS")) {
        hl_expect(parser, "TERMINATED BY");
        parse_character(parser, format, "mapkey.delim");
    }
    if (hl_accept(parser, "LINES")) {
        hl_expect(parser, "TERMINATED BY");
        HlSpan span = hl_peek(parser, 0).span;
        parse_character(parser, format, "line.delim");
        const char *terminator = hl_properties_get(&format->properties, "line.delim", "");
        if (!hl_text_equals(terminator, "\n") && !hl_text_equals(terminator, "10")) {
            hl_parser_fail(
                parser, HL_ERROR_SEMANTIC, span,
                "LINES TERMINATED BY only supports '\\n', which also reads files with CRLF or CR");
        }
    }
    if (hl_accept(parser, "NULL DEFINED AS")) {
        hl_properties_set(&format->properties, parser->arena, "serialization.null.format",
                          hl_parse_text(parser));
    }
}

void hl_parse_row_format(HlParser *parser, HlAstRowFormat *format) {
    if (!hl_accept(parser, "ROW")) {
        return;
    }
    format->is_given = true;
    hl_expect(parser, "FORMAT");
    if (hl_accept(parser, "SERDE")) {
        format->serde = hl_parse_text(parser);
        if (hl_accept(parser, "WITH SERDEPROPERTIES")) {
            hl_parse_properties(parser, &format->properties);
        }
    } else {
        hl_expect(parser, "DELIMITED");
        parse_delimited(parser, format);
    }
}
