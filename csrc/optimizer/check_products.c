#include "optimizer/rules.h"

static bool is_one_row(const HlPlan *plan) {
    while (plan->kind == HL_PLAN_PROJECT || plan->kind == HL_PLAN_FILTER) {
        plan = hl_plan_input(plan);
    }
    return plan->kind == HL_PLAN_JOIN && plan->join.kind == HL_JOIN_INNER
               ? is_one_row(plan->inputs.items[0]) && is_one_row(plan->inputs.items[1])
               : hl_plan_gives_one_row(plan);
}

static bool has_product(const HlPlan *plan) {
    bool found = plan->kind == HL_PLAN_JOIN && plan->join.kind <= HL_JOIN_FULL &&
                 !is_one_row(plan->inputs.items[0]) && !is_one_row(plan->inputs.items[1]);
    const HlExpression *operands[2];
    for (size_t i = 0; found && i < plan->join.conditions.count; i++) {
        found = !hl_expression_equates(plan->join.conditions.items[i],
                                       &plan->inputs.items[0]->output,
                                       &plan->inputs.items[1]->output, operands);
    }
    for (size_t i = 0; !found && i < plan->inputs.count; i++) {
        found = has_product(plan->inputs.items[i]);
    }
    return found;
}

HlStatus hl_check_products(const HlPlanner *planner, const HlRoots *roots, HlError *err) {
    for (size_t i = 0; i < roots->count &&
                       hl_environment_is_strict(planner->environment,
                                                "hive.strict.checks.cartesian.product", false);
         i++) {
        if (has_product(*roots->items[i].plan)) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "Cartesian products are disabled by "
                           "hive.strict.checks.cartesian.product or hive.mapred.mode");
        }
    }
    return HL_OK;
}
