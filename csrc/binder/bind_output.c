/* The end of a query block: its select list, DISTINCT, ordering and LIMIT. */
#include "binder/block.h"
#include "plan/distribution.h"

HlOrder hl_bind_order(const HlBinder *binder, const HlAstSortKey *key) {
    bool nulls_are_greatest = hl_binder_setting(binder, "hive.default.nulls.last", true);
    return (HlOrder){key->descending, key->nulls == HL_NULLS_DEFAULT
                                          ? key->descending == nulls_are_greatest
                                          : key->nulls == HL_NULLS_FIRST};
}

/* All that DISTRIBUTE BY can see, besides aliases. */
static HlNamedColumnList selected_columns(const HlBlock *block) {
    HlNamedColumnList selected = {0};
    for (size_t i = 0; i < block->items.values.count; i++) {
        const HlExpression *item = block->items.values.items[i];
        for (size_t j = 0; item->kind == HL_EXPRESSION_COLUMN && j < block->input.columns.count;
             j++) {
            const HlNamedColumn *column = &block->input.columns.items[j];
            if (column->symbol == item->symbol &&
                hl_text_equals(column->name, block->items.names.items[i])) {
                HL_APPEND(hl_binder_arena(block->binder), &selected, *column);
            }
        }
    }
    return selected;
}

/* One process is one reducer, so SORT BY orders everything, as ORDER BY does. */
HlStatus hl_block_bind_sort_keys(HlBlock *block, HlError *err) {
    const HlAstQuery *query = block->query;
    const HlAstSortKeyList *keys = query->order_by.count ? &query->order_by : &query->sort_by;
    HlScope scope = {.clause = "ORDER BY",
                     .columns = &block->input.columns,
                     .aliases = &block->items,
                     .group_keys = &block->group_keys};
    if (block->windowing.select) {
        scope.aggregation = &block->aggregation;
        scope.windowing = &block->windowing;
    }
    if (query->order_by.count > 0 && !query->has_limit && block->binder->depth == 1 &&
        hl_environment_is_strict(block->binder->planner->environment,
                                 "hive.strict.checks.orderby.no.limit", false)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, keys->items[0].expression->span,
                          "ORDER BY without LIMIT is disabled by "
                          "hive.strict.checks.orderby.no.limit or hive.mapred.mode");
    }
    HlExpressionList distribution = {0};
    if (query->distribute_by.count > 0) {
        HlNamedColumnList selected = selected_columns(block);
        HlScope narrow = {
            .clause = "DISTRIBUTE BY", .columns = &selected, .aliases = &block->items};
        HL_TRY(
            hl_bind_expressions(block->binder, &narrow, &query->distribute_by, &distribution, err));
    }
    for (size_t i = 0; i < keys->count; i++) {
        HlPendingSortKey key = {.order = hl_bind_order(block->binder, &keys->items[i])};
        HL_TRY(hl_block_item_at(block, keys->items[i].expression, "hive.orderby.position.alias",
                                true, &key.value, err));
        if (!key.value) {
            HL_TRY(hl_bind_expression(block->binder, &scope, keys->items[i].expression, &key.value,
                                      err));
        }
        HL_APPEND(hl_binder_arena(block->binder), &block->sort_keys, key);
    }
    block->distribution_count =
        block->binder->planner->environment->host->cluster ? distribution.count : 0;
    for (size_t i = 0; i < block->distribution_count; i++) {
        HL_APPEND(hl_binder_arena(block->binder), &block->sort_keys,
                  {.value = distribution.items[i]});
    }
    return HL_OK;
}

typedef struct {
    const HlBlock *block;
    HlPlan *select;
    const HlExpression *unselected; /* The first column that the select list lacks. */
} Reselection;

/* A sort key reads what the select list has computed, so that no function runs twice. */
static const HlExpression *read_from_select(void *context, const HlExpression *expression) {
    Reselection *reselection = context;
    HlPlanner *planner = reselection->block->binder->planner;
    size_t item = hl_expressions_find(&reselection->block->items.values, expression);
    if (item != HL_NOT_FOUND) {
        return hl_expression_column(planner->arena, reselection->select->output.items[item],
                                    expression->span);
    }
    if (expression->kind == HL_EXPRESSION_COLUMN) {
        reselection->unselected = reselection->unselected ? reselection->unselected : expression;
        hl_project_value(planner, reselection->select, expression);
    }
    return NULL;
}

static HlPlan *plan_distribution(HlBlock *block, HlPlan *input) {
    block->sort_keys.count -= block->distribution_count;
    HlDistribution distribution = {.is_sorted = block->sort_keys.count > 0};
    for (size_t i = 0; i < block->distribution_count; i++) {
        HL_APPEND(hl_binder_arena(block->binder), &distribution.keys,
                  block->sort_keys.items[block->sort_keys.count + i].value);
    }
    return hl_plan_distribute(block->binder->planner, input, distribution);
}

HlPlan *hl_plan_sort(HlPlanner *planner, HlPlan *input, const HlSymbolList *columns,
                     const HlPendingSortKeyList *keys) {
    if (keys->count == 0) {
        return input;
    }
    HlPlan *values = hl_plan_project(planner, input, columns);
    HlPlan *sort = hl_plan_new(planner, HL_PLAN_SORT, values);
    sort->sort.limit = HL_NO_LIMIT;
    for (size_t i = 0; i < keys->count; i++) {
        HL_APPEND(planner->arena, &sort->sort.keys,
                  {hl_project_value(planner, values, keys->items[i].value), keys->items[i].order});
    }
    return sort;
}

HlStatus hl_block_plan_output(HlBlock *block, HlRelation *relation, HlError *err) {
    HlPlanner *planner = block->binder->planner;
    const HlAstQuery *query = block->query;
    *relation = (HlRelation){.plan = hl_plan_project(planner, block->plan, NULL)};
    for (size_t i = 0; i < block->items.values.count; i++) {
        const HlSymbol *symbol =
            hl_symbol_new(planner, block->items.names.items[i], block->items.values.items[i]->type);
        hl_project_add(planner, relation->plan, symbol, block->items.values.items[i]);
        HL_APPEND(planner->arena, &relation->columns,
                  {.name = symbol->name, .symbol = symbol, .label = block->labels.items[i]});
    }
    HlSymbolList output = hl_symbols_join(planner->arena, &relation->plan->output, NULL);

    Reselection reselection = {.block = block, .select = relation->plan};
    for (size_t i = 0; i < block->sort_keys.count; i++) {
        block->sort_keys.items[i].value = hl_expression_rewrite(
            planner->arena, block->sort_keys.items[i].value, read_from_select, &reselection);
    }
    if (block->windowing.select && block->windowing.select->distinct) {
        if (reselection.unselected) {
            return hl_fail_at(err, HL_ERROR_NO_COLUMN, reselection.unselected->span,
                              "with DISTINCT, only what is selected can be sorted by");
        }
        relation->plan =
            hl_plan_aggregate(planner, relation->plan, output, (HlAggregateCallList){0});
    }
    relation->plan = plan_distribution(block, relation->plan);
    relation->plan = hl_plan_sort(planner, relation->plan, &output, &block->sort_keys);
    if (query->has_limit) {
        relation->plan =
            hl_plan_limit(planner, relation->plan, (size_t)query->offset, (size_t)query->limit);
    }
    return HL_OK;
}

HlStatus hl_bind_final_clauses(HlBinder *binder, const HlAstQuery *query, HlRelation *relation,
                               HlError *err) {
    HlBlock block = {.binder = binder, .query = query, .input = *relation, .plan = relation->plan};
    for (size_t i = 0; i < relation->columns.count; i++) {
        const HlNamedColumn *column = &relation->columns.items[i];
        hl_block_add_item(
            &block, hl_expression_column(hl_binder_arena(binder), column->symbol, (HlSpan){0}),
            column->name, column->label);
    }
    HL_TRY(hl_block_bind_sort_keys(&block, err));
    return hl_block_plan_output(&block, relation, err);
}
