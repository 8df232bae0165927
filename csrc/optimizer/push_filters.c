/* Moves conditions down, and at last into the scan, which then converts fewer values. */
#include "optimizer/conditions.h"
#include "optimizer/rules.h"

/* The rows that a shared plan's readers want between them. */
typedef struct {
    HlExpressionList alternatives;
    bool is_everything;
} Demand;

typedef struct {
    HlPlanner *planner;
    const HlRoots *roots;
    Demand *demands; /* One for each root. */
} Pushing;

static HlPlan *push(Pushing *pushing, HlPlan *plan, HlExpressionList conditions);

/* Whether a symbol is a partition column, under whatever name. */
static bool is_partitioning(HlArena *arena, const HlPlan *plan, const HlSymbol *symbol) {
    size_t position = hl_symbols_find(&plan->output, symbol);
    if (position == HL_NOT_FOUND) {
        return false;
    }
    if (plan->kind == HL_PLAN_PROJECT) {
        const HlExpression *value = plan->expressions.items[position];
        return value->kind == HL_EXPRESSION_COLUMN &&
               is_partitioning(arena, hl_plan_input(plan), value->symbol);
    }
    if (plan->kind == HL_PLAN_SCAN) {
        HlSymbolList partitioning = hl_scan_partition_symbols(arena, &plan->scan);
        return hl_symbols_find(&partitioning, symbol) != HL_NOT_FOUND;
    }
    bool found = false;
    for (size_t i = 0; !found && i < plan->inputs.count; i++) {
        found = is_partitioning(arena, plan->inputs.items[i], symbol);
    }
    return found;
}

/* A condition below a projection computes a value a second time. That pays if it may spare reading
 * a partition. */
static bool is_worth_repeating(HlArena *arena, const HlPlan *project, const HlExpression *value) {
    if (value->kind != HL_EXPRESSION_CALL) {
        return true;
    }
    HlSymbolList read = {0};
    hl_expression_collect_symbols(arena, value, &read);
    bool is_worth = !hl_expression_is_pinned(value);
    for (size_t i = 0; is_worth && i < read.count; i++) {
        is_worth = is_partitioning(arena, hl_plan_input(project), read.items[i]);
    }
    return is_worth;
}

static const HlExpression *below_projection(HlPlanner *planner, const HlPlan *project,
                                            const HlExpression *condition) {
    HlSymbolList read = {0};
    HlSymbolList movable = {0};
    hl_expression_collect_symbols(planner->arena, condition, &read);
    for (size_t i = 0; i < read.count; i++) {
        size_t position = hl_symbols_find(&project->output, read.items[i]);
        if (is_worth_repeating(planner->arena, project, project->expressions.items[position])) {
            HL_APPEND(planner->arena, &movable, read.items[i]);
        }
    }
    return movable.count == read.count ? condition
                                       : hl_condition_weaken(planner, condition, &movable);
}

static const HlExpression *over_keys(HlPlanner *planner, const HlExpression *condition,
                                     const HlSymbolList *keys) {
    return hl_expression_reads_only(condition, keys)
               ? condition
               : hl_condition_weaken(planner, condition, keys);
}

/* What can be asked below a node: the condition itself, a weaker one, or null. */
static const HlExpression *lower(HlPlanner *planner, const HlPlan *plan,
                                 const HlExpression *condition) {
    switch (plan->kind) {
    case HL_PLAN_PROJECT:
        return below_projection(planner, plan, condition);
    case HL_PLAN_AGGREGATE:
        return plan->aggregate.keys.count > 0 ? over_keys(planner, condition, &plan->aggregate.keys)
                                              : NULL;
    case HL_PLAN_WINDOW:
        return over_keys(planner, condition, &plan->window.partition);
    case HL_PLAN_UNNEST:
        return hl_expression_reads_any(condition, &plan->unnest.results) ||
                       plan->unnest.call->binding->function->close
                   ? NULL
                   : condition;
    case HL_PLAN_SORT:
    case HL_PLAN_UNION:
        return condition;
    default:
        return NULL;
    }
}

/* Nothing overtakes a pinned condition or a volatile function, which would then see other rows. */
static HlPlan *push_through(Pushing *pushing, HlPlan *plan, HlExpressionList conditions) {
    HlPlanner *planner = pushing->planner;
    HlExpressionList above = {0};
    HlExpressionList below = {0};
    bool is_blocked = conditions.count > 0 && (hl_plan_flags(plan) & HL_FUNCTION_VOLATILE);
    for (size_t i = 0; i < conditions.count; i++) {
        is_blocked |= hl_expression_is_pinned(conditions.items[i]);
        const HlExpression *lowered = is_blocked ? NULL : lower(planner, plan, conditions.items[i]);
        if (lowered != conditions.items[i]) {
            HL_APPEND(planner->arena, &above, conditions.items[i]);
        }
        if (lowered && plan->kind == HL_PLAN_PROJECT) {
            lowered = hl_condition_simplify(
                planner, hl_expression_substitute(planner->arena, lowered, &plan->output,
                                                  &plan->expressions));
        }
        if (lowered) {
            hl_condition_factor(planner, lowered, &below);
        }
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        plan->inputs.items[i] = push(pushing, plan->inputs.items[i], below);
    }
    return hl_plan_filter(planner, plan, above);
}

/* As in Hive, a partition that is ruled out is not read, whatever else is written first. */
static HlPlan *push_into_scan(HlPlanner *planner, HlPlan *plan, HlExpressionList conditions) {
    HlScan *scan = &plan->scan;
    HlSymbolList partitioning = hl_scan_partition_symbols(planner->arena, scan);
    HlExpressionList above = {0};
    for (size_t i = 0; i < conditions.count; i++) {
        const HlExpression *condition = conditions.items[i];
        const HlExpression *pruning = hl_condition_weaken(planner, condition, &partitioning);
        if (pruning) {
            HL_APPEND(planner->arena, &scan->conditions, pruning);
        }
        if (pruning != condition) {
            HL_APPEND(planner->arena,
                      above.count > 0 || hl_expression_is_pinned(condition) ? &above
                                                                            : &scan->conditions,
                      condition);
        }
    }
    return hl_plan_filter(planner, plan, above);
}

static HlPlan *push_into_shared(Pushing *pushing, HlPlan *plan, HlExpressionList conditions) {
    HlPlanner *planner = pushing->planner;
    size_t root = 0;
    while (pushing->roots->items[root].shared != plan->shared.source) {
        root++;
    }
    HlExpressionList sources = hl_expressions_of(planner->arena, &plan->shared.symbols);
    HlExpressionList wanted = {0};
    for (size_t i = 0; i < conditions.count && !hl_expression_is_pinned(conditions.items[i]); i++) {
        HL_APPEND(
            planner->arena, &wanted,
            hl_expression_substitute(planner->arena, conditions.items[i], &plan->output, &sources));
    }
    pushing->demands[root].is_everything |= wanted.count == 0;
    if (wanted.count > 0) {
        HL_APPEND(planner->arena, &pushing->demands[root].alternatives,
                  hl_conditions_combine(planner, HL_FORM_AND, wanted));
    }
    return hl_plan_filter(planner, plan, conditions);
}

/* ---- Joins ---- */

static bool pads_with_nulls(HlJoinKind kind, size_t side) {
    return hl_join_gives_columns(kind, side) && hl_join_keeps_unmatched(kind, !side);
}

/* An outer join need not make the rows that a condition above it would drop. */
static void narrow_outer_join(HlPlanner *planner, HlPlan *plan, const HlExpression *condition) {
    HlJoinKind *kind = &plan->join.kind;
    for (size_t side = 0; side < 2; side++) {
        if (*kind != HL_JOIN_SINGLE && pads_with_nulls(*kind, side) &&
            hl_condition_rejects_nulls(planner, condition, &plan->inputs.items[side]->output)) {
            HlJoinKind of_full = side == 0 ? HL_JOIN_LEFT : HL_JOIN_RIGHT;
            *kind = *kind == HL_JOIN_FULL ? of_full : HL_JOIN_INNER;
        }
    }
}

/* The conditions that go down to one input, each once. */
typedef struct {
    HlExpressionList conditions;
    HlExpressionIndex index;
} Taken;

/* Gives one input what a condition implies about it. True if that is the whole condition. */
static bool offer(HlPlanner *planner, const HlPlan *input, const HlExpression *condition,
                  Taken *taken) {
    bool is_whole = !hl_expression_is_pinned(condition) &&
                    hl_expression_reads_only(condition, &input->output);
    const HlExpression *implied =
        is_whole ? condition : hl_condition_weaken(planner, condition, &input->output);
    if (implied && hl_expressions_look_up(planner->arena, &taken->conditions, &taken->index,
                                          implied) == HL_NOT_FOUND) {
        HL_APPEND(planner->arena, &taken->conditions, implied);
    }
    return is_whole;
}

/* Where a = b, what is asked of a can be asked of b, so that both tables' partitions are pruned. */
static void mirror(HlPlanner *planner, const HlPlan *plan, size_t from, Taken below[2]) {
    HlSymbolList originals = {0};
    HlExpressionList mirrors = {0};
    for (size_t i = 0; i < plan->join.conditions.count; i++) {
        const HlExpression *operands[2];
        if (hl_expression_equates(plan->join.conditions.items[i], &plan->inputs.items[from]->output,
                                  &plan->inputs.items[!from]->output, operands) &&
            operands[0]->kind == HL_EXPRESSION_COLUMN && !hl_expression_is_pinned(operands[1]) &&
            !hl_type_is_floating(operands[0]->type) && !hl_type_is_nested(operands[0]->type)) {
            HL_APPEND(planner->arena, &originals, operands[0]->symbol);
            HL_APPEND(planner->arena, &mirrors, operands[1]);
        }
    }
    const HlExpressionList *asked = &below[from].conditions;
    for (size_t i = 0; i < asked->count; i++) {
        if (hl_expression_reads_only(asked->items[i], &originals)) {
            offer(planner, plan->inputs.items[!from],
                  hl_expression_substitute(planner->arena, asked->items[i], &originals, &mirrors),
                  &below[!from]);
        }
    }
}

/* A join promises no order of rows or conditions, so here a pinned one can be overtaken. */
static HlPlan *push_into_join(Pushing *pushing, HlPlan *plan, HlExpressionList conditions) {
    HlPlanner *planner = pushing->planner;
    HlJoin *join = &plan->join;
    HlExpressionList own = {0};
    HlExpressionList above = {0};
    Taken below[2] = {0};
    for (size_t i = 0; i < join->conditions.count; i++) {
        hl_condition_factor(planner, join->conditions.items[i], &own);
    }
    for (size_t i = 0; i < conditions.count; i++) {
        narrow_outer_join(planner, plan, conditions.items[i]);
    }
    for (size_t i = 0; i < conditions.count; i++) {
        bool is_taken = false;
        for (size_t side = 0; side < 2 && !is_taken; side++) {
            is_taken = hl_join_gives_columns(join->kind, side) &&
                       !pads_with_nulls(join->kind, side) &&
                       offer(planner, plan->inputs.items[side], conditions.items[i], &below[side]);
        }
        if (!is_taken) {
            HL_APPEND(planner->arena, join->kind == HL_JOIN_INNER ? &own : &above,
                      conditions.items[i]);
        }
    }
    join->conditions = (HlExpressionList){0};
    for (size_t i = 0; i < own.count; i++) {
        bool is_taken = false;
        for (size_t side = 0; side < 2 && !is_taken; side++) {
            is_taken = !hl_join_keeps_unmatched(join->kind, side) &&
                       offer(planner, plan->inputs.items[side], own.items[i], &below[side]);
        }
        if (!is_taken) {
            HL_APPEND(planner->arena, &join->conditions, own.items[i]);
        }
    }
    for (size_t side = 0; side < 2; side++) {
        if (!hl_join_keeps_unmatched(join->kind, !side)) {
            mirror(planner, plan, side, below);
        }
    }
    for (size_t side = 0; side < 2; side++) {
        plan->inputs.items[side] = push(pushing, plan->inputs.items[side], below[side].conditions);
    }
    return hl_plan_filter(planner, plan, above);
}

/* ---- The walk ---- */

static bool keeps_nothing(const HlExpressionList *conditions) {
    bool found = false;
    for (size_t i = 0;
         !found && i < conditions->count && !hl_expression_is_pinned(conditions->items[i]); i++) {
        found = conditions->items[i]->kind == HL_EXPRESSION_CONSTANT &&
                !hl_expression_is_true(conditions->items[i]);
    }
    return found;
}

static HlPlan *push(Pushing *pushing, HlPlan *plan, HlExpressionList conditions) {
    if (keeps_nothing(&conditions)) {
        HlPlan *nothing = hl_plan_new(pushing->planner, HL_PLAN_VALUES, NULL);
        nothing->output = plan->output;
        return nothing;
    }
    HlExpressionList all = {0};
    switch (plan->kind) {
    case HL_PLAN_FILTER:
        for (size_t i = 0; i < plan->conditions.count; i++) {
            hl_condition_factor(pushing->planner,
                                hl_condition_simplify(pushing->planner, plan->conditions.items[i]),
                                &all);
        }
        for (size_t i = 0; i < conditions.count; i++) {
            HL_APPEND(pushing->planner->arena, &all, conditions.items[i]);
        }
        return push(pushing, hl_plan_input(plan), all);
    case HL_PLAN_SCAN:
        return push_into_scan(pushing->planner, plan, conditions);
    case HL_PLAN_SHARED:
        return push_into_shared(pushing, plan, conditions);
    case HL_PLAN_JOIN:
        return push_into_join(pushing, plan, conditions);
    default:
        return push_through(pushing, plan, conditions);
    }
}

void hl_push_filters(HlPlanner *planner, const HlRoots *roots) {
    Pushing pushing = {planner, roots, HL_NEW_ARRAY(planner->arena, Demand, roots->count)};
    for (size_t i = 0; i < roots->count; i++) {
        HlExpressionList conditions = {0};
        if (roots->items[i].shared && !pushing.demands[i].is_everything) {
            HL_APPEND(planner->arena, &pushing.demands[i].alternatives,
                      hl_expression_boolean(planner->arena, false)); /* No reader may be left. */
            hl_condition_factor(
                planner,
                hl_condition_simplify(
                    planner,
                    hl_conditions_combine(planner, HL_FORM_OR, pushing.demands[i].alternatives)),
                &conditions);
        }
        *roots->items[i].plan = push(&pushing, *roots->items[i].plan, conditions);
    }
}
