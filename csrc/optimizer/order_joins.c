/* Rebuilds each run of inner joins greedily, the smallest result first, and puts the smaller input
 * of every join on the right, where it is hashed. */
#include <math.h>

#include "optimizer/estimate.h"
#include "optimizer/rules.h"

enum {
    MAX_TABLE_COUNT = 64,
    /* Below this no choice matters, and rows come in the order that the query suggests. */
    SMALL_ROW_COUNT = 1000,
};

typedef struct {
    HlPlan *plan;
    HlEstimate estimate;
    uint64_t tables; /* A bit for each input of the run that it holds. */
} Part;

typedef struct {
    const HlExpression *expression;
    uint64_t tables;
    double key_count; /* For an equality: its operands' distinct values. Otherwise zero. */
} Condition;

typedef struct {
    HL_LIST(Part) parts;
    HL_LIST(Condition) conditions;
    size_t join_count;
} Run;

typedef struct {
    HlPlanner *planner;
    const HlRoots *roots;
    HlEstimate *estimates; /* One for each root. */
} Ordering;

static Part order(Ordering *ordering, HlPlan *plan);

/* The hashed side's keys filter the other side's scans, which can spare an aggregate most of its
 * work. So one that faces a filtered input weighs as much as the rows that go into it. */
static double weight_of(HlEstimate side, HlEstimate other) {
    return other.rows < other.unfiltered_rows ? fmax(side.rows, side.grouped_rows) : side.rows;
}

static void hash_smaller_side(HlPlan *plan, HlEstimate left, HlEstimate right) {
    static const HlJoinKind mirrored[] = {
        [HL_JOIN_INNER] = HL_JOIN_INNER,     [HL_JOIN_LEFT] = HL_JOIN_RIGHT,
        [HL_JOIN_RIGHT] = HL_JOIN_LEFT,      [HL_JOIN_FULL] = HL_JOIN_FULL,
        [HL_JOIN_SEMI] = HL_JOIN_RIGHT_SEMI, [HL_JOIN_ANTI] = HL_JOIN_RIGHT_ANTI};
    if (plan->join.kind < HL_COUNT_OF(mirrored) &&
        weight_of(right, left) > fmax(weight_of(left, right), SMALL_ROW_COUNT)) {
        HlPlan *smaller = plan->inputs.items[0];
        plan->inputs.items[0] = plan->inputs.items[1];
        plan->inputs.items[1] = smaller;
        plan->join.kind = mirrored[plan->join.kind];
    }
}

/* ---- A run of inner joins ---- */

static bool is_movable(const HlPlan *plan) {
    return plan->kind == HL_PLAN_JOIN && plan->join.kind == HL_JOIN_INNER && !hl_plan_flags(plan);
}

static void gather(Ordering *ordering, HlPlan *plan, Run *run) {
    HlArena *arena = ordering->planner->arena;
    if (!is_movable(plan) || run->join_count + 1 == MAX_TABLE_COUNT) {
        Part part = order(ordering, plan);
        part.tables = 1ULL << run->parts.count;
        HL_APPEND(arena, &run->parts, part);
        return;
    }
    run->join_count++;
    gather(ordering, plan->inputs.items[0], run);
    gather(ordering, plan->inputs.items[1], run);
    for (size_t i = 0; i < plan->join.conditions.count; i++) {
        HL_APPEND(arena, &run->conditions, {.expression = plan->join.conditions.items[i]});
    }
}

static bool share_an_operand(const HlExpression *left, const HlExpression *right) {
    return hl_expressions_find(&left->arguments, right->arguments.items[0]) != HL_NOT_FOUND ||
           hl_expressions_find(&left->arguments, right->arguments.items[1]) != HL_NOT_FOUND;
}

/* Columns that are equated, however indirectly, are taken to refer to the smallest of their tables.
 */
static void describe_conditions(Run *run) {
    Condition *conditions = run->conditions.items;
    for (size_t i = 0; i < run->conditions.count; i++) {
        const HlExpression *expression = conditions[i].expression;
        double fewest = INFINITY;
        for (size_t j = 0; j < run->parts.count; j++) {
            if (hl_expression_reads_any(expression, &run->parts.items[j].plan->output)) {
                conditions[i].tables |= run->parts.items[j].tables;
                fewest = fmin(fewest, run->parts.items[j].estimate.unfiltered_rows);
            }
        }
        bool is_equality = expression->kind == HL_EXPRESSION_CALL &&
                           (expression->binding->flags & HL_FUNCTION_EQUALITY);
        conditions[i].key_count = is_equality && fewest != 1 ? fmax(fewest, 1) : 0;
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < run->conditions.count; i++) {
            for (size_t j = 0; j < run->conditions.count; j++) {
                if (conditions[j].key_count > 0 &&
                    conditions[j].key_count < conditions[i].key_count &&
                    share_an_operand(conditions[i].expression, conditions[j].expression)) {
                    conditions[i].key_count = conditions[j].key_count;
                    has_changed = true;
                }
            }
        }
    }
}

static bool belongs_between(const Condition *condition, const Part *left, const Part *right) {
    return !(condition->tables & ~(left->tables | right->tables));
}

/* What it costs to join two parts: the rows that result, and far more if there is nothing to hash,
 * unless one is a single row that filters the other. */
static double cost_of(const Run *run, const Part *left, const Part *right, double *rows) {
    double key_count = 0;
    double kept = 1;
    bool is_linked = false;
    for (size_t i = 0; i < run->conditions.count; i++) {
        const Condition *condition = &run->conditions.items[i];
        if (!belongs_between(condition, left, right)) {
            continue;
        }
        is_linked = true;
        if (condition->key_count > 0) {
            key_count = fmax(key_count, 1) * condition->key_count;
        } else {
            kept *= hl_estimate_selectivity(condition->expression);
        }
    }
    double most_keys = fmin(left->estimate.unfiltered_rows, right->estimate.unfiltered_rows);
    *rows = left->estimate.rows * right->estimate.rows * kept / fmax(fmin(key_count, most_keys), 1);
    return fmax(*rows, 1) * (key_count > 0 || (is_linked && most_keys <= 1) ? 1 : 1e15);
}

static void join_parts(HlPlanner *planner, Run *run, size_t first, size_t second) {
    Part *left = &run->parts.items[first];
    Part *right = &run->parts.items[second];
    HlEstimate estimate = {
        .unfiltered_rows = fmax(left->estimate.unfiltered_rows, right->estimate.unfiltered_rows)};
    cost_of(run, left, right, &estimate.rows);
    HlExpressionList taken = {0};
    size_t rest = 0;
    for (size_t i = 0; i < run->conditions.count; i++) {
        if (belongs_between(&run->conditions.items[i], left, right)) {
            HL_APPEND(planner->arena, &taken, run->conditions.items[i].expression);
        } else {
            run->conditions.items[rest++] = run->conditions.items[i];
        }
    }
    run->conditions.count = rest;
    HlPlan *plan = hl_plan_join(planner, HL_JOIN_INNER, left->plan, right->plan, taken);
    hash_smaller_side(plan, left->estimate, right->estimate);
    *left = (Part){plan, estimate, left->tables | right->tables};
    memmove(right, right + 1, (--run->parts.count - second) * sizeof *right);
}

static Part join_all(HlPlanner *planner, Run *run) {
    describe_conditions(run);
    while (run->parts.count > 1) {
        size_t best[2] = {0, 1};
        double least = INFINITY;
        for (size_t i = 0; i < run->parts.count; i++) {
            for (size_t j = i + 1; j < run->parts.count && least > SMALL_ROW_COUNT; j++) {
                double rows = 0;
                double cost = cost_of(run, &run->parts.items[i], &run->parts.items[j], &rows);
                if (cost < least) {
                    least = cost;
                    best[0] = i;
                    best[1] = j;
                }
            }
        }
        join_parts(planner, run, best[0], best[1]);
    }
    return run->parts.items[0];
}

/* ---- The semi and anti joins that filter a run ---- */

typedef struct {
    const HlJoin *join;
    Part right;
} Sieve;

typedef HL_LIST(Sieve) SieveList;

static bool is_sieve(const HlPlan *plan) {
    return plan->kind == HL_PLAN_JOIN && !hl_plan_flags(plan) &&
           (plan->join.kind == HL_JOIN_SEMI || plan->join.kind == HL_JOIN_ANTI);
}

static void apply_sieve(HlPlanner *planner, const Sieve *sieve, Part *part) {
    HlEstimate right = sieve->right.estimate;
    part->plan = hl_plan_join(planner, sieve->join->kind, part->plan, sieve->right.plan,
                              sieve->join->conditions);
    hash_smaller_side(part->plan, part->estimate, right);
    if (sieve->join->kind == HL_JOIN_SEMI) {
        part->estimate.rows *= fmin(right.rows / fmax(right.unfiltered_rows, 1), 0.5);
    }
}

/* A semi join goes to the one table that it concerns, if that is the bigger of the two. Otherwise
 * it waits for the run's result, whose keys will then filter the subquery's scan. */
static Part *early_place_for(HlArena *arena, const Sieve *sieve, const Run *run) {
    const HlExpressionList *conditions = &sieve->join->conditions;
    for (size_t i = 0; sieve->join->kind == HL_JOIN_SEMI && i < run->parts.count; i++) {
        Part *part = &run->parts.items[i];
        HlSymbolList available =
            hl_symbols_join(arena, &part->plan->output, &sieve->right.plan->output);
        bool fits = part->estimate.rows > sieve->right.estimate.rows;
        for (size_t j = 0; fits && j < conditions->count; j++) {
            fits = hl_expression_reads_only(conditions->items[j], &available);
        }
        if (fits) {
            return part;
        }
    }
    return NULL;
}

static Part order_run(Ordering *ordering, HlPlan *top) {
    HlPlanner *planner = ordering->planner;
    SieveList sieves = {0};
    HlPlan *plan = top;
    for (; is_sieve(plan); plan = hl_plan_input(plan)) {
        HL_APPEND(planner->arena, &sieves, {&plan->join, order(ordering, plan->inputs.items[1])});
    }
    Run run = {0};
    gather(ordering, plan, &run);
    SieveList late = {0};
    for (size_t i = sieves.count; i-- > 0;) {
        Part *part = run.parts.count > 1 ? early_place_for(planner->arena, &sieves.items[i], &run)
                                         : NULL;
        if (part) {
            apply_sieve(planner, &sieves.items[i], part);
        } else {
            HL_APPEND(planner->arena, &late, sieves.items[i]);
        }
    }
    Part result = join_all(planner, &run);
    for (size_t i = 0; i < late.count; i++) {
        apply_sieve(planner, &late.items[i], &result);
    }
    result.plan->output = top->output;
    return result;
}

/* ---- The walk ---- */

static HlEstimate estimate_join(const HlJoin *join, HlEstimate left, HlEstimate right) {
    bool gives_pairs = join->kind <= HL_JOIN_FULL;
    return gives_pairs && right.rows > left.rows ? right : left;
}

static Part order(Ordering *ordering, HlPlan *plan) {
    if (is_movable(plan) || is_sieve(plan)) {
        return order_run(ordering, plan);
    }
    if (plan->kind == HL_PLAN_SHARED) {
        size_t root = 0;
        while (ordering->roots->items[root].shared != plan->shared.source) {
            root++;
        }
        HlEstimate spooled = ordering->estimates[root];
        return (Part){.plan = plan, .estimate = {spooled.rows, spooled.unfiltered_rows}};
    }
    HlEstimate *inputs = HL_NEW_ARRAY(ordering->planner->arena, HlEstimate, plan->inputs.count);
    for (size_t i = 0; i < plan->inputs.count; i++) {
        Part input = order(ordering, plan->inputs.items[i]);
        plan->inputs.items[i] = input.plan;
        inputs[i] = input.estimate;
    }
    if (plan->kind != HL_PLAN_JOIN) {
        return (Part){.plan = plan, .estimate = hl_estimate_node(plan, inputs)};
    }
    Part joined = {.plan = plan, .estimate = estimate_join(&plan->join, inputs[0], inputs[1])};
    hash_smaller_side(plan, inputs[0], inputs[1]);
    return joined;
}

void hl_order_joins(HlPlanner *planner, const HlRoots *roots) {
    Ordering ordering = {planner, roots, HL_NEW_ARRAY(planner->arena, HlEstimate, roots->count)};
    for (size_t i = roots->count; i-- > 0;) {
        Part part = order(&ordering, *roots->items[i].plan);
        *roots->items[i].plan = part.plan;
        ordering.estimates[i] = part.estimate;
    }
}
