#include "syntax/parser.h"

static const struct {
    const char *words;
    HlTypeKind kind;
} plain_types[] = {
    {"STRING", HL_STRING},
    {"INT", HL_INT},
    {"BIGINT", HL_BIGINT},
    {"DOUBLE PRECISION", HL_DOUBLE},
    {"DOUBLE", HL_DOUBLE},
    {"BOOLEAN", HL_BOOLEAN},
    {"INTEGER", HL_INT},
    {"TINYINT", HL_TINYINT},
    {"SMALLINT", HL_SMALLINT},
    {"FLOAT", HL_FLOAT},
    {"REAL", HL_FLOAT},
    {"BINARY", HL_BINARY},
    {"DATE", HL_DATE},
    {"TIMESTAMP WITH LOCAL TIME ZONE", HL_TIMESTAMP_LOCAL},
    {"TIMESTAMPLOCALTZ", HL_TIMESTAMP_LOCAL},
    {"TIMESTAMP", HL_TIMESTAMP},
    {"INTERVAL YEAR TO MONTH", HL_INTERVAL_MONTHS},
    {"INTERVAL_YEAR_MONTH", HL_INTERVAL_MONTHS},
    {"INTERVAL DAY TO SECOND", HL_INTERVAL_TIME},
    {"INTERVAL_DAY_TIME", HL_INTERVAL_TIME},
    {"VOID", HL_VOID},
};

static int parse_bounded(HlParser *parser, const char *what, int least, int most) {
    HlSpan span = hl_peek(parser, 0).span;
    int64_t value = hl_parse_count(parser);
    if (value >= least && value <= most) {
        return (int)value;
    }
    hl_parser_fail(parser, HL_ERROR_SEMANTIC, span, "%s must be between %d and %d", what, least,
                   most);
    return least;
}

static const HlType *parse_decimal(HlParser *parser) {
    if (!hl_accept(parser, "(")) {
        return hl_type(HL_DECIMAL);
    }
    int precision = parse_bounded(parser, "a decimal's precision", 1, HL_MAX_DECIMAL_PRECISION);
    int scale = hl_accept(parser, ",") ? parse_bounded(parser, "this decimal's scale", 0, precision)
                                       : 0;
    hl_expect(parser, ")");
    return hl_type_decimal(parser->arena, precision, scale);
}

static const HlType *parse_bounded_text(HlParser *parser, HlTypeKind kind) {
    hl_expect(parser, "(");
    int length = parse_bounded(parser, "the length", 1, hl_type(kind)->precision);
    hl_expect(parser, ")");
    return hl_type_bounded_text(parser->arena, kind, length);
}

/* Reserved words pass here, since types also come from files and from other languages. */
static const char *parse_field_name(HlParser *parser) {
    if (hl_peek(parser, 0).kind == HL_TOKEN_WORD) {
        HlSpan span = hl_advance(parser).span;
        /* Hive's TypeInfoParser, unlike its grammar, lets a name have several words. */
        while (parser->reads_only_type && hl_peek(parser, 0).kind == HL_TOKEN_WORD) {
            hl_advance(parser);
        }
        span = hl_span_since(parser, span);
        return hl_string_to_lower_text(
            parser->arena, hl_string_slice(parser->text, span.offset, span.offset + span.length));
    }
    return hl_parse_name(parser, "a field name");
}

static const HlType *parse_nested(HlParser *parser, HlTypeKind kind) {
    HlTypeList children = {0};
    HlNameList names = {0};
    HlSpan start = hl_peek(parser, 0).span;
    hl_expect(parser, "<");
    do {
        if (kind == HL_STRUCT) {
            HL_APPEND(parser->arena, &names, parse_field_name(parser));
            hl_expect(parser, ":");
        }
        HL_APPEND(parser->arena, &children, hl_parse_type(parser));
        if (kind == HL_STRUCT && hl_accept(parser, "COMMENT")) {
            hl_parse_string(parser);
        }
    } while (kind != HL_ARRAY && !(kind == HL_MAP && children.count == 2) &&
             hl_accept(parser, ","));
    if (kind == HL_MAP && children.count < 2) {
        hl_expect(parser, ",");
    }
    if (kind == HL_MAP && hl_type_is_nested(children.items[0])) {
        hl_parser_fail(parser, HL_ERROR_SYNTAX, start, "a map's keys must have a primitive type");
    }
    hl_expect(parser, ">");
    return hl_type_nested(parser->arena, kind, children.items, names.items, children.count);
}

static const HlType *parse_any_type(HlParser *parser) {
    for (size_t i = 0; i < HL_COUNT_OF(plain_types); i++) {
        if (hl_accept(parser, plain_types[i].words)) {
            return hl_type(plain_types[i].kind);
        }
    }
    if (hl_accept(parser, "DECIMAL") || hl_accept(parser, "NUMERIC") || hl_accept(parser, "DEC")) {
        return parse_decimal(parser);
    }
    if (hl_accept(parser, "VARCHAR")) {
        return parse_bounded_text(parser, HL_VARCHAR);
    }
    if (hl_accept(parser, "CHAR")) {
        return parse_bounded_text(parser, HL_CHAR);
    }
    static const char *const nested[] = {"ARRAY", "MAP", "STRUCT", "UNIONTYPE"};
    for (size_t i = 0; i < HL_COUNT_OF(nested); i++) {
        if (hl_accept(parser, nested[i])) {
            return parse_nested(parser, (HlTypeKind)(HL_ARRAY + i));
        }
    }
    hl_parser_expected(parser, "a type");
    return hl_type(HL_VOID);
}

const HlType *hl_parse_type(HlParser *parser) {
    if (!hl_parser_enter(parser)) {
        return hl_type(HL_VOID);
    }
    const HlType *type = parse_any_type(parser);
    hl_parser_leave(parser);
    return type;
}

bool hl_at_type(const HlParser *parser) {
    HlError ignored;
    HlParser trial = *parser;
    trial.err = &ignored;
    hl_parse_type(&trial);
    return !trial.failed;
}

HlStatus hl_parse_type_text(HlArena *arena, const char *text, const HlType **type, HlError *err) {
    HlParser parser = hl_parser_new(arena, hl_string(text), err);
    parser.reads_only_type = true;
    *type = hl_parse_type(&parser);
    if (hl_parser_finish(&parser) == HL_OK) {
        return HL_OK;
    }
    err->span = (HlSpan){0}; /* It points into this text, not into the statement. */
    return hl_error_append(err, " (in the type '%s')", text);
}

static const char *quote_if_needed(HlArena *arena, const char *name) {
    HlBuffer quoted = {.arena = arena};
    bool is_plain = hl_is_letter(name[0]);
    for (const char *next = name; *next; next++) {
        is_plain &= hl_is_letter(*next) || hl_is_digit(*next) || *next == '_';
        hl_buffer_append_repeated(&quoted, *next, *next == '`' ? 2 : 1);
    }
    return is_plain ? name : hl_arena_printf(arena, "`%s`", hl_buffer_text(&quoted));
}

static const HlType *with_quoted_names(HlArena *arena, const HlType *type) {
    if (!hl_type_is_nested(type)) {
        return type;
    }
    HlTypeList children = {0};
    HlNameList names = {0};
    for (size_t i = 0; i < type->child_count; i++) {
        HL_APPEND(arena, &children, with_quoted_names(arena, type->children[i]));
        if (type->names) {
            HL_APPEND(arena, &names, quote_if_needed(arena, type->names[i]));
        }
    }
    return hl_type_nested(arena, type->kind, children.items, names.items, children.count);
}

const char *hl_type_to_text(HlArena *arena, const HlType *type) {
    return hl_type_name(arena, with_quoted_names(arena, type));
}
