/* UPDATE, DELETE and MERGE. Each action is a query that gives new rows, the ids of the rows that
 * go, or both. The files that held those rows are then written again without them. */
#include "base/suggest.h"
#include "commands/write/write.h"

typedef struct {
    HlStatement *statement;
    HlArena *arena;
    const HlAstModify *syntax;
    HlWriteTarget target;
    HlAstRelation *from; /* Shared by all the queries, so that it is computed once. */
    HlRowSet *removed;
    HlOutputList outputs;
} Modification;

/* ---- Building the queries ---- */

static HlAstExpression *target_column(const Modification *modification, const char *name) {
    const HlAstRelation *target = modification->syntax->target;
    HlAstExpression *table = hl_ast_new(modification->arena, HL_AST_NAME, target->span);
    HlAstExpression *column = hl_ast_new(modification->arena, HL_AST_FIELD, target->span);
    table->name = target->alias;
    column->name = name;
    hl_ast_add_argument(modification->arena, column, table);
    return column;
}

/* Either may be null for true. */
static HlAstExpression *both(HlArena *arena, HlAstExpression *first, HlAstExpression *second) {
    if (!first || !second) {
        return first ? first : second;
    }
    HlAstExpression *junction = hl_ast_new(arena, HL_AST_AND, second->span);
    hl_ast_add_argument(arena, junction, first);
    hl_ast_add_argument(arena, junction, second);
    return junction;
}

static HlAstExpression *match_test(const Modification *modification, bool is_matched) {
    return modification->syntax->source
               ? hl_ast_call(modification->arena, is_matched ? "isnotnull" : "isnull",
                             target_column(modification, HL_ROW_ID_COLUMN), NULL)
               : NULL;
}

static HlAstQuery *new_query(const Modification *modification, const HlAstExpressionList *values,
                             HlAstExpression *where, HlSpan span) {
    HlAstQuery *query = HL_NEW(modification->arena, HlAstQuery);
    *query = (HlAstQuery){
        .kind = HL_AST_SELECT, .span = span, .select = HL_NEW(modification->arena, HlAstSelect)};
    query->select->from = modification->from;
    query->select->where = where;
    for (size_t i = 0; i < values->count; i++) {
        HL_APPEND(modification->arena, &query->select->items, {.expression = values->items[i]});
    }
    return query;
}

static HlStatus add_removal(Modification *modification, HlAstExpression *where, HlRowSet *ids,
                            HlError *err) {
    HlAstExpression *id = target_column(modification, HL_ROW_ID_COLUMN);
    HlRelation rows;
    HL_TRY(hl_bind_query(
        &modification->statement->binder,
        new_query(modification, &(HlAstExpressionList){&id, 1, 1}, where, id->span), &rows, err));
    HL_APPEND(modification->arena, &modification->outputs, {.plan = rows.plan, .collected = ids});
    return HL_OK;
}

static HlStatus check_assignments(HlArena *arena, const HlTable *table, const HlNameList *assigned,
                                  HlError *err) {
    for (size_t i = 0; i < assigned->count; i++) {
        const char *name = assigned->items[i];
        bool is_partition = hl_columns_find(&table->partition_columns, name) != HL_NOT_FOUND;
        if (is_partition || hl_names_find(&table->bucketing.columns, name) != HL_NOT_FOUND) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "Updating values of %s columns is not supported: %s",
                           is_partition ? "partition" : "bucketing", name);
        }
        if (hl_names_find(assigned, name) < i) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "column %s is set twice", name);
        }
        if (hl_columns_find(&table->columns, name) == HL_NOT_FOUND) {
            HlNameList names = hl_columns_names(arena, &table->columns);
            (void)hl_fail(err, HL_ERROR_NO_COLUMN, "table %s has no column %s", table->name, name);
            return hl_suggest_from(name, &names, err);
        }
    }
    return HL_OK;
}

static HlStatus add_new_rows(Modification *modification, const HlAstAction *action,
                             HlAstExpression *where, HlError *err) {
    HlArena *arena = modification->arena;
    const HlTable *table = modification->target.table;
    HlColumnDefinitionList all = hl_table_all_columns(arena, table);
    bool is_update = action->kind == HL_ACTION_UPDATE;
    HlNameList columns = is_update || action->columns.count == 0 ? hl_columns_names(arena, &all)
                                                                 : action->columns;
    if (is_update) {
        HL_TRY(check_assignments(arena, table, &action->columns, err));
    } else if (action->values.count != columns.count) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "expected %zu values, but there are %zu",
                       columns.count, action->values.count);
    }
    HlAstExpressionList values = {0};
    for (size_t i = 0; i < columns.count; i++) {
        size_t given = is_update ? hl_names_find(&action->columns, columns.items[i]) : i;
        HL_APPEND(arena, &values,
                  given == HL_NOT_FOUND ? target_column(modification, columns.items[i])
                                        : action->values.items[given]);
        HL_TRY(hl_replace_default(modification->statement, table, columns.items[i],
                                  &values.items[i], err));
    }
    if (is_update) {
        HL_APPEND(arena, &values, target_column(modification, HL_ROW_ID_COLUMN));
    }
    HlOutput output = {.target = modification->target,
                       .collected = is_update ? modification->removed : NULL};
    HL_TRY(hl_bind_target_rows(modification->statement, &output.target, &columns, is_update,
                               new_query(modification, &values, where, action->span), &output.plan,
                               err));
    HL_APPEND(arena, &modification->outputs, output);
    return HL_OK;
}

static HlStatus add_action(Modification *modification, size_t index, HlError *err) {
    HlArena *arena = modification->arena;
    const HlAstAction *action = &modification->syntax->actions.items[index];
    HlAstExpression *where =
        both(arena, match_test(modification, action->kind != HL_ACTION_INSERT), action->condition);
    if (index > 0 && action->kind != HL_ACTION_INSERT) {
        /* As in MergeRewriter: where the first condition is NULL, neither action is taken. */
        where =
            both(arena, where,
                 hl_ast_call(arena, "not", modification->syntax->actions.items[0].condition, NULL));
    }
    HlStatus status = action->kind == HL_ACTION_DELETE
                          ? add_removal(modification, where, modification->removed, err)
                          : add_new_rows(modification, action, where, err);
    return status == HL_OK ? HL_OK : hl_error_locate(err, action->span);
}

static HlAstRelation *relation_to_read(HlArena *arena, const HlAstModify *syntax) {
    if (!syntax->source) {
        return syntax->target;
    }
    bool inserts = syntax->actions.items[syntax->actions.count - 1].kind == HL_ACTION_INSERT;
    HlAstRelation join = {.kind = HL_AST_JOIN,
                          .span = syntax->source->span,
                          .join = inserts ? HL_JOIN_RIGHT : HL_JOIN_INNER,
                          .left = syntax->target,
                          .right = syntax->source,
                          .expression = syntax->on};
    return hl_arena_copy(arena, &join, sizeof join);
}

/* ---- Running them ---- */

static HlStatus check_transactional(const HlTable *table, HlSpan span, HlError *err) {
    if (!hl_properties_get_boolean(&table->properties, "transactional", false)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, span,
                          "Attempt to do update or delete on table %s that is not transactional; "
                          "create it STORED AS ORC TBLPROPERTIES ('transactional'='true')",
                          table->name);
    }
    if (hl_string_equals_ignoring_case(
            hl_string(hl_properties_get(&table->properties, "transactional_properties", "")),
            "insert_only")) {
        return hl_fail_at(
            err, HL_ERROR_SEMANTIC, span,
            "Attempt to do update or delete on table %s that is insert-only transactional",
            table->name);
    }
    return HL_OK;
}

/* The rows of `touched` that stay. */
static HlOutput survivors(const Modification *modification, const HlTableFiles *touched) {
    HlStatement *statement = modification->statement;
    HlRelation rows = hl_bind_scan(&statement->binder, modification->target.table,
                                   modification->syntax->target->alias);
    HlSymbolList kept = {0};
    for (size_t i = 0; i < rows.columns.count; i++) {
        const HlNamedColumn *column = &rows.columns.items[i];
        if (!column->is_hidden || hl_text_equals(column->name, HL_ROW_ID_COLUMN)) {
            HL_APPEND(modification->arena, &kept, column->symbol);
        }
    }
    rows.plan->scan.files = touched;
    return (HlOutput){.plan = hl_plan_project(&statement->planner, rows.plan, &kept),
                      .target = modification->target,
                      .left_out = modification->removed};
}

static HlStatus commit(const Modification *modification, HlError *err) {
    HlStatement *statement = modification->statement;
    HlTransaction *transaction = statement->transaction;
    const HlTableFiles *touched =
        hl_row_set_files(modification->removed, transaction, &statement->planner);
    HlOutputList rewritten = {0};
    if (touched) {
        HL_APPEND(modification->arena, &rewritten, survivors(modification, touched));
        HL_TRY(hl_outputs_stage(statement, &rewritten, err));
    }
    HL_TRY(hl_transaction_lock(transaction, err));
    /* What MERGE did not match depends on the files that it did not touch, too. */
    if (modification->syntax->source) {
        HL_TRY(
            hl_snapshot_check(transaction, &statement->planner, modification->target.table, err));
    }
    if (touched) {
        HL_TRY(hl_table_files_discard(touched, transaction, err));
    }
    HL_TRY(hl_outputs_publish(statement, &rewritten, err));
    HL_TRY(hl_outputs_publish(statement, &modification->outputs, err));
    return hl_transaction_commit(transaction, err);
}

HlStatus hl_run_modify(HlStatement *statement, const HlAstModify *syntax, HlError *err) {
    HlArena *arena = statement->arena;
    HlTable *table = NULL;
    HL_TRY(hl_get_writable_table(statement, syntax->target->table, &table, err));
    bool changes_rows = syntax->actions.items[0].kind != HL_ACTION_INSERT;
    if (changes_rows) {
        HL_TRY(check_transactional(table, syntax->target->span, err));
    }
    Modification modification = {.statement = statement,
                                 .arena = arena,
                                 .syntax = syntax,
                                 .target = {.table = table},
                                 .from = relation_to_read(arena, syntax),
                                 .removed = hl_row_set_new(arena)};
    bool checks_matches = syntax->source && changes_rows &&
                          hl_properties_get_boolean(statement->environment.settings,
                                                    "hive.merge.cardinality.check", true);
    if (checks_matches) {
        HL_TRY(add_removal(&modification, match_test(&modification, true), hl_row_set_new(arena),
                           err));
    }
    for (size_t i = 0; i < syntax->actions.count; i++) {
        HL_TRY(add_action(&modification, i, err));
    }
    HL_TRY(hl_outputs_stage(statement, &modification.outputs, err));
    if (checks_matches && modification.outputs.items[0].has_repeated_id) {
        return hl_fail_at(err, HL_ERROR_RUNTIME, syntax->on->span,
                          "Cardinality Violation in Merge statement: a row of %s matches more than "
                          "one row of the source",
                          table->name);
    }
    return statement->explanation ? HL_OK : commit(&modification, err);
}
