#include "plan/plan.h"

const HlSymbol *hl_symbol_new(HlPlanner *planner, const char *name, const HlType *type) {
    HlSymbol symbol = {planner->symbol_count++, name, type};
    return hl_arena_copy(planner->arena, &symbol, sizeof symbol);
}

HlPlan *hl_plan_new(HlPlanner *planner, HlPlanKind kind, HlPlan *input) {
    HlPlan *plan = HL_NEW(planner->arena, HlPlan);
    plan->kind = kind;
    if (input) {
        HL_APPEND(planner->arena, &plan->inputs, input);
        plan->output = hl_symbols_join(planner->arena, &input->output, NULL);
    }
    return plan;
}

HlPlan *hl_plan_filter(HlPlanner *planner, HlPlan *input, HlExpressionList conditions) {
    if (conditions.count == 0) {
        return input;
    }
    HlPlan *filter = hl_plan_new(planner, HL_PLAN_FILTER, input);
    filter->conditions = conditions;
    return filter;
}

HlPlan *hl_plan_limit(HlPlanner *planner, HlPlan *input, size_t offset, size_t count) {
    HlPlan *limit = hl_plan_new(planner, HL_PLAN_LIMIT, input);
    limit->limit.offset = offset;
    limit->limit.count = count;
    return limit;
}

HlPlan *hl_plan_aggregate(HlPlanner *planner, HlPlan *input, HlSymbolList keys,
                          HlAggregateCallList calls) {
    HlPlan *aggregate = hl_plan_new(planner, HL_PLAN_AGGREGATE, input);
    aggregate->aggregate.keys = keys;
    aggregate->aggregate.calls = calls;
    aggregate->output = hl_symbols_join(planner->arena, &keys, NULL);
    for (size_t i = 0; i < calls.count; i++) {
        HL_APPEND(planner->arena, &aggregate->output, calls.items[i].result);
    }
    return aggregate;
}

HlPlan *hl_plan_project(HlPlanner *planner, HlPlan *input, const HlSymbolList *kept) {
    HlPlan *project = hl_plan_new(planner, HL_PLAN_PROJECT, NULL);
    HL_APPEND(planner->arena, &project->inputs, input);
    for (size_t i = 0; kept && i < kept->count; i++) {
        hl_project_add(planner, project, kept->items[i],
                       hl_expression_column(planner->arena, kept->items[i], (HlSpan){0}));
    }
    return project;
}

void hl_project_add(HlPlanner *planner, HlPlan *project, const HlSymbol *symbol,
                    const HlExpression *value) {
    HL_APPEND(planner->arena, &project->output, symbol);
    HL_APPEND(planner->arena, &project->expressions, value);
}

const HlSymbol *hl_project_value(HlPlanner *planner, HlPlan *project, const HlExpression *value) {
    size_t position = value->flags & HL_FUNCTION_VOLATILE
                          ? HL_NOT_FOUND
                          : hl_expressions_find(&project->expressions, value);
    if (position != HL_NOT_FOUND) {
        return project->output.items[position];
    }
    const HlSymbol *symbol = value->kind == HL_EXPRESSION_COLUMN
                                 ? value->symbol
                                 : hl_symbol_new(planner, "_expression", value->type);
    hl_project_add(planner, project, symbol, value);
    return symbol;
}

static void visit_list(HlExpressionList *list, void (*visit)(void *, const HlExpression **),
                       void *context) {
    for (size_t i = 0; i < list->count; i++) {
        visit(context, &list->items[i]);
    }
}

void hl_plan_visit_expressions(HlPlan *plan,
                               void (*visit)(void *context, const HlExpression **place),
                               void *context) {
    switch (plan->kind) {
    case HL_PLAN_SCAN:
        visit_list(&plan->scan.conditions, visit, context);
        break;
    case HL_PLAN_VALUES:
        for (size_t i = 0; i < plan->rows.count; i++) {
            visit_list(&plan->rows.items[i], visit, context);
        }
        break;
    case HL_PLAN_FILTER:
        visit_list(&plan->conditions, visit, context);
        break;
    case HL_PLAN_PROJECT:
        visit_list(&plan->expressions, visit, context);
        break;
    default:
        break;
    }
}

static void add_flags(void *flags, const HlExpression **place) {
    *(unsigned *)flags |= (*place)->flags;
}

unsigned hl_plan_flags(const HlPlan *plan) {
    unsigned flags = 0;
    hl_plan_visit_expressions((HlPlan *)plan, add_flags, &flags);
    for (size_t i = 0; plan->kind == HL_PLAN_AGGREGATE && i < plan->aggregate.calls.count; i++) {
        flags |= plan->aggregate.calls.items[i].binding->flags;
    }
    return flags;
}
