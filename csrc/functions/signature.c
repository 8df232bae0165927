#include "functions/signature.h"

#include "syntax/parser.h"

static const struct {
    const char *word;
    HlTypeKind first;
    HlTypeKind last;
    bool takes_text;
} families[] = {
    {"ANY", HL_VOID, HL_UNION},
    {"PRIMITIVE", HL_VOID, HL_INTERVAL_TIME},
    {"NUMBER", HL_TINYINT, HL_DOUBLE, true},
    {"NUMERIC", HL_TINYINT, HL_DOUBLE},
    {"INTEGRAL", HL_TINYINT, HL_BIGINT},
    {"TEXT", HL_STRING, HL_CHAR},
    {"DATETIME", HL_DATE, HL_TIMESTAMP_LOCAL},
    {"TEMPORAL", HL_DATE, HL_INTERVAL_TIME},
    {"DECIMAL", HL_DECIMAL, HL_DECIMAL},
    {"CHAR", HL_CHAR, HL_CHAR},
    {"VARCHAR", HL_VARCHAR, HL_VARCHAR},
    {"STRUCT", HL_STRUCT, HL_STRUCT},
    {"UNIONTYPE", HL_UNION, HL_UNION},
};

HlString hl_function_name(const HlFunction *function) {
    return (HlString){function->signature, strcspn(function->signature, "(")};
}

static HlPattern *parse_pattern(HlParser *parser);

static void parse_list(HlParser *parser, HlPattern *pattern, HlTypeKind kind) {
    *pattern = (HlPattern){.kind = HL_PATTERN_LIST, .first = kind};
    if (!hl_parser_enter(parser)) {
        return;
    }
    pattern->children[0] = parse_pattern(parser);
    if (kind == HL_MAP) {
        hl_expect(parser, ",");
        pattern->children[1] = parse_pattern(parser);
    }
    hl_expect(parser, ">");
    hl_parser_leave(parser);
}

static HlPattern *parse_pattern(HlParser *parser) {
    HlPattern *pattern = HL_NEW(parser->arena, HlPattern);
    HlString word = hl_token_text(parser, hl_peek(parser, 0));
    bool has_parameters = hl_at_ahead(parser, 1, "(") || hl_at_ahead(parser, 1, "<");
    for (size_t i = 0; !has_parameters && i < HL_COUNT_OF(families); i++) {
        if (hl_accept(parser, families[i].word)) {
            *pattern = (HlPattern){.kind = HL_PATTERN_KINDS,
                                   .first = families[i].first,
                                   .last = families[i].last,
                                   .takes_text = families[i].takes_text};
            return pattern;
        }
    }
    if (word.length == 1 && word.data[0] >= 'A' && word.data[0] <= 'Z') {
        hl_advance(parser);
        *pattern =
            (HlPattern){.kind = HL_PATTERN_VARIABLE, .variable = (size_t)(word.data[0] - 'A')};
    } else if (hl_accept(parser, "ARRAY <")) {
        parse_list(parser, pattern, HL_ARRAY);
    } else if (hl_accept(parser, "MAP <")) {
        parse_list(parser, pattern, HL_MAP);
    } else {
        pattern->kind = hl_accept(parser, "~") ? HL_PATTERN_LENIENT : HL_PATTERN_EXACT;
        pattern->type = hl_parse_type(parser);
    }
    return pattern;
}

static void parse_parameter(HlParser *parser, HlSignature *signature) {
    bool continues_type = hl_at_ahead(parser, 1, "WITH") || hl_at_ahead(parser, 1, "PRECISION");
    if ((hl_peek(parser, 1).kind == HL_TOKEN_WORD && !continues_type) ||
        hl_at_ahead(parser, 1, "~")) {
        hl_advance(parser); /* Its name. */
    }
    bool is_constant = hl_accept(parser, "CONST");
    HlPattern *pattern = parse_pattern(parser);
    pattern->is_constant = is_constant;
    HL_APPEND(parser->arena, &signature->parameters, pattern);
    signature->is_variadic = hl_accept(parser, "...");
    if (!signature->is_variadic && !hl_accept(parser, "?")) {
        signature->required_count = signature->parameters.count;
    }
}

HlStatus hl_signature_parse(HlArena *arena, const char *text, HlSignature *signature,
                            HlError *err) {
    static const HlPattern unknown = {.kind = HL_PATTERN_UNKNOWN};
    HlParser parser = hl_parser_new(arena, hl_string(text + strcspn(text, "(")), err);
    *signature = (HlSignature){0};
    hl_expect(&parser, "(");
    if (!hl_at(&parser, ")")) {
        do {
            parse_parameter(&parser, signature);
        } while (!signature->is_variadic && hl_accept(&parser, ","));
    }
    hl_expect(&parser, ") - >");
    signature->result = hl_accept(&parser, "?") ? &unknown : parse_pattern(&parser);
    if (hl_parser_finish(&parser) == HL_OK) {
        return HL_OK;
    }
    err->kind = HL_ERROR_SEMANTIC;
    err->span = (HlSpan){0};
    return hl_error_append(err, " (in the signature '%s')", text);
}

const HlPattern *hl_signature_parameter(const HlSignature *signature, size_t argument) {
    return signature->parameters.items[hl_min(argument, signature->parameters.count - 1)];
}
