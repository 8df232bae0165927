#include "engine/padding.h"

static bool is_fetched(const HlPlan *plan) {
    if (plan->kind == HL_PLAN_PROJECT || plan->kind == HL_PLAN_FILTER ||
        plan->kind == HL_PLAN_LIMIT) {
        return is_fetched(plan->inputs.items[0]);
    }
    return plan->inputs.count == 0 && plan->kind != HL_PLAN_SHARED;
}

static bool is_unpadded(const HlPlan *plan, const HlSymbol *symbol) {
    if (plan->kind != HL_PLAN_PROJECT) {
        return plan->inputs.count > 0 && is_unpadded(plan->inputs.items[0], symbol);
    }
    const HlExpression *value = plan->expressions.items[hl_symbols_find(&plan->output, symbol)];
    return value->kind == HL_EXPRESSION_COLUMN ? is_unpadded(plan->inputs.items[0], value->symbol)
                                               : value->kind == HL_EXPRESSION_CALL &&
                                                     (value->binding->flags & HL_FUNCTION_UNPADDED);
}

bool hl_shows_unpadded(const HlEnvironment *environment, const HlPlan *plan,
                       const HlSymbol *symbol) {
    return symbol->type->kind == HL_CHAR &&
           hl_text_equals(
               hl_properties_get(environment->settings, "hive.fetch.task.conversion", "more"),
               "more") &&
           is_fetched(plan) && is_unpadded(plan, symbol);
}
