/* Aggregates a big table by its join keys before it meets the small ones, so that groups are joined
 * and regrouped in place of rows. It does so only where those groups are sure to be few. */
#include <math.h>

#include "optimizer/rules.h"
#include "plan/aggregate_steps.h"
#include "plan/scan_keys.h"

enum {
    MIN_ROWS_IN_GROUP = 8,
    MIN_ROW_COUNT = 10000,
    MAX_GROUP_COUNT = 100000,
    MAX_JOIN_COUNT = 16
};

typedef struct {
    HlPlanner *planner;
    HlPlan *aggregate;
    HlPlan *values;   /* The projection of its keys and arguments. */
    HlPlanList joins; /* From the top. Each but the first is the left input of the one before. */
} Star;

static const HlExpression *value_of(const Star *star, const HlSymbol *symbol) {
    return star->values->expressions.items[hl_symbols_find(&star->values->output, symbol)];
}

static bool arguments_read_only(const Star *star, const HlSymbolList *symbols) {
    const HlAggregateCallList *calls = &star->aggregate->aggregate.calls;
    bool all_do = true;
    for (size_t i = 0; i < calls->count; i++) {
        for (size_t j = 0; j < calls->items[i].arguments.count; j++) {
            all_do &= hl_expression_reads_only(value_of(star, calls->items[i].arguments.items[j]),
                                               symbols);
        }
    }
    return all_do;
}

/* What the joins down to `last`, and the aggregate's keys, read of that join's left input. */
static HlSymbolList early_keys(const Star *star, size_t last) {
    HlArena *arena = star->planner->arena;
    HlSymbolList read = {0};
    for (size_t i = 0; i < star->aggregate->aggregate.keys.count; i++) {
        hl_expression_collect_symbols(
            arena, value_of(star, star->aggregate->aggregate.keys.items[i]), &read);
    }
    for (size_t i = 0; i <= last; i++) {
        const HlExpressionList *conditions = &star->joins.items[i]->join.conditions;
        for (size_t j = 0; j < conditions->count; j++) {
            hl_expression_collect_symbols(arena, conditions->items[j], &read);
        }
    }
    HlSymbolList keys = {0};
    for (size_t i = 0; i < read.count; i++) {
        if (hl_symbols_find(&hl_plan_input(star->joins.items[last])->output, read.items[i]) !=
            HL_NOT_FOUND) {
            HL_APPEND(arena, &keys, read.items[i]);
        }
    }
    return keys;
}

static void note_scan(void *is_found, const HlPlan *, const HlSymbol *) {
    *(bool *)is_found = true;
}

/* Whether the join will keep the scans below it from giving any other keys than its own. */
static bool filters_by(const HlPlan *join, const HlSymbol *key) {
    bool is_found = false;
    for (size_t i = 0; i < join->join.conditions.count; i++) {
        const HlExpression *operands[2];
        if (hl_expression_equates(join->join.conditions.items[i], &join->inputs.items[0]->output,
                                  &join->inputs.items[1]->output, operands) &&
            hl_scan_key_of(operands[0]) == key) {
            hl_plan_trace_to_scans(hl_plan_input(join), key, note_scan, &is_found);
        }
    }
    return is_found;
}

/* A key has no more values than a small table that it comes from, or is filtered by, has rows. */
static double most_groups(const Star *star, const HlSymbolList *keys) {
    bool is_counted[MAX_JOIN_COUNT] = {0};
    double groups = 1;
    for (size_t key = 0; key < keys->count; key++) {
        size_t i = 0;
        while (i < star->joins.count && !filters_by(star->joins.items[i], keys->items[key]) &&
               hl_symbols_find(&star->joins.items[i]->inputs.items[1]->output, keys->items[key]) ==
                   HL_NOT_FOUND) {
            i++;
        }
        if (i == star->joins.count) {
            return INFINITY;
        }
        groups *= is_counted[i]
                      ? 1
                      : fmax(star->joins.items[i]->inputs.items[1]->estimate.unfiltered_rows, 1);
        is_counted[i] = true;
    }
    return groups;
}

static void aggregate_below(const Star *star, size_t last, HlSymbolList keys) {
    HlPlanner *planner = star->planner;
    HlPlan *arguments = hl_plan_project(planner, hl_plan_input(star->joins.items[last]), &keys);
    HlPlan *early = hl_plan_first_steps(planner, star->aggregate, arguments, keys);
    for (size_t i = 0; i < early->aggregate.calls.count; i++) {
        HlAggregateCall *call = &early->aggregate.calls.items[i];
        call->arguments = hl_symbols_join(planner->arena, &call->arguments, NULL);
        for (size_t j = 0; j < call->arguments.count; j++) {
            call->arguments.items[j] =
                hl_project_value(planner, arguments, value_of(star, call->arguments.items[j]));
        }
    }
    HlPlan *rows = early;
    for (size_t i = last + 1; i-- > 0;) {
        const HlPlan *join = star->joins.items[i];
        rows = hl_plan_join(planner, HL_JOIN_INNER, rows, join->inputs.items[1],
                            join->join.conditions);
    }
    HlSymbolList states = {early->output.items + keys.count, early->output.count - keys.count};
    HlPlan *values = star->aggregate->inputs.items[0] = hl_plan_project(planner, rows, &states);
    for (size_t i = 0; i < star->aggregate->aggregate.keys.count; i++) {
        const HlSymbol *key = star->aggregate->aggregate.keys.items[i];
        hl_project_add(planner, values, key, value_of(star, key));
    }
}

static void consider(HlPlanner *planner, HlPlan *aggregate) {
    Star star = {planner, aggregate, hl_plan_input(aggregate)};
    if (star.values->kind != HL_PLAN_PROJECT || aggregate->aggregate.keys.count == 0 ||
        aggregate->aggregate.presence ||
        ((hl_plan_flags(aggregate) | hl_plan_flags(star.values)) & HL_PINNING_FLAGS) ||
        !hl_plan_has_small_steps(aggregate)) {
        return;
    }
    for (HlPlan *join = hl_plan_input(star.values);
         join->kind == HL_PLAN_JOIN && join->join.kind == HL_JOIN_INNER && !hl_plan_flags(join) &&
         star.joins.count < MAX_JOIN_COUNT;
         join = hl_plan_input(join)) {
        HL_APPEND(planner->arena, &star.joins, join);
    }
    for (size_t last = star.joins.count; last-- > 0;) {
        const HlPlan *big = hl_plan_input(star.joins.items[last]);
        if (big->estimate.rows < MIN_ROW_COUNT || !arguments_read_only(&star, &big->output)) {
            continue;
        }
        HlSymbolList keys = early_keys(&star, last);
        if (keys.count > 0 && most_groups(&star, &keys) <=
                                  fmin(big->estimate.rows / MIN_ROWS_IN_GROUP, MAX_GROUP_COUNT)) {
            aggregate_below(&star, last, keys);
            return;
        }
    }
}

void hl_aggregate_early(HlPlanner *planner, HlPlan *plan) {
    for (size_t i = 0; i < plan->inputs.count; i++) {
        hl_aggregate_early(planner, plan->inputs.items[i]);
    }
    if (plan->kind == HL_PLAN_AGGREGATE) {
        consider(planner, plan);
    }
}
