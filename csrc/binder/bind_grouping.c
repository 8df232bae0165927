/* GROUP BY and aggregation. */
#include "binder/block.h"

static size_t find_key(HlBlock *block, const HlExpression *key) {
    return hl_expressions_look_up(hl_binder_arena(block->binder), &block->group_keys,
                                  &block->key_index, key);
}

HlStatus hl_block_bind_group_key(HlBlock *block, const HlAstExpression *syntax, size_t *position,
                                 HlError *err) {
    const HlExpression *key = NULL;
    HL_TRY(hl_block_item_at(block, syntax, "hive.groupby.position.alias", false, &key, err));
    if (!key) {
        HL_TRY(hl_bind_plain_expression(block->binder, &block->input.columns, "GROUP BY", syntax,
                                        &key, err));
    } else if (!hl_expression_reads_only(key, &block->input.plan->output)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "cannot group by an aggregate");
    }
    *position = hl_min(find_key(block, key), block->group_keys.count);
    if (*position == block->group_keys.count) {
        HL_APPEND(hl_binder_arena(block->binder), &block->group_keys, key);
    }
    return HL_OK;
}

static HlStatus bind_keys(HlBlock *block, const HlAstExpressionList *keys, HlError *err) {
    size_t unused = 0;
    for (size_t i = 0; i < keys->count; i++) {
        HL_TRY(hl_block_bind_group_key(block, keys->items[i], &unused, err));
    }
    return HL_OK;
}

HlStatus hl_block_bind_group_keys(HlBlock *block, HlError *err) {
    const HlAstSelect *select = block->query->select;
    for (size_t i = 0; select->group_by.count == 0 && i < select->grouping_sets.count; i++) {
        HL_TRY(bind_keys(block, &select->grouping_sets.items[i], err));
    }
    return bind_keys(block, &select->group_by, err);
}

typedef struct {
    HlBlock *block;
    const HlSymbolList *keys;
    const HlExpression *ungrouped; /* The first column that is in no key. */
} Regrouping;

static const HlExpression *replace_key(void *context, const HlExpression *expression) {
    Regrouping *regrouping = context;
    HlBlock *block = regrouping->block;
    size_t key = expression->kind == HL_EXPRESSION_CONSTANT ? HL_NOT_FOUND
                                                            : find_key(block, expression);
    if (key != HL_NOT_FOUND) {
        return hl_expression_column(hl_binder_arena(block->binder), regrouping->keys->items[key],
                                    expression->span);
    }
    if (expression->kind == HL_EXPRESSION_COLUMN && !regrouping->ungrouped &&
        !hl_expression_reads_any(expression, regrouping->keys) &&
        hl_expression_reads_any(expression, &block->input.plan->output)) {
        regrouping->ungrouped = expression;
    }
    return NULL;
}

static void regroup(Regrouping *regrouping, const HlExpression **expression) {
    *expression = hl_expression_rewrite(hl_binder_arena(regrouping->block->binder), *expression,
                                        replace_key, regrouping);
}

static void regroup_all(Regrouping *regrouping, HlExpressionList *list) {
    for (size_t i = 0; i < list->count; i++) {
        regroup(regrouping, &list->items[i]);
    }
}

static void regroup_sort_keys(Regrouping *regrouping, HlPendingSortKeyList *keys) {
    for (size_t i = 0; i < keys->count; i++) {
        regroup(regrouping, &keys->items[i].value);
    }
}

/* Makes all that comes after the aggregate read its keys. */
static HlStatus regroup_block(HlBlock *block, HlError *err) {
    Regrouping regrouping = {.block = block, .keys = &block->plan->output};
    regroup_all(&regrouping, &block->items.values);
    regroup_all(&regrouping, &block->having);
    regroup_all(&regrouping, &block->qualify);
    regroup_sort_keys(&regrouping, &block->sort_keys);
    for (size_t i = 0; i < block->windowing.calls.count; i++) {
        HlPendingWindow *window = &block->windowing.calls.items[i];
        regroup(&regrouping, &window->function.call);
        regroup_all(&regrouping, &window->partition);
        regroup_sort_keys(&regrouping, &window->order);
    }
    for (size_t i = 0; i < block->subqueries.count; i++) {
        HlPendingSubquery *subquery = &block->subqueries.items[i];
        regroup_all(&regrouping, &subquery->correlation.arguments);
        if (subquery->test) {
            regroup(&regrouping, &subquery->test);
        }
    }
    const HlExpression *ungrouped = regrouping.ungrouped;
    return ungrouped ? hl_fail_at(err, HL_ERROR_SEMANTIC, ungrouped->span,
                                  "Expression not in GROUP BY key '%s'", ungrouped->symbol->name)
                     : HL_OK;
}

HlAggregateCall hl_plan_call(HlPlanner *planner, HlPlan *project,
                             const HlPendingAggregate *pending) {
    HlAggregateCall call = {.result = pending->result,
                            .binding = pending->call->binding,
                            .distinct = pending->distinct};
    for (size_t i = 0; i < call.binding->evaluated_count; i++) {
        HL_APPEND(planner->arena, &call.arguments,
                  hl_project_value(planner, project, pending->call->arguments.items[i]));
    }
    return call;
}

void hl_plan_ensure_groups(HlPlanner *planner, HlPlan *aggregate, HlPlan *groups,
                           const HlExpressionList *values) {
    HlArena *arena = planner->arena;
    const HlSymbolList *columns = &hl_plan_input(aggregate)->output;
    HlPlan *real = hl_plan_project(planner, hl_plan_input(aggregate), columns);
    HlPlan *absent = hl_plan_project(planner, groups, NULL);
    aggregate->aggregate.presence = hl_symbol_new(planner, "_present", hl_type(HL_BOOLEAN));
    hl_project_add(planner, real, aggregate->aggregate.presence,
                   hl_expression_boolean(arena, true));
    for (size_t i = 0; i < real->output.count; i++) {
        const HlSymbol *symbol = real->output.items[i];
        size_t key = hl_symbols_find(&aggregate->aggregate.keys, symbol);
        hl_project_add(planner, absent, symbol,
                       key == HL_NOT_FOUND ? hl_expression_null(arena, symbol->type)
                                           : values->items[key]);
    }
    aggregate->inputs.items[0] = hl_plan_new(planner, HL_PLAN_UNION, real);
    HL_APPEND(arena, &hl_plan_input(aggregate)->inputs, absent);
}

HlStatus hl_block_plan_aggregation(HlBlock *block, HlError *err) {
    HlPlanner *planner = block->binder->planner;
    HlPlan *inputs = hl_plan_project(planner, block->plan, NULL);
    HlSymbolList keys = {0};
    HlAggregateCallList calls = {0};
    for (size_t i = 0; i < block->group_keys.count; i++) {
        HL_APPEND(planner->arena, &keys,
                  hl_project_value(planner, inputs, block->group_keys.items[i]));
    }
    for (size_t i = 0; i < block->aggregation.calls.count; i++) {
        HL_APPEND(planner->arena, &calls,
                  hl_plan_call(planner, inputs, &block->aggregation.calls.items[i]));
    }
    block->plan = hl_plan_aggregate(planner, inputs, keys, calls);
    if (block->query->select->grouping != HL_GROUP_PLAIN) {
        HL_TRY(hl_block_plan_grouping_sets(block, err));
    } else {
        HL_TRY(hl_block_check_grouping(block, 0, err));
        HL_TRY(hl_block_plan_plain_groupings(block, err));
    }
    return regroup_block(block, err);
}
