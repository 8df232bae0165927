/* SELECT and its clauses, VALUES, set operations and WITH. */
#include "syntax/parse_operand.h"

static HlAstQuery *start_query(HlParser *parser, HlAstQueryKind kind) {
    HlAstQuery *query = HL_NEW(parser->arena, HlAstQuery);
    query->kind = kind;
    query->span = hl_peek(parser, 0).span;
    return query;
}

bool hl_at_query(const HlParser *parser, size_t ahead) {
    while (ahead < HL_MAX_DEPTH && hl_at_ahead(parser, ahead, "(")) {
        ahead++;
    }
    static const char *const starts[] = {"SELECT", "WITH", "FROM", "VALUES", "REDUCE"};
    for (size_t i = 0; i < HL_COUNT_OF(starts); i++) {
        if (hl_at_ahead(parser, ahead, starts[i])) {
            return true;
        }
    }
    return hl_at_ahead(parser, ahead, "MAP") && !hl_at_ahead(parser, ahead, "MAP (");
}

/* ---- The select list ---- */

static void parse_item(HlParser *parser, HlAstSelect *select, bool may_have_alias) {
    HlAstSelectItem item = {.expression = hl_parse_expression_or_star(parser)};
    if (may_have_alias && item.expression->kind != HL_AST_STAR) {
        if (hl_accept(parser, "AS (")) {
            item.aliases = hl_parse_names(parser, "a column name");
            hl_expect(parser, ")");
        } else if (hl_accept(parser, "AS") || hl_at_alias(parser)) {
            HL_APPEND(parser->arena, &item.aliases, hl_parse_name(parser, "an alias"));
        }
    }
    HL_APPEND(parser->arena, &select->items, item);
}

const char *hl_select_item_name(const HlAstSelectItem *item) {
    if (item->aliases.count > 0) {
        return item->aliases.items[0];
    }
    const HlAstExpression *value = item->expression;
    return value->kind == HL_AST_NAME || value->kind == HL_AST_FIELD ? value->name : NULL;
}

HlStatus hl_parse_select_list_text(HlArena *arena, HlString text, HlAstSelect *select,
                                   HlError *err) {
    HlParser parser = hl_parser_new(arena, text, err);
    *select = (HlAstSelect){0};
    hl_accept(&parser, "SELECT");
    do {
        parse_item(&parser, select, true);
    } while (hl_accept(&parser, ","));
    return hl_parser_finish(&parser);
}

static void parse_script_columns(HlParser *parser, HlAstTransform *transform) {
    bool is_parenthesized = hl_accept(parser, "(");
    do {
        HlSpan span = hl_peek(parser, 0).span;
        HlColumnDefinition column = {.name = hl_parse_name(parser, "a column name"),
                                     .type = hl_type(HL_STRING)};
        for (size_t i = 0; i < transform->columns.count; i++) {
            if (hl_text_equals(transform->columns.items[i].name, column.name)) {
                hl_parser_fail(parser, HL_ERROR_SEMANTIC, span, "Column alias already exists: %s",
                               column.name);
            }
        }
        column.type = hl_at_type(parser) ? hl_parse_type(parser) : column.type;
        HL_APPEND(parser->arena, &transform->columns, column);
    } while (hl_accept(parser, ","));
    if (is_parenthesized) {
        hl_expect(parser, ")");
    }
}

static void parse_record_class(HlParser *parser, const char *clause, const char *usual) {
    if (hl_accept(parser, clause) && !hl_text_equals(hl_parse_text(parser), usual)) {
        hl_parser_unsupported(parser,
                              hl_arena_printf(parser->arena, "a %s other than %s", clause, usual));
    }
}

/* SemanticAnalyzer only strips the command's quotes, so its backslashes reach the program. */
static const char *parse_command(HlParser *parser) {
    HlString quoted = hl_token_text(parser, hl_peek(parser, 0));
    hl_parse_text(parser);
    return hl_string_to_text(
        parser->arena, quoted.length < 2 ? quoted : hl_string_slice(quoted, 1, quoted.length - 1));
}

static HlAstTransform *parse_script(HlParser *parser) {
    HlAstTransform *transform = HL_NEW(parser->arena, HlAstTransform);
    hl_parse_row_format(parser, &transform->input_format);
    parse_record_class(parser, "RECORDWRITER", "org.apache.hadoop.hive.ql.exec.TextRecordWriter");
    hl_expect(parser, "USING");
    transform->command = parse_command(parser);
    if (hl_accept(parser, "AS")) {
        parse_script_columns(parser, transform);
    }
    hl_parse_row_format(parser, &transform->output_format);
    parse_record_class(parser, "RECORDREADER", "org.apache.hadoop.hive.ql.exec.TextRecordReader");
    return transform;
}

static void parse_select_list(HlParser *parser, HlAstSelect *select) {
    bool is_parenthesized = hl_accept(parser, "SELECT TRANSFORM (");
    bool is_script = is_parenthesized || hl_accept(parser, "MAP") || hl_accept(parser, "REDUCE");
    if (!is_script) {
        HlSpan keyword = hl_peek(parser, 0).span;
        hl_expect(parser, "SELECT");
        HlString gap =
            hl_string_slice(parser->text, keyword.offset, hl_peek(parser, 0).span.offset);
        select->has_hint = hl_string_find(gap, HL_LITERAL("/*+"), 0) != HL_NOT_FOUND;
        select->distinct = !hl_accept(parser, "ALL") && hl_accept(parser, "DISTINCT");
    }
    do {
        parse_item(parser, select, !is_script);
    } while (hl_accept(parser, ","));
    if (is_parenthesized) {
        hl_expect(parser, ")");
    }
    select->transform = is_script ? parse_script(parser) : NULL;
}

/* ---- The clauses ---- */

/* A list that may be in parentheses, which read as a row. */
static HlAstExpressionList parse_keys(HlParser *parser) {
    if (hl_accept(parser, "( )")) {
        return (HlAstExpressionList){0};
    }
    HlAstExpressionList keys = hl_parse_expressions(parser);
    const HlAstExpression *first = keys.items[0];
    return keys.count == 1 && first->is_syntax && hl_text_equals(first->name, "struct")
               ? first->arguments
               : keys;
}

static HlAstRowList parse_grouping_sets(HlParser *parser) {
    HlAstRowList sets = {0};
    do {
        HlAstExpressionList set = {0};
        if (!hl_accept(parser, "( )")) {
            HlAstExpression *key = hl_parse_expression(parser);
            HL_APPEND(parser->arena, &set, key);
            set = key->is_syntax && hl_text_equals(key->name, "struct") ? key->arguments : set;
        }
        HL_APPEND(parser->arena, &sets, set);
    } while (hl_accept(parser, ","));
    hl_expect(parser, ")");
    return sets;
}

static void parse_group_by(HlParser *parser, HlAstSelect *select) {
    select->has_group_by = true;
    if (hl_at(parser, "ROLLUP (") || hl_at(parser, "CUBE (")) {
        select->grouping = hl_at(parser, "CUBE") ? HL_GROUP_CUBE : HL_GROUP_ROLLUP;
        parser->position += 2;
        select->group_by = hl_parse_expressions(parser);
        hl_expect(parser, ")");
        return;
    }
    if (hl_at(parser, "GROUPING SETS")) {
        hl_parser_refuse(parser, "all the keys come first: GROUP BY a, b GROUPING SETS (...)");
    } else {
        select->group_by = parse_keys(parser);
    }
    if (hl_accept(parser, "WITH ROLLUP")) {
        select->grouping = HL_GROUP_ROLLUP;
    } else if (hl_accept(parser, "WITH CUBE")) {
        select->grouping = HL_GROUP_CUBE;
    }
    /* Hive ignores the sets that follow WITH ROLLUP or WITH CUBE. */
    HlAstRowList sets = hl_accept(parser, "GROUPING SETS (") ? parse_grouping_sets(parser)
                                                             : (HlAstRowList){0};
    if (sets.count > 0 && select->grouping == HL_GROUP_PLAIN) {
        select->grouping = HL_GROUP_SETS;
        select->grouping_sets = sets;
    }
}

static void parse_named_windows(HlParser *parser, HlAstSelect *select) {
    do {
        HlSpan span = hl_peek(parser, 0).span;
        HlAstNamedWindow named = {.name = hl_parse_name(parser, "a window name")};
        for (size_t i = 0; i < select->windows.count; i++) {
            if (hl_text_equals(select->windows.items[i].name, named.name)) {
                hl_parser_fail(parser, HL_ERROR_SEMANTIC, span, "the window %s is defined twice",
                               named.name);
            }
        }
        hl_expect(parser, "AS");
        named.window = hl_parse_window(parser);
        HL_APPEND(parser->arena, &select->windows, named);
    } while (hl_accept(parser, ","));
}

static HlAstQuery *parse_select(HlParser *parser, HlAstRelation *from) {
    HlAstQuery *query = start_query(parser, HL_AST_SELECT);
    HlAstSelect *select = query->select = HL_NEW(parser->arena, HlAstSelect);
    parse_select_list(parser, select);
    select->from = !from && hl_accept(parser, "FROM") ? hl_parse_from(parser) : from;
    if (from && hl_accept(parser, "LATERAL VIEW")) {
        select->from = hl_parse_lateral_view(parser, from);
    }
    select->where = hl_accept(parser, "WHERE") ? hl_parse_expression(parser) : NULL;
    if (hl_accept(parser, "GROUP")) {
        hl_expect(parser, "BY");
        parse_group_by(parser, select);
    }
    select->having = hl_accept(parser, "HAVING") ? hl_parse_expression(parser) : NULL;
    if (hl_accept(parser, "WINDOW")) {
        parse_named_windows(parser, select);
    }
    select->qualify = hl_accept(parser, "QUALIFY") ? hl_parse_expression(parser) : NULL;
    return query;
}

static void parse_ordering(HlParser *parser, HlAstQuery *query) {
    HlSpan start = hl_peek(parser, 0).span;
    if (hl_accept(parser, "ORDER")) {
        hl_expect(parser, "BY");
        query->order_by = hl_parse_sort_keys(parser);
    }
    bool is_clustered = hl_accept(parser, "CLUSTER BY");
    if (is_clustered || hl_accept(parser, "DISTRIBUTE BY")) {
        query->distribute_by = parse_keys(parser);
    }
    for (size_t i = 0; is_clustered && i < query->distribute_by.count; i++) {
        HL_APPEND(parser->arena, &query->sort_by,
                  {.expression = query->distribute_by.items[i], .nulls = HL_NULLS_FIRST});
    }
    if (!is_clustered && hl_accept(parser, "SORT BY")) {
        query->sort_by = hl_parse_sort_keys(parser);
    }
    if (query->order_by.count && (query->sort_by.count || query->distribute_by.count)) {
        hl_parser_fail(parser, HL_ERROR_SEMANTIC, start,
                       "ORDER BY cannot be used with SORT BY, DISTRIBUTE BY or CLUSTER BY");
    }
}

static void parse_limit(HlParser *parser, HlAstQuery *query) {
    query->has_limit = true;
    query->limit = hl_parse_count(parser);
    if (hl_accept(parser, ",")) {
        query->offset = query->limit;
        query->limit = hl_parse_count(parser);
    } else if (hl_accept(parser, "OFFSET")) {
        query->offset = hl_parse_count(parser);
    }
}

static bool has_own_clauses(const HlAstQuery *query) {
    return query->ctes.count || query->order_by.count || query->distribute_by.count ||
           query->sort_by.count || query->has_limit;
}

/* A query that can take clauses without disturbing those of `query`. */
static HlAstQuery *without_clauses(HlParser *parser, HlAstQuery *query) {
    if (!has_own_clauses(query)) {
        return query;
    }
    HlAstQuery *outer = start_query(parser, HL_AST_UNION);
    outer->all = true;
    HL_APPEND(parser->arena, &outer->operands, query);
    return outer;
}

static HlAstQuery *parse_final_clauses(HlParser *parser, HlAstQuery *query) {
    if (!hl_at(parser, "ORDER") && !hl_at(parser, "LIMIT") && !hl_at_ahead(parser, 1, "BY")) {
        return query;
    }
    query = without_clauses(parser, query);
    parse_ordering(parser, query);
    if (hl_accept(parser, "LIMIT")) {
        parse_limit(parser, query);
    }
    return query;
}

HlAstQuery *hl_parse_select_after_from(HlParser *parser, HlAstRelation *from) {
    return parse_final_clauses(parser, parse_select(parser, from));
}

/* ---- Whole queries ---- */

static HlAstQuery *parse_values(HlParser *parser) {
    HlAstQuery *query = start_query(parser, HL_AST_VALUES);
    do {
        HlAstExpressionList row = {0};
        hl_expect(parser, "(");
        do {
            HL_APPEND(parser->arena, &row, hl_parse_expression(parser));
            if (query->rows.count == 0 && (hl_accept(parser, "AS") || hl_at_name(parser, 0))) {
                HL_APPEND(parser->arena, &query->row_names, hl_parse_name(parser, "an alias"));
            }
        } while (hl_accept(parser, ","));
        hl_expect(parser, ")");
        HL_APPEND(parser->arena, &query->rows, row);
    } while (hl_accept(parser, ","));
    return query;
}

static HlAstQuery *parse_operand(HlParser *parser) {
    if (hl_accept(parser, "VALUES")) {
        return parse_values(parser);
    }
    if (hl_accept(parser, "FROM")) {
        return hl_parse_select_after_from(parser, hl_parse_from(parser));
    }
    if (!hl_accept(parser, "(")) {
        return parse_select(parser, NULL);
    }
    if (hl_at(parser, "WITH")) {
        hl_parser_refuse(parser, "WITH comes before the whole query, outside these parentheses");
    }
    HlAstQuery *query = hl_parse_select_first_query(parser);
    hl_expect(parser, ")");
    return query;
}

static bool accept_set_operator(HlParser *parser, HlAstQueryKind *kind) {
    *kind = hl_at(parser, "UNION") ? HL_AST_UNION : HL_AST_EXCEPT;
    *kind = hl_at(parser, "INTERSECT") ? HL_AST_INTERSECT : *kind;
    return hl_accept(parser, "UNION") || hl_accept(parser, "INTERSECT") ||
           hl_accept(parser, "EXCEPT") || hl_accept(parser, "MINUS");
}

/* Hive gives all three one precedence. A run of one operator is one node, however long. */
static HlAstQuery *parse_set_operations(HlParser *parser, HlAstQuery *query, bool is_from_first) {
    HlAstQuery *run = NULL;
    for (HlAstQueryKind kind = HL_AST_UNION; accept_set_operator(parser, &kind);) {
        bool all = !hl_accept(parser, "DISTINCT") && hl_accept(parser, "ALL");
        if (!run || run->kind != kind || run->all != all) {
            if (!hl_parser_enter(parser)) {
                break;
            }
            run = start_query(parser, kind);
            run->all = all;
            HL_APPEND(parser->arena, &run->operands, query);
            query = run;
        }
        if (hl_at(parser, "FROM") != is_from_first) {
            hl_parser_refuse(parser,
                             "FROM comes first on both sides of a set operation, or on neither");
        }
        HL_APPEND(parser->arena, &run->operands, parse_operand(parser));
    }
    return query;
}

HlAstCteList hl_parse_ctes(HlParser *parser) {
    HlAstCteList ctes = {0};
    if (!hl_accept(parser, "WITH")) {
        return ctes;
    }
    do {
        HlAstCte cte = {.span = hl_peek(parser, 0).span};
        cte.name = hl_parse_name(parser, "a name for the subquery");
        if (hl_accept(parser, "(")) {
            cte.columns = hl_parse_names(parser, "a column name");
            hl_expect(parser, ")");
        }
        hl_expect(parser, "AS (");
        cte.query = hl_parse_query(parser);
        hl_expect(parser, ")");
        HL_APPEND(parser->arena, &ctes, cte);
    } while (hl_accept(parser, ","));
    return ctes;
}

HlAstQuery *hl_parse_query_after(HlParser *parser, HlAstCteList ctes, HlAstRelation *from) {
    size_t depth = parser->depth;
    if (!hl_parser_enter(parser)) {
        return start_query(parser, HL_AST_VALUES);
    }
    bool has_clauses = from || hl_at(parser, "FROM");
    HlAstQuery *first = from ? hl_parse_select_after_from(parser, from) : parse_operand(parser);
    HlAstQuery *query = parse_set_operations(parser, first, has_clauses);
    query = has_clauses && query == first ? query : parse_final_clauses(parser, query);
    if (ctes.count) {
        query = query->ctes.count ? without_clauses(parser, query) : query;
        query->ctes = ctes;
    }
    parser->depth = depth;
    return query;
}

static HlAstQuery *parse_query(HlParser *parser, bool may_start_with_from) {
    if (!hl_parser_enter(parser)) {
        return start_query(parser, HL_AST_VALUES);
    }
    HlAstCteList ctes = hl_parse_ctes(parser);
    hl_parser_leave(parser);
    if (!may_start_with_from && hl_at(parser, "FROM")) {
        hl_parser_refuse(parser, "FROM cannot come before SELECT here");
    }
    return hl_parse_query_after(parser, ctes, NULL);
}

HlAstQuery *hl_parse_query(HlParser *parser) { return parse_query(parser, true); }

HlAstQuery *hl_parse_select_first_query(HlParser *parser) { return parse_query(parser, false); }

HlStatus hl_parse_query_text(HlArena *arena, const char *text, HlAstQuery **query, HlError *err) {
    HlParser parser = hl_parser_new(arena, hl_string(text), err);
    *query = hl_parse_query(&parser);
    return hl_parser_finish(&parser);
}
