/* GROUP BY and aggregation. */
#include "binder/block.h"

HlStatus hl_block_bind_group_keys(HlBlock *block, HlError *err) {
    const HlAstExpressionList *keys = &block->query->select->group_by;
    HlScope scope = {.clause = "GROUP BY", .columns = &block->input.columns};
    for (size_t i = 0; i < keys->count; i++) {
        const HlExpression *key = NULL;
        HL_TRY(hl_block_item_at(block, keys->items[i], "hive.groupby.position.alias", false, &key,
                                err));
        if (!key) {
            HL_TRY(hl_bind_expression(block->binder, &scope, keys->items[i], &key, err));
        } else if (!hl_expression_reads_only(key, &block->input.plan->output)) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, keys->items[i]->span,
                              "cannot group by an aggregate");
        }
        if (hl_expressions_find(&block->group_keys, key) == HL_NOT_FOUND) {
            HL_APPEND(hl_binder_arena(block->binder), &block->group_keys, key);
        }
    }
    return HL_OK;
}

typedef struct {
    const HlBlock *block;
    const HlSymbolList *keys;
    const HlExpression *ungrouped; /* The first column that is in no key. */
} Regrouping;

static const HlExpression *replace_key(void *context, const HlExpression *expression) {
    Regrouping *regrouping = context;
    const HlBlock *block = regrouping->block;
    size_t key = expression->kind == HL_EXPRESSION_CONSTANT
                     ? HL_NOT_FOUND
                     : hl_expressions_find(&block->group_keys, expression);
    if (key != HL_NOT_FOUND) {
        return hl_expression_column(hl_binder_arena(block->binder), regrouping->keys->items[key],
                                    expression->span);
    }
    if (expression->kind == HL_EXPRESSION_COLUMN && !regrouping->ungrouped &&
        hl_expression_reads_any(expression, &block->input.plan->output)) {
        regrouping->ungrouped = expression;
    }
    return NULL;
}

static void regroup(Regrouping *regrouping, const HlExpression **expression) {
    *expression = hl_expression_rewrite(hl_binder_arena(regrouping->block->binder), *expression,
                                        replace_key, regrouping);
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
    for (size_t i = 0; i < block->aggregates.count; i++) {
        const HlPendingAggregate *pending = &block->aggregates.items[i];
        HlAggregateCall call = {.result = pending->result,
                                .binding = pending->call->binding,
                                .distinct = pending->distinct};
        for (size_t j = 0; j < call.binding->evaluated_count; j++) {
            HL_APPEND(planner->arena, &call.arguments,
                      hl_project_value(planner, inputs, pending->call->arguments.items[j]));
        }
        HL_APPEND(planner->arena, &calls, call);
    }
    block->plan = hl_plan_aggregate(planner, inputs, keys, calls);

    Regrouping regrouping = {.block = block, .keys = &keys};
    for (size_t i = 0; i < block->items.values.count; i++) {
        regroup(&regrouping, &block->items.values.items[i]);
    }
    for (size_t i = 0; i < block->having.count; i++) {
        regroup(&regrouping, &block->having.items[i]);
    }
    for (size_t i = 0; i < block->sort_keys.count; i++) {
        regroup(&regrouping, &block->sort_keys.items[i].value);
    }
    const HlExpression *ungrouped = regrouping.ungrouped;
    return ungrouped ? hl_fail_at(err, HL_ERROR_SEMANTIC, ungrouped->span,
                                  "Expression not in GROUP BY key '%s'", ungrouped->symbol->name)
                     : HL_OK;
}
