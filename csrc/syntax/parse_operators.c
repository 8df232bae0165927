/* Operators, from the loosest to the tightest, in Hive's order of precedence. */
#include "syntax/parse_operand.h"

HlAstExpression *hl_ast_new(HlArena *arena, HlAstExpressionKind kind, HlSpan span) {
    HlAstExpression *expression = HL_NEW(arena, HlAstExpression);
    expression->kind = kind;
    expression->span = span;
    return expression;
}

void hl_ast_add_argument(HlArena *arena, HlAstExpression *parent, HlAstExpression *argument) {
    HL_APPEND(arena, &parent->arguments, argument);
    parent->height = hl_max(parent->height, argument->height + 1);
}

HlAstExpression *hl_ast_call(HlArena *arena, const char *name, HlAstExpression *first,
                             HlAstExpression *second) {
    HlAstExpression *call = hl_ast_new(
        arena, HL_AST_CALL, second ? hl_span_join(first->span, second->span) : first->span);
    call->name = name;
    call->is_syntax = true;
    hl_ast_add_argument(arena, call, first);
    if (second) {
        hl_ast_add_argument(arena, call, second);
    }
    return call;
}

typedef struct {
    const char *words;
    const char *function;
    int precedence;
} Operator;

enum { EQUALITY = 1, COMPARISON, BIT_OR, BIT_AND, CONCATENATION, SUM, PRODUCT, BIT_XOR };

static const Operator operators[] = {
    {"=", "=", EQUALITY},     {"==", "=", EQUALITY},    {"<>", "<>", EQUALITY},
    {"!=", "<>", EQUALITY},   {"<=>", "<=>", EQUALITY}, {"<", "<", COMPARISON},
    {"<=", "<=", COMPARISON}, {">", ">", COMPARISON},   {">=", ">=", COMPARISON},
    {"|", "|", BIT_OR},       {"&", "&", BIT_AND},      {"||", "concat", CONCATENATION},
    {"+", "+", SUM},          {"-", "-", SUM},          {"*", "*", PRODUCT},
    {"/", "/", PRODUCT},      {"%", "%", PRODUCT},      {"DIV", "div", PRODUCT},
    {"^", "^", BIT_XOR},
};

static const Operator *peek_operator(const HlParser *parser) {
    HlString text = hl_token_text(parser, hl_peek(parser, 0));
    for (size_t i = 0; text.length > 0 && i < HL_COUNT_OF(operators); i++) {
        if (hl_to_upper(text.data[0]) == operators[i].words[0] &&
            hl_at(parser, operators[i].words)) {
            return &operators[i];
        }
    }
    return NULL;
}

static HlAstExpression *negate_if(HlParser *parser, bool negated, HlAstExpression *expression) {
    return negated ? hl_ast_call(parser->arena, "not", expression, NULL) : expression;
}

static HlAstExpression *parse_prefix(HlParser *parser, const char *function,
                                     HlAstExpression *(*parse_operand)(HlParser *)) {
    HlSpan start = hl_advance(parser).span;
    if (!hl_parser_enter(parser)) {
        return hl_ast_new(parser->arena, HL_AST_NULL, start);
    }
    HlAstExpression *call = hl_ast_call(parser->arena, function, parse_operand(parser), NULL);
    call->span = hl_span_since(parser, start);
    hl_parser_leave(parser);
    return call;
}

static HlAstExpression *parse_unary(HlParser *parser) {
    if (hl_at(parser, "-")) {
        return parse_prefix(parser, "negative", parse_unary);
    }
    if (hl_at(parser, "+")) {
        return parse_prefix(parser, "positive", parse_unary);
    }
    if (hl_at(parser, "~")) {
        return parse_prefix(parser, "~", parse_unary);
    }
    if (hl_at(parser, "!")) {
        return parse_prefix(parser, "not", parse_unary);
    }
    return hl_parse_operand(parser);
}

static HlAstExpression *parse_binary(HlParser *parser, int least_precedence);

static HlAstExpression *parse_quantified(HlParser *parser, HlAstExpressionKind kind,
                                         const char *comparison, HlAstExpression *left) {
    HlAstExpression *test = hl_ast_new(parser->arena, kind, left->span);
    test->name = comparison;
    hl_ast_add_argument(parser->arena, test, left);
    hl_expect(parser, "(");
    test->query = hl_parse_select_first_query(parser);
    hl_expect(parser, ")");
    return test;
}

static HlAstExpression *parse_in(HlParser *parser, HlAstExpression *left) {
    if (hl_at(parser, "(") && hl_at_subquery(parser, 1)) {
        return parse_quantified(parser, HL_AST_ANY, "=", left);
    }
    HlAstExpression *test = hl_ast_call(parser->arena, "in", left, NULL);
    hl_expect(parser, "(");
    hl_parse_arguments(parser, test);
    hl_expect(parser, ")");
    return test;
}

static HlAstExpression *parse_like(HlParser *parser, HlAstExpression *left) {
    bool any = hl_accept(parser, "ANY");
    if (!any && !hl_accept(parser, "ALL")) {
        return hl_ast_call(parser->arena, "like", left, parse_binary(parser, BIT_OR));
    }
    HlAstExpression *test = hl_ast_call(parser->arena, any ? "likeany" : "likeall", left, NULL);
    hl_expect(parser, "(");
    hl_parse_arguments(parser, test);
    hl_expect(parser, ")");
    return test;
}

static bool at_quantifier(const HlParser *parser, size_t ahead) {
    return hl_at_ahead(parser, ahead, "ANY (") || hl_at_ahead(parser, ahead, "SOME (") ||
           hl_at_ahead(parser, ahead, "ALL (");
}

static HlAstExpression *parse_operation(HlParser *parser, const Operator *operation,
                                        HlAstExpression *left) {
    hl_advance(parser);
    if (operation->precedence <= COMPARISON && at_quantifier(parser, 0)) {
        HlAstExpressionKind kind = hl_at(parser, "ALL") ? HL_AST_ALL : HL_AST_ANY;
        hl_advance(parser);
        return parse_quantified(parser, kind, operation->function, left);
    }
    HlAstExpression *call = hl_ast_call(parser->arena, operation->function, left,
                                        parse_binary(parser, operation->precedence + 1));
    while (operation->precedence == CONCATENATION && hl_accept(parser, "||")) {
        hl_ast_add_argument(parser->arena, call, parse_binary(parser, SUM));
    }
    return call;
}

/* Null if none of the tests that are spelt with a word comes next. */
static HlAstExpression *parse_word_test(HlParser *parser, HlAstExpression *left) {
    if (hl_peek(parser, 0).kind != HL_TOKEN_WORD && !hl_at(parser, "!")) {
        return NULL;
    }
    size_t start = parser->position;
    bool negated = hl_accept(parser, "NOT") || hl_accept(parser, "!");
    HlAstExpression *test = NULL;
    if (hl_accept(parser, "IN")) {
        test = parse_in(parser, left);
    } else if (hl_accept(parser, "BETWEEN")) {
        test = hl_ast_call(parser->arena, negated ? "negated_between" : "between", left,
                           parse_binary(parser, BIT_OR));
        hl_expect(parser, "AND");
        hl_ast_add_argument(parser->arena, test, parse_binary(parser, BIT_OR));
    } else if (hl_accept(parser, "LIKE")) {
        test = parse_like(parser, left);
    } else if (hl_accept(parser, "RLIKE") || hl_accept(parser, "REGEXP")) {
        test = hl_ast_call(parser->arena, "rlike", left, parse_binary(parser, BIT_OR));
    } else if (peek_operator(parser) && at_quantifier(parser, 1)) {
        test = parse_operation(parser, peek_operator(parser), left);
    } else {
        parser->position = start;
        return NULL;
    }
    test->span = hl_span_since(parser, left->span);
    return negate_if(parser, negated, test);
}

static HlAstExpression *parse_binary(HlParser *parser, int least_precedence) {
    HlAstExpression *left = parse_unary(parser);
    for (;;) {
        const Operator *operation = peek_operator(parser);
        HlAstExpression *next = NULL;
        if (operation) {
            next = operation->precedence >= least_precedence
                       ? parse_operation(parser, operation, left)
                       : NULL;
        } else if (least_precedence <= EQUALITY &&
                   (hl_at(parser, "IS DISTINCT") || hl_at(parser, "IS NOT DISTINCT"))) {
            bool distinct = hl_at(parser, "IS DISTINCT");
            hl_expect(parser, distinct ? "IS DISTINCT FROM" : "IS NOT DISTINCT FROM");
            next = negate_if(
                parser, distinct,
                hl_ast_call(parser->arena, "<=>", left, parse_binary(parser, COMPARISON)));
        } else if (least_precedence <= COMPARISON) {
            next = parse_word_test(parser, left);
        }
        if (!next) {
            return left;
        }
        left = next;
    }
}

static HlAstExpression *parse_is(HlParser *parser) {
    static const char *const tests[][2] = {
        {"IS NULL", "isnull"},    {"IS NOT NULL", "isnotnull"},
        {"IS UNKNOWN", "isnull"}, {"IS NOT UNKNOWN", "isnotnull"},
        {"IS TRUE", "istrue"},    {"IS NOT TRUE", "isnottrue"},
        {"IS FALSE", "isfalse"},  {"IS NOT FALSE", "isnotfalse"},
    };
    HlAstExpression *operand = parse_binary(parser, EQUALITY);
    if (!hl_at(parser, "IS")) {
        return operand;
    }
    for (size_t i = 0; i < HL_COUNT_OF(tests); i++) {
        if (hl_accept(parser, tests[i][0])) {
            return hl_ast_call(parser->arena, tests[i][1], operand, NULL);
        }
    }
    hl_advance(parser);
    hl_accept(parser, "NOT");
    hl_parser_expected(parser, "NULL, TRUE, FALSE or DISTINCT FROM");
    return operand;
}

static HlAstExpression *parse_not(HlParser *parser) {
    return hl_at(parser, "NOT") || hl_at(parser, "!") ? parse_prefix(parser, "not", parse_not)
                                                      : parse_is(parser);
}

/* One node for the whole chain, so that its length is not a depth. */
static HlAstExpression *parse_chain(HlParser *parser, const char *word, HlAstExpressionKind kind,
                                    HlAstExpression *(*parse_operand)(HlParser *)) {
    HlAstExpression *first = parse_operand(parser);
    if (!hl_at(parser, word)) {
        return first;
    }
    HlAstExpression *chain = hl_ast_new(parser->arena, kind, first->span);
    hl_ast_add_argument(parser->arena, chain, first);
    while (hl_accept(parser, word)) {
        hl_ast_add_argument(parser->arena, chain, parse_operand(parser));
    }
    chain->span = hl_span_since(parser, first->span);
    return chain;
}

static HlAstExpression *parse_and(HlParser *parser) {
    return parse_chain(parser, "AND", HL_AST_AND, parse_not);
}

HlAstExpression *hl_parse_expression(HlParser *parser) {
    if (!hl_parser_enter(parser)) {
        return hl_ast_new(parser->arena, HL_AST_NULL, hl_peek(parser, 0).span);
    }
    HlAstExpression *expression = parse_chain(parser, "OR", HL_AST_OR, parse_and);
    hl_parser_leave(parser);
    if (expression->height + parser->depth > HL_MAX_DEPTH) {
        hl_parser_fail(parser, HL_ERROR_SYNTAX, expression->span,
                       "the expression nests more deeply than the limit of %d levels",
                       HL_MAX_DEPTH);
    }
    hl_parser_check_stack(parser, expression->height);
    return expression;
}

HlAstExpressionList hl_parse_expressions(HlParser *parser) {
    HlAstExpressionList list = {0};
    do {
        HL_APPEND(parser->arena, &list, hl_parse_expression(parser));
    } while (hl_accept(parser, ","));
    return list;
}

HlStatus hl_parse_expression_text(HlArena *arena, const char *text, HlAstExpression **expression,
                                  HlError *err) {
    HlParser parser = hl_parser_new(arena, hl_string(text), err);
    *expression = hl_parse_expression(&parser);
    return hl_parser_finish(&parser);
}
