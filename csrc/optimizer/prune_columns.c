/* Drops every column that nothing above reads, and the work of computing it. */
#include "optimizer/rules.h"

typedef struct {
    HlPlanner *planner;
    /* By symbol id. Nodes are visited from the top, so it holds all that those above need. */
    uint64_t *needed;
} Pruning;

static bool is_needed(const Pruning *pruning, const HlSymbol *symbol) {
    return hl_bit_get(pruning->needed, symbol->id);
}

static void need_all(Pruning *pruning, const HlSymbolList *symbols) {
    for (size_t i = 0; i < symbols->count; i++) {
        hl_bit_set(pruning->needed, symbols->items[i]->id);
    }
}

static const HlExpression *need_column(void *context, const HlExpression *expression) {
    Pruning *pruning = context;
    if (expression->kind == HL_EXPRESSION_COLUMN) {
        hl_bit_set(pruning->needed, expression->symbol->id);
    }
    return NULL;
}

static void need_columns_of(void *context, const HlExpression **place) {
    Pruning *pruning = context;
    hl_expression_rewrite(pruning->planner->arena, *place, need_column, pruning);
}

/* For a list that has one expression for each of `symbols`. */
static HlExpressionList needed_expressions(const Pruning *pruning, const HlExpressionList *list,
                                           const HlSymbolList *symbols) {
    HlExpressionList kept = {0};
    for (size_t i = 0; i < symbols->count; i++) {
        if (is_needed(pruning, symbols->items[i])) {
            HL_APPEND(pruning->planner->arena, &kept, list->items[i]);
        }
    }
    return kept;
}

static HlSymbolList needed_symbols(const Pruning *pruning, const HlSymbolList *symbols) {
    HlSymbolList kept = {0};
    for (size_t i = 0; i < symbols->count; i++) {
        if (is_needed(pruning, symbols->items[i])) {
            HL_APPEND(pruning->planner->arena, &kept, symbols->items[i]);
        }
    }
    return kept;
}

static void prune_calls(Pruning *pruning, HlAggregateCallList *calls) {
    size_t count = 0;
    for (size_t i = 0; i < calls->count; i++) {
        if (is_needed(pruning, calls->items[i].result)) {
            need_all(pruning, &calls->items[i].arguments);
            calls->items[count++] = calls->items[i];
        }
    }
    calls->count = count;
}

static void need_sort_keys(Pruning *pruning, const HlSortKeyList *keys) {
    for (size_t i = 0; i < keys->count; i++) {
        hl_bit_set(pruning->needed, keys->items[i].symbol->id);
    }
}

static void prune_window(Pruning *pruning, HlPlan *plan) {
    HlWindow *window = &plan->window;
    size_t count = 0;
    for (size_t i = 0; i < window->calls.count; i++) {
        if (is_needed(pruning, window->calls.items[i].call.result)) {
            need_all(pruning, &window->calls.items[i].call.arguments);
            window->calls.items[count++] = window->calls.items[i];
        }
    }
    window->calls.count = count;
    if (count == 0) {
        plan->kind = HL_PLAN_FILTER;
        plan->conditions = (HlExpressionList){0};
        return;
    }
    need_all(pruning, &window->partition);
    need_sort_keys(pruning, &window->order);
}

static void prune_shared(Pruning *pruning, HlPlan *plan, const HlSymbolList *all) {
    HlSymbolList kept = {0};
    for (size_t i = 0; i < all->count; i++) {
        if (is_needed(pruning, all->items[i])) {
            HL_APPEND(pruning->planner->arena, &kept, plan->shared.symbols.items[i]);
        }
    }
    plan->shared.symbols = kept;
    need_all(pruning, &kept);
}

static void prune_scan_columns(const Pruning *pruning, HlScan *scan) {
    size_t count = 0;
    for (size_t i = 0; i < scan->columns.count; i++) {
        if (is_needed(pruning, scan->columns.items[i].symbol)) {
            scan->columns.items[count++] = scan->columns.items[i];
        }
    }
    scan->columns.count = count;
}

static void prune(Pruning *pruning, HlPlan *plan) {
    HlSymbolList all = plan->output;
    if (plan->kind == HL_PLAN_AGGREGATE) {
        need_all(pruning, &plan->aggregate.keys);
    }
    plan->output = needed_symbols(pruning, &all);
    switch (plan->kind) {
    case HL_PLAN_SHARED:
        prune_shared(pruning, plan, &all);
        break;
    case HL_PLAN_WINDOW:
        prune_window(pruning, plan);
        break;
    case HL_PLAN_TRANSFORM:
        need_all(pruning, &plan->transform.arguments);
        break;
    case HL_PLAN_VALUES:
    case HL_PLAN_EXPAND:
        for (size_t i = 0; plan->output.count < all.count && i < plan->rows.count; i++) {
            plan->rows.items[i] = needed_expressions(pruning, &plan->rows.items[i], &all);
        }
        break;
    case HL_PLAN_PROJECT:
        plan->expressions = needed_expressions(pruning, &plan->expressions, &all);
        break;
    case HL_PLAN_AGGREGATE:
        prune_calls(pruning, &plan->aggregate.calls);
        if (plan->aggregate.presence) {
            hl_bit_set(pruning->needed, plan->aggregate.presence->id);
        }
        break;
    case HL_PLAN_SORT:
        need_sort_keys(pruning, &plan->sort.keys);
        break;
    default:
        break;
    }
    hl_plan_visit_expressions(plan, need_columns_of, pruning);
    if (plan->kind == HL_PLAN_SCAN) {
        prune_scan_columns(pruning, &plan->scan);
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        prune(pruning, plan->inputs.items[i]);
    }
}

void hl_prune_columns(HlPlanner *planner, const HlRoots *roots) {
    Pruning pruning = {
        planner, HL_NEW_ARRAY(planner->arena, uint64_t, hl_bits_word_count(planner->symbol_count))};
    for (size_t i = 0; i < roots->count; i++) {
        if (!roots->items[i].shared) {
            need_all(&pruning, &(*roots->items[i].plan)->output);
        }
        prune(&pruning, *roots->items[i].plan);
    }
}
