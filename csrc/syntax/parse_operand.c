#include "syntax/parse_operand.h"

static HlAstExpression *start_node(HlParser *parser, HlAstExpressionKind kind) {
    return hl_ast_new(parser->arena, kind, hl_peek(parser, 0).span);
}

HlAstExpression *hl_ast_literal(HlArena *arena, HlTypeKind kind, HlString text, HlSpan span) {
    HlAstExpression *literal = hl_ast_new(arena, HL_AST_LITERAL, span);
    literal->type = hl_type(kind);
    literal->text = text;
    return literal;
}

HlAstExpression *hl_parse_literal_as(HlParser *parser, HlTypeKind kind) {
    HlSpan span = hl_peek(parser, 0).span;
    return hl_ast_literal(parser->arena, kind, hl_parse_string(parser), span);
}

bool hl_at_subquery(const HlParser *parser, size_t ahead) {
    if (!hl_at_ahead(parser, ahead, "(")) {
        return hl_at_ahead(parser, ahead, "SELECT") || hl_at_ahead(parser, ahead, "WITH") ||
               hl_at_ahead(parser, ahead, "FROM") || hl_at_ahead(parser, ahead, "VALUES");
    }
    if (!hl_at_query(parser, ahead)) {
        return false;
    }
    /* What follows the inner parentheses decides: "((SELECT 1) + 1)" is an expression. */
    size_t open = 0;
    do {
        open += (size_t)hl_at_ahead(parser, ahead, "(") - (size_t)hl_at_ahead(parser, ahead, ")");
    } while (hl_peek(parser, ++ahead).kind != HL_TOKEN_END && open > 0);
    return hl_at_ahead(parser, ahead, "UNION") || hl_at_ahead(parser, ahead, "INTERSECT") ||
           hl_at_ahead(parser, ahead, "EXCEPT") || hl_at_ahead(parser, ahead, "MINUS");
}

HlAstExpression *hl_parse_expression_or_star(HlParser *parser) {
    bool is_qualified = hl_at_ahead(parser, 1, ". *") ||
                        (hl_at_ahead(parser, 1, ".") && hl_at_ahead(parser, 3, ". *"));
    if (!is_qualified && !hl_at(parser, "*")) {
        return hl_parse_expression(parser);
    }
    HlAstExpression *star = start_node(parser, HL_AST_STAR);
    while (!hl_accept(parser, "*") && !parser->failed) {
        star->name = hl_parse_name(parser, "a table name");
        hl_expect(parser, ".");
    }
    star->span = hl_span_since(parser, star->span);
    return star;
}

void hl_parse_arguments(HlParser *parser, HlAstExpression *call) {
    do {
        hl_ast_add_argument(parser->arena, call, hl_parse_expression_or_star(parser));
    } while (hl_accept(parser, ","));
}

static void parse_null_treatment(HlParser *parser, HlAstExpression *call) {
    if (hl_accept(parser, "RESPECT NULLS")) {
        call->respect_nulls = true;
    } else if (hl_accept(parser, "IGNORE NULLS")) {
        call->ignore_nulls = true;
    }
}

/* From the opening parenthesis. */
static HlAstExpression *parse_call(HlParser *parser, HlQualifiedName name) {
    HlAstExpression *call = hl_ast_new(parser->arena, HL_AST_CALL, name.span);
    call->database = name.database;
    call->name = name.name;
    hl_expect(parser, "(");
    call->distinct = !hl_accept(parser, "ALL") && hl_accept(parser, "DISTINCT");
    if (!hl_at(parser, ")")) {
        hl_parse_arguments(parser, call);
    }
    parse_null_treatment(parser, call);
    hl_expect(parser, ")");
    parse_null_treatment(parser, call);
    if (hl_accept(parser, "WITHIN GROUP")) {
        hl_expect(parser, "( ORDER BY");
        call->within_group = hl_parse_sort_keys(parser);
        hl_expect(parser, ")");
    }
    if (call->within_group.count > 0 && hl_at(parser, "OVER")) {
        hl_parser_refuse(parser, "a function takes WITHIN GROUP or OVER, but not both");
    }
    if (hl_accept(parser, "OVER")) {
        call->window = hl_parse_window(parser);
    }
    return call;
}

static HlAstExpression *parse_case(HlParser *parser) {
    HlAstExpression *node = start_node(parser, HL_AST_CASE);
    if (!hl_at(parser, "WHEN")) {
        node->kind = HL_AST_CASE_OF;
        hl_ast_add_argument(parser->arena, node, hl_parse_expression(parser));
    }
    do {
        hl_expect(parser, "WHEN");
        hl_ast_add_argument(parser->arena, node, hl_parse_expression(parser));
        hl_expect(parser, "THEN");
        hl_ast_add_argument(parser->arena, node, hl_parse_expression(parser));
    } while (hl_at(parser, "WHEN"));
    hl_ast_add_argument(parser->arena, node,
                        hl_accept(parser, "ELSE") ? hl_parse_expression(parser)
                                                  : start_node(parser, HL_AST_NULL));
    hl_expect(parser, "END");
    return node;
}

static HlAstExpression *parse_cast(HlParser *parser) {
    HlAstExpression *cast = start_node(parser, HL_AST_CAST);
    hl_ast_add_argument(parser->arena, cast, hl_parse_expression(parser));
    hl_expect(parser, "AS");
    cast->type = hl_parse_type(parser);
    if (hl_accept(parser, "FORMAT")) {
        /* cast_format(value, pattern, a NULL of the wanted type) */
        HlAstExpression *call = hl_ast_call(parser->arena, "cast_format", cast->arguments.items[0],
                                            hl_parse_literal_as(parser, HL_STRING));
        cast->arguments.items[0] = start_node(parser, HL_AST_NULL);
        hl_ast_add_argument(parser->arena, call, cast);
        cast = call;
    }
    hl_expect(parser, ")");
    return cast;
}

static const char *parse_time_unit(HlParser *parser) {
    static const char *const units[] = {"year",      "quarter", "month",  "week",  "day",
                                        "dayofweek", "hour",    "minute", "second"};
    HlString word = hl_token_text(parser, hl_peek(parser, 0));
    word.length -= word.length > 0 && hl_to_lower(word.data[word.length - 1]) == 's';
    for (size_t i = 0; i < HL_COUNT_OF(units); i++) {
        if (hl_string_equals_ignoring_case(word, units[i])) {
            hl_advance(parser);
            return units[i];
        }
    }
    hl_parser_expected(parser, "a unit of time, such as DAY");
    return "";
}

static HlAstExpression *parse_extract(HlParser *parser) {
    const char *unit = parse_time_unit(parser);
    hl_expect(parser, "FROM");
    HlAstExpression *call = hl_ast_call(parser->arena,
                                        hl_text_equals(unit, "week") ? "weekofyear" : unit,
                                        hl_parse_expression(parser), NULL);
    hl_expect(parser, ")");
    return call;
}

static HlAstExpression *parse_floor(HlParser *parser) {
    HlAstExpression *call = hl_ast_call(parser->arena, "floor", hl_parse_expression(parser), NULL);
    if (hl_accept(parser, "TO")) {
        call->name = hl_arena_printf(parser->arena, "floor_%s", parse_time_unit(parser));
    }
    hl_expect(parser, ")");
    return call;
}

/* TRIM([LEADING | TRAILING | BOTH] [characters] FROM text), or a plain call. */
static HlAstExpression *parse_trim(HlParser *parser) {
    HlAstExpression *call = start_node(parser, HL_AST_CALL);
    call->name = "trim";
    if (hl_accept(parser, "LEADING")) {
        call->name = "ltrim";
    } else if (hl_accept(parser, "TRAILING")) {
        call->name = "rtrim";
    } else {
        hl_accept(parser, "BOTH");
    }
    if (!hl_at(parser, "FROM") && !hl_at(parser, ")")) {
        hl_parse_arguments(parser, call);
    }
    if (call->arguments.count < 2 && hl_accept(parser, "FROM")) {
        call = hl_ast_call(parser->arena, call->name, hl_parse_expression(parser),
                           call->arguments.count ? call->arguments.items[0] : NULL);
    }
    hl_expect(parser, ")");
    return call;
}

static HlAstExpression *parse_subquery(HlParser *parser, HlAstExpressionKind kind) {
    HlAstExpression *node = start_node(parser, kind);
    node->query = hl_parse_select_first_query(parser);
    hl_expect(parser, ")");
    return node;
}

/* A subquery, a grouping, or a row such as (a, b). */
static HlAstExpression *parse_parenthesized(HlParser *parser) {
    if (hl_at_subquery(parser, 0)) {
        return parse_subquery(parser, HL_AST_SUBQUERY);
    }
    HlAstExpression *expression = hl_parse_expression(parser);
    if (hl_accept(parser, ",")) {
        expression = hl_ast_call(parser->arena, "struct", expression, NULL);
        hl_parse_arguments(parser, expression);
    }
    hl_expect(parser, ")");
    return expression;
}

/* Reserved words that name a function. The first two need no parentheses. */
static HlAstExpression *parse_reserved_call(HlParser *parser) {
    static const char *const words[] = {
        "CURRENT_DATE", "CURRENT_TIMESTAMP", "IF (",      "ARRAY (",  "MAP (",   "BINARY (",
        "BIGINT (",     "BOOLEAN (",         "DATE (",    "DOUBLE (", "FLOAT (", "INT (",
        "SMALLINT (",   "TIMESTAMP (",       "INTEGER (", "REAL ("};
    for (size_t i = 0; i < HL_COUNT_OF(words); i++) {
        if (hl_at(parser, words[i])) {
            HlAstExpression *bare = start_node(parser, HL_AST_CALL);
            bare->name =
                hl_string_to_lower_text(parser->arena, hl_token_text(parser, hl_advance(parser)));
            return hl_at(parser, "(") ? parse_call(parser, (HlQualifiedName){.name = bare->name,
                                                                             .span = bare->span})
                                      : bare;
        }
    }
    hl_parser_expected(parser, "an expression");
    return start_node(parser, HL_AST_NULL);
}

/* _UTF-8 'text' and _UTF-8 0x74657874. Null if neither comes next. */
static HlAstExpression *parse_character_set_literal(HlParser *parser) {
    HlSpan span = hl_peek(parser, 0).span;
    size_t length = 1;
    if (parser->text.data[span.offset] != '_') {
        return NULL;
    }
    while (hl_at_ahead(parser, length, "-")) {
        length += 2;
    }
    HlToken value = hl_peek(parser, length);
    HlString digits = hl_token_text(parser, value);
    if (value.kind != HL_TOKEN_STRING && !hl_string_starts_with(digits, HL_LITERAL("0x"))) {
        return NULL;
    }
    parser->position += length;
    if (value.kind == HL_TOKEN_STRING) {
        return hl_parse_literal_as(parser, HL_STRING);
    }
    span = hl_span_since(parser, span);
    hl_advance(parser);
    HlAstExpression *bytes = hl_ast_call(
        parser->arena, "unhex",
        hl_ast_literal(parser->arena, HL_STRING, hl_string_skip(digits, 2), span), NULL);
    HlString name = hl_string_slice(parser->text, span.offset + 1, span.offset + span.length);
    return hl_ast_call(parser->arena, "decode", bytes,
                       hl_ast_literal(parser->arena, HL_STRING, name, span));
}

/* Null if the next word starts none of the forms that have a syntax of their own. */
static HlAstExpression *parse_keyword_form(HlParser *parser) {
    HlAstExpression *literal = parse_character_set_literal(parser);
    if (literal) {
        return literal;
    }
    if (hl_peek(parser, 1).kind == HL_TOKEN_STRING) {
        if (hl_accept(parser, "DATE")) {
            return hl_parse_literal_as(parser, HL_DATE);
        }
        if (hl_accept(parser, "TIMESTAMP")) {
            return hl_parse_literal_as(parser, HL_TIMESTAMP);
        }
        if (hl_accept(parser, "TIMESTAMPLOCALTZ")) {
            return hl_parse_literal_as(parser, HL_TIMESTAMP_LOCAL);
        }
    }
    if (hl_at(parser, "TRUE") || hl_at(parser, "FALSE")) {
        HlToken token = hl_advance(parser);
        return hl_ast_literal(parser->arena, HL_BOOLEAN, hl_token_text(parser, token), token.span);
    }
    if (hl_accept(parser, "NULL")) {
        return start_node(parser, HL_AST_NULL);
    }
    if (hl_accept(parser, "CASE")) {
        return parse_case(parser);
    }
    if (hl_accept(parser, "CAST (")) {
        return parse_cast(parser);
    }
    if (hl_accept(parser, "EXISTS (")) {
        return parse_subquery(parser, HL_AST_EXISTS);
    }
    if (hl_accept(parser, "GROUPING (")) {
        HlAstExpression *grouping = start_node(parser, HL_AST_GROUPING);
        hl_parse_arguments(parser, grouping);
        hl_expect(parser, ")");
        return grouping;
    }
    if (hl_accept(parser, "EXTRACT (")) {
        return parse_extract(parser);
    }
    if (hl_accept(parser, "FLOOR (")) {
        return parse_floor(parser);
    }
    return hl_accept(parser, "TRIM (") ? parse_trim(parser) : NULL;
}

static HlAstExpression *parse_atom(HlParser *parser) {
    HlToken token = hl_peek(parser, 0);
    HlAstExpression *node = hl_parse_interval(parser);
    if (!node && token.kind == HL_TOKEN_WORD) {
        node = parse_keyword_form(parser);
    }
    if (node) {
        return node;
    }
    if (token.kind == HL_TOKEN_STRING) {
        return hl_parse_literal_as(parser, HL_STRING);
    }
    if (token.kind == HL_TOKEN_NUMBER) {
        if (parser->text.data[token.span.offset] == '.') {
            hl_parser_refuse(parser, "a number needs a digit before its point");
        }
        node = start_node(parser, HL_AST_NUMBER);
        node->text = hl_token_text(parser, hl_advance(parser));
        return node;
    }
    if (hl_accept(parser, "?")) {
        node = hl_ast_new(parser->arena, HL_AST_PLACEHOLDER, token.span);
        node->position = parser->placeholder_count++;
        return node;
    }
    if (hl_accept(parser, "(")) {
        return parse_parenthesized(parser);
    }
    if (!hl_at_name(parser, 0)) {
        return parse_reserved_call(parser);
    }
    if (hl_at_ahead(parser, 1, "(") ||
        (hl_at_ahead(parser, 1, ".") && hl_at_ahead(parser, 3, "("))) {
        return parse_call(parser, hl_parse_qualified_name(parser, "a function name"));
    }
    node = start_node(parser, HL_AST_NAME);
    node->text = hl_token_text(parser, token);
    node->name = hl_parse_name(parser, "a column name");
    return node;
}

HlAstExpression *hl_parse_operand(HlParser *parser) {
    HlSpan start = hl_peek(parser, 0).span;
    HlAstExpression *operand = parse_atom(parser);
    for (;;) {
        operand->span = hl_span_since(parser, start);
        if (hl_accept(parser, "[")) {
            operand = hl_ast_call(parser->arena, "index", operand, hl_parse_expression(parser));
            hl_expect(parser, "]");
        } else if (hl_accept(parser, ".")) {
            HlAstExpression *field = start_node(parser, HL_AST_FIELD);
            hl_ast_add_argument(parser->arena, field, operand);
            field->text = hl_token_text(parser, hl_peek(parser, 0));
            field->name = hl_parse_name(parser, "a column or field name");
            operand = field;
        } else {
            return operand;
        }
    }
}
