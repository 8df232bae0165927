#include "commands/insert.h"

#include "base/suggest.h"

HlStatus hl_stage_rows(HlStatement *statement, const HlTable *table, HlPlan *plan,
                       HlTableWriter **writer, HlError *err) {
    HlCursor *cursor = NULL;
    HL_TRY(hl_table_writer_new(statement->transaction, &statement->planner, table, &plan, writer,
                               err));
    HL_TRY(hl_statement_open(statement, plan, &cursor, err));
    while (cursor) {
        HlBatch batch;
        HL_TRY(hl_cursor_next(cursor, &batch, err));
        if (batch.row_count == 0) {
            HL_TRY(hl_execution_poll(&statement->execution, true, err));
            return hl_table_writer_finish(*writer, err);
        }
        HL_TRY(hl_table_writer_write(*writer, &batch, err));
    }
    *writer = NULL;
    return HL_OK;
}

/* The names of the columns that the query fills, in its order. */
static HlStatus find_targets(HlArena *arena, const HlAstInsert *insert, const HlTable *table,
                             HlNameList *targets, HlError *err) {
    for (size_t i = 0; i < table->columns.count; i++) {
        HL_APPEND(arena, targets, table->columns.items[i].name);
    }
    for (size_t i = 0; i < insert->columns.count; i++) {
        const char *name = insert->columns.items[i];
        if (hl_names_find(&insert->columns, name) < i) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, insert->table.span,
                              "column %s is listed twice", name);
        }
        if (hl_names_find(targets, name) == HL_NOT_FOUND) {
            (void)hl_fail_at(err, HL_ERROR_NO_COLUMN, insert->table.span,
                             "table %s has no column %s", table->name, name);
            return hl_suggest_from(name, targets, err);
        }
    }
    *targets = insert->columns.count > 0 ? insert->columns : *targets;
    return HL_OK;
}

static HlStatus plan_rows(HlStatement *statement, const HlAstInsert *insert, const HlTable *table,
                          HlPlan **plan, HlError *err) {
    HlArena *arena = statement->arena;
    HlNameList targets = {0};
    HlTypeList types = {0};
    HlRelation rows;
    HL_TRY(find_targets(arena, insert, table, &targets, err));
    for (size_t i = 0; i < targets.count; i++) {
        HL_APPEND(arena, &types,
                  table->columns.items[hl_columns_find(&table->columns, targets.items[i])].type);
    }
    HL_TRY(hl_bind_query_as(&statement->binder, insert->query, &types, &rows, err));
    *plan = hl_plan_project(&statement->planner, rows.plan, NULL);
    for (size_t i = 0; i < table->columns.count; i++) {
        const HlColumnDefinition *column = &table->columns.items[i];
        size_t source = hl_names_find(&targets, column->name);
        const HlExpression *value =
            source == HL_NOT_FOUND
                ? hl_expression_constant(arena, hl_vector_null(arena, column->type))
                : hl_expression_column(arena, rows.columns.items[source].symbol, (HlSpan){0});
        hl_project_add(&statement->planner, *plan,
                       hl_symbol_new(&statement->planner, column->name, column->type), value);
    }
    return HL_OK;
}

HlStatus hl_run_insert(HlStatement *statement, const HlAstInsert *insert, HlError *err) {
    if (insert->ctes.count > 0) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED, "hivelite does not support WITH");
    }
    HlTable *table = NULL;
    HlPlan *plan = NULL;
    HlTableWriter *writer = NULL;
    HL_TRY(hl_statement_get_table(statement, insert->table, &table, err));
    HL_TRY(plan_rows(statement, insert, table, &plan, err));
    HL_TRY(hl_stage_rows(statement, table, plan, &writer, err));
    if (!writer) {
        return HL_OK;
    }
    HL_TRY(hl_transaction_lock(statement->transaction, err));
    HL_TRY(hl_transaction_check_table(statement->transaction, table, err));
    HL_TRY(hl_table_writer_publish(writer, insert->overwrite, err));
    return hl_transaction_commit(statement->transaction, err);
}
