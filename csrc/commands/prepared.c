/* PREPARE and EXECUTE. The query is kept as text, so it sees the tables as they are when it runs.
 */
#include "commands/statement.h"

struct HlPreparedQuery {
    const char *text;
    const char *database;
    size_t placeholder_count;
};

static HlStatus prepare(HlStatement *statement, const HlAstPreparedCommand *command, HlError *err) {
    HlSession *session = statement->session;
    HlArena *arena = statement->arena;
    for (size_t i = 0; i < command->placeholder_count; i++) {
        HL_APPEND(arena, &statement->binder.placeholders,
                  hl_expression_null(arena, hl_type(HL_VOID)));
    }
    HL_TRY(hl_bind_query(&statement->binder, command->query, &(HlRelation){0}, err));
    struct HlPreparedQuery prepared = {hl_arena_printf(session->arena, "%s", command->text),
                                       hl_arena_printf(session->arena, "%s", session->database),
                                       command->placeholder_count};
    hl_map_put(&session->prepared_queries, session->arena,
               hl_string(hl_arena_printf(session->arena, "%s", command->name)),
               hl_arena_copy(session->arena, &prepared, sizeof prepared));
    return HL_OK;
}

static HlStatus execute(HlStatement *statement, const HlAstPreparedCommand *command,
                        const struct HlPreparedQuery *prepared, HlError *err) {
    HlBinder *binder = &statement->binder;
    if (command->arguments.count != prepared->placeholder_count) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, command->span, "%s takes %zu values, not %zu",
                          command->name, prepared->placeholder_count, command->arguments.count);
    }
    HlExpressionList values = {0};
    for (size_t i = 0; i < command->arguments.count; i++) {
        HL_APPEND(statement->arena, &values, NULL);
        HL_TRY(hl_bind_plain_expression(binder, &(HlNamedColumnList){0}, "USING",
                                        command->arguments.items[i], &values.items[i], err));
    }
    HlAstQuery *query = NULL;
    binder->placeholders = values;
    binder->database = prepared->database;
    if (hl_parse_query_text(statement->arena, prepared->text, &query, err) == HL_OK &&
        hl_bind_query(binder, query, &statement->result, err) == HL_OK) {
        return HL_OK;
    }
    err->span = command->span;
    return hl_error_append(err, " in prepared query %s", command->name);
}

HlStatus hl_run_prepared_command(HlStatement *statement, const HlAstPreparedCommand *command,
                                 HlError *err) {
    const struct HlPreparedQuery *known =
        hl_map_get(&statement->session->prepared_queries, hl_string(command->name));
    if (command->text) {
        return known ? hl_fail_at(err, HL_ERROR_SEMANTIC, command->span,
                                  "Prepare query: %s already exists", command->name)
                     : prepare(statement, command, err);
    }
    return known ? execute(statement, command, known, err)
                 : hl_fail_at(err, HL_ERROR_SEMANTIC, command->span,
                              "no query has been prepared under the name %s", command->name);
}
