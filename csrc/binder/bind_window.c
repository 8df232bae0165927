/* Calls with OVER. */
#include "binder/scope.h"
#include "functions/window.h"

/* Fills in what a window leaves out from the named ones that it builds on. */
static HlStatus resolve_window(const HlAstSelect *select, HlAstWindow *window, HlError *err) {
    for (size_t steps = 0; window->base; steps++) {
        size_t i = 0;
        while (i < select->windows.count &&
               !hl_text_equals(select->windows.items[i].name, window->base)) {
            i++;
        }
        if (i == select->windows.count || steps == select->windows.count) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, window->span, "the window %s is %s",
                              window->base,
                              i == select->windows.count ? "not defined" : "defined by itself");
        }
        const HlAstWindow *base = select->windows.items[i].window;
        window->base = base->base;
        window->partition = window->partition.count > 0 ? window->partition : base->partition;
        window->order = window->order.count > 0 ? window->order : base->order;
        window->frame = window->has_frame ? window->frame : base->frame;
        window->has_frame |= base->has_frame;
    }
    return HL_OK;
}

static bool is_distance(int64_t bound) {
    return bound != 0 && bound != HL_UNBOUNDED_PRECEDING && bound != HL_UNBOUNDED_FOLLOWING;
}

static HlStatus check_key(const HlBinder *binder, const HlExpression *key, HlError *err) {
    return key->type->kind == HL_MAP
               ? hl_binder_refuse(binder, key->span,
                                  "Hive cannot partition or order a window by a map", err)
               : HL_OK;
}

HlStatus hl_bind_window_keys(HlBinder *binder, const HlScope *scope, const HlAstWindow *window,
                             HlPendingWindow *pending, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    HL_TRY(hl_bind_expressions(binder, scope, &window->partition, &pending->partition, err));
    for (size_t i = 0; i < pending->partition.count; i++) {
        HL_TRY(check_key(binder, pending->partition.items[i], err));
    }
    for (size_t i = 0; i < window->order.count; i++) {
        HlPendingSortKey key = {.order = hl_bind_order(binder, &window->order.items[i])};
        HL_TRY(
            hl_bind_expression(binder, scope, window->order.items[i].expression, &key.value, err));
        HL_TRY(check_key(binder, key.value, err));
        HL_APPEND(arena, &pending->order, key);
    }
    HlFrame whole = {false, HL_UNBOUNDED_PRECEDING, HL_UNBOUNDED_FOLLOWING};
    HlFrame running = {true, HL_UNBOUNDED_PRECEDING, 0};
    pending->frame = window->has_frame ? window->frame
                                       : (window->order.count > 0 ? running : whole);
    if (pending->frame.by_range &&
        (is_distance(pending->frame.start) || is_distance(pending->frame.end))) {
        if (pending->order.count > 1) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, window->span,
                              "Range value based Window Frame can have only 1 Sort Key");
        }
        if (pending->order.count == 0) {
            return hl_fail_at(
                err, HL_ERROR_SEMANTIC, window->span,
                "RANGE with offset PRECEDING/FOLLOWING requires at least one ORDER BY column");
        }
    }
    return HL_OK;
}

static HlOverloads window_functions_among(HlArena *arena, const HlOverloads *overloads) {
    bool is_window = overloads->items[0].function->window;
    HlOverloads usable = {0};
    for (size_t i = 0; i < overloads->count; i++) {
        if (is_window ? overloads->items[i].function->window != NULL
                      : overloads->items[i].function->aggregate != NULL) {
            HL_APPEND(arena, &usable, overloads->items[i]);
        }
    }
    return usable;
}

static bool have_same_keys(const HlPendingWindow *left, const HlPendingWindow *right) {
    bool same = left->partition.count == right->partition.count &&
                left->order.count == right->order.count;
    for (size_t i = 0; same && i < left->partition.count; i++) {
        same = hl_expression_equals(left->partition.items[i], right->partition.items[i]);
    }
    for (size_t i = 0; same && i < left->order.count; i++) {
        HlPendingSortKey keys[] = {left->order.items[i], right->order.items[i]};
        same = hl_expression_equals(keys[0].value, keys[1].value) &&
               keys[0].order.descending == keys[1].order.descending &&
               keys[0].order.nulls_first == keys[1].order.nulls_first;
    }
    return same;
}

/* Each way to partition and order is a sort of all the columns, those of earlier ones included. */
static HlStatus count_sort(HlWindowing *windowing, const HlPendingWindow *pending, HlSpan span,
                           HlError *err) {
    enum { MAX_SORTS = 250 };
    for (size_t i = 0; i < windowing->calls.count; i++) {
        if (have_same_keys(&windowing->calls.items[i], pending)) {
            return HL_OK;
        }
    }
    return ++windowing->sort_count <= MAX_SORTS
               ? HL_OK
               : hl_fail_at(err, HL_ERROR_SEMANTIC, span,
                            "the windows of this SELECT partition or order in more than the limit "
                            "of %d ways",
                            MAX_SORTS);
}

static const HlSymbol *add_window(HlBinder *binder, HlWindowing *windowing,
                                  HlPendingWindow pending) {
    for (size_t i = 0; i < windowing->calls.count; i++) {
        const HlPendingWindow *known = &windowing->calls.items[i];
        if (known->function.distinct == pending.function.distinct &&
            known->frame.by_range == pending.frame.by_range &&
            known->frame.start == pending.frame.start && known->frame.end == pending.frame.end &&
            hl_expression_equals(known->function.call, pending.function.call) &&
            have_same_keys(known, &pending)) {
            return known->function.result;
        }
    }
    pending.function.result = hl_symbol_new(binder->planner, pending.function.call->binding->name,
                                            pending.function.call->type);
    HL_APPEND(hl_binder_arena(binder), &windowing->calls, pending);
    return pending.function.result;
}

HlStatus hl_bind_window(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                        const HlOverloads *overloads, const HlExpression **bound, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    if (!scope->windowing || (scope->window && syntax->window)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "a window is not allowed in %s",
                          scope->clause);
    }
    HlOverloads usable = window_functions_among(arena, overloads);
    if (usable.count == 0) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "OVER needs a window or aggregate function, which %s is not",
                          syntax->name);
    }
    const HlWindowDef *def = usable.items[0].function->window;
    HlAstWindow window = syntax->window ? *syntax->window
                                        : (HlAstWindow){.partition = scope->window->partition,
                                                        .order = scope->window->order};
    HL_TRY(resolve_window(scope->windowing->select, &window, err));
    if (syntax->respect_nulls && !(def && def->reads_frame)) {
        HL_TRY(hl_binder_refuse(binder, syntax->span,
                                "only first_value and last_value take RESPECT NULLS", err));
    }
    if (syntax->ignore_nulls && !(def && def->reads_frame)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "%s does not support IGNORE NULLS",
                          syntax->name);
    }
    if (def && !def->reads_frame && window.has_frame &&
        (window.frame.start != HL_UNBOUNDED_PRECEDING ||
         window.frame.end != HL_UNBOUNDED_FOLLOWING)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, window.span, "%s does not take a window frame",
                          syntax->name);
    }

    HlScope inner = {.clause = "a window",
                     .columns = scope->columns,
                     .aliases = scope->keys_hide_aliases ? scope->aliases : NULL,
                     .group_keys = scope->group_keys,
                     .keys_hide_aliases = scope->keys_hide_aliases,
                     .aggregation = scope->aggregation};
    if (binder->outer && binder->outer->depth == binder->depth) {
        binder->outer->correlation->has_window = true;
    }
    HlPendingWindow pending = {.function = {.distinct = syntax->distinct}};
    HlExpressionList arguments = {0};
    HlScope inside = inner;
    inside.windowing = scope->windowing;
    inside.window = &window;
    HL_TRY(hl_bind_aggregate_arguments(binder, &inside, syntax, &usable, &arguments, err));
    if (syntax->ignore_nulls && arguments.count == 1) {
        HL_APPEND(arena, &arguments, hl_expression_boolean(arena, true));
    }
    HL_TRY(hl_bind_call(binder, &usable, (HlBinding){.name = syntax->name, .is_windowed = true},
                        arguments, syntax->span, &pending.function.call, err));
    HL_TRY(hl_bind_window_keys(binder, &inner, &window, &pending, err));
    HL_TRY(count_sort(scope->windowing, &pending, syntax->span, err));
    *bound =
        hl_expression_column(arena, add_window(binder, scope->windowing, pending), syntax->span);
    return HL_OK;
}

static HlPlan *new_window(HlPlanner *planner, HlPlan *input, HlWindow window) {
    HlPlan *plan = hl_plan_new(planner, HL_PLAN_WINDOW, input);
    plan->window = window;
    plan->window.rank_limit = HL_NO_LIMIT;
    for (size_t i = 0; i < window.calls.count; i++) {
        HL_APPEND(planner->arena, &plan->output, window.calls.items[i].call.result);
    }
    return plan;
}

static bool reads_unplanned(const HlWindowing *windowing, const HlPendingWindow *pending,
                            const HlPlan *input) {
    if (hl_expression_reads_only(pending->function.call, &input->output)) {
        return false;
    }
    for (HlPendingWindow *earlier = windowing->calls.items; earlier < pending; earlier++) {
        if (hl_symbols_find(&input->output, earlier->function.result) == HL_NOT_FOUND &&
            hl_expression_reads_any(
                pending->function.call,
                &(HlSymbolList){.items = &earlier->function.result, .count = 1})) {
            return true;
        }
    }
    return false;
}

/* Calls that partition and order alike share a node, unless one reads the other. */
HlPlan *hl_plan_windows(HlPlanner *planner, const HlWindowing *windowing, HlPlan *input) {
    HlArena *arena = planner->arena;
    bool *is_planned = HL_NEW_ARRAY(arena, bool, windowing->calls.count);
    for (size_t i = 0; i < windowing->calls.count; i++) {
        const HlPendingWindow *first = &windowing->calls.items[i];
        if (is_planned[i]) {
            continue;
        }
        HlPlan *project = hl_plan_project(planner, input, &input->output);
        HlWindow window = {0};
        for (size_t key = 0; key < first->partition.count; key++) {
            HL_APPEND(arena, &window.partition,
                      hl_project_value(planner, project, first->partition.items[key]));
        }
        for (size_t key = 0; key < first->order.count; key++) {
            HL_APPEND(arena, &window.order,
                      {hl_project_value(planner, project, first->order.items[key].value),
                       first->order.items[key].order});
        }
        for (size_t j = i; j < windowing->calls.count; j++) {
            const HlPendingWindow *pending = &windowing->calls.items[j];
            if (!is_planned[j] && have_same_keys(first, pending) &&
                !reads_unplanned(windowing, pending, input)) {
                is_planned[j] = true;
                HL_APPEND(arena, &window.calls,
                          {.call = hl_plan_call(planner, project, &pending->function),
                           .frame = pending->frame});
            }
        }
        input = new_window(planner, project, window);
    }
    return input;
}

HlPlan *hl_plan_row_numbers(HlPlanner *planner, HlPlan *input, HlSymbolList partition,
                            HlSortKeyList order) {
    const HlExpression *call =
        hl_builtin_call(planner, "row_number", &(const HlExpression *){NULL}, 0);
    HlWindow window = {.partition = partition, .order = order};
    HL_APPEND(planner->arena, &window.calls,
              {.call = {.result = hl_symbol_new(planner, "row_number", call->type),
                        .binding = call->binding},
               .frame = {false, HL_UNBOUNDED_PRECEDING, HL_UNBOUNDED_FOLLOWING}});
    return new_window(planner, input, window);
}
