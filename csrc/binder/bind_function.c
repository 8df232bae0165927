/* Calls by name: which kind of function the name means, and whether that may stand here. */
#include "binder/macro.h"
#include "binder/scope.h"
#include "functions/window.h"

/* One name can be both: rank() is a window function, and an aggregate with WITHIN GROUP. */
static HlOverloads aggregates_among(HlArena *arena, const HlOverloads *overloads) {
    HlOverloads aggregates = {0};
    for (size_t i = 0; i < overloads->count; i++) {
        if (overloads->items[i].function->aggregate) {
            HL_APPEND(arena, &aggregates, overloads->items[i]);
        }
    }
    return aggregates;
}

HlStatus hl_bind_aggregate_arguments(HlBinder *binder, const HlScope *scope,
                                     const HlAstExpression *syntax, const HlOverloads *overloads,
                                     HlExpressionList *arguments, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    bool is_lone_star = syntax->arguments.count == 1 &&
                        syntax->arguments.items[0]->kind == HL_AST_STAR;
    if (is_lone_star && (syntax->distinct || syntax->arguments.items[0]->name)) {
        HL_TRY(hl_binder_refuse(binder, syntax->arguments.items[0]->span,
                                "Hive needs the columns' names here, in place of the star", err));
    }
    if (!is_lone_star || syntax->distinct ||
        !(overloads->items[0].function->flags & HL_FUNCTION_STAR_IS_EMPTY)) {
        HL_TRY(hl_bind_expressions(binder, scope, &syntax->arguments, arguments, err));
    }
    if ((overloads->items[0].function->flags & HL_FUNCTION_STAR_IS_EMPTY) && !is_lone_star &&
        arguments->count != 1 && !(syntax->distinct && arguments->count > 1)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "%s takes *, one argument, or DISTINCT and several", syntax->name);
    }
    for (size_t i = 0; i < syntax->within_group.count; i++) {
        const HlAstSortKey *key = &syntax->within_group.items[i];
        HlOrder order = hl_bind_order(binder, key);
        HL_APPEND(arena, arguments, NULL);
        HL_TRY(hl_bind_expression(binder, scope, key->expression,
                                  &arguments->items[arguments->count - 1], err));
        HL_APPEND(arena, arguments, hl_expression_boolean(arena, order.descending));
        HL_APPEND(arena, arguments, hl_expression_boolean(arena, order.nulls_first));
    }
    return HL_OK;
}

static const HlSymbol *add_aggregate(HlBinder *binder, HlAggregation *aggregation,
                                     const HlExpression *call, bool distinct) {
    HlArena *arena = hl_binder_arena(binder);
    for (size_t i =
             hl_expressions_look_up(arena, &aggregation->expressions, &aggregation->index, call);
         i < aggregation->calls.count; i++) {
        const HlPendingAggregate *known = &aggregation->calls.items[i];
        if (known->distinct == distinct && hl_expression_equals(known->call, call)) {
            return known->result;
        }
    }
    const HlSymbol *result = hl_symbol_new(binder->planner, call->binding->name, call->type);
    HL_APPEND(arena, &aggregation->calls, {result, call, distinct});
    HL_APPEND(arena, &aggregation->expressions, call);
    return result;
}

static HlStatus bind_aggregate(HlBinder *binder, const HlScope *scope,
                               const HlAstExpression *syntax, const HlOverloads *overloads,
                               const HlExpression **bound, HlError *err) {
    /* Where a subquery can have no aggregate of its own, it means one of the query around it. */
    if (!scope->aggregation && scope->is_condition && binder->outer &&
        binder->outer->depth == binder->depth && binder->outer->correlation->scope->aggregation) {
        HlBinder around = *binder;
        around.outer = binder->outer->next;
        HL_TRY(bind_aggregate(&around, binder->outer->correlation->scope, syntax, overloads, bound,
                              err));
        *bound = hl_bind_parameter(binder, binder->outer->correlation, *bound);
        return HL_OK;
    }
    if (!scope->aggregation) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "the aggregate function %s is not allowed in %s", syntax->name,
                          scope->clause);
    }
    HlScope inner = {.clause = "an aggregate's arguments", .columns = scope->columns};
    HlExpressionList arguments = {0};
    const HlExpression *call = NULL;
    HL_TRY(hl_bind_aggregate_arguments(binder, &inner, syntax, overloads, &arguments, err));
    HL_TRY(hl_bind_call(binder, overloads, (HlBinding){.name = syntax->name}, arguments,
                        syntax->span, &call, err));
    *bound = hl_expression_column(hl_binder_arena(binder),
                                  add_aggregate(binder, scope->aggregation, call, syntax->distinct),
                                  syntax->span);
    return HL_OK;
}

/* `*bound` is left null unless the method has a stand-in. */
static HlStatus bind_stand_in(HlBinder *binder, HlExpressionList arguments, HlSpan span,
                              const HlExpression **bound, HlError *err) {
    if (arguments.count < 2 || !hl_expression_is_text(arguments.items[0]) ||
        !hl_expression_is_text(arguments.items[1])) {
        return HL_OK;
    }
    HlArena *arena = hl_binder_arena(binder);
    const char *name = hl_arena_printf(arena, "%.*s.%.*s",
                                       HL_STRING_ARGS(arguments.items[0]->constant.strings[0]),
                                       HL_STRING_ARGS(arguments.items[1]->constant.strings[0]));
    const HlFunctionEntry *entry = hl_registry_find_temporary(
        binder->registry, arena, hl_string_to_lower_text(arena, hl_string(name)));
    if (!entry) {
        return HL_OK;
    }
    const HlFunction *function = entry->overloads.items[0].function;
    if (function->aggregate || (function->flags & HL_FUNCTION_TABLE)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, span, "%s must be a scalar function", name);
    }
    HlExpressionList rest = {arguments.items + 2, arguments.count - 2, arguments.count - 2};
    HL_TRY(
        hl_bind_call(binder, &entry->overloads, (HlBinding){.name = name}, rest, span, bound, err));
    /* Java writes a boolean in lower case, and a cast does not. */
    bool is_boolean = (*bound)->type->kind == HL_BOOLEAN;
    HL_TRY(hl_bind_cast(binder, bound, hl_type(HL_STRING), HL_CAST_EXPLICIT, err));
    return is_boolean
               ? hl_bind_builtin(binder, "lower", (const HlExpression *[]){*bound}, 1, bound, err)
               : HL_OK;
}

HlStatus hl_bind_function(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                          const HlExpression **bound, bool *is_table, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    HlExpressionList arguments = {0};
    const HlMacro *macro =
        syntax->database || syntax->window ? NULL : hl_macro_find(binder->macros, syntax->name);
    if (macro) {
        HL_TRY(hl_bind_expressions(binder, scope, &syntax->arguments, &arguments, err));
        return hl_bind_macro_call(binder, macro, arguments, syntax->span, bound, err);
    }
    HlOverloads overloads;
    if (hl_registry_find(binder->registry, arena, binder->planner->environment, syntax->database,
                         syntax->name, &overloads, err) != HL_OK) {
        return hl_error_locate(err, syntax->span);
    }
    const HlFunction *function = overloads.items[0].function;
    if (function->flags & HL_FUNCTION_PARTITIONED) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "%s stands in FROM, as %s(ON a table ...)", syntax->name, syntax->name);
    }
    if (syntax->window || (scope->window && function->window && function->window->pick &&
                           !function->window->reads_frame)) {
        return hl_bind_window(binder, scope, syntax, &overloads, bound, err);
    }
    if (syntax->ignore_nulls || (function->window && syntax->within_group.count == 0)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "Missing over clause for function %s", syntax->name);
    }
    HlOverloads aggregates = aggregates_among(arena, &overloads);
    if (aggregates.count > 0) {
        return bind_aggregate(binder, scope, syntax, &aggregates, bound, err);
    }
    if (syntax->distinct || syntax->within_group.count > 0) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "%s needs an aggregate function, which %s is not",
                          syntax->distinct ? "DISTINCT" : "WITHIN GROUP", syntax->name);
    }
    if (is_table) {
        *is_table = function->flags & HL_FUNCTION_TABLE;
    } else if (function->flags & HL_FUNCTION_TABLE) {
        return hl_fail_at(
            err, HL_ERROR_SEMANTIC, syntax->span,
            "the table function %s must be alone in the select list, or in a LATERAL VIEW",
            syntax->name);
    }
    HL_TRY(hl_bind_expressions(binder, scope, &syntax->arguments, &arguments, err));
    *bound = NULL;
    if (function->flags & HL_FUNCTION_REFLECTS) {
        HL_TRY(bind_stand_in(binder, arguments, syntax->span, bound, err));
    }
    HlBinding seed = {.name = syntax->name,
                      .column_aliases = is_table && *is_table ? scope->column_aliases
                                                              : (HlNameList){0}};
    return *bound ? HL_OK
                  : hl_bind_call(binder, &overloads, seed, arguments, syntax->span, bound, err);
}

HlStatus hl_bind_unnest(HlBinder *binder, const HlExpression *call, const HlNameList *names,
                        const char *alias, HlRelation *relation, HlError *err) {
    const HlType *row = call->type->children[0];
    if (names->count > 0 && names->count != row->child_count) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, call->span,
                          "%s gives %zu columns, but %zu aliases are supplied", call->binding->name,
                          (size_t)row->child_count, names->count);
    }
    HlPlan *plan = relation->plan = hl_plan_new(binder->planner, HL_PLAN_UNNEST, relation->plan);
    plan->unnest.call = call;
    for (size_t i = 0; i < row->child_count; i++) {
        const char *name = names->count > 0 ? names->items[i]
                                            : hl_string_to_lower_text(hl_binder_arena(binder),
                                                                      hl_string(row->names[i]));
        if (names->count > 0 && hl_names_find(names, name) < i) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, call->span, "Column alias already exists: %s",
                              name);
        }
        HL_APPEND(hl_binder_arena(binder), &plan->unnest.results,
                  hl_relation_add_column(binder, relation, alias, name, row->children[i]));
    }
    return HL_OK;
}
