#include "syntax/partition_spec.h"

static bool is_literal(const HlAstExpression *value) {
    bool is_signed = value->kind == HL_AST_CALL && value->is_syntax &&
                     value->arguments.count == 1 &&
                     value->arguments.items[0]->kind == HL_AST_NUMBER;
    return is_signed || value->kind == HL_AST_NULL || value->kind == HL_AST_NUMBER ||
           value->kind == HL_AST_LITERAL;
}

static HlAstPartitionValue parse_value(HlParser *parser, bool is_filter) {
    static const struct {
        const char *words;
        const char *function;
    } comparisons[] = {{"=", "="},   {"==", "="}, {"!=", "<>"}, {"<>", "<>"},    {"<", "<"},
                       {"<=", "<="}, {">", ">"},  {">=", ">="}, {"LIKE", "like"}};
    HlAstPartitionValue item = {.span = hl_peek(parser, 0).span};
    item.column = hl_parse_name(parser, "a partition column");
    for (size_t i = 0; !item.comparison && i < (is_filter ? HL_COUNT_OF(comparisons) : 2); i++) {
        if (hl_accept(parser, comparisons[i].words)) {
            item.comparison = comparisons[i].function;
        }
    }
    if (item.comparison) {
        item.value = hl_parse_expression(parser);
        if (!parser->failed && !is_literal(item.value)) {
            hl_parser_fail(parser, HL_ERROR_SYNTAX, item.value->span,
                           "the value of partition column %s must be a literal", item.column);
        }
    } else if (is_filter) {
        hl_parser_expected(parser, "a comparison");
    }
    item.span = hl_span_since(parser, item.span);
    return item;
}

static HlAstPartitionSpec parse_values(HlParser *parser, bool is_filter) {
    HlAstPartitionSpec spec = {0};
    if (!hl_accept(parser, "PARTITION")) {
        return spec;
    }
    hl_expect(parser, "(");
    do {
        HL_APPEND(parser->arena, &spec, parse_value(parser, is_filter));
    } while (hl_accept(parser, ","));
    hl_expect(parser, ")");
    return spec;
}

HlAstPartitionSpec hl_parse_partition_spec(HlParser *parser) { return parse_values(parser, false); }

HlAstPartitionSpec hl_parse_partition_filter(HlParser *parser) {
    return parse_values(parser, true);
}
