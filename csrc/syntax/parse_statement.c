#include "syntax/statement.h"

#include "syntax/quote.h"

/* Statements that Hive has and hivelite lacks. */
static const char *const unsupported[] = {
    "ABORT",
    "ALTER APPLICATION",
    "ALTER CATALOG",
    "ALTER CONNECTOR",
    "ALTER GROUP",
    "ALTER MATERIALIZED",
    "ALTER POOL",
    "ALTER RESOURCE",
    "ALTER SCHEDULED",
    "ALTER TRIGGER",
    "ALTER USER",
    "COMMIT",
    "COMPILE",
    "CREATE APPLICATION",
    "CREATE CATALOG",
    "CREATE CONNECTOR",
    "CREATE GROUP",
    "CREATE MATERIALIZED",
    "CREATE POOL",
    "CREATE REMOTE",
    "CREATE RESOURCE",
    "CREATE ROLE",
    "CREATE SCHEDULED",
    "CREATE TRIGGER",
    "CREATE USER",
    "DISABLE WORKLOAD",
    "DROP APPLICATION",
    "DROP CATALOG",
    "DROP CONNECTOR",
    "DROP GROUP",
    "DROP MATERIALIZED",
    "DROP POOL",
    "DROP RESOURCE",
    "DROP ROLE",
    "DROP SCHEDULED",
    "DROP TRIGGER",
    "DROP USER",
    "ENABLE WORKLOAD",
    "EXPORT",
    "GRANT",
    "IMPORT",
    "KILL",
    "LOCK",
    "OPTIMIZE TABLE",
    "REPL",
    "REPLACE ACTIVE",
    "REPLACE RESOURCE",
    "REVOKE",
    "ROLLBACK",
    "SHOW CATALOGS",
    "SHOW COMPACTIONS",
    "SHOW CONF",
    "SHOW CONNECTORS",
    "SHOW CURRENT ROLES",
    "SHOW GRANT",
    "SHOW LOCKS",
    "SHOW PRINCIPALS",
    "SHOW RESOURCE",
    "SHOW ROLE",
    "SHOW ROLES",
    "SHOW TRANSACTIONS",
    "START",
    "UNLOCK",
};

static HlAstStatement parse_query_or_write(HlParser *parser) {
    HlAstCteList ctes = hl_parse_ctes(parser);
    HlAstRelation *from = hl_accept(parser, "FROM") ? hl_parse_from(parser) : NULL;
    HlAstStatement statement =
        hl_at_write_command(parser)
            ? (HlAstStatement){HL_STATEMENT_WRITE,
                               .write = hl_parse_write_command(parser, ctes, from)}
            : (HlAstStatement){HL_STATEMENT_QUERY,
                               .query = hl_parse_query_after(parser, ctes, from)};
    if (from && (hl_at(parser, "SELECT") || hl_at(parser, "INSERT"))) {
        hl_parser_unsupported(parser, "a SELECT without INSERT as one of several after FROM");
    }
    return statement;
}

static HlAstStatement parse_plain_statement(HlParser *parser) {
    if (hl_at_query(parser, 0) || hl_at_write_command(parser)) {
        return parse_query_or_write(parser);
    }
    if (hl_at_function_command(parser)) {
        return (HlAstStatement){HL_STATEMENT_FUNCTION,
                                .function = hl_parse_function_command(parser)};
    }
    if (hl_at_macro_command(parser)) {
        return (HlAstStatement){HL_STATEMENT_MACRO, .macro = hl_parse_macro_command(parser)};
    }
    if (hl_at_prepared_command(parser)) {
        return (HlAstStatement){HL_STATEMENT_PREPARED,
                                .prepared = hl_parse_prepared_command(parser)};
    }
    for (size_t i = 0; i < HL_COUNT_OF(unsupported); i++) {
        if (hl_at(parser, unsupported[i])) {
            hl_parser_unsupported(parser, unsupported[i]);
        }
    }
    if (hl_at_show_command(parser)) {
        return (HlAstStatement){HL_STATEMENT_SHOW, .show = hl_parse_show_command(parser)};
    }
    if (hl_at_definition(parser)) {
        return (HlAstStatement){HL_STATEMENT_DEFINITION, .definition = hl_parse_definition(parser)};
    }
    hl_parser_expected(parser, "a statement");
    return (HlAstStatement){0};
}

static HlAstStatement parse_explain(HlParser *parser) {
    static const char *const options[] = {
        "EXTENDED",   "FORMATTED", "DEPENDENCY",    "CBO",           "COST",    "JOINCOST",
        "LOGICAL",    "AST",       "VECTORIZATION", "ONLY",          "SUMMARY", "OPERATOR",
        "EXPRESSION", "DETAIL",    "DEBUG",         "REOPTIMIZATION"};
    for (size_t i = 0; i < HL_COUNT_OF(options);) {
        if (hl_at(parser, "LOCKS") || hl_at(parser, "AUTHORIZATION") || hl_at(parser, "DDL") ||
            hl_at(parser, "REWRITE")) {
            hl_parser_unsupported(parser, "this kind of EXPLAIN");
        }
        i = hl_accept(parser, options[i]) ? 0 : i + 1;
    }
    HlAstExplain *explain = HL_NEW(parser->arena, HlAstExplain);
    explain->analyzes = !hl_at(parser, "ANALYZE TABLE") && hl_accept(parser, "ANALYZE");
    explain->statement = parse_plain_statement(parser);
    return (HlAstStatement){HL_STATEMENT_EXPLAIN, .explain = explain};
}

HlStatus hl_parse_statement(HlArena *arena, HlString text, const HlProperties *settings,
                            HlAstStatement *statement, HlError *err) {
    *statement = (HlAstStatement){.kind = HL_STATEMENT_RESOURCE};
    HL_TRY(hl_parse_resource_command(arena, text, &statement->resource, err));
    if (statement->resource) {
        return HL_OK;
    }
    *statement = (HlAstStatement){.kind = HL_STATEMENT_SESSION};
    HL_TRY(hl_parse_session_command(arena, text, &statement->session, err));
    if (statement->session) {
        return HL_OK;
    }
    *statement = (HlAstStatement){HL_STATEMENT_WRITE, .write = hl_parse_dfs_command(arena, text)};
    if (statement->write) {
        return HL_OK;
    }
    HlParser parser = hl_parser_new(
        arena, hl_quoting_is(settings, "standard") ? hl_requote_names(arena, text) : text, err);
    parser.is_statement = true;
    *statement = hl_accept(&parser, "EXPLAIN") ? parse_explain(&parser)
                                               : parse_plain_statement(&parser);
    if (hl_accept(&parser, ";") && hl_peek(&parser, 0).kind != HL_TOKEN_END) {
        hl_parser_fail(&parser, HL_ERROR_SYNTAX, hl_peek(&parser, 0).span,
                       "execute takes one statement; executescript takes several");
    }
    return hl_parser_finish(&parser);
}
