/* INTERVAL '1-2' YEAR TO MONTH, INTERVAL (n) DAY, and the short form 3 DAYS. */
#include "syntax/parse_operand.h"

static const struct {
    const char *singular;
    const char *plural;
} units[] = {{"YEAR", "YEARS"}, {"MONTH", "MONTHS"},   {"DAY", "DAYS"},
             {"HOUR", "HOURS"}, {"MINUTE", "MINUTES"}, {"SECOND", "SECONDS"}};

static const char *unit_at(const HlParser *parser, size_t ahead) {
    for (size_t i = 0; hl_peek(parser, ahead).kind == HL_TOKEN_WORD && i < HL_COUNT_OF(units);
         i++) {
        if (hl_at_ahead(parser, ahead, units[i].singular) ||
            hl_at_ahead(parser, ahead, units[i].plural)) {
            return units[i].singular;
        }
    }
    return NULL;
}

static bool is_literal(HlToken token) {
    return token.kind == HL_TOKEN_NUMBER || token.kind == HL_TOKEN_STRING;
}

static HlAstExpression *parse_amount(HlParser *parser) {
    HlToken token = hl_peek(parser, 0);
    if (token.kind == HL_TOKEN_STRING) {
        return hl_parse_literal_as(parser, HL_STRING);
    }
    if (token.kind == HL_TOKEN_NUMBER) {
        return hl_ast_literal(parser->arena, HL_STRING, hl_token_text(parser, hl_advance(parser)),
                              token.span);
    }
    hl_expect(parser, "(");
    HlAstExpression *amount = hl_parse_expression(parser);
    hl_expect(parser, ")");
    return amount;
}

HlAstExpression *hl_parse_interval(HlParser *parser) {
    bool is_short = (is_literal(hl_peek(parser, 0)) && unit_at(parser, 1)) ||
                    (hl_at(parser, "(") && is_literal(hl_peek(parser, 1)) &&
                     hl_at_ahead(parser, 2, ")") && unit_at(parser, 3));
    if (!is_short && !hl_accept(parser, "INTERVAL")) {
        return NULL;
    }
    HlAstExpression *amount = parse_amount(parser);
    const char *unit = unit_at(parser, 0);
    if (hl_accept(parser, "YEAR TO MONTH")) {
        unit = "YEAR TO MONTH";
    } else if (hl_accept(parser, "DAY TO SECOND")) {
        unit = "DAY TO SECOND";
    } else if (unit) {
        hl_advance(parser);
    } else {
        hl_parser_expected(parser, "a unit of time, such as DAY");
        unit = "";
    }
    return hl_ast_call(parser->arena, "internal_interval", amount,
                       hl_ast_literal(parser->arena, HL_STRING, hl_string(unit), amount->span));
}
