/* From a query's rows to a table's: column lists, defaults and constraints. */
#include "base/suggest.h"
#include "commands/write/write.h"

HlStatus hl_get_writable_table(HlStatement *statement, HlQualifiedName name, HlTable **table,
                               HlError *err) {
    HL_TRY(hl_statement_get_table(statement, name, table, err));
    return (*table)->kind == HL_TABLE_VIEW
               ? hl_fail_at(err, HL_ERROR_SEMANTIC, name.span,
                            "%s is a view, so it cannot be written to; name a table instead",
                            name.name)
               : HL_OK;
}

static HlStatus default_of(HlArena *arena, const HlTable *table, const char *column,
                           HlAstExpression **value, HlError *err) {
    for (size_t i = 0; i < table->constraints.count; i++) {
        const HlConstraint *constraint = &table->constraints.items[i];
        if (constraint->kind == HL_CONSTRAINT_DEFAULT && constraint->is_enabled &&
            hl_names_find(&constraint->columns, column) != HL_NOT_FOUND) {
            return hl_parse_expression_text(arena, constraint->expression, value, err);
        }
    }
    *value = hl_ast_new(arena, HL_AST_NULL, (HlSpan){0});
    return HL_OK;
}

HlStatus hl_replace_default(HlStatement *statement, const HlTable *table, const char *column,
                            HlAstExpression **value, HlError *err) {
    /* In backquotes, it is a column's name. */
    bool is_keyword = (*value)->kind == HL_AST_NAME && hl_text_equals((*value)->name, "default") &&
                      (*value)->span.length == strlen("default");
    return is_keyword ? default_of(statement->arena, table, column, value, err) : HL_OK;
}

/* `*condition` is null if the constraint is not one that these columns can break. */
static HlStatus bind_constraint(HlStatement *statement, const HlConstraint *constraint,
                                const HlNamedColumnList *columns, const HlExpression **condition,
                                HlError *err) {
    HlArena *arena = statement->arena;
    const char *detail = NULL;
    if (constraint->kind == HL_CONSTRAINT_CHECK) {
        HlAstExpression *syntax = NULL;
        HL_TRY(hl_parse_expression_text(arena, constraint->expression, &syntax, err));
        HL_TRY(
            hl_bind_plain_expression(&statement->binder, columns, "CHECK", syntax, condition, err));
        detail = hl_arena_printf(arena, "A row fails CHECK (%s)", constraint->expression);
    }
    for (size_t i = 0; constraint->kind == HL_CONSTRAINT_NOT_NULL && i < columns->count; i++) {
        if (hl_names_find(&constraint->columns, columns->items[i].name) != HL_NOT_FOUND) {
            const HlExpression *value =
                hl_expression_column(arena, columns->items[i].symbol, (HlSpan){0});
            HL_TRY(hl_bind_builtin(&statement->binder, "isnotnull", &value, 1, condition, err));
            detail = hl_arena_printf(arena, "Column %s is NOT NULL", columns->items[i].name);
        }
    }
    if (!detail) {
        return HL_OK;
    }
    const HlExpression *arguments[] = {*condition, hl_expression_string(arena, hl_string(detail))};
    return hl_bind_builtin(&statement->binder, "enforce_constraint", arguments,
                           HL_COUNT_OF(arguments), condition, err);
}

HlStatus hl_enforce_constraints(HlStatement *statement, const HlWriteTarget *target, HlPlan **plan,
                                HlError *err) {
    const HlTable *table = target->table;
    if (table->constraints.count == 0 ||
        !hl_properties_get_boolean(statement->environment.settings,
                                   "hive.constraint.notnull.enforce", true)) {
        return HL_OK;
    }
    HlColumnDefinitionList definitions = hl_target_columns(statement->arena, target);
    HlNamedColumnList columns = {0};
    HlExpressionList conditions = {0};
    for (size_t i = 0; i < definitions.count; i++) {
        HL_APPEND(statement->arena, &columns,
                  {.table = table->name,
                   .name = definitions.items[i].name,
                   .symbol = (*plan)->output.items[i]});
    }
    for (size_t i = 0; i < table->constraints.count; i++) {
        const HlExpression *condition = NULL;
        if (table->constraints.items[i].is_enabled &&
            bind_constraint(statement, &table->constraints.items[i], &columns, &condition, err) !=
                HL_OK) {
            err->span = (HlSpan){0}; /* It is not in this statement's text. */
            return hl_error_append(err, ", in constraint %s of table %s",
                                   table->constraints.items[i].name, table->name);
        }
        if (condition) {
            HL_APPEND(statement->arena, &conditions, condition);
        }
    }
    *plan = hl_plan_filter(&statement->planner, *plan, conditions);
    return HL_OK;
}

static HlStatus check_column_list(const HlTable *table, const HlNameList *listed,
                                  const HlNameList *known, HlError *err) {
    for (size_t i = 0; i < listed->count; i++) {
        const char *name = listed->items[i];
        if (hl_names_find(listed, name) < i) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "column %s is listed twice", name);
        }
        if (hl_names_find(known, name) != HL_NOT_FOUND) {
            continue;
        }
        if (hl_columns_find(&table->partition_columns, name) != HL_NOT_FOUND) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "column %s is listed, but PARTITION gives its value", name);
        }
        (void)hl_fail(err, HL_ERROR_NO_COLUMN, "table %s has no column %s", table->name, name);
        return hl_suggest_from(name, known, err);
    }
    return HL_OK;
}

static HlStatus bind_default(HlStatement *statement, const HlTable *table,
                             const HlColumnDefinition *column, const HlExpression **value,
                             HlError *err) {
    HlAstExpression *syntax = NULL;
    HL_TRY(default_of(statement->arena, table, column->name, &syntax, err));
    HL_TRY(hl_bind_plain_expression(&statement->binder, &(HlNamedColumnList){0}, "DEFAULT", syntax,
                                    value, err));
    return hl_bind_cast(&statement->binder, value, column->type, HL_CAST_EXPLICIT, err);
}

HlStatus hl_bind_target_rows(HlStatement *statement, const HlWriteTarget *target,
                             const HlNameList *listed, size_t id_count, HlAstQuery *query,
                             HlPlan **plan, HlError *err) {
    HlArena *arena = statement->arena;
    HlPlanner *planner = &statement->planner;
    HlColumnDefinitionList columns = hl_target_columns(arena, target);
    HlNameList given = hl_columns_names(arena, &columns);
    HL_TRY(check_column_list(target->table, listed, &given, err));
    given = listed->count > 0 ? *listed : given;

    HlTypeList types = {0};
    for (size_t i = 0; i < given.count + id_count; i++) {
        HL_APPEND(arena, &types,
                  i < given.count ? columns.items[hl_columns_find(&columns, given.items[i])].type
                                  : hl_type(HL_BIGINT));
    }
    for (size_t row = 0; row < query->rows.count; row++) {
        HlAstExpressionList *values = &query->rows.items[row];
        for (size_t i = 0; i < hl_min(values->count, given.count); i++) {
            HL_TRY(hl_replace_default(statement, target->table, given.items[i], &values->items[i],
                                      err));
        }
    }
    HlRelation rows;
    HL_TRY(hl_bind_query_as(&statement->binder, query, &types, &rows, err));

    *plan = hl_plan_project(planner, rows.plan, NULL);
    for (size_t i = 0; i < columns.count + id_count; i++) {
        size_t source = i < columns.count ? hl_names_find(&given, columns.items[i].name)
                                          : given.count + i - columns.count;
        const HlExpression *value = NULL;
        if (source == HL_NOT_FOUND) {
            HL_TRY(bind_default(statement, target->table, &columns.items[i], &value, err));
        } else {
            value = hl_expression_column(arena, rows.columns.items[source].symbol, (HlSpan){0});
        }
        hl_project_add(planner, *plan,
                       hl_symbol_new(planner,
                                     i < columns.count ? columns.items[i].name : HL_ROW_ID_COLUMN,
                                     value->type),
                       value);
    }
    return hl_enforce_constraints(statement, target, plan, err);
}
