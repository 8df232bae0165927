#include "syntax/table_command.h"

static HlColumnDefinitionList parse_columns(HlParser *parser) {
    HlColumnDefinitionList columns = {0};
    do {
        HlColumnDefinition column = {.name = hl_parse_name(parser, "a column name")};
        column.type = hl_parse_type(parser);
        column.comment = hl_accept(parser, "COMMENT") ? hl_parse_text(parser) : NULL;
        HL_APPEND(parser->arena, &columns, column);
    } while (hl_accept(parser, ","));
    hl_expect(parser, ")");
    return columns;
}

HlAstCreateTable *hl_parse_create_table(HlParser *parser) {
    HlAstCreateTable *create = HL_NEW(parser->arena, HlAstCreateTable);
    if (hl_at(parser, "TEMPORARY")) {
        hl_parser_unsupported(parser, "temporary tables");
    }
    create->is_external = hl_accept(parser, "EXTERNAL");
    hl_expect(parser, "TABLE");
    create->if_not_exists = hl_accept(parser, "IF NOT EXISTS");
    create->name = hl_parse_qualified_name(parser, "a table name");
    if (hl_accept(parser, "(")) {
        create->columns = parse_columns(parser);
    }
    create->comment = hl_accept(parser, "COMMENT") ? hl_parse_text(parser) : NULL;
    if (hl_at(parser, "LIKE") || hl_at_ahead(parser, 1, "BY")) {
        hl_parser_unsupported(parser, "this clause of CREATE TABLE");
    }
    hl_parse_row_format(parser, &create->row_format);
    if (hl_accept(parser, "STORED")) {
        hl_expect(parser, "AS");
        create->file_format = hl_parse_name(parser, "a file format");
    }
    create->location = hl_accept(parser, "LOCATION") ? hl_parse_text(parser) : NULL;
    if (hl_accept(parser, "TBLPROPERTIES")) {
        hl_parse_properties(parser, &create->properties);
    }
    create->query = hl_accept(parser, "AS") ? hl_parse_query(parser) : NULL;
    return create;
}

HlAstDropTable *hl_parse_drop_table(HlParser *parser) {
    HlAstDropTable *drop = HL_NEW(parser->arena, HlAstDropTable);
    hl_expect(parser, "TABLE");
    drop->if_exists = hl_accept(parser, "IF EXISTS");
    drop->name = hl_parse_qualified_name(parser, "a table name");
    drop->purge = hl_accept(parser, "PURGE");
    return drop;
}
