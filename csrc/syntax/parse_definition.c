/* CREATE, DROP and USE, and the start of ALTER. */
#include "syntax/parse_definition.h"

static bool accept_database(HlParser *parser) {
    return hl_accept(parser, "DATABASE") || hl_accept(parser, "SCHEMA");
}

static void parse_properties_after(HlParser *parser, const char *words, HlProperties *properties) {
    if (hl_accept(parser, words)) {
        hl_parse_properties(parser, properties);
    }
}

/* ---- Databases ---- */

static void parse_database_change(HlParser *parser, HlAstDatabaseCommand *command) {
    hl_expect(parser, "SET");
    if (hl_accept(parser, "OWNER")) {
        command->owner = hl_parse_owner(parser);
    } else if (hl_accept(parser, "LOCATION")) {
        command->location = hl_parse_text(parser);
    } else if (hl_accept(parser, "MANAGEDLOCATION")) {
        command->managed_location = hl_parse_text(parser);
    } else {
        hl_expect(parser, "DBPROPERTIES");
        hl_parse_properties(parser, &command->properties);
    }
}

static HlAstDatabaseCommand *parse_database_command(HlParser *parser, HlDatabaseAction action) {
    HlAstDatabaseCommand *command = HL_NEW(parser->arena, HlAstDatabaseCommand);
    command->action = action;
    command->is_conditional =
        (action == HL_DATABASE_CREATE && hl_accept(parser, "IF NOT EXISTS")) ||
        (action == HL_DATABASE_DROP && hl_accept(parser, "IF EXISTS"));
    command->span = hl_peek(parser, 0).span;
    command->name = hl_parse_name(parser, "a database name");
    if (action == HL_DATABASE_CREATE) {
        command->comment = hl_parse_text_after(parser, "COMMENT");
        command->location = hl_parse_text_after(parser, "LOCATION");
        command->managed_location = hl_parse_text_after(parser, "MANAGEDLOCATION");
        parse_properties_after(parser, "WITH DBPROPERTIES", &command->properties);
    } else if (action == HL_DATABASE_ALTER) {
        parse_database_change(parser, command);
    } else if (action == HL_DATABASE_DROP) {
        command->cascade = !hl_accept(parser, "RESTRICT") && hl_accept(parser, "CASCADE");
    }
    return command;
}

/* ---- Tables ---- */

static void parse_partitioning(HlParser *parser, HlAstCreateTable *create) {
    if (hl_at(parser, "SPEC")) {
        hl_parser_unsupported(parser, "partition transforms, which need Iceberg");
    }
    if (!hl_at_ahead(parser, 2, ",") && !hl_at_ahead(parser, 2, ")")) {
        create->partition_columns = hl_parse_columns(parser, &create->constraints);
        return;
    }
    HlNameList names = hl_parse_column_names(parser);
    for (size_t i = 0; i < names.count; i++) {
        HL_APPEND(parser->arena, &create->partition_columns, {names.items[i]});
    }
}

static void parse_storage(HlParser *parser, HlAstCreateTable *create) {
    if (hl_at(parser, "WRITE")) {
        hl_parser_unsupported(parser, "WRITE ORDERED BY, which needs Iceberg");
    }
    hl_parse_row_format(parser, &create->row_format);
    if (hl_at(parser, "STORED BY")) {
        hl_parser_unsupported(parser, "storage handlers");
    }
    if (hl_accept(parser, "STORED")) {
        hl_expect(parser, "AS");
        create->file_format = hl_parse_file_format(parser);
    }
    create->location = hl_parse_text_after(parser, "LOCATION");
    parse_properties_after(parser, "TBLPROPERTIES", &create->properties);
}

static HlAstCreateTable *parse_create_table(HlParser *parser) {
    HlAstCreateTable *create = HL_NEW(parser->arena, HlAstCreateTable);
    create->is_temporary = hl_accept(parser, "TEMPORARY");
    create->is_transactional = hl_accept(parser, "TRANSACTIONAL") || hl_accept(parser, "MANAGED");
    create->is_external = hl_accept(parser, "EXTERNAL");
    hl_expect(parser, "TABLE");
    create->if_not_exists = hl_accept(parser, "IF NOT EXISTS");
    create->name = hl_parse_qualified_name(parser, "a table name");
    if (hl_accept(parser, "LIKE")) {
        if (hl_at(parser, "FILE") && hl_peek(parser, 2).kind == HL_TOKEN_STRING) {
            hl_parser_unsupported(parser, "CREATE TABLE LIKE FILE");
        }
        create->like = hl_parse_qualified_name(parser, "a table name");
        if (hl_at(parser, "PARTITIONED BY")) {
            hl_parser_unsupported(parser, "PARTITIONED BY after LIKE");
        }
        parse_storage(parser, create);
        return create;
    }
    if (hl_at(parser, "(")) {
        create->columns = hl_parse_columns(parser, &create->constraints);
    }
    create->comment = hl_parse_text_after(parser, "COMMENT");
    if (hl_accept(parser, "PARTITIONED BY")) {
        parse_partitioning(parser, create);
    }
    create->bucketing = hl_parse_bucketing(parser);
    create->skew = hl_parse_skew(parser);
    parse_storage(parser, create);
    create->query = hl_accept(parser, "AS") ? hl_parse_select_first_query(parser) : NULL;
    return create;
}

static HlAstDropTable *parse_drop_table(HlParser *parser) {
    HlAstDropTable *drop = HL_NEW(parser->arena, HlAstDropTable);
    drop->is_view = hl_accept(parser, "VIEW");
    if (!drop->is_view) {
        hl_expect(parser, "TABLE");
    }
    drop->if_exists = hl_accept(parser, "IF EXISTS");
    drop->name = hl_parse_qualified_name(parser, "a table name");
    drop->purge = !drop->is_view && hl_accept(parser, "PURGE");
    return drop;
}

/* ---- Views ---- */

static void parse_view_query(HlParser *parser, HlAstCreateView *create) {
    HlSpan start = hl_peek(parser, 0).span;
    create->query = hl_parse_select_first_query(parser);
    create->text = hl_parser_text_since(parser, start);
}

static HlAstCreateView *parse_create_view(HlParser *parser) {
    HlAstCreateView *create = HL_NEW(parser->arena, HlAstCreateView);
    create->replaces = hl_accept(parser, "OR REPLACE");
    hl_expect(parser, "VIEW");
    create->if_not_exists = hl_accept(parser, "IF NOT EXISTS");
    create->name = hl_parse_qualified_name(parser, "a view name");
    if (hl_accept(parser, "(")) {
        do {
            const char *name = hl_parse_name(parser, "a column name");
            HL_APPEND(parser->arena, &create->columns,
                      {name, .comment = hl_parse_text_after(parser, "COMMENT")});
        } while (hl_accept(parser, ","));
        hl_expect(parser, ")");
    }
    create->comment = hl_parse_text_after(parser, "COMMENT");
    if (hl_accept(parser, "PARTITIONED ON")) {
        create->partition_columns = hl_parse_column_names(parser);
    }
    parse_properties_after(parser, "TBLPROPERTIES", &create->properties);
    hl_expect(parser, "AS");
    parse_view_query(parser, create);
    return create;
}

/* ---- Statements ---- */

static void parse_alter(HlParser *parser, HlAstDefinition *definition) {
    bool is_view = hl_accept(parser, "VIEW");
    if (!is_view) {
        hl_expect(parser, "TABLE");
    }
    HlQualifiedName name = hl_parse_qualified_name(parser, "a table name");
    if (is_view && (hl_accept(parser, "AS") || hl_at_query(parser, 0))) {
        definition->create_view = HL_NEW(parser->arena, HlAstCreateView);
        *definition->create_view = (HlAstCreateView){name, .replaces = true, .must_exist = true};
        parse_view_query(parser, definition->create_view);
        return;
    }
    definition->alter_table = HL_NEW(parser->arena, HlAstAlterTable);
    *definition->alter_table = (HlAstAlterTable){.name = name, .is_view = is_view};
    hl_parse_alteration(parser, definition->alter_table);
}

bool hl_at_definition(const HlParser *parser) {
    return hl_at(parser, "CREATE") || hl_at(parser, "DROP") || hl_at(parser, "ALTER") ||
           hl_at(parser, "USE") || hl_at(parser, "TRUNCATE") || hl_at(parser, "ANALYZE") ||
           hl_at(parser, "MSCK");
}

HlAstDefinition *hl_parse_definition(HlParser *parser) {
    HlAstDefinition *definition = HL_NEW(parser->arena, HlAstDefinition);
    if (hl_accept(parser, "CREATE")) {
        if (accept_database(parser)) {
            definition->database = parse_database_command(parser, HL_DATABASE_CREATE);
        } else if (hl_at(parser, "VIEW") || hl_at(parser, "OR REPLACE")) {
            definition->create_view = parse_create_view(parser);
        } else {
            definition->create_table = parse_create_table(parser);
        }
    } else if (hl_accept(parser, "DROP")) {
        if (accept_database(parser)) {
            definition->database = parse_database_command(parser, HL_DATABASE_DROP);
        } else {
            definition->drop_table = parse_drop_table(parser);
        }
    } else if (hl_accept(parser, "ALTER")) {
        if (accept_database(parser)) {
            definition->database = parse_database_command(parser, HL_DATABASE_ALTER);
        } else {
            parse_alter(parser, definition);
        }
    } else if (hl_accept(parser, "USE")) {
        definition->database = parse_database_command(parser, HL_DATABASE_USE);
    } else {
        definition->alter_table = hl_parse_maintenance(parser);
    }
    return definition;
}
