#include "plan/plan.h"

const HlSymbol *hl_symbol_new(HlPlanner *planner, const char *name, const HlType *type) {
    HlSymbol symbol = {planner->symbol_count++, name,
                       hl_type_in_zone(planner->arena, type, planner->environment->zone)};
    return hl_arena_copy(planner->arena, &symbol, sizeof symbol);
}

HlPlan *hl_plan_new(HlPlanner *planner, HlPlanKind kind, HlPlan *input) {
    HlPlan *plan = HL_NEW(planner->arena, HlPlan);
    plan->kind = kind;
    if (input) {
        HL_APPEND(planner->arena, &plan->inputs, input);
        plan->output = hl_symbols_join(planner->arena, &input->output, NULL);
    }
    return plan;
}

HlPlan *hl_plan_filter(HlPlanner *planner, HlPlan *input, HlExpressionList conditions) {
    if (conditions.count == 0) {
        return input;
    }
    HlPlan *filter = hl_plan_new(planner, HL_PLAN_FILTER, input);
    filter->conditions = conditions;
    return filter;
}

HlPlan *hl_plan_limit(HlPlanner *planner, HlPlan *input, size_t offset, size_t count) {
    HlPlan *limit = hl_plan_new(planner, HL_PLAN_LIMIT, input);
    limit->limit.offset = offset;
    limit->limit.count = count;
    return limit;
}

HlPlan *hl_plan_aggregate(HlPlanner *planner, HlPlan *input, HlSymbolList keys,
                          HlAggregateCallList calls) {
    HlPlan *aggregate = hl_plan_new(planner, HL_PLAN_AGGREGATE, input);
    aggregate->aggregate.keys = keys;
    aggregate->aggregate.calls = calls;
    aggregate->output = hl_symbols_join(planner->arena, &keys, NULL);
    for (size_t i = 0; i < calls.count; i++) {
        HL_APPEND(planner->arena, &aggregate->output, calls.items[i].result);
    }
    return aggregate;
}

HlSymbolList hl_scan_partition_symbols(HlArena *arena, const HlScan *scan) {
    HlSymbolList symbols = {0};
    for (size_t i = 0; i < scan->columns.count; i++) {
        if (scan->columns.items[i].position - scan->table->columns.count <
            scan->table->partition_columns.count) {
            HL_APPEND(arena, &symbols, scan->columns.items[i].symbol);
        }
    }
    return symbols;
}

bool hl_join_gives_columns(HlJoinKind kind, size_t side) {
    return side == 0 ? kind != HL_JOIN_RIGHT_SEMI && kind != HL_JOIN_RIGHT_ANTI
                     : kind != HL_JOIN_SEMI && kind != HL_JOIN_ANTI && kind != HL_JOIN_MARK;
}

bool hl_join_keeps_unmatched(HlJoinKind kind, size_t side) {
    return kind == HL_JOIN_FULL ||
           (side == 0 ? kind == HL_JOIN_LEFT || kind == HL_JOIN_ANTI || kind == HL_JOIN_SINGLE ||
                            kind == HL_JOIN_MARK
                      : kind == HL_JOIN_RIGHT || kind == HL_JOIN_RIGHT_ANTI);
}

HlPlan *hl_plan_join(HlPlanner *planner, HlJoinKind kind, HlPlan *left, HlPlan *right,
                     HlExpressionList conditions) {
    HlPlan *join = hl_plan_new(planner, HL_PLAN_JOIN, NULL);
    HL_APPEND(planner->arena, &join->inputs, left);
    HL_APPEND(planner->arena, &join->inputs, right);
    join->join = (HlJoin){.kind = kind, .conditions = conditions};
    join->output = hl_symbols_join(
        planner->arena, hl_join_gives_columns(kind, 0) ? &left->output : &(HlSymbolList){0},
        hl_join_gives_columns(kind, 1) ? &right->output : NULL);
    return join;
}

HlPlan *hl_plan_single_row(HlPlanner *planner) {
    HlPlan *values = hl_plan_new(planner, HL_PLAN_VALUES, NULL);
    HL_APPEND(planner->arena, &values->rows, {0});
    return values;
}

HlPlan *hl_plan_share(HlPlanner *planner, HlPlan *plan) {
    HlArena *arena = planner->arena;
    if (plan->kind != HL_PLAN_SHARED) {
        HlSharedPlan *source = HL_NEW(arena, HlSharedPlan);
        source->plan = hl_arena_copy(arena, plan, sizeof *plan);
        *plan = (HlPlan){.kind = HL_PLAN_SHARED,
                         .output = hl_symbols_join(arena, &plan->output, NULL),
                         .shared = {source, hl_symbols_join(arena, &plan->output, NULL)}};
    }
    HlPlan *reader = hl_plan_new(planner, HL_PLAN_SHARED, NULL);
    reader->shared.source = plan->shared.source;
    reader->shared.symbols = hl_symbols_join(arena, &plan->shared.symbols, NULL);
    for (size_t i = 0; i < plan->output.count; i++) {
        HL_APPEND(arena, &reader->output,
                  hl_symbol_new(planner, plan->output.items[i]->name, plan->output.items[i]->type));
    }
    return reader;
}

void hl_plan_find_shared(HlArena *arena, const HlPlan *plan, HlSharedPlanList *found) {
    for (size_t i = 0; i < plan->inputs.count; i++) {
        hl_plan_find_shared(arena, plan->inputs.items[i], found);
    }
    bool is_new = plan->kind == HL_PLAN_SHARED;
    for (size_t i = 0; is_new && i < found->count; i++) {
        is_new = found->items[i] != plan->shared.source;
    }
    if (is_new) {
        hl_plan_find_shared(arena, plan->shared.source->plan, found);
        HL_APPEND(arena, found, plan->shared.source);
    }
}

HlPlan *hl_plan_project(HlPlanner *planner, HlPlan *input, const HlSymbolList *kept) {
    HlPlan *project = hl_plan_new(planner, HL_PLAN_PROJECT, NULL);
    HL_APPEND(planner->arena, &project->inputs, input);
    for (size_t i = 0; kept && i < kept->count; i++) {
        hl_project_add(planner, project, kept->items[i],
                       hl_expression_column(planner->arena, kept->items[i], (HlSpan){0}));
    }
    return project;
}

void hl_project_add(HlPlanner *planner, HlPlan *project, const HlSymbol *symbol,
                    const HlExpression *value) {
    HL_APPEND(planner->arena, &project->output, symbol);
    HL_APPEND(planner->arena, &project->expressions, value);
}

const HlSymbol *hl_project_value(HlPlanner *planner, HlPlan *project, const HlExpression *value) {
    size_t position =
        value->flags & HL_FUNCTION_VOLATILE
            ? HL_NOT_FOUND
            : hl_expressions_look_up(planner->arena, &project->expressions, &project->index, value);
    if (position != HL_NOT_FOUND) {
        return project->output.items[position];
    }
    const HlSymbol *symbol = value->kind == HL_EXPRESSION_COLUMN
                                 ? value->symbol
                                 : hl_symbol_new(planner, "_expression", value->type);
    hl_project_add(planner, project, symbol, value);
    return symbol;
}

static void visit_list(HlExpressionList *list, void (*visit)(void *, const HlExpression **),
                       void *context) {
    for (size_t i = 0; i < list->count; i++) {
        visit(context, &list->items[i]);
    }
}

void hl_plan_visit_expressions(HlPlan *plan,
                               void (*visit)(void *context, const HlExpression **place),
                               void *context) {
    switch (plan->kind) {
    case HL_PLAN_SCAN:
        visit_list(&plan->scan.conditions, visit, context);
        break;
    case HL_PLAN_VALUES:
    case HL_PLAN_EXPAND:
        for (size_t i = 0; i < plan->rows.count; i++) {
            visit_list(&plan->rows.items[i], visit, context);
        }
        break;
    case HL_PLAN_FILTER:
        visit_list(&plan->conditions, visit, context);
        break;
    case HL_PLAN_PROJECT:
        visit_list(&plan->expressions, visit, context);
        break;
    case HL_PLAN_UNNEST:
        visit(context, &plan->unnest.call);
        break;
    case HL_PLAN_JOIN:
        visit_list(&plan->join.conditions, visit, context);
        if (plan->join.test) {
            visit(context, &plan->join.test);
        }
        break;
    default:
        break;
    }
}

typedef struct {
    const HlSymbolList *symbols;
    bool is_found;
} Search;

static void look_for_symbols(void *context, const HlExpression **place) {
    Search *search = context;
    search->is_found |= hl_expression_reads_any(*place, search->symbols);
}

bool hl_node_reads_any(const HlPlan *plan, const HlSymbolList *symbols) {
    Search search = {symbols};
    hl_plan_visit_expressions((HlPlan *)plan, look_for_symbols, &search);
    return search.is_found;
}

bool hl_plan_gives_one_row(const HlPlan *plan) {
    while (plan->kind == HL_PLAN_PROJECT ||
           (plan->kind == HL_PLAN_JOIN && plan->join.kind == HL_JOIN_SINGLE)) {
        plan = hl_plan_input(plan);
    }
    return (plan->kind == HL_PLAN_AGGREGATE && plan->aggregate.keys.count == 0) ||
           (plan->kind == HL_PLAN_VALUES && plan->rows.count == 1);
}

static void add_flags(void *flags, const HlExpression **place) {
    *(unsigned *)flags |= (*place)->flags;
}

unsigned hl_plan_flags(const HlPlan *plan) {
    unsigned flags = 0;
    hl_plan_visit_expressions((HlPlan *)plan, add_flags, &flags);
    for (size_t i = 0; plan->kind == HL_PLAN_AGGREGATE && i < plan->aggregate.calls.count; i++) {
        flags |= plan->aggregate.calls.items[i].binding->flags;
    }
    for (size_t i = 0; plan->kind == HL_PLAN_WINDOW && i < plan->window.calls.count; i++) {
        flags |= plan->window.calls.items[i].call.binding->flags;
    }
    return flags;
}
