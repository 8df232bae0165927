#include "plan/scan_keys.h"

#include "functions/cast.h"

const HlSymbol *hl_scan_key_of(const HlExpression *key) {
    if (key->kind == HL_EXPRESSION_CALL && hl_cast_only_widens(key->binding)) {
        key = key->arguments.items[0];
    }
    return key->kind == HL_EXPRESSION_COLUMN && key->type->layout == HL_LAYOUT_INT64 ? key->symbol
                                                                                     : NULL;
}

/* What a node's inputs call the column, or null if it cannot be followed there. */
static const HlSymbol *symbol_below(const HlPlan *plan, size_t position) {
    const HlSymbol *symbol = plan->output.items[position];
    switch (plan->kind) {
    case HL_PLAN_PROJECT:
        return plan->expressions.items[position]->kind == HL_EXPRESSION_COLUMN
                   ? plan->expressions.items[position]->symbol
                   : NULL;
    case HL_PLAN_WINDOW:
        return hl_symbols_find(&plan->window.partition, symbol) != HL_NOT_FOUND ? symbol : NULL;
    case HL_PLAN_FILTER:
    case HL_PLAN_JOIN:
    case HL_PLAN_UNION:
    case HL_PLAN_AGGREGATE:
        return symbol;
    default:
        return NULL;
    }
}

void hl_plan_trace_to_scans(const HlPlan *plan, const HlSymbol *symbol,
                            void (*visit)(void *context, const HlPlan *scan,
                                          const HlSymbol *symbol),
                            void *context) {
    size_t position = hl_symbols_find(&plan->output, symbol);
    if (position == HL_NOT_FOUND || (hl_plan_flags(plan) & HL_FUNCTION_VOLATILE)) {
        return;
    }
    if (plan->kind == HL_PLAN_SCAN) {
        visit(context, plan, symbol);
    }
    const HlSymbol *below = symbol_below(plan, position);
    for (size_t i = 0; below && i < plan->inputs.count; i++) {
        hl_plan_trace_to_scans(plan->inputs.items[i], below, visit, context);
    }
}
