/* The right input runs first. If it is small, every task of the left one is given all of it;
 * otherwise both are shuffled by their keys. */
#include "cluster/cut.h"

typedef struct {
    const HlExpression *operands[2];
    const HlExpression *columns[2];
} Replacement;

static const HlExpression *replace_operand(void *context, const HlExpression *expression) {
    const Replacement *replacement = context;
    for (size_t side = 0; side < 2; side++) {
        if (expression == replacement->operands[side]) {
            return replacement->columns[side];
        }
    }
    return NULL;
}

/* Makes each key a column of its input. It is then computed for every row, so a pinned one must
 * have no condition before it. */
static void compute_keys(HlPlanner *planner, HlJoin *join, HlFragment *const inputs[2],
                         HlSymbolList keys[2]) {
    HlArena *arena = planner->arena;
    for (size_t i = 0; i < join->conditions.count; i++) {
        const HlExpression **condition = &join->conditions.items[i];
        Replacement replacement;
        if ((i > 0 && hl_expression_is_pinned(*condition)) ||
            !hl_expression_equates(*condition, &inputs[0]->plan->output, &inputs[1]->plan->output,
                                   replacement.operands)) {
            continue;
        }
        for (size_t side = 0; side < 2; side++) {
            const HlSymbol *key =
                hl_fragment_compute(planner, inputs[side], replacement.operands[side]);
            HL_APPEND(arena, &keys[side], key);
            replacement.columns[side] = hl_expression_column(arena, key, (HlSpan){0});
        }
        *condition = hl_expression_rewrite(arena, *condition, replace_operand, &replacement);
    }
}

/* Whether what it gives for a right row depends on all the left ones. */
static bool needs_all_left(HlJoinKind kind) {
    return hl_join_keeps_unmatched(kind, 1) || kind == HL_JOIN_RIGHT_SEMI;
}

static HlStatus join_on_driver(HlJob *job, HlPlan *plan, HlFragment *left, HlFragment *right,
                               HlError *err) {
    const char *reason = "a join that keeps the rows of its smaller input has no equality";
    HL_TRY(hl_fragment_gather(job, right, reason, err));
    HL_TRY(hl_fragment_gather(job, left, reason, err));
    plan->inputs.items[1] = right->plan;
    hl_fragment_extend(left, plan);
    return HL_OK;
}

static HlStatus join_shuffled(HlJob *job, HlPlan *plan, HlFragment *left, HlSymbolList left_keys,
                              const HlStage *built, HlError *err) {
    const HlStage *probed = NULL;
    HlFragment right;
    HL_TRY(hl_stage_run(job, (HlStage){.fragment = *left, .route.keys = left_keys}, &probed, err));
    if (probed->is_small && built->is_small) {
        HL_TRY(hl_stage_collect(job, built, &right, err));
        HL_TRY(hl_stage_collect(job, probed, left, err));
        return join_on_driver(job, plan, left, &right, err);
    }
    right = hl_stage_read_buckets(job, built);
    *left = hl_stage_read_buckets(job, probed);
    HL_APPEND(job->planner->arena, &left->shares, right.shares.items[0]);
    if (needs_all_left(plan->join.kind)) {
        left->keys = hl_join_keeps_unmatched(plan->join.kind, 0) ? (HlSymbolList){0} : right.keys;
    }
    plan->inputs.items[1] = right.plan;
    hl_fragment_extend(left, plan);
    return HL_OK;
}

HlStatus hl_cut_join(HlJob *job, HlPlan *plan, HlFragment *left, HlFragment *right, HlError *err) {
    bool can_broadcast = !needs_all_left(plan->join.kind);
    HlSymbolList keys[2] = {0};
    if (left->task_count == 0 && right->task_count == 0) {
        return join_on_driver(job, plan, left, right, err);
    }
    compute_keys(job->planner, &plan->join, (HlFragment *const[]){left, right}, keys);
    if (keys[0].count == 0 && !can_broadcast) {
        return join_on_driver(job, plan, left, right, err);
    }
    const HlStage *built = NULL;
    HL_TRY(hl_stage_run(job, (HlStage){.fragment = *right, .route.keys = keys[1]}, &built, err));
    bool is_read_whole = keys[0].count == 0 || built->is_small;
    if (is_read_whole && left->task_count == 0) {
        HL_TRY(hl_stage_collect(job, built, right, err));
        return join_on_driver(job, plan, left, right, err);
    }
    if (!is_read_whole || !can_broadcast) {
        return join_shuffled(job, plan, left, keys[0], built, err);
    }
    hl_job_explain(job,
                   hl_arena_printf(job->planner->arena, "Stage %zu is broadcast", built->number));
    plan->inputs.items[1] = hl_stage_broadcast(job, built, left);
    hl_fragment_extend(left, plan);
    return HL_OK;
}
