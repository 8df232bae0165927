/* The tools of the recursive-descent parser, for the files of this folder.
 *
 * The first error sticks and moves the parser to the end of its input. So a rule need not check
 * each step: it winds down on its own, and returns a node that nobody will read. */
#pragma once

#include "syntax/lexer.h"
#include "syntax/query.h"

/* How deeply expressions, queries and types may nest. */
enum { HL_MAX_DEPTH = 1000 };

typedef struct HlParser {
    HlArena *arena;
    HlString text;
    HlTokenList tokens;
    size_t position;
    size_t depth;
    size_t placeholder_count; /* The question marks so far. */
    bool failed;
    HlError *err;
    bool reads_only_type; /* Its text is the name of a type, and no statement. */
    bool is_statement;    /* Its text is new, and not one that was accepted and stored earlier. */
} HlParser;

HlParser hl_parser_new(HlArena *arena, HlString text, HlError *err);
/* Requires the end of the input, and gives the outcome. */
HlStatus hl_parser_finish(HlParser *parser);

HlToken hl_peek(const HlParser *parser, size_t ahead);
HlString hl_token_text(const HlParser *parser, HlToken token);
HlToken hl_advance(HlParser *parser);
/* From `start` to the end of the last token taken. */
HlSpan hl_span_since(const HlParser *parser, HlSpan start);
const char *hl_parser_text_since(const HlParser *parser, HlSpan start);

/* `words` is upper-case keywords or symbols with a space between them: "ORDER BY", "( *". */
bool hl_at(const HlParser *parser, const char *words);
bool hl_at_ahead(const HlParser *parser, size_t ahead, const char *words);
bool hl_accept(HlParser *parser, const char *words);
void hl_expect(HlParser *parser, const char *words);

/* "expected <what>, found <the next token>". */
void hl_parser_expected(HlParser *parser, const char *what);
void hl_parser_fail(HlParser *parser, HlErrorKind kind, HlSpan span, const char *format, ...)
    HL_PRINTF(4);
/* For valid HiveQL that hivelite lacks. */
void hl_parser_unsupported(HlParser *parser, const char *feature);
/* For SQL whose meaning is clear, but that Hive's grammar lacks. Stored text goes on working. */
void hl_parser_refuse(HlParser *parser, const char *advice);
/* Every rule that can reach itself starts with this, and if it is true ends with hl_parser_leave.
 */
bool hl_parser_enter(HlParser *parser);
void hl_parser_leave(HlParser *parser);
/* Fails unless the thread's stack would let the binder recurse so many levels from here. */
void hl_parser_check_stack(HlParser *parser, size_t levels);

/* ---- Rules that several files share ---- */

bool hl_at_name(const HlParser *parser, size_t ahead);
/* In lower case. `what` describes it for an error: "a column name". */
const char *hl_parse_name(HlParser *parser, const char *what);
HlNameList hl_parse_names(HlParser *parser, const char *what);
HlQualifiedName hl_parse_qualified_name(HlParser *parser, const char *what);
/* Adjacent literals join. The result has a terminator. */
HlString hl_parse_string(HlParser *parser);
/* A string that names something, and so holds no NUL. */
const char *hl_parse_text(HlParser *parser);
int64_t hl_parse_count(HlParser *parser);
/* ('key' = 'value', ...) */
void hl_parse_properties(HlParser *parser, HlProperties *properties);
bool hl_at_type(const HlParser *parser);
const HlType *hl_parse_type(HlParser *parser);
/* An alias without AS. */
bool hl_at_alias(const HlParser *parser);

HlAstExpression *hl_parse_expression(HlParser *parser);
HlAstExpressionList hl_parse_expressions(HlParser *parser);
HlAstSortKeyList hl_parse_sort_keys(HlParser *parser);
/* PARTITION BY and ORDER BY, or what may stand for them. */
void hl_parse_partitioning(HlParser *parser, HlAstWindow *window);
HlAstWindow *hl_parse_window(HlParser *parser);

bool hl_at_query(const HlParser *parser, size_t ahead);
HlAstQuery *hl_parse_query(HlParser *parser);
/* One in a place where FROM cannot come first. */
HlAstQuery *hl_parse_select_first_query(HlParser *parser);
HlAstCteList hl_parse_ctes(HlParser *parser);
/* The rest of a query whose WITH, and perhaps whose leading FROM, have been read. */
HlAstQuery *hl_parse_query_after(HlParser *parser, HlAstCteList ctes, HlAstRelation *from);
HlAstRelation *hl_parse_lateral_view(HlParser *parser, HlAstRelation *left);
/* What follows FROM. */
HlAstRelation *hl_parse_from(HlParser *parser);
/* One table or subquery, with its alias. */
HlAstRelation *hl_parse_table_source(HlParser *parser);
/* A SELECT and its clauses, where FROM came first. */
HlAstQuery *hl_parse_select_after_from(HlParser *parser, HlAstRelation *from);
/* Reads ROW FORMAT, if it is next. */
void hl_parse_row_format(HlParser *parser, HlAstRowFormat *format);
