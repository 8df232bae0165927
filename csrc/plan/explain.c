#include "plan/plan.h"
#include "vector/text.h"

static void write_symbol(HlBuffer *out, const HlSymbol *symbol) {
    hl_buffer_printf(out, "%s#%zu", symbol->name, symbol->id);
}

static void write_symbols(HlBuffer *out, const HlSymbolList *symbols) {
    hl_buffer_append_byte(out, '(');
    for (size_t i = 0; i < symbols->count; i++) {
        hl_buffer_append_text(out, i ? ", " : "");
        write_symbol(out, symbols->items[i]);
    }
    hl_buffer_append_byte(out, ')');
}

static void write_expression(HlBuffer *out, const HlExpression *expression);

static void write_expressions(HlBuffer *out, const HlExpressionList *list, const char *separator) {
    for (size_t i = 0; i < list->count; i++) {
        hl_buffer_append_text(out, i ? separator : "");
        write_expression(out, list->items[i]);
    }
}

static void write_expression(HlBuffer *out, const HlExpression *expression) {
    if (expression->kind == HL_EXPRESSION_CONSTANT) {
        hl_cell_write_json((HlCell){&expression->constant, 0}, out);
    } else if (expression->kind == HL_EXPRESSION_COLUMN) {
        write_symbol(out, expression->symbol);
    } else {
        const char *name = expression->binding->name;
        bool is_infix = !hl_is_letter(name[0]) && expression->arguments.count == 2;
        hl_buffer_printf(out, "%s(", is_infix ? "" : name);
        write_expressions(out, &expression->arguments,
                          is_infix ? hl_arena_printf(out->arena, " %s ", name) : ", ");
        hl_buffer_append_byte(out, ')');
    }
}

static void write_conditions(HlBuffer *out, const char *keyword,
                             const HlExpressionList *conditions) {
    hl_buffer_append_text(out, conditions->count ? keyword : "");
    write_expressions(out, conditions, " and ");
}

static void write_projection(HlBuffer *out, const HlPlan *plan) {
    hl_buffer_append_text(out, "Project");
    for (size_t i = 0; i < plan->output.count; i++) {
        const HlExpression *value = plan->expressions.items[i];
        hl_buffer_append_text(out, i ? ", " : " ");
        write_symbol(out, plan->output.items[i]);
        if (value->kind != HL_EXPRESSION_COLUMN || value->symbol != plan->output.items[i]) {
            hl_buffer_append_text(out, " = ");
            write_expression(out, value);
        }
    }
}

static void write_call(HlBuffer *out, const HlAggregateCall *call) {
    hl_buffer_append_text(out, ", ");
    write_symbol(out, call->result);
    hl_buffer_printf(out, " = %s%s", call->binding->name, call->distinct ? " distinct " : "");
    write_symbols(out, &call->arguments);
}

static void write_sort_keys(HlBuffer *out, const HlSortKeyList *keys) {
    for (size_t i = 0; i < keys->count; i++) {
        HlOrder order = keys->items[i].order;
        hl_buffer_append_text(out, i ? ", " : " ");
        write_symbol(out, keys->items[i].symbol);
        hl_buffer_printf(out, "%s nulls %s", order.descending ? " desc" : "",
                         order.nulls_first ? "first" : "last");
    }
}

static void write_window(HlBuffer *out, const HlWindow *window) {
    hl_buffer_append_text(out, "Window by ");
    write_symbols(out, &window->partition);
    write_sort_keys(out, &window->order);
    for (size_t i = 0; i < window->calls.count; i++) {
        write_call(out, &window->calls.items[i].call);
    }
    if (window->rank_limit != HL_NO_LIMIT) {
        hl_buffer_printf(out, ", keeping %zu", window->rank_limit);
    }
}

static void write_join(HlBuffer *out, const HlJoin *join) {
    static const char *const kinds[] = {"Inner", "Left",       "Right",      "Full",   "Semi",
                                        "Anti",  "Right semi", "Right anti", "Single", "Mark"};
    hl_buffer_printf(out, "%s join", kinds[join->kind]);
    write_conditions(out, " on ", &join->conditions);
    if (join->test) {
        hl_buffer_append_text(out, " testing ");
        write_expression(out, join->test);
    }
}

static void write_node(HlBuffer *out, const HlPlan *plan, const HlSharedPlanList *shared) {
    switch (plan->kind) {
    case HL_PLAN_SHARED:
        for (size_t i = 0; i < shared->count; i++) {
            if (shared->items[i] == plan->shared.source) {
                hl_buffer_printf(out, "Read shared %zu ", i + 1);
            }
        }
        write_symbols(out, &plan->output);
        break;
    case HL_PLAN_EXPAND:
        hl_buffer_printf(out, "Expand to %zu of ", plan->rows.count);
        write_symbols(out, &plan->output);
        break;
    case HL_PLAN_UNNEST:
        hl_buffer_append_text(out, plan->unnest.is_outer ? "Outer lateral view " : "Lateral view ");
        write_expression(out, plan->unnest.call);
        break;
    case HL_PLAN_TRANSFORM:
        hl_buffer_printf(out, "Transform using '%s' ", plan->transform.script->command);
        write_symbols(out, &plan->transform.arguments);
        break;
    case HL_PLAN_JOIN:
        write_join(out, &plan->join);
        break;
    case HL_PLAN_UNION:
        hl_buffer_append_text(out, "Union all");
        break;
    case HL_PLAN_WINDOW:
        write_window(out, &plan->window);
        break;
    case HL_PLAN_SCAN:
        hl_buffer_printf(out, "Scan %s.%s ", plan->scan.table->database, plan->scan.table->name);
        write_symbols(out, &plan->output);
        write_conditions(out, " where ", &plan->scan.conditions);
        break;
    case HL_PLAN_MEMORY:
        hl_buffer_printf(out, "Read registered %s ", plan->memory.name);
        write_symbols(out, &plan->output);
        break;
    case HL_PLAN_VALUES:
        hl_buffer_printf(out, "Values, %zu of ", plan->rows.count);
        write_symbols(out, &plan->output);
        break;
    case HL_PLAN_FILTER:
        hl_buffer_append_text(out, "Filter");
        write_conditions(out, " ", &plan->conditions);
        break;
    case HL_PLAN_PROJECT:
        write_projection(out, plan);
        break;
    case HL_PLAN_AGGREGATE:
        hl_buffer_append_text(out, "Aggregate by ");
        write_symbols(out, &plan->aggregate.keys);
        for (size_t i = 0; i < plan->aggregate.calls.count; i++) {
            write_call(out, &plan->aggregate.calls.items[i]);
        }
        break;
    case HL_PLAN_SORT:
        hl_buffer_append_text(out, "Sort by");
        write_sort_keys(out, &plan->sort.keys);
        if (plan->sort.limit != HL_NO_LIMIT) {
            hl_buffer_printf(out, ", keeping %zu", plan->sort.limit);
        }
        break;
    case HL_PLAN_RECEIVE:
        hl_buffer_printf(out, "Read stage %zu ", plan->receive.stage);
        write_symbols(out, &plan->output);
        break;
    case HL_PLAN_LIMIT:
        hl_buffer_printf(out, "Limit %zu after %zu", plan->limit.count, plan->limit.offset);
        break;
    }
}

static void explain(HlArena *arena, const HlPlan *plan, const HlSharedPlanList *shared,
                    size_t depth, HlNameList *lines) {
    HlBuffer line = {.arena = arena};
    hl_buffer_append_repeated(&line, ' ', 2 * depth);
    write_node(&line, plan, shared);
    if (plan->meter) {
        hl_buffer_printf(&line, "  [%s]", hl_meter_text(plan->meter, arena));
    }
    HL_APPEND(arena, lines, hl_buffer_text(&line));
    for (size_t i = 0; i < plan->inputs.count; i++) {
        explain(arena, plan->inputs.items[i], shared, depth + 1, lines);
    }
}

void hl_plan_explain(HlArena *arena, const HlPlan *plan, HlNameList *lines) {
    HlSharedPlanList shared = {0};
    hl_plan_find_shared(arena, plan, &shared);
    explain(arena, plan, &shared, 0, lines);
    for (size_t i = 0; i < shared.count; i++) {
        HL_APPEND(arena, lines, hl_arena_printf(arena, "Shared %zu", i + 1));
        explain(arena, shared.items[i]->plan, &shared, 1, lines);
    }
}
