/* The FROM clause: tables, subqueries, lateral views and joins. */
#include "syntax/parser.h"
#include "types/number.h"

static HlAstRelation *start_relation(HlParser *parser, HlAstRelationKind kind) {
    HlAstRelation *relation = HL_NEW(parser->arena, HlAstRelation);
    relation->kind = kind;
    relation->span = hl_peek(parser, 0).span;
    return relation;
}

static HlAstSample parse_sample(HlParser *parser) {
    HlAstSample sample = {.kind = HL_SAMPLE_BLOCKS};
    HlToken first = hl_peek(parser, 0);
    if (hl_accept(parser, "BUCKET")) {
        sample.kind = HL_SAMPLE_BUCKET;
        sample.number = hl_parse_count(parser);
        hl_expect(parser, "OUT OF");
        sample.bucket_count = hl_parse_count(parser);
        if (hl_accept(parser, "ON")) {
            sample.keys = hl_parse_expressions(parser);
        }
        if (sample.number < 1 || sample.number > sample.bucket_count) {
            hl_parser_fail(parser, HL_ERROR_SEMANTIC, first.span,
                           "a sample's bucket must be between 1 and the number of buckets");
        }
    } else if (hl_at_ahead(parser, 1, "ROWS")) {
        sample = (HlAstSample){.kind = HL_SAMPLE_ROWS, .number = hl_parse_count(parser)};
        hl_advance(parser);
    } else if (hl_at_ahead(parser, 1, "PERCENT")) {
        double percent = 0;
        if (!hl_parse_double(hl_token_text(parser, hl_advance(parser)), false, &percent) ||
            percent > 100) {
            hl_parser_fail(parser, HL_ERROR_SEMANTIC, first.span,
                           "a sample's percentage must be between 0 and 100");
        }
        hl_advance(parser);
    } else if (first.kind == HL_TOKEN_WORD && hl_is_digit(hl_token_text(parser, first).data[0])) {
        hl_advance(parser); /* A size such as 100M. */
    } else {
        hl_parser_expected(parser, "BUCKET, or a number of ROWS, PERCENT or bytes");
    }
    hl_expect(parser, ")");
    return sample;
}

/* Some unreserved words start the next clause, and so are not an alias. */
bool hl_at_alias(const HlParser *parser) {
    HlTokenKind next = hl_peek(parser, 1).kind;
    bool starts_clause = hl_at_ahead(parser, 1, "BY") ||
                         (hl_at(parser, "LIMIT") && next == HL_TOKEN_NUMBER) ||
                         hl_at(parser, "ANTI JOIN");
    return hl_at_name(parser, 0) && !starts_clause;
}

static HlAstRelation *parse_table(HlParser *parser) {
    HlAstRelation *table = start_relation(parser, HL_AST_TABLE);
    table->table = hl_parse_qualified_name(parser, "a table name");
    if (hl_at(parser, "(") && hl_peek(parser, 1).kind == HL_TOKEN_STRING) {
        hl_parse_properties(parser, &(HlProperties){0});
    } else if (table->table.database && hl_at(parser, ".")) {
        hl_parser_unsupported(parser, "Iceberg's metadata tables, branches and tags");
    }
    if (hl_at(parser, "FOR SYSTEM_TIME") || hl_at(parser, "FOR SYSTEM_VERSION")) {
        hl_parser_unsupported(parser, "time travel");
    }
    if (hl_accept(parser, "TABLESAMPLE (")) {
        table->sample = parse_sample(parser);
    }
    if (hl_accept(parser, "AS") || hl_at_alias(parser)) {
        table->alias = hl_parse_name(parser, "an alias");
    }
    return table;
}

/* From after the opening parenthesis. */
static HlAstRelation *parse_derived(HlParser *parser) {
    HlAstRelation *derived = start_relation(parser, HL_AST_DERIVED);
    derived->query = hl_parse_query(parser);
    hl_expect(parser, ")");
    if (!hl_accept(parser, "AS") && !hl_at_alias(parser)) {
        hl_parser_expected(parser, "an alias for the subquery");
    }
    derived->alias = hl_parse_name(parser, "an alias");

    if (hl_accept(parser, "(")) {
        derived->columns = hl_parse_names(parser, "a column name");
        hl_expect(parser, ")");
    }
    return derived;
}

/* "((SELECT ...) a JOIN b)" is a join, where "((SELECT ...) UNION ...) a" is a subquery. */
static bool at_derived(const HlParser *parser) {
    if (!hl_at(parser, "(") || !hl_at_query(parser, 1)) {
        return false;
    }
    size_t ahead = 1;
    size_t open = 0;
    while (hl_peek(parser, ahead).kind != HL_TOKEN_END &&
           (open > 0 || (ahead == 1 && hl_at_ahead(parser, 1, "(")))) {
        open += (size_t)hl_at_ahead(parser, ahead, "(") - (size_t)hl_at_ahead(parser, ahead, ")");
        ahead++;
    }
    static const char *const continuations[] = {
        ")",        "UNION",   "INTERSECT",  "EXCEPT",        "MINUS",
        "ORDER BY", "SORT BY", "CLUSTER BY", "DISTRIBUTE BY", "LIMIT"};
    bool continues = ahead == 1;
    for (size_t i = 0; i < HL_COUNT_OF(continuations); i++) {
        continues |= hl_at_ahead(parser, ahead, continuations[i]);
    }
    return continues;
}

/* A function on another's rows may leave out their partitioning, and keep it. */
static void parse_function_input(HlParser *parser, HlAstRelation *function) {
    HlAstRelation *input = function->left = hl_parse_table_source(parser);
    if (input->kind != HL_AST_TABLE && input->kind != HL_AST_DERIVED &&
        input->kind != HL_AST_PARTITIONED) {
        hl_parser_fail(parser, HL_ERROR_SYNTAX, input->span, "this join must be in a subquery");
    } else if (input->kind != HL_AST_DERIVED && input->alias && hl_at(parser, "(")) {
        input->alias = NULL; /* It was the first argument's name. */
        parser->position--;
    }
    HlAstWindow *window = function->expression->window = HL_NEW(parser->arena, HlAstWindow);
    hl_parse_partitioning(parser, window);
    if (input->kind == HL_AST_PARTITIONED && window->partition.count == 0 && !parser->failed) {
        window->partition = input->expression->window->partition;
        window->order = window->order.count > 0 ? window->order : input->expression->window->order;
    }
}

/* name(ON input PARTITION BY ... ORDER BY ... arg1(value), ...), whose arguments go by position. */
static HlAstRelation *parse_partitioned(HlParser *parser) {
    HlAstRelation *function = start_relation(parser, HL_AST_PARTITIONED);
    HlAstExpression *call = function->expression =
        hl_ast_new(parser->arena, HL_AST_CALL, function->span);
    if (!hl_parser_enter(parser)) {
        return function;
    }
    call->name = hl_parse_name(parser, "a function name");
    hl_expect(parser, "( ON");
    parse_function_input(parser, function);
    for (bool has_more = !hl_at(parser, ")"); has_more; has_more = hl_accept(parser, ",")) {
        hl_parse_name(parser, "an argument such as arg1(...)");
        hl_expect(parser, "(");
        hl_ast_add_argument(parser->arena, call, hl_parse_expression(parser));
        hl_expect(parser, ")");
    }
    hl_expect(parser, ")");
    function->alias = hl_at_alias(parser) ? hl_parse_name(parser, "an alias") : NULL;
    hl_parser_leave(parser);
    return function;
}

HlAstRelation *hl_parse_table_source(HlParser *parser) {
    if (hl_accept(parser, "TABLE (") || (at_derived(parser) && hl_accept(parser, "("))) {
        return parse_derived(parser);
    }
    if (hl_at_ahead(parser, 1, "( ON")) {
        return parse_partitioned(parser);
    }
    if (!hl_accept(parser, "(")) {
        return parse_table(parser);
    }
    HlAstRelation *inner = hl_parse_from(parser);
    hl_expect(parser, ")");
    return inner;
}

HlAstRelation *hl_parse_lateral_view(HlParser *parser, HlAstRelation *left) {
    HlAstRelation *view = start_relation(parser, HL_AST_LATERAL_VIEW);
    view->left = left;
    view->join = hl_accept(parser, "OUTER") ? HL_JOIN_LEFT : HL_JOIN_INNER;
    view->expression = hl_parse_expression(parser);
    view->alias = hl_parse_name(parser, "an alias for the lateral view");
    for (bool has_more = hl_accept(parser, "AS"); has_more;
         has_more = !hl_at(parser, ", LATERAL") && hl_accept(parser, ",")) {
        HL_APPEND(parser->arena, &view->columns, hl_parse_name(parser, "a column name"));
    }
    return view;
}

/* LATERAL TABLE (VALUES ...) is a lateral view of inline(array(struct(...), ...)). */
static HlAstRelation *parse_lateral_values(HlParser *parser, HlAstRelation *left) {
    HlAstRelation *view = parse_derived(parser);
    if (view->query->kind != HL_AST_VALUES || parser->failed) {
        hl_parser_fail(parser, HL_ERROR_SYNTAX, view->span, "LATERAL TABLE takes VALUES");
        return view;
    }
    HlAstExpression *rows = NULL;
    for (size_t i = 0; i < view->query->rows.count; i++) {
        HlAstExpression *row =
            hl_ast_call(parser->arena, "struct", view->query->rows.items[i].items[0], NULL);
        row->arguments = view->query->rows.items[i];
        if (rows) {
            hl_ast_add_argument(parser->arena, rows, row);
        } else {
            rows = hl_ast_call(parser->arena, "array", row, NULL);
        }
    }
    view->kind = HL_AST_LATERAL_VIEW;
    view->left = left;
    view->expression = hl_ast_call(parser->arena, "inline", rows, NULL);
    return view;
}

static bool accept_join(HlParser *parser, HlJoinKind *kind) {
    static const struct {
        const char *words;
        HlJoinKind kind;
    } joins[] = {
        {",", HL_JOIN_INNER},
        {"JOIN", HL_JOIN_INNER},
        {"INNER JOIN", HL_JOIN_INNER},
        {"CROSS JOIN", HL_JOIN_INNER},
        {"LEFT JOIN", HL_JOIN_LEFT},
        {"LEFT OUTER JOIN", HL_JOIN_LEFT},
        {"RIGHT JOIN", HL_JOIN_RIGHT},
        {"RIGHT OUTER JOIN", HL_JOIN_RIGHT},
        {"FULL JOIN", HL_JOIN_FULL},
        {"FULL OUTER JOIN", HL_JOIN_FULL},
        {"LEFT SEMI JOIN", HL_JOIN_SEMI},
        {"LEFT ANTI JOIN", HL_JOIN_ANTI},
        {"LEFT ANTI SEMI JOIN", HL_JOIN_ANTI},
        {"ANTI JOIN", HL_JOIN_ANTI},
    };
    for (size_t i = 0; i < HL_COUNT_OF(joins); i++) {
        if (hl_accept(parser, joins[i].words)) {
            *kind = joins[i].kind;
            return true;
        }
    }
    return false;
}

/* Each join and lateral view makes the tree a level deeper, so each counts towards the limit. */
static HlAstRelation *parse_joined_source(HlParser *parser) {
    if (!hl_parser_enter(parser)) {
        return start_relation(parser, HL_AST_TABLE);
    }
    HlAstRelation *relation = hl_parse_table_source(parser);
    while ((hl_accept(parser, "LATERAL") || hl_accept(parser, ", LATERAL")) &&
           hl_parser_enter(parser)) {
        if (hl_accept(parser, "TABLE (")) {
            relation = parse_lateral_values(parser, relation);
        } else {
            hl_expect(parser, "VIEW");
            relation = hl_parse_lateral_view(parser, relation);
        }
    }
    return relation;
}

static HlAstRelation *parse_unique_join(HlParser *parser) {
    HlAstRelation *join = start_relation(parser, HL_AST_UNIQUE_JOIN);
    do {
        HlAstKeyedTable source = {.is_preserved = hl_accept(parser, "PRESERVE")};
        source.table = parse_table(parser);
        hl_expect(parser, "(");
        source.keys = hl_parse_expressions(parser);
        hl_expect(parser, ")");
        HL_APPEND(parser->arena, &join->sources, source);
    } while (hl_accept(parser, ",") && hl_parser_enter(parser));
    if (join->sources.count == 1) {
        hl_parser_expected(parser, "',' and another table");
    }
    return join;
}

static HlAstRelation *parse_joins(HlParser *parser) {
    HlAstRelation *relation = parse_joined_source(parser);
    for (;;) {
        HlAstRelation *join = start_relation(parser, HL_AST_JOIN);
        bool is_comma = hl_at(parser, ",");
        if (!accept_join(parser, &join->join)) {
            break;
        }
        join->left = relation;
        if (hl_at(parser, "(") && !at_derived(parser)) {
            hl_parser_refuse(parser,
                             "only a join's left side may be in parentheses; use a subquery");
        }
        join->right = parse_joined_source(parser);
        if (is_comma && (hl_at(parser, "ON") || hl_at(parser, "USING ("))) {
            hl_parser_fail(parser, HL_ERROR_SYNTAX, join->span,
                           "a condition needs JOIN in place of this comma");
        } else if (hl_accept(parser, "ON")) {
            join->expression = hl_parse_expression(parser);
        } else if (hl_accept(parser, "USING (")) {
            join->columns = hl_parse_names(parser, "a column name");
            hl_expect(parser, ")");
        }
        relation = join;
    }
    return relation;
}

HlAstRelation *hl_parse_from(HlParser *parser) {
    size_t depth = parser->depth;
    HlAstRelation *relation = hl_accept(parser, "UNIQUEJOIN") ? parse_unique_join(parser)
                                                              : parse_joins(parser);
    parser->depth = depth;
    return relation;
}
