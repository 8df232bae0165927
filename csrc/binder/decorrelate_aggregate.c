/* The commonest correlated subquery, `(SELECT max(y.v) FROM y WHERE y.k = x.k)`, is an aggregate
 * grouped by y.k and left-joined on that key. It needs no domain. */
#include "binder/decorrelate.h"
#include "eval/evaluator.h"

typedef struct {
    HlPlanner *planner;
    const HlCorrelation *correlation;
    const HlExpression *value; /* The subquery's, in terms of the aggregate's results. */
    HlPlan *aggregate;
    HlPlan *arguments; /* The projection below it. */
    HlPlan *rows;      /* Before WHERE. */
    HlExpressionList own_conditions;
    HlExpressionList equalities;
} Shape;

static bool is_plain(const Shape *shape, HlPlan *plan, HlPlanKind kind) {
    return plan->kind == kind && !(hl_plan_flags(plan) & HL_PINNING_FLAGS) &&
           !hl_node_reads_any(plan, &shape->correlation->parameters);
}

/* Floats and nested values are left out, since grouping and = may disagree about them. */
static bool sort_condition(Shape *shape, const HlExpression *condition) {
    const HlSymbolList *parameters = &shape->correlation->parameters;
    const HlExpression *operands[2];
    bool is_own = !hl_expression_reads_any(condition, parameters);
    HL_APPEND(shape->planner->arena, is_own ? &shape->own_conditions : &shape->equalities,
              condition);
    return !hl_expression_is_pinned(condition) &&
           (is_own ||
            (hl_expression_equates(condition, &shape->rows->output, parameters, operands) &&
             !hl_type_is_floating(operands[0]->type) && !hl_type_is_nested(operands[0]->type)));
}

static bool find_shape(Shape *shape, const HlPendingSubquery *subquery) {
    HlArena *arena = shape->planner->arena;
    HlPlan *plan = subquery->plan;
    shape->value = hl_expression_column(arena, subquery->value, (HlSpan){0});
    for (; is_plain(shape, plan, HL_PLAN_PROJECT); plan = hl_plan_input(plan)) {
        shape->value =
            hl_expression_substitute(arena, shape->value, &plan->output, &plan->expressions);
    }
    if (!is_plain(shape, plan, HL_PLAN_AGGREGATE) || plan->aggregate.keys.count > 0 ||
        !is_plain(shape, hl_plan_input(plan), HL_PLAN_PROJECT)) {
        return false;
    }
    shape->aggregate = plan;
    shape->arguments = hl_plan_input(plan);
    const HlPlan *filter = hl_plan_input(shape->arguments);
    if (filter->kind != HL_PLAN_FILTER) {
        return false;
    }
    shape->rows = hl_plan_input(filter);
    bool fits =
        !hl_plan_is_correlated(shape->planner, shape->rows, &shape->correlation->parameters);
    for (size_t i = 0; fits && i < filter->conditions.count; i++) {
        fits = sort_condition(shape, filter->conditions.items[i]);
    }
    return fits && shape->equalities.count > 0;
}

static HlStatus result_over_no_rows(HlArena *arena, const HlBinding *binding, HlVector *result,
                                    HlError *err) {
    HlCall call;
    void *state = hl_arena_allocate_zeroed(arena, binding->aggregate->state_size);
    HL_TRY(hl_call_open(&call, binding, arena, err));
    hl_call_set_arguments(&call, NULL, 0, 1, arena, err);
    call.groups = &state;
    return hl_call_run(&call, binding->aggregate->finish, result);
}

/* Null unless it is a constant. Only a summary's state can be dropped without being destroyed. */
static const HlExpression *value_over_no_rows(const Shape *shape) {
    HlArena *arena = shape->planner->arena;
    const HlAggregateCallList *calls = &shape->aggregate->aggregate.calls;
    HlExpressionList results = {0};
    HlVector value;
    HlError ignored;
    for (size_t i = 0; i < calls->count; i++) {
        const HlBinding *binding = calls->items[i].binding;
        if (!binding->aggregate->is_summary ||
            result_over_no_rows(arena, binding, &value, &ignored) != HL_OK) {
            return NULL;
        }
        HL_APPEND(arena, &results, hl_expression_constant(arena, value));
    }
    const HlExpression *known =
        hl_expression_substitute(arena, shape->value, &shape->aggregate->output, &results);
    return hl_expression_reads_only(known, &(HlSymbolList){0}) &&
                   hl_evaluate_once(arena, known, &value, &ignored) == HL_OK
               ? hl_expression_constant(arena, value)
               : NULL;
}

/* Appends the conditions that match a group to the outer rows. */
static HlPlan *plan_groups(const Shape *shape, HlExpressionList *conditions) {
    HlPlanner *planner = shape->planner;
    const HlCorrelation *correlation = shape->correlation;
    HlSymbolList keys = {0};
    shape->arguments->inputs.items[0] = hl_plan_filter(planner, shape->rows, shape->own_conditions);
    for (size_t i = 0; i < shape->equalities.count; i++) {
        const HlExpression *equality = shape->equalities.items[i];
        const HlExpression *sides[2];
        hl_expression_equates(equality, &shape->rows->output, &correlation->parameters, sides);
        const HlSymbol *key = hl_project_value(planner, shape->arguments, sides[0]);
        hl_symbols_add_all(planner->arena, &keys, &(HlSymbolList){.items = &key, .count = 1});
        HlExpressionList operands = {0};
        HL_APPEND(planner->arena, &operands,
                  hl_expression_substitute(planner->arena, sides[1], &correlation->parameters,
                                           &correlation->arguments));
        HL_APPEND(planner->arena, &operands,
                  hl_expression_column(planner->arena, key, equality->span));
        HL_APPEND(planner->arena, conditions,
                  hl_expression_call(planner->arena, equality->binding, operands, equality->span));
    }
    HlPlan *groups =
        hl_plan_aggregate(planner, shape->arguments, keys, shape->aggregate->aggregate.calls);
    return hl_plan_project(planner, groups, &keys);
}

bool hl_join_grouped_subquery(HlPlanner *planner, const HlPendingSubquery *subquery,
                              HlPlan **outer) {
    HlArena *arena = planner->arena;
    Shape shape = {.planner = planner, .correlation = &subquery->correlation};
    const HlExpression *fallback = subquery->kind == HL_JOIN_SINGLE && find_shape(&shape, subquery)
                                       ? value_over_no_rows(&shape)
                                       : NULL;
    if (!fallback) {
        return false;
    }
    HlExpressionList conditions = {0};
    HlPlan *groups = plan_groups(&shape, &conditions);
    if (hl_cell_is_null((HlCell){&fallback->constant, 0})) {
        hl_project_add(planner, groups, subquery->result, shape.value);
        *outer = hl_plan_join(planner, HL_JOIN_LEFT, *outer, groups, conditions);
        return true;
    }
    HlSymbolList found = {0};
    HL_APPEND(arena, &found, hl_project_value(planner, groups, hl_expression_boolean(arena, true)));
    HL_APPEND(arena, &found, hl_project_value(planner, groups, shape.value));
    HlExpressionList choice = hl_expressions_of(arena, &found);
    HL_APPEND(arena, &choice, fallback);
    *outer = hl_plan_project(planner,
                             hl_plan_join(planner, HL_JOIN_LEFT, *outer, groups, conditions),
                             &(*outer)->output);
    hl_project_add(planner, *outer, subquery->result,
                   hl_builtin_call(planner, "when", choice.items, choice.count));
    return true;
}
