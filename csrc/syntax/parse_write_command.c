#include "syntax/parse_definition.h"
#include "syntax/raw_command.h"
#include "syntax/write_command.h"

static HlNameList parse_column_list(HlParser *parser) {
    HlNameList columns = {0};
    if (!hl_at_query(parser, 0) && hl_accept(parser, "(")) {
        columns = hl_parse_names(parser, "a column name");
        hl_expect(parser, ")");
    }
    return columns;
}

static void parse_directory(HlParser *parser, HlAstInsert *insert) {
    insert->is_local = hl_accept(parser, "LOCAL");
    hl_expect(parser, "DIRECTORY");
    insert->directory_span = hl_peek(parser, 0).span;
    insert->directory = hl_parse_text(parser);
    hl_parse_row_format(parser, &insert->row_format);
    if (hl_accept(parser, "STORED AS")) {
        insert->file_format = hl_parse_file_format(parser);
    }
}

static HlAstInsert parse_insert(HlParser *parser, HlAstRelation *from) {
    HlAstInsert insert = {0};
    hl_expect(parser, "INSERT");
    insert.overwrite = hl_accept(parser, "OVERWRITE");
    if (insert.overwrite && (hl_at(parser, "LOCAL") || hl_at(parser, "DIRECTORY"))) {
        parse_directory(parser, &insert);
    } else {
        hl_expect(parser, insert.overwrite ? "TABLE" : "INTO");
        if (!insert.overwrite) {
            hl_accept(parser, "TABLE");
        }
        insert.table = hl_parse_qualified_name(parser, "a table name");
        insert.partition = hl_parse_partition_spec(parser);
        insert.if_not_exists = insert.overwrite && hl_accept(parser, "IF NOT EXISTS");
        if (insert.overwrite && hl_at(parser, "(") && !hl_at_query(parser, 0)) {
            hl_parser_refuse(parser, "INSERT OVERWRITE takes no list of columns");
        }
        insert.columns = parse_column_list(parser);
    }
    if (from && hl_accept(parser, "LATERAL VIEW")) {
        from = hl_parse_lateral_view(parser, from);
    }
    if (hl_at(parser, "WITH")) {
        hl_parser_refuse(parser, "WITH comes before INSERT");
    }
    insert.query = from ? hl_parse_select_after_from(parser, from)
                        : hl_parse_select_first_query(parser);
    return insert;
}

static void parse_load(HlParser *parser, HlAstLoad *load) {
    hl_expect(parser, "LOAD DATA");
    load->is_local = hl_accept(parser, "LOCAL");
    hl_expect(parser, "INPATH");
    load->path_span = hl_peek(parser, 0).span;
    load->path = hl_parse_text(parser);
    load->overwrite = hl_accept(parser, "OVERWRITE");
    hl_expect(parser, "INTO TABLE");
    load->table = hl_parse_qualified_name(parser, "a table name");
    load->partition = hl_parse_partition_spec(parser);
    if (hl_accept(parser, "INPUTFORMAT")) {
        load->input_format = hl_parse_text(parser);
        hl_expect(parser, "SERDE");
        load->serde = hl_parse_text(parser);
    }
}

/* ---- UPDATE, DELETE and MERGE ---- */

static HlAstRelation *parse_target(HlParser *parser) {
    HlAstRelation *target = HL_NEW(parser->arena, HlAstRelation);
    target->table = hl_parse_qualified_name(parser, "a table name");
    target->span = target->table.span;
    bool has_alias = hl_accept(parser, "AS") || hl_at_alias(parser);
    target->alias = has_alias ? hl_parse_name(parser, "an alias") : target->table.name;
    return target;
}

static void parse_assignments(HlParser *parser, HlAstAction *action) {
    hl_expect(parser, "SET");
    do {
        HL_APPEND(parser->arena, &action->columns, hl_parse_name(parser, "a column name"));
        hl_expect(parser, "=");
        HL_APPEND(parser->arena, &action->values, hl_parse_expression(parser));
    } while (hl_accept(parser, ","));
}

static void parse_update_or_delete(HlParser *parser, HlAstModify *modify) {
    HlAstAction action = {.span = hl_peek(parser, 0).span};
    action.kind = hl_at(parser, "UPDATE") ? HL_ACTION_UPDATE : HL_ACTION_DELETE;
    hl_expect(parser, action.kind == HL_ACTION_UPDATE ? "UPDATE" : "DELETE FROM");
    modify->target = parse_target(parser);
    if (action.kind == HL_ACTION_UPDATE) {
        parse_assignments(parser, &action);
    }
    action.condition = hl_accept(parser, "WHERE") ? hl_parse_expression(parser) : NULL;
    HL_APPEND(parser->arena, &modify->actions, action);
}

static HlAstAction parse_when(HlParser *parser) {
    HlAstAction action = {.kind = HL_ACTION_INSERT, .span = hl_peek(parser, 0).span};
    hl_expect(parser, "WHEN");
    bool is_matched = !hl_accept(parser, "NOT");
    hl_expect(parser, "MATCHED");
    action.condition = hl_accept(parser, "AND") ? hl_parse_expression(parser) : NULL;
    hl_expect(parser, "THEN");
    if (!is_matched) {
        hl_expect(parser, "INSERT");
        action.columns = parse_column_list(parser);
        hl_expect(parser, "VALUES (");
        action.values = hl_parse_expressions(parser);
        hl_expect(parser, ")");
    } else if (hl_accept(parser, "DELETE")) {
        action.kind = HL_ACTION_DELETE;
    } else {
        action.kind = HL_ACTION_UPDATE;
        hl_expect(parser, "UPDATE");
        parse_assignments(parser, &action);
    }
    return action;
}

static void check_when(HlParser *parser, const HlAstAction *earlier, const HlAstAction *action) {
    if (earlier->kind == HL_ACTION_INSERT) {
        hl_parser_fail(parser, HL_ERROR_SYNTAX, action->span,
                       "WHEN NOT MATCHED must be the last clause");
    } else if (earlier->kind == action->kind) {
        hl_parser_fail(parser, HL_ERROR_SEMANTIC, action->span,
                       "MERGE can have only one UPDATE and one DELETE");
    } else if (!earlier->condition && action->kind != HL_ACTION_INSERT) {
        hl_parser_fail(parser, HL_ERROR_SEMANTIC, earlier->span,
                       "the first of two WHEN MATCHED clauses needs AND and a condition");
    }
}

static void parse_merge(HlParser *parser, HlAstModify *modify) {
    hl_expect(parser, "MERGE INTO");
    modify->target = parse_target(parser);
    hl_expect(parser, "USING");
    modify->source = hl_parse_table_source(parser);
    hl_expect(parser, "ON");
    modify->on = hl_parse_expression(parser);
    do {
        HlAstAction action = parse_when(parser);
        for (size_t i = 0; i < modify->actions.count; i++) {
            check_when(parser, &modify->actions.items[i], &action);
        }
        HL_APPEND(parser->arena, &modify->actions, action);
    } while (hl_at(parser, "WHEN"));
}

/* ---- The family ---- */

bool hl_at_write_command(const HlParser *parser) {
    return hl_at(parser, "INSERT") || hl_at(parser, "LOAD") || hl_at(parser, "UPDATE") ||
           hl_at(parser, "DELETE") || hl_at(parser, "MERGE");
}

HlAstWriteCommand *hl_parse_write_command(HlParser *parser, HlAstCteList ctes,
                                          HlAstRelation *from) {
    HlAstWriteCommand *command = HL_NEW(parser->arena, HlAstWriteCommand);
    command->ctes = ctes;
    if (from || hl_at(parser, "INSERT")) {
        do {
            HL_APPEND(parser->arena, &command->inserts, parse_insert(parser, from));
        } while (from && hl_at(parser, "INSERT"));
    } else if (hl_at(parser, "LOAD") && ctes.count == 0) {
        command->kind = HL_WRITE_LOAD;
        parse_load(parser, &command->load);
    } else {
        command->kind = HL_WRITE_MODIFY;
        (hl_at(parser, "MERGE") ? parse_merge : parse_update_or_delete)(parser, &command->modify);
    }
    return command;
}

HlAstWriteCommand *hl_parse_dfs_command(HlArena *arena, HlString text) {
    HlRawCommand raw = hl_raw_command(text);
    if (!hl_string_equals_ignoring_case(raw.verb, "dfs")) {
        return NULL;
    }
    HlAstWriteCommand command = {.kind = HL_WRITE_DFS, .words = hl_raw_words(arena, raw.rest)};
    return hl_arena_copy(arena, &command, sizeof command);
}
