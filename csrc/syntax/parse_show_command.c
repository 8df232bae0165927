#include "syntax/parse_definition.h"
#include "syntax/show_command.h"

static bool accept_from(HlParser *parser) {
    return hl_accept(parser, "FROM") || hl_accept(parser, "IN");
}

static void parse_database(HlParser *parser, HlAstShow *show) {
    show->name.span = hl_peek(parser, 0).span;
    show->name.database = hl_parse_name(parser, "a database name");
}

static void parse_table(HlParser *parser, HlAstShow *show, HlShowKind kind) {
    show->kind = kind;
    show->name = hl_parse_qualified_name(parser, "a table name");
}

static void parse_pattern(HlParser *parser, HlAstShow *show) {
    bool is_needed = hl_accept(parser, "LIKE");
    if (hl_peek(parser, 0).kind == HL_TOKEN_STRING) {
        show->pattern = hl_parse_text(parser);
    } else if (is_needed || hl_at_name(parser, 0)) {
        show->pattern = hl_parse_name(parser, "a pattern");
    }
}

static void parse_tables(HlParser *parser, HlAstShow *show, const char *table_type) {
    show->kind = HL_SHOW_TABLES;
    show->table_type = table_type;
    if (accept_from(parser)) {
        parse_database(parser, show);
    }
    if (table_type || !hl_accept(parser, "WHERE")) {
        parse_pattern(parser, show);
        return;
    }
    HlSpan span = hl_peek(parser, 0).span;
    if (!hl_text_equals(hl_parse_name(parser, "table_type"), "table_type")) {
        hl_parser_fail(parser, HL_ERROR_SEMANTIC, span,
                       "SHOW TABLES can filter only on table_type");
    }
    hl_expect(parser, "=");
    show->table_type = hl_parse_text(parser);
}

static void parse_columns(HlParser *parser, HlAstShow *show) {
    if (!accept_from(parser)) {
        hl_expect(parser, "FROM");
    }
    parse_table(parser, show, HL_SHOW_COLUMNS);
    if (accept_from(parser)) {
        if (show->name.database) {
            hl_parser_fail(parser, HL_ERROR_SEMANTIC, show->name.span,
                           "the database is named twice");
        }
        show->name.database = hl_parse_name(parser, "a database name");
    }
    parse_pattern(parser, show);
}

static void parse_partitions(HlParser *parser, HlAstShow *show) {
    parse_table(parser, show, HL_SHOW_PARTITIONS);
    show->partition = hl_parse_partition_spec(parser);
    show->where = hl_accept(parser, "WHERE") ? hl_parse_expression(parser) : NULL;
    if (hl_accept(parser, "ORDER BY")) {
        show->order_by = hl_parse_sort_keys(parser);
    }
    show->limit = hl_accept(parser, "LIMIT") ? (size_t)hl_parse_count(parser) : SIZE_MAX;
}

static void parse_status(HlParser *parser, HlAstShow *show) {
    show->kind = HL_SHOW_TABLE_STATUS;
    if (accept_from(parser)) {
        parse_database(parser, show);
    }
    if (!hl_at(parser, "LIKE")) {
        hl_expect(parser, "LIKE");
    }
    parse_pattern(parser, show);
    show->partition = hl_parse_partition_spec(parser);
}

static void parse_show(HlParser *parser, HlAstShow *show) {
    show->is_extended = hl_accept(parser, "EXTENDED");
    show->is_sorted = hl_accept(parser, "SORTED");
    if (hl_accept(parser, "TABLES")) {
        parse_tables(parser, show, NULL);
    } else if (hl_accept(parser, "VIEWS")) {
        parse_tables(parser, show, "VIRTUAL_VIEW");
    } else if (hl_accept(parser, "MATERIALIZED VIEWS")) {
        parse_tables(parser, show, "MATERIALIZED_VIEW");
    } else if (hl_accept(parser, "DATABASES") || hl_accept(parser, "SCHEMAS")) {
        parse_pattern(parser, show);
    } else if (hl_accept(parser, "COLUMNS")) {
        parse_columns(parser, show);
    } else if (hl_accept(parser, "PARTITIONS")) {
        parse_partitions(parser, show);
    } else if (hl_accept(parser, "TABLE EXTENDED")) {
        parse_status(parser, show);
    } else if (hl_accept(parser, "CREATE TABLE")) {
        parse_table(parser, show, HL_SHOW_CREATE_TABLE);
    } else if (hl_accept(parser, "CREATE DATABASE") || hl_accept(parser, "CREATE SCHEMA")) {
        show->kind = HL_SHOW_CREATE_DATABASE;
        parse_database(parser, show);
    } else if (hl_accept(parser, "TBLPROPERTIES")) {
        parse_table(parser, show, HL_SHOW_PROPERTIES);
        if ((show->key = hl_parse_text_after(parser, "("))) {
            hl_expect(parser, ")");
        }
    } else {
        hl_parser_expected(parser, "something to show, such as TABLES or PARTITIONS");
    }
}

static void parse_describe(HlParser *parser, HlAstShow *show) {
    bool is_database = hl_accept(parser, "DATABASE") ||
                       (hl_peek(parser, 1).kind != HL_TOKEN_END && hl_accept(parser, "SCHEMA"));
    show->is_extended = hl_accept(parser, "EXTENDED");
    if (is_database) {
        show->kind = HL_DESCRIBE_DATABASE;
        parse_database(parser, show);
        return;
    }
    show->is_formatted = !show->is_extended && hl_accept(parser, "FORMATTED");
    parse_table(parser, show, HL_DESCRIBE_TABLE);
    show->partition = hl_parse_partition_spec(parser);
    for (bool has_more = hl_at_name(parser, 0); has_more; has_more = hl_accept(parser, ".")) {
        HL_APPEND(parser->arena, &show->column_path, hl_parse_name(parser, "a column or a field"));
    }
}

bool hl_at_show_command(const HlParser *parser) {
    return hl_at(parser, "SHOW") || hl_at(parser, "DESCRIBE") || hl_at(parser, "DESC");
}

HlAstShow *hl_parse_show_command(HlParser *parser) {
    HlAstShow *show = HL_NEW(parser->arena, HlAstShow);
    bool is_show = hl_at(parser, "SHOW");
    hl_advance(parser);
    (is_show ? parse_show : parse_describe)(parser, show);
    return show;
}
