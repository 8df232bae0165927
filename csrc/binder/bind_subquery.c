/* Subqueries in expressions, each of which becomes a join. */
#include "binder/decorrelate.h"
#include "eval/evaluator.h"

static const HlExpression *negated(HlPlanner *planner, const HlExpression *condition) {
    return hl_builtin_call(planner, "not", &condition, 1);
}

/* x op ALL (q) is NOT (NOT (x op y) for ANY y). For <> that leaves an equality, which can be
 * hashed. */
static HlStatus bind_test(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                          HlPendingSubquery *subquery, HlError *err) {
    bool is_not_in = syntax->kind == HL_AST_ALL && hl_text_equals(syntax->name, "<>");
    if (hl_text_equals(syntax->name, "<=>") ||
        hl_text_equals(syntax->name, syntax->kind == HL_AST_ALL ? "=" : "<>")) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "Hive does not allow %s %s",
                          syntax->name, syntax->kind == HL_AST_ALL ? "ALL" : "ANY");
    }
    HlScope operand = *scope;
    operand.clause = "the operand of IN, ANY or ALL";
    operand.aliases = scope->windowing ? NULL : scope->aliases; /* One may stand for a window. */
    operand.windowing = NULL;
    operand.subqueries = NULL;
    const HlExpression *operands[] = {
        NULL, hl_expression_column(hl_binder_arena(binder), subquery->value, syntax->span)};
    HL_TRY(hl_bind_expression(binder, &operand, syntax->arguments.items[0], &operands[0], err));
    if (hl_bind_builtin(binder, is_not_in ? "=" : syntax->name, operands, 2, &subquery->test,
                        err) != HL_OK) {
        return hl_error_locate(err, syntax->span);
    }
    if (syntax->kind == HL_AST_ALL && !is_not_in) {
        subquery->test = negated(binder->planner, subquery->test);
    }
    return HL_OK;
}

HlStatus hl_bind_subquery(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                          const HlExpression **bound, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    if (!scope->subqueries) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "a subquery is not allowed in %s",
                          scope->clause);
    }
    if (syntax->query->ctes.count > 0) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->query->ctes.items[0].span,
                          "this WITH must go at the start of the statement");
    }
    HlScope visible = {
        .clause = scope->clause, .columns = scope->columns, .aggregation = scope->aggregation};
    HlPendingSubquery subquery = {.kind = syntax->kind == HL_AST_SUBQUERY ? HL_JOIN_SINGLE
                                                                          : HL_JOIN_MARK,
                                  .correlation = {.scope = &visible},
                                  .is_in_condition = scope->is_condition};
    HlOuterQuery outer = {&subquery.correlation, binder->outer, binder->depth + 1};
    HlRelation relation;
    binder->outer = &outer;
    HlStatus status = hl_bind_query(binder, syntax->query, &relation, err);
    binder->outer = outer.next;
    HL_TRY(status);
    subquery.plan = relation.plan;
    if (syntax->kind != HL_AST_EXISTS) {
        if (subquery.correlation.has_window && subquery.correlation.parameters.count > 0) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                              "a correlated subquery can have a window only after EXISTS");
        }
        if (relation.columns.count != 1) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                              "this subquery must have one column, not %zu",
                              relation.columns.count);
        }
        subquery.value = relation.columns.items[0].symbol;
    }
    if (syntax->arguments.count > 0) {
        HL_TRY(bind_test(binder, scope, syntax, &subquery, err));
    }
    subquery.result =
        hl_symbol_new(binder->planner, "_subquery",
                      subquery.kind == HL_JOIN_SINGLE ? subquery.value->type : hl_type(HL_BOOLEAN));
    HL_APPEND(arena, scope->subqueries, subquery);
    *bound = hl_expression_column(arena, subquery.result, syntax->span);
    *bound = syntax->kind == HL_AST_ALL ? negated(binder->planner, *bound) : *bound;
    return HL_OK;
}

/* ---- Planning ---- */

static HlSymbolList result_of(HlPendingSubquery *subquery) {
    return (HlSymbolList){.items = &subquery->result, .count = 1};
}

static HlStatus plan_subquery(HlBinder *binder, HlPendingSubquery *subquery, HlPlan **plan,
                              HlError *err) {
    HlPlanner *planner = binder->planner;
    HlExpressionList conditions = {0};
    if (hl_join_grouped_subquery(planner, subquery, plan)) {
        subquery->plan = NULL;
        return HL_OK;
    }
    HL_TRY(hl_decorrelate(binder, subquery, plan, &conditions, err));
    HlPlan *inner = subquery->plan;
    subquery->plan = NULL;
    if (subquery->kind == HL_JOIN_SINGLE) {
        inner = hl_plan_project(planner, inner, &inner->output);
        hl_project_add(planner, inner, subquery->result,
                       hl_expression_column(planner->arena, subquery->value, (HlSpan){0}));
    } else if (subquery->kind != HL_JOIN_MARK && subquery->test) {
        HL_APPEND(planner->arena, &conditions, subquery->test);
    }
    /* Once it is exactly one row, it is a table like any other, and can be joined in any order. */
    bool is_constant = subquery->kind == HL_JOIN_SINGLE &&
                       subquery->correlation.parameters.count == 0;
    if (is_constant && !hl_plan_gives_one_row(inner)) {
        inner =
            hl_plan_join(planner, HL_JOIN_SINGLE, hl_plan_single_row(planner), inner, conditions);
    }
    *plan = hl_plan_join(planner, is_constant ? HL_JOIN_INNER : subquery->kind, *plan, inner,
                         conditions);
    if (subquery->kind == HL_JOIN_MARK) {
        (*plan)->join.mark = subquery->result;
        (*plan)->join.test = subquery->test;
        HL_APPEND(planner->arena, &(*plan)->output, subquery->result);
    }
    return HL_OK;
}

static HlStatus plan_those_read(HlBinder *binder, HlPendingSubqueryList *subqueries,
                                const HlExpression *reader, HlPlan **plan, HlError *err) {
    for (size_t i = 0; i < subqueries->count; i++) {
        HlSymbolList result = result_of(&subqueries->items[i]);
        if (subqueries->items[i].plan && hl_expression_reads_any(reader, &result)) {
            HL_TRY(plan_subquery(binder, &subqueries->items[i], plan, err));
        }
    }
    return HL_OK;
}

static bool holds_when(HlArena *arena, const HlExpression *condition, const HlSymbolList *mark,
                       const HlExpression *value) {
    HlVector outcome;
    HlError ignored;
    return hl_evaluate_once(
               arena,
               hl_expression_substitute(arena, condition, mark,
                                        &(HlExpressionList){.items = &value, .count = 1}),
               &outcome, &ignored) == HL_OK &&
           hl_expression_is_true(hl_expression_constant(arena, outcome));
}

/* A condition that asks only whether there is a match, or none, is a semi or an anti join. */
static HlPendingSubquery *as_filtering_join(HlArena *arena, const HlExpression *condition,
                                            const HlPendingSubqueryList *subqueries) {
    for (size_t i = 0; i < subqueries->count && !hl_expression_is_pinned(condition); i++) {
        HlPendingSubquery *subquery = &subqueries->items[i];
        HlSymbolList mark = result_of(subquery);
        if (!subquery->plan || subquery->kind != HL_JOIN_MARK || !subquery->is_in_condition ||
            !hl_expression_reads_any(condition, &mark) ||
            !hl_expression_reads_only(condition, &mark)) {
            continue;
        }
        bool keeps_matched =
            holds_when(arena, condition, &mark, hl_expression_boolean(arena, true));
        bool keeps_others =
            holds_when(arena, condition, &mark, hl_expression_boolean(arena, false));
        if (keeps_matched != keeps_others &&
            (!subquery->test ||
             holds_when(arena, condition, &mark, hl_expression_null(arena, hl_type(HL_BOOLEAN))) ==
                 keeps_others)) {
            subquery->kind = keeps_matched ? HL_JOIN_SEMI : HL_JOIN_ANTI;
            return subquery;
        }
    }
    return NULL;
}

HlStatus hl_plan_conditions(HlBinder *binder, const HlExpressionList *conditions,
                            HlPendingSubqueryList *subqueries, HlPlan **plan, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    HlSymbolList results = {0};
    for (size_t i = 0; i < subqueries->count; i++) {
        if (subqueries->items[i].plan) {
            HL_APPEND(arena, &results, subqueries->items[i].result);
        }
    }
    /* The plain ones go first, so that a subquery is answered for fewer rows. */
    HlExpressionList plain = {0};
    HlExpressionList later = {0};
    for (size_t i = 0; i < conditions->count; i++) {
        const HlExpression *condition = conditions->items[i];
        bool must_wait = hl_expression_reads_any(condition, &results) ||
                         (later.count > 0 && hl_expression_is_pinned(condition));
        HL_APPEND(arena, must_wait ? &later : &plain, condition);
    }
    *plan = hl_plan_filter(binder->planner, *plan, plain);
    for (size_t i = 0; i < later.count; i++) {
        HlPendingSubquery *filtering = as_filtering_join(arena, later.items[i], subqueries);
        if (filtering) {
            HL_TRY(plan_subquery(binder, filtering, plan, err));
        } else {
            HL_TRY(plan_those_read(binder, subqueries, later.items[i], plan, err));
            *plan =
                hl_plan_filter(binder->planner, *plan, (HlExpressionList){&later.items[i], 1, 1});
        }
    }
    return HL_OK;
}

HlStatus hl_plan_subqueries(HlBinder *binder, HlPendingSubqueryList *subqueries, HlPlan **plan,
                            HlError *err) {
    for (size_t i = 0; i < subqueries->count; i++) {
        if (subqueries->items[i].plan) {
            HL_TRY(plan_subquery(binder, &subqueries->items[i], plan, err));
        }
    }
    return HL_OK;
}
