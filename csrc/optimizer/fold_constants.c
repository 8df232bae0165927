/* Computes once what does not depend on the row. */
#include "eval/evaluator.h"
#include "optimizer/rules.h"

typedef struct {
    HlArena *arena;
    const HlExpression *root;
} Folding;

static const HlExpression *fold_argument(void *context, const HlExpression *expression) {
    const Folding *folding = context;
    return expression == folding->root ? NULL : hl_fold_expression(folding->arena, expression);
}

const HlExpression *hl_fold_expression(HlArena *arena, const HlExpression *expression) {
    return hl_expression_fold(arena, hl_expression_rewrite(arena, expression, fold_argument,
                                                           &(Folding){arena, expression}));
}

static void fold_in_place(void *arena, const HlExpression **place) {
    *place = hl_fold_expression(arena, *place);
}

HlPlan *hl_fold_constants(HlPlanner *planner, HlPlan *plan) {
    hl_plan_visit_expressions(plan, fold_in_place, planner->arena);
    for (size_t i = 0; i < plan->inputs.count; i++) {
        hl_fold_constants(planner, plan->inputs.items[i]);
    }
    return plan;
}
