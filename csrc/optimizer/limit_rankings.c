/* Tells a window whose rankings are filtered, as by `row_number() OVER (...) <= 3`, how few rows of
 * each partition it need keep. The filter stays. */
#include "functions/window.h"
#include "optimizer/rules.h"

static bool has_only_rankings(const HlWindow *window) {
    for (size_t i = 0; i < window->calls.count; i++) {
        const HlWindowDef *def = window->calls.items[i].call.binding->function->window;
        if (!def || def->ranking == HL_RANKING_NONE) {
            return false;
        }
    }
    return true;
}

/* The greatest value of `rank` that the condition lets through, or HL_NO_LIMIT. */
static size_t greatest_kept(const HlExpression *condition, const HlSymbol *rank) {
    if (condition->kind != HL_EXPRESSION_CALL || condition->arguments.count < 2) {
        return HL_NO_LIMIT;
    }
    const HlExpressionList *arguments = &condition->arguments;
    size_t subject = arguments->count == 2 && arguments->items[0]->kind == HL_EXPRESSION_CONSTANT;
    const HlExpression *column = arguments->items[subject];
    if (!(condition->binding->flags & (subject ? HL_FUNCTION_AT_LEAST : HL_FUNCTION_AT_MOST)) ||
        column->kind != HL_EXPRESSION_COLUMN || column->symbol != rank) {
        return HL_NO_LIMIT;
    }
    int64_t greatest = 1;
    for (size_t i = 0; i < arguments->count; i++) {
        const HlExpression *bound = arguments->items[i];
        HlCell value = {&bound->constant, 0};
        if (i == subject) {
            continue;
        }
        if (bound->kind != HL_EXPRESSION_CONSTANT || !hl_type_is_integer(bound->type) ||
            hl_cell_is_null(value)) {
            return HL_NO_LIMIT;
        }
        greatest = hl_cell_integer(value) > greatest ? hl_cell_integer(value) : greatest;
    }
    return (size_t)greatest;
}

static void limit_window(HlWindow *window, const HlExpressionList *conditions) {
    for (size_t i = 0; i < conditions->count && !hl_expression_is_pinned(conditions->items[i]);
         i++) {
        for (size_t call = 0; call < window->calls.count; call++) {
            window->rank_limit =
                hl_min(window->rank_limit,
                       greatest_kept(conditions->items[i], window->calls.items[call].call.result));
        }
    }
}

void hl_limit_rankings(HlPlan *plan) {
    HlPlan *input = plan->kind == HL_PLAN_FILTER ? hl_plan_input(plan) : NULL;
    if (input && input->kind == HL_PLAN_WINDOW && has_only_rankings(&input->window)) {
        limit_window(&input->window, &plan->conditions);
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        hl_limit_rankings(plan->inputs.items[i]);
    }
}
