/* Moves conditions down, and at last into the scan, which then converts fewer values. */
#include "optimizer/rules.h"

static HlPlan *push(HlPlanner *planner, HlPlan *plan, HlExpressionList conditions);

/* A condition's form below a node, or null if it must stay above. */
typedef const HlExpression *(*Lowering)(HlPlanner *planner, const HlPlan *plan,
                                        const HlExpression *condition);

/* Only renamings and constants are substituted, so that nothing is computed twice. */
static const HlExpression *below_projection(HlPlanner *planner, const HlPlan *plan,
                                            const HlExpression *condition) {
    HlSymbolList read = {0};
    hl_expression_collect_symbols(planner->arena, condition, &read);
    for (size_t i = 0; i < read.count; i++) {
        if (plan->expressions.items[hl_symbols_find(&plan->output, read.items[i])]->kind ==
            HL_EXPRESSION_CALL) {
            return NULL;
        }
    }
    return hl_expression_substitute(planner->arena, condition, &plan->output, &plan->expressions);
}

static const HlExpression *below_aggregate(HlPlanner *, const HlPlan *plan,
                                           const HlExpression *condition) {
    return plan->aggregate.keys.count > 0 &&
                   hl_expression_reads_only(condition, &plan->aggregate.keys)
               ? condition
               : NULL;
}

static const HlExpression *below_sort(HlPlanner *, const HlPlan *, const HlExpression *condition) {
    return condition;
}

/* Nothing overtakes a pinned condition or a volatile function, which would then see other rows. */
static HlPlan *push_through(HlPlanner *planner, HlPlan *plan, HlExpressionList conditions,
                            Lowering lower) {
    HlExpressionList above = {0};
    HlExpressionList below = {0};
    bool is_blocked = !lower || (hl_plan_flags(plan) & HL_FUNCTION_VOLATILE);
    for (size_t i = 0; i < conditions.count; i++) {
        is_blocked |= hl_expression_is_pinned(conditions.items[i]);
        const HlExpression *lowered = is_blocked ? NULL : lower(planner, plan, conditions.items[i]);
        HL_APPEND(planner->arena, lowered ? &below : &above,
                  lowered ? lowered : conditions.items[i]);
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        plan->inputs.items[i] = push(planner, plan->inputs.items[i], below);
    }
    return hl_plan_filter(planner, plan, above);
}

static HlPlan *push_into_scan(HlPlanner *planner, HlPlan *plan, HlExpressionList conditions) {
    size_t count = 0;
    for (; count < conditions.count && !hl_expression_is_pinned(conditions.items[count]); count++) {
        HL_APPEND(planner->arena, &plan->scan.conditions, conditions.items[count]);
    }
    return count < conditions.count
               ? hl_plan_filter(
                     planner, plan,
                     (HlExpressionList){conditions.items + count, conditions.count - count, 0})
               : plan;
}

static HlPlan *push(HlPlanner *planner, HlPlan *plan, HlExpressionList conditions) {
    switch (plan->kind) {
    case HL_PLAN_FILTER:
        for (size_t i = 0; i < conditions.count; i++) {
            HL_APPEND(planner->arena, &plan->conditions, conditions.items[i]);
        }
        return push(planner, hl_plan_input(plan), plan->conditions);
    case HL_PLAN_SCAN:
        return push_into_scan(planner, plan, conditions);
    case HL_PLAN_PROJECT:
        return push_through(planner, plan, conditions, below_projection);
    case HL_PLAN_AGGREGATE:
        return push_through(planner, plan, conditions, below_aggregate);
    case HL_PLAN_SORT:
        return push_through(planner, plan, conditions, below_sort);
    default:
        return push_through(planner, plan, conditions, NULL);
    }
}

HlPlan *hl_push_filters(HlPlanner *planner, HlPlan *plan) {
    return push(planner, plan, (HlExpressionList){0});
}
