/* Rewrites a correlated subquery so that it runs once, and not once for each outer row.
 *
 * If only filters and projections read the parameters, the filters become the join's conditions.
 * Otherwise the subquery is computed for the *domain*, which is every distinct set of arguments:
 * each node gains *keys*, which say for which of those a row is (Neumann and Kemper, "Unnesting
 * Arbitrary Queries"). */
#include "binder/decorrelate.h"

/* What is known of a shared plan, which must be rewritten only once. */
typedef struct {
    const HlSharedPlan *source;
    bool is_correlated;
    HlSymbolList keys;
} Visit;

typedef struct {
    HlBinder *binder;
    HlPlanner *planner;
    const HlSymbolList *parameters;
    HlPlan *domain;
    bool is_domain_read;
    HL_LIST(Visit *) visits;
} Decorrelation;

static bool is_correlated(Decorrelation *work, HlPlan *plan);

static Visit *visit_of(Decorrelation *work, const HlSharedPlan *source) {
    for (size_t i = 0; i < work->visits.count; i++) {
        if (work->visits.items[i]->source == source) {
            return work->visits.items[i];
        }
    }
    Visit *visit = HL_NEW(work->planner->arena, Visit);
    *visit = (Visit){.source = source, .is_correlated = is_correlated(work, source->plan)};
    HL_APPEND(work->planner->arena, &work->visits, visit);
    return visit;
}

static bool is_correlated(Decorrelation *work, HlPlan *plan) {
    bool found =
        hl_node_reads_any(plan, work->parameters) ||
        (plan->kind == HL_PLAN_SHARED && visit_of(work, plan->shared.source)->is_correlated);
    for (size_t i = 0; !found && i < plan->inputs.count; i++) {
        found = is_correlated(work, plan->inputs.items[i]);
    }
    return found;
}

bool hl_plan_is_correlated(HlPlanner *planner, HlPlan *plan, const HlSymbolList *parameters) {
    return is_correlated(&(Decorrelation){.planner = planner, .parameters = parameters}, plan);
}

/* ---- Lifting the filters ---- */

static void substitute_all(HlArena *arena, HlExpressionList *list, const HlSymbolList *symbols,
                           const HlExpressionList *values) {
    for (size_t i = 0; i < list->count; i++) {
        list->items[i] = hl_expression_substitute(arena, list->items[i], symbols, values);
    }
}

static bool changes_no_answer(const HlPlan *plan, const HlPendingSubquery *subquery) {
    bool is_distinct = plan->kind == HL_PLAN_AGGREGATE && plan->aggregate.calls.count == 0 &&
                       plan->aggregate.keys.count > 0;
    bool keeps_a_row = plan->kind == HL_PLAN_LIMIT && plan->limit.offset == 0 &&
                       plan->limit.count > 0;
    return plan->kind == HL_PLAN_SORT || (is_distinct && subquery->kind != HL_JOIN_SINGLE) ||
           (keeps_a_row && !subquery->value);
}

static bool lift_filters(Decorrelation *work, HlPendingSubquery *subquery,
                         HlExpressionList *conditions) {
    HlArena *arena = work->planner->arena;
    HlExpressionList lifted = {0};
    HlExpressionList values = hl_expressions_of(
        arena, &(HlSymbolList){.items = &subquery->value, .count = subquery->value != NULL});
    HlPlan *plan = subquery->plan;
    for (; is_correlated(work, plan); plan = hl_plan_input(plan)) {
        if (hl_plan_flags(plan)) {
            return false;
        }
        if (plan->kind == HL_PLAN_PROJECT) {
            substitute_all(arena, &lifted, &plan->output, &plan->expressions);
            substitute_all(arena, &values, &plan->output, &plan->expressions);
        } else if (plan->kind == HL_PLAN_FILTER) {
            for (size_t i = 0; i < plan->conditions.count; i++) {
                HL_APPEND(arena, &lifted, plan->conditions.items[i]);
            }
        } else if (!changes_no_answer(plan, subquery)) {
            return false;
        }
    }
    if (subquery->value && hl_expression_reads_any(values.items[0], work->parameters)) {
        return false;
    }
    subquery->plan = hl_plan_project(work->planner, plan, &plan->output);
    if (subquery->value && hl_symbols_find(&plan->output, subquery->value) == HL_NOT_FOUND) {
        hl_project_add(work->planner, subquery->plan, subquery->value, values.items[0]);
    }
    substitute_all(arena, &lifted, work->parameters, &subquery->correlation.arguments);
    *conditions = lifted;
    return true;
}

/* ---- Computing for the domain ---- */

static HlStatus add_keys(Decorrelation *work, HlPlan **plan, HlSymbolList *keys, HlError *err);

static HlPlan *read_domain(Decorrelation *work) {
    HlPlan *reader = work->is_domain_read ? hl_plan_share(work->planner, work->domain)
                                          : work->domain;
    work->is_domain_read = true;
    return reader;
}

static void append_all(HlArena *arena, HlSymbolList *list, const HlSymbolList *more) {
    *list = hl_symbols_join(arena, list, more);
}

static HlSymbolList new_keys(Decorrelation *work) {
    HlSymbolList keys = {0};
    for (size_t i = 0; i < work->parameters->count; i++) {
        HL_APPEND(work->planner->arena, &keys,
                  hl_symbol_new(work->planner, work->parameters->items[i]->name,
                                work->parameters->items[i]->type));
    }
    return keys;
}

static HlStatus add_keys_to_shared(Decorrelation *work, HlPlan *plan, HlSymbolList *keys,
                                   HlError *err) {
    Visit *visit = visit_of(work, plan->shared.source);
    if (visit->keys.count == 0) {
        HL_TRY(add_keys(work, &plan->shared.source->plan, &visit->keys, err));
    }
    append_all(work->planner->arena, &plan->shared.symbols, &visit->keys);
    *keys = new_keys(work);
    return HL_OK;
}

static HlStatus add_keys_to_union(Decorrelation *work, HlPlan *plan, HlSymbolList *keys,
                                  HlError *err) {
    *keys = new_keys(work);
    for (size_t i = 0; i < plan->inputs.count; i++) {
        HlSymbolList own;
        HL_TRY(add_keys(work, &plan->inputs.items[i], &own, err));
        HlExpressionList values = hl_expressions_of(work->planner->arena, &own);
        plan->inputs.items[i] =
            hl_plan_project(work->planner, plan->inputs.items[i], &plan->output);
        for (size_t key = 0; key < own.count; key++) {
            hl_project_add(work->planner, plan->inputs.items[i], keys->items[key],
                           values.items[key]);
        }
    }
    return HL_OK;
}

static HlStatus add_keys_to_join(Decorrelation *work, HlPlan *plan, HlSymbolList *keys,
                                 HlError *err) {
    if (plan->join.kind == HL_JOIN_FULL) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED,
                       "hivelite does not support a correlated FULL JOIN");
    }
    size_t kept = plan->join.kind == HL_JOIN_RIGHT;
    HL_TRY(add_keys(work, &plan->inputs.items[kept], keys, err));
    if (!is_correlated(work, plan->inputs.items[!kept])) {
        return HL_OK;
    }
    HlSymbolList others;
    HL_TRY(add_keys(work, &plan->inputs.items[!kept], &others, err));
    return hl_bind_sameness(work->binder, hl_expressions_of(work->planner->arena, keys), &others,
                            &plan->join.conditions, err);
}

static void add_keys_to_aggregate(Decorrelation *work, HlPlan *plan, const HlSymbolList *keys) {
    bool has_one_group = plan->aggregate.keys.count == 0;
    append_all(work->planner->arena, &plan->aggregate.keys, keys);
    plan->output = hl_plan_aggregate(work->planner, hl_plan_input(plan), plan->aggregate.keys,
                                     plan->aggregate.calls)
                       ->output;
    if (has_one_group) {
        HlPlan *domain = read_domain(work);
        HlExpressionList values = hl_expressions_of(work->planner->arena, &domain->output);
        hl_plan_ensure_groups(work->planner, plan, domain, &values);
    }
}

/* The limit is for each set of arguments, so a window takes the place of any sort. */
static HlPlan *limit_by_keys(HlPlanner *planner, const HlPlan *limit, const HlSymbolList *keys) {
    HlArena *arena = planner->arena;
    HlPlan *input = hl_plan_input(limit);
    HlPlan *numbered =
        input->kind == HL_PLAN_SORT
            ? hl_plan_row_numbers(planner, hl_plan_input(input), *keys, input->sort.keys)
            : hl_plan_row_numbers(planner, input, *keys, (HlSortKeyList){0});
    const HlExpression *operands[] = {
        hl_expression_column(arena, numbered->output.items[numbered->output.count - 1],
                             (HlSpan){0}),
        hl_expression_integer(arena, HL_BIGINT, (int64_t)limit->limit.offset + 1),
        hl_expression_integer(arena, HL_BIGINT,
                              (int64_t)(limit->limit.offset + limit->limit.count))};
    HlExpressionList conditions = {0};
    HL_APPEND(arena, &conditions, hl_builtin_call(planner, "between", operands, 3));
    return hl_plan_filter(planner, numbered, conditions);
}

typedef struct {
    HlArena *arena;
    const HlSymbolList *parameters;
    HlExpressionList keys;
} Replacement;

static void replace_parameters(void *context, const HlExpression **place) {
    const Replacement *replacement = context;
    *place = hl_expression_substitute(replacement->arena, *place, replacement->parameters,
                                      &replacement->keys);
}

static HlStatus add_keys_below(Decorrelation *work, HlPlan *plan, HlSymbolList *keys,
                               HlError *err) {
    switch (plan->kind) {
    case HL_PLAN_SHARED:
        return add_keys_to_shared(work, plan, keys, err);
    case HL_PLAN_UNION:
        return add_keys_to_union(work, plan, keys, err);
    case HL_PLAN_JOIN:
        return add_keys_to_join(work, plan, keys, err);
    case HL_PLAN_TRANSFORM:
        return hl_fail(err, HL_ERROR_UNSUPPORTED,
                       "hivelite does not support a correlated TRANSFORM");
    default:
        return add_keys(work, &plan->inputs.items[0], keys, err);
    }
}

static HlStatus add_keys(Decorrelation *work, HlPlan **place, HlSymbolList *keys, HlError *err) {
    HlArena *arena = work->planner->arena;
    HlPlan *plan = *place;
    if (!is_correlated(work, plan)) {
        HlPlan *domain = read_domain(work);
        *keys = hl_symbols_join(arena, &domain->output, NULL);
        *place = hl_plan_join(work->planner, HL_JOIN_INNER, plan, domain, (HlExpressionList){0});
        return HL_OK;
    }
    HL_TRY(add_keys_below(work, plan, keys, err));
    Replacement replacement = {arena, work->parameters, hl_expressions_of(arena, keys)};
    hl_plan_visit_expressions(plan, replace_parameters, &replacement);
    append_all(arena, &plan->output, keys);
    for (size_t i = 0; i < keys->count; i++) {
        if (plan->kind == HL_PLAN_PROJECT) {
            HL_APPEND(arena, &plan->expressions, replacement.keys.items[i]);
        }
        for (size_t row = 0; plan->kind == HL_PLAN_EXPAND && row < plan->rows.count; row++) {
            HL_APPEND(arena, &plan->rows.items[row], replacement.keys.items[i]);
        }
    }
    if (plan->kind == HL_PLAN_AGGREGATE) {
        add_keys_to_aggregate(work, plan, keys);
    } else if (plan->kind == HL_PLAN_WINDOW) {
        append_all(arena, &plan->window.partition, keys);
    } else if (plan->kind == HL_PLAN_LIMIT) {
        *place = limit_by_keys(work->planner, plan, keys);
    }
    return HL_OK;
}

HlStatus hl_decorrelate(HlBinder *binder, HlPendingSubquery *subquery, HlPlan **outer,
                        HlExpressionList *conditions, HlError *err) {
    HlPlanner *planner = binder->planner;
    const HlCorrelation *correlation = &subquery->correlation;
    Decorrelation work = {
        .binder = binder, .planner = planner, .parameters = &correlation->parameters};
    if (correlation->parameters.count == 0 || lift_filters(&work, subquery, conditions)) {
        return HL_OK;
    }

    /* A node of our own, since sharing changes it in place. */
    *outer = hl_plan_project(planner, *outer, &(*outer)->output);
    HlPlan *again = hl_plan_share(planner, *outer);
    HlExpressionList columns = hl_expressions_of(planner->arena, &again->output);
    HlPlan *arguments = hl_plan_project(planner, again, NULL);
    HlSymbolList keys = new_keys(&work);
    for (size_t i = 0; i < keys.count; i++) {
        hl_project_add(planner, arguments, keys.items[i],
                       hl_expression_substitute(planner->arena, correlation->arguments.items[i],
                                                &(*outer)->output, &columns));
    }
    work.domain = hl_plan_aggregate(planner, arguments, keys, (HlAggregateCallList){0});
    HL_TRY(add_keys(&work, &subquery->plan, &keys, err));
    return hl_bind_sameness(binder, correlation->arguments, &keys, conditions, err);
}
