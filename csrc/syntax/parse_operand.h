/* What operators apply to: literals, names, calls and the forms with keywords of their own. */
#pragma once

#include "syntax/parser.h"

/* With any subscripts and fields that follow it. */
HlAstExpression *hl_parse_operand(HlParser *parser);
/* Adds a list of expressions, in which a star may stand, to `call`. */
void hl_parse_arguments(HlParser *parser, HlAstExpression *call);
HlAstExpression *hl_parse_expression_or_star(HlParser *parser);
/* Tells a query from an expression, either of which may follow a parenthesis. */
bool hl_at_subquery(const HlParser *parser, size_t ahead);
/* Null unless an interval comes next. */
HlAstExpression *hl_parse_interval(HlParser *parser);
HlAstExpression *hl_parse_literal_as(HlParser *parser, HlTypeKind kind);
HlAstExpression *hl_ast_literal(HlArena *arena, HlTypeKind kind, HlString text, HlSpan span);
