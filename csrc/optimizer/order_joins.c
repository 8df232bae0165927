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

static HlPlan *order(HlPlanner *planner, HlPlan *plan);

/* The hashed side's keys filter the other side's scans, which can spare an aggregate most of its
 * work. So one that faces a filtered input weighs as much as the rows that go into it. */
static double weight_of(HlEstimate side, HlEstimate other) {
    return other.rows < other.unfiltered_rows ? fmax(side.rows, side.grouped_rows) : side.rows;
}

static void hash_smaller_side(HlPlan *plan) {
    HlEstimate left = plan->inputs.items[0]->estimate;
    HlEstimate right = plan->inputs.items[1]->estimate;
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

/* What a condition keeps is a guess, and to hash the biggest table by mistake costs far more than
 * to hash another. */
static void doubt_conditions(HlEstimate *biggest) {
    biggest->rows = fmax(biggest->rows, biggest->cautious_rows);
}

/* ---- A run of inner joins ---- */

static bool is_movable(const HlPlan *plan) {
    return plan->kind == HL_PLAN_JOIN && plan->join.kind == HL_JOIN_INNER && !hl_plan_flags(plan);
}

static void gather(HlPlanner *planner, HlPlan *plan, Run *run) {
    HlArena *arena = planner->arena;
    if (!is_movable(plan) || run->join_count + 1 == MAX_TABLE_COUNT) {
        HlPlan *input = order(planner, plan);
        uint64_t bit = 1ULL << run->parts.count;
        HL_APPEND(arena, &run->parts, {input, bit});
        return;
    }
    run->join_count++;
    gather(planner, plan->inputs.items[0], run);
    gather(planner, plan->inputs.items[1], run);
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
                fewest = fmin(fewest, run->parts.items[j].plan->estimate.unfiltered_rows);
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
    double most_keys =
        fmin(left->plan->estimate.unfiltered_rows, right->plan->estimate.unfiltered_rows);
    *rows = left->plan->estimate.rows * right->plan->estimate.rows * kept /
            fmax(fmin(key_count, most_keys), 1);
    return fmax(*rows, 1) * (key_count > 0 || (is_linked && most_keys <= 1) ? 1 : 1e15);
}

static void join_parts(HlPlanner *planner, Run *run, size_t first, size_t second) {
    Part *left = &run->parts.items[first];
    Part *right = &run->parts.items[second];
    HlEstimate estimate = {.unfiltered_rows = fmax(left->plan->estimate.unfiltered_rows,
                                                   right->plan->estimate.unfiltered_rows)};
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
    plan->estimate = estimate;
    hash_smaller_side(plan);
    *left = (Part){plan, left->tables | right->tables};
    memmove(right, right + 1, (--run->parts.count - second) * sizeof *right);
}

static HlPlan *join_all(HlPlanner *planner, Run *run) {
    Part *biggest = run->parts.items;
    for (Part *part = biggest; part < run->parts.items + run->parts.count; part++) {
        biggest = part->plan->estimate.unfiltered_rows > biggest->plan->estimate.unfiltered_rows
                      ? part
                      : biggest;
    }
    if (run->parts.count > 1) {
        doubt_conditions(&biggest->plan->estimate);
    }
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
    return run->parts.items[0].plan;
}

/* ---- The semi, anti and left joins around a run ---- */

typedef struct {
    const HlPlan *node;
    HlPlan *right;
} SideJoin;

typedef HL_LIST(SideJoin) SideJoinList;

static bool is_sieve(const HlPlan *plan) {
    return plan->kind == HL_PLAN_JOIN && !hl_plan_flags(plan) &&
           (plan->join.kind == HL_JOIN_SEMI || plan->join.kind == HL_JOIN_ANTI);
}

static HlPlan *apply_side_join(HlPlanner *planner, const SideJoin *side, HlPlan *input) {
    HlEstimate right = side->right->estimate;
    HlPlan *join = hl_plan_join(planner, side->node->join.kind, input, side->right,
                                side->node->join.conditions);
    join->estimate = input->estimate;
    if (side->node->join.kind == HL_JOIN_SEMI) {
        join->estimate.rows *= fmin(right.rows / fmax(right.unfiltered_rows, 1), 0.5);
    }
    hash_smaller_side(join);
    return join;
}

/* A semi join goes to the one table that it concerns, if that is the bigger of the two. Otherwise
 * it waits for the run's result, whose keys will then filter the subquery's scan. */
static Part *early_place_for(HlArena *arena, const SideJoin *sieve, const Run *run) {
    const HlExpressionList *conditions = &sieve->node->join.conditions;
    for (size_t i = 0; sieve->node->join.kind == HL_JOIN_SEMI && i < run->parts.count; i++) {
        Part *part = &run->parts.items[i];
        HlSymbolList available = hl_symbols_join(arena, &part->plan->output, &sieve->right->output);
        bool fits = part->plan->estimate.rows > sieve->right->estimate.rows;
        for (size_t j = 0; fits && j < conditions->count; j++) {
            fits = hl_expression_reads_only(conditions->items[j], &available);
        }
        if (fits) {
            return part;
        }
    }
    return NULL;
}

static bool is_read_by_others(const Run *run, const SideJoinList *sieves,
                              const HlSymbolList *symbols) {
    bool is_read = false;
    for (size_t i = 0; i < run->conditions.count; i++) {
        is_read |= hl_expression_reads_any(run->conditions.items[i].expression, symbols);
    }
    for (size_t i = 0; i < sieves->count; i++) {
        is_read |= hl_node_reads_any(sieves->items[i].node, symbols);
    }
    return is_read;
}

/* A left join that only adds columns can wait until the others have dropped their rows. Gives
 * those, the last first. */
static SideJoinList postpone_left_joins(HlArena *arena, Run *run, const SideJoinList *sieves) {
    SideJoinList postponed = {0};
    for (Part *part = run->parts.items; part < run->parts.items + run->parts.count; part++) {
        for (HlPlan *join = part->plan;
             join->kind == HL_PLAN_JOIN && join->join.kind == HL_JOIN_LEFT &&
             !hl_plan_flags(join) && join->estimate.rows > SMALL_ROW_COUNT &&
             !is_read_by_others(run, sieves, &join->inputs.items[1]->output);
             join = part->plan) {
            HL_APPEND(arena, &postponed, {join, join->inputs.items[1]});
            part->plan = hl_plan_input(join);
        }
    }
    return postponed;
}

static HlPlan *order_run(HlPlanner *planner, HlPlan *top) {
    SideJoinList sieves = {0};
    HlPlan *plan = top;
    for (; is_sieve(plan); plan = hl_plan_input(plan)) {
        HL_APPEND(planner->arena, &sieves, {plan, order(planner, plan->inputs.items[1])});
    }
    Run run = {0};
    gather(planner, plan, &run);
    SideJoinList postponed = postpone_left_joins(planner->arena, &run, &sieves);
    SideJoinList late = {0};
    for (size_t i = sieves.count; i-- > 0;) {
        Part *part = run.parts.count > 1 ? early_place_for(planner->arena, &sieves.items[i], &run)
                                         : NULL;
        if (part) {
            part->plan = apply_side_join(planner, &sieves.items[i], part->plan);
        } else {
            HL_APPEND(planner->arena, &late, sieves.items[i]);
        }
    }
    HlPlan *result = join_all(planner, &run);
    for (size_t i = 0; i < late.count; i++) {
        result = apply_side_join(planner, &late.items[i], result);
    }
    for (size_t i = postponed.count; i-- > 0;) {
        result = apply_side_join(planner, &postponed.items[i], result);
    }
    result->output = top->output;
    return result;
}

/* ---- The walk ---- */

static void order_other_join(HlPlan *plan) {
    HlEstimate *left = &plan->inputs.items[0]->estimate;
    HlEstimate *right = &plan->inputs.items[1]->estimate;
    doubt_conditions(right->unfiltered_rows > left->unfiltered_rows ? right : left);
    bool gives_pairs = plan->join.kind <= HL_JOIN_FULL;
    plan->estimate = gives_pairs && right->rows > left->rows ? *right : *left;
    hash_smaller_side(plan);
}

static HlPlan *order(HlPlanner *planner, HlPlan *plan) {
    if (is_movable(plan) || is_sieve(plan)) {
        return order_run(planner, plan);
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        plan->inputs.items[i] = order(planner, plan->inputs.items[i]);
    }
    if (plan->kind == HL_PLAN_JOIN) {
        order_other_join(plan);
    } else {
        plan->estimate = hl_estimate_node(planner->arena, plan);
    }
    return plan;
}

void hl_order_joins(HlPlanner *planner, const HlRoots *roots) {
    for (size_t i = roots->count; i-- > 0;) {
        *roots->items[i].plan = order(planner, *roots->items[i].plan);
    }
}
