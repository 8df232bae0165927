/* Spares a projection the rows that a LIMIT would drop, and tells a sort how few it need keep. */
#include "optimizer/rules.h"

HlPlan *hl_push_limits(HlPlanner *planner, HlPlan *plan) {
    HlPlan *input = plan->kind == HL_PLAN_LIMIT ? hl_plan_input(plan) : NULL;
    /* A volatile function may count the rows that an offset skips. */
    if (input && input->kind == HL_PLAN_PROJECT &&
        (plan->limit.offset == 0 || !(hl_plan_flags(input) & HL_FUNCTION_VOLATILE))) {
        input->inputs.items[0] =
            hl_plan_limit(planner, hl_plan_input(input), plan->limit.offset, plan->limit.count);
        plan = input;
    } else if (input && input->kind == HL_PLAN_SORT) {
        input->sort.limit = plan->limit.offset + plan->limit.count;
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        plan->inputs.items[i] = hl_push_limits(planner, plan->inputs.items[i]);
    }
    return plan;
}
