/* One SELECT: binds its clauses, then plans them in the order in which they apply. */
#include "binder/block.h"

void hl_block_add_item(HlBlock *block, const HlExpression *value, const char *name,
                       const char *label) {
    HlArena *arena = hl_binder_arena(block->binder);
    HL_APPEND(arena, &block->items.values, value);
    HL_APPEND(arena, &block->items.names, name);
    HL_APPEND(arena, &block->labels, label);
}

static HlStatus bind_pattern(HlBlock *block, const HlScope *scope, const HlAstExpression *pattern,
                             HlError *err) {
    HlArena *arena = hl_binder_arena(block->binder);
    bool qualifies =
        hl_binder_setting(block->binder, "hive.resultset.use.unique.column.names", true);
    HlNamedColumnList columns = {0};
    HL_TRY(hl_expand_column_pattern(block->binder, scope, pattern, &columns, err));
    for (size_t i = 0; i < columns.count; i++) {
        const HlNamedColumn *column = &columns.items[i];
        const char *label = qualifies && column->table
                                ? hl_arena_printf(arena, "%s.%s", column->table, column->name)
                                : column->name;
        hl_block_add_item(block, hl_expression_column(arena, column->symbol, pattern->span),
                          column->name, label);
    }
    return HL_OK;
}

/* Hive names the aggregates by their aliases for the sake of HAVING, and later items can then use
 * those names too. */
static void offer_alias(const HlBlock *block, const char *name, const HlExpression *value,
                        HlAliases *aliases) {
    for (size_t i = 0; value->kind == HL_EXPRESSION_COLUMN && i < block->aggregation.calls.count;
         i++) {
        if (value->symbol == block->aggregation.calls.items[i].result) {
            HL_APPEND(hl_binder_arena(block->binder), &aliases->names, name);
            HL_APPEND(hl_binder_arena(block->binder), &aliases->values, value);
        }
    }
}

/* The name of the table's column that a symbol is, short of a join or an aggregate. Or null. */
static const char *stored_name(const HlPlan *plan, const HlExpression *value) {
    for (; value->kind == HL_EXPRESSION_COLUMN; plan = hl_plan_input(plan)) {
        size_t position = hl_symbols_find(&plan->output, value->symbol);
        if (position != HL_NOT_FOUND && plan->kind == HL_PLAN_SCAN) {
            return value->symbol->name;
        }
        if (position == HL_NOT_FOUND ||
            (plan->kind != HL_PLAN_PROJECT && plan->kind != HL_PLAN_FILTER)) {
            break;
        }
        value = plan->kind == HL_PLAN_PROJECT ? plan->expressions.items[position] : value;
    }
    return NULL;
}

typedef struct {
    size_t position;
    const HlAstExpression *syntax;
} Renaming;

/* CalcitePlanner.recommendName: a table's column, or a cast of one, keeps the column's name in
 * place of any that starts with _c. */
static HlStatus keep_stored_name(HlBlock *block, const HlScope *scope, Renaming item,
                                 HlError *err) {
    const HlAstExpression *operand =
        item.syntax->kind == HL_AST_CAST ? item.syntax->arguments.items[0] : item.syntax;
    const HlAstSelect *select = block->query->select;
    if (select->distinct || select->has_group_by || block->windowing.calls.count > 0 ||
        (operand->kind != HL_AST_NAME && operand->kind != HL_AST_FIELD)) {
        return HL_OK;
    }
    const HlExpression *value = NULL;
    HL_TRY(hl_bind_name(block->binder, scope, operand, &value, err));
    const char *name = stored_name(block->input.plan, value);
    if (name && hl_names_find(&block->items.names, name) == HL_NOT_FOUND) {
        block->items.names.items[item.position] = block->labels.items[item.position] = name;
    }
    return HL_OK;
}

static HlStatus bind_items(HlBlock *block, HlScope scope, HlError *err) {
    const HlAstSelect *select = block->query->select;
    HlAliases aggregates = {0};
    HL_LIST(Renaming) renamings = {0};
    bool follows_hive = !block->binder->names_by_place;
    scope.aliases = select->having ? &aggregates : NULL;
    scope.keys_hide_aliases = true;
    if (select->distinct) {
        scope.clause = "SELECT DISTINCT";
        scope.subqueries = NULL;
    }
    for (size_t i = 0; i < select->items.count; i++) {
        const HlAstSelectItem *item = &select->items.items[i];
        const HlAstExpression *syntax = item->expression;
        if (hl_is_column_pattern(block->binder, &scope, syntax)) {
            HL_TRY(bind_pattern(block, &scope, syntax, err));
            continue;
        }
        const HlExpression *value = NULL;
        bool may_be_table = select->items.count == 1 && !select->transform &&
                            syntax->kind == HL_AST_CALL && !syntax->is_syntax;
        HL_TRY(may_be_table ? hl_bind_function(block->binder, &scope, syntax, &value,
                                               &block->is_table_function, err)
                            : hl_bind_expression(block->binder, &scope, syntax, &value, err));
        if (item->aliases.count > 1 && !block->is_table_function) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                              "only a table function can have several aliases");
        }
        const char *name = hl_select_item_name(item);
        if (!name && syntax->window && !select->distinct) {
            name = hl_arena_printf(hl_binder_arena(block->binder), "%s_window_%zu", syntax->name,
                                   block->windowing.calls.count - 1);
        }
        name = name ? name
                    : hl_arena_printf(hl_binder_arena(block->binder), "_c%zu",
                                      i + (select->has_hint && follows_hive));
        if (follows_hive && hl_string_starts_with(hl_string(name), HL_LITERAL("_c"))) {
            HL_APPEND(hl_binder_arena(block->binder), &renamings,
                      {block->items.names.count, syntax});
        }
        hl_block_add_item(block, value, name, name);
        if (select->having) {
            offer_alias(block, name, value, &aggregates);
        }
    }
    for (size_t i = 0; i < renamings.count; i++) {
        HL_TRY(keep_stored_name(block, &scope, renamings.items[i], err));
    }
    return HL_OK;
}

HlStatus hl_block_item_at(const HlBlock *block, const HlAstExpression *syntax, const char *setting,
                          bool fallback, const HlExpression **item, HlError *err) {
    int64_t position = 0;
    *item = NULL;
    if (syntax->kind != HL_AST_NUMBER || memchr(syntax->text.data, '.', syntax->text.length) ||
        !hl_parse_integer(syntax->text, &position)) {
        return HL_OK;
    }
    if (!hl_binder_setting(block->binder, setting, fallback) &&
        !hl_binder_setting(block->binder, "hive.groupby.orderby.position.alias", false)) {
        return HL_OK;
    }
    if (position < 1 || (size_t)position > block->items.values.count) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "the select list has no position %.*s", HL_STRING_ARGS(syntax->text));
    }
    *item = block->items.values.items[position - 1];
    return HL_OK;
}

static HlStatus plan_where(HlBlock *block, HlError *err) {
    HlPendingSubqueryList subqueries = {0};
    HlExpressionList conditions = {0};
    HlScope scope = {
        .clause = "WHERE", .columns = &block->input.columns, .subqueries = &subqueries};
    HL_TRY(hl_bind_condition(block->binder, scope, block->query->select->where, &conditions, err));
    block->plan = block->input.plan;
    return hl_plan_conditions(block->binder, &conditions, &subqueries, &block->plan, err);
}

/* To HAVING, a lone DISTINCT is a GROUP BY of the select list. */
static void group_by_distinct_items(HlBlock *block) {
    const HlAstSelect *select = block->query->select;
    if (!select->distinct || select->has_group_by || block->aggregation.calls.count > 0 ||
        block->windowing.calls.count > 0) {
        return;
    }
    for (size_t i = 0; i < block->items.values.count; i++) {
        if (hl_expressions_find(&block->group_keys, block->items.values.items[i]) == HL_NOT_FOUND) {
            HL_APPEND(hl_binder_arena(block->binder), &block->group_keys,
                      block->items.values.items[i]);
        }
    }
}

/* An alias can bring a window to where none can be written. */
static HlStatus bind_having(HlBlock *block, HlScope scope, HlError *err) {
    HlArena *arena = hl_binder_arena(block->binder);
    HlAliases aliases = {0};
    HlSymbolList windows = {0};
    for (size_t i = 0; i < block->windowing.calls.count; i++) {
        HL_APPEND(arena, &windows, block->windowing.calls.items[i].function.result);
    }
    for (size_t i = 0; i < block->items.values.count && !block->is_table_function; i++) {
        if (!hl_expression_reads_any(block->items.values.items[i], &windows)) {
            HL_APPEND(arena, &aliases.names, block->items.names.items[i]);
            HL_APPEND(arena, &aliases.values, block->items.values.items[i]);
        }
    }
    scope.clause = "HAVING";
    scope.aliases = &aliases;
    scope.keys_hide_aliases = true;
    scope.windowing = NULL;
    return hl_bind_condition(block->binder, scope, block->query->select->having, &block->having,
                             err);
}

static HlStatus bind_clauses(HlBlock *block, HlError *err) {
    const HlAstSelect *select = block->query->select;
    HlScope scope = {.clause = "SELECT",
                     .columns = &block->input.columns,
                     .aggregation = &block->aggregation,
                     .windowing = &block->windowing,
                     .subqueries = &block->subqueries};
    scope.column_aliases = select->items.items[0].aliases;
    scope.group_keys = &block->group_keys;
    bool has_position = false;
    for (size_t i = 0; i < select->group_by.count; i++) {
        has_position |= select->group_by.items[i]->kind == HL_AST_NUMBER;
    }
    if (!has_position) {
        HL_TRY(hl_block_bind_group_keys(block, err));
    }
    HL_TRY(bind_items(block, scope, err));

    if (has_position) {
        HL_TRY(hl_block_bind_group_keys(block, err));
    }
    if (select->having) {
        group_by_distinct_items(block);
        HL_TRY(bind_having(block, scope, err));
    }
    scope.clause = "QUALIFY";
    scope.aliases = block->is_table_function ? NULL : &block->items;
    HL_TRY(hl_bind_condition(block->binder, scope, select->qualify, &block->qualify, err));
    return block->is_table_function || select->transform ? HL_OK
                                                         : hl_block_bind_sort_keys(block, err);
}

static HlStatus plan_clauses(HlBlock *block, HlError *err) {
    HlBinder *binder = block->binder;
    const HlAstSelect *select = block->query->select;
    if (select->has_group_by || block->group_keys.count > 0 || block->aggregation.calls.count > 0 ||
        block->aggregation.groupings.count > 0) {
        HL_TRY(hl_block_plan_aggregation(block, err));
    } else if (select->having) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, select->having->span,
                          "HAVING needs GROUP BY or an aggregate");
    }
    HL_TRY(hl_plan_conditions(binder, &block->having, &block->subqueries, &block->plan, err));
    HL_TRY(hl_plan_subqueries(binder, &block->subqueries, &block->plan, err));
    block->plan = hl_plan_filter(binder->planner,
                                 hl_plan_windows(binder->planner, &block->windowing, block->plan),
                                 block->qualify);
    return HL_OK;
}

static HlStatus plan_table_function(const HlBlock *block, HlRelation *relation, HlError *err) {
    const HlAstSelect *select = block->query->select;
    const char *refused = select->distinct ? "DISTINCT" : NULL;
    refused = select->has_group_by ? "GROUP BY" : refused;
    refused = block->query->distribute_by.count > 0 ? "DISTRIBUTE BY" : refused;
    refused = block->query->sort_by.count > 0 ? "SORT BY" : refused;
    if (refused) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, select->items.items[0].expression->span,
                          "%s is not supported with a UDTF in the SELECT clause", refused);
    }
    *relation = (HlRelation){.plan = block->plan};
    return hl_bind_unnest(block->binder, block->items.values.items[0],
                          &select->items.items[0].aliases, NULL, relation, err);
}

/* Without AS, a script's line is a key, and a value that takes the rest. */
static void plan_transform(const HlBlock *block, HlRelation *relation) {
    HlPlanner *planner = block->binder->planner;
    const HlAstTransform *script = block->query->select->transform;
    HlPlan *inputs = hl_plan_project(planner, block->plan, NULL);
    HlPlan *plan = hl_plan_new(planner, HL_PLAN_TRANSFORM, inputs);
    plan->transform.script = script;
    for (size_t i = 0; i < block->items.values.count; i++) {
        HL_APPEND(planner->arena, &plan->transform.arguments,
                  hl_project_value(planner, inputs, block->items.values.items[i]));
    }
    HlColumnDefinition unnamed[] = {{.name = "key", .type = hl_type(HL_STRING)},
                                    {.name = "value", .type = hl_type(HL_STRING)}};
    HlColumnDefinitionList columns = script->columns.count > 0
                                         ? script->columns
                                         : (HlColumnDefinitionList){.items = unnamed, .count = 2};
    *relation = (HlRelation){.plan = plan};
    for (size_t i = 0; i < columns.count; i++) {
        HL_APPEND(planner->arena, &plan->transform.results,
                  hl_relation_add_column(block->binder, relation, NULL, columns.items[i].name,
                                         columns.items[i].type));
    }
}

HlStatus hl_bind_select(HlBinder *binder, const HlAstQuery *query, HlRelation *relation,
                        HlError *err) {
    HlBlock block = {.binder = binder, .query = query, .windowing = {.select = query->select}};
    HL_TRY(hl_bind_from(binder, query->select->from, &block.input, err));
    hl_index_columns(hl_binder_arena(binder), &block.input.columns);
    HL_TRY(plan_where(&block, err));
    HL_TRY(bind_clauses(&block, err));
    HL_TRY(plan_clauses(&block, err));
    if (block.is_table_function) {
        HL_TRY(plan_table_function(&block, relation, err));
    } else if (query->select->transform) {
        plan_transform(&block, relation);
    } else {
        return hl_block_plan_output(&block, relation, err);
    }
    return hl_bind_final_clauses(binder, query, relation, err);
}
