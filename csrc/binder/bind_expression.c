#include "binder/scope.h"

static HlStatus bind_arguments(HlBinder *binder, const HlScope *scope,
                               const HlAstExpression *syntax, HlExpressionList *arguments,
                               HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    for (size_t i = 0; i < syntax->arguments.count; i++) {
        const HlAstExpression *argument = syntax->arguments.items[i];
        if (argument->kind != HL_AST_STAR) {
            HL_APPEND(arena, arguments, NULL);
            HL_TRY(hl_bind_expression(binder, scope, argument,
                                      &arguments->items[arguments->count - 1], err));
            continue;
        }
        HlNamedColumnList columns = {0};
        HL_TRY(hl_expand_star(binder, scope, argument, &columns, err));
        for (size_t j = 0; j < columns.count; j++) {
            HL_APPEND(arena, arguments,
                      hl_expression_column(arena, columns.items[j].symbol, argument->span));
        }
    }
    return HL_OK;
}

static HlStatus bind_scalar(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                            const char *name, const HlOverloads *overloads,
                            const HlExpression **bound, HlError *err) {
    HlExpressionList arguments = {0};
    HL_TRY(bind_arguments(binder, scope, syntax, &arguments, err));
    return hl_bind_call(binder, overloads, name, arguments, syntax->span, bound, err);
}

static HlStatus bind_syntax(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                            const char *name, const HlExpression **bound, HlError *err) {
    HlOverloads overloads = {0};
    HL_TRY(hl_builtins_find(hl_binder_arena(binder), name, &overloads, err));
    if (overloads.count == 0) {
        return hl_fail_at(err, HL_ERROR_UNSUPPORTED, syntax->span, "hivelite does not support %s",
                          name);
    }
    return bind_scalar(binder, scope, syntax, name, &overloads, bound, err);
}

static const HlSymbol *add_aggregate(HlBinder *binder, HlPendingAggregateList *aggregates,
                                     const HlExpression *call, bool distinct) {
    for (size_t i = 0; i < aggregates->count; i++) {
        if (aggregates->items[i].distinct == distinct &&
            hl_expression_equals(aggregates->items[i].call, call)) {
            return aggregates->items[i].result;
        }
    }
    const HlSymbol *result = hl_symbol_new(binder->planner, call->binding->name, call->type);
    HL_APPEND(hl_binder_arena(binder), aggregates, {result, call, distinct});
    return result;
}

static HlStatus bind_aggregate(HlBinder *binder, const HlScope *scope,
                               const HlAstExpression *syntax, const HlOverloads *overloads,
                               const HlExpression **bound, HlError *err) {
    if (!scope->aggregates) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "the aggregate function %s is not allowed in %s", syntax->name,
                          scope->clause);
    }
    HlScope inner = {.clause = "the arguments of another", .columns = scope->columns};
    HlExpressionList arguments = {0};
    bool star_is_empty = overloads->items[0].function->flags & HL_FUNCTION_STAR_IS_EMPTY;
    bool is_lone_star = syntax->arguments.count == 1 &&
                        syntax->arguments.items[0]->kind == HL_AST_STAR;
    if (!(star_is_empty && is_lone_star && !syntax->distinct)) {
        HL_TRY(bind_arguments(binder, &inner, syntax, &arguments, err));
    }
    const HlExpression *call = NULL;
    HL_TRY(hl_bind_call(binder, overloads, syntax->name, arguments, syntax->span, &call, err));
    *bound = hl_expression_column(hl_binder_arena(binder),
                                  add_aggregate(binder, scope->aggregates, call, syntax->distinct),
                                  syntax->span);
    return HL_OK;
}

static HlStatus bind_named_call(HlBinder *binder, const HlScope *scope,
                                const HlAstExpression *syntax, const HlExpression **bound,
                                HlError *err) {
    HlOverloads overloads;
    if (hl_registry_find(binder->registry, hl_binder_arena(binder), binder->planner->environment,
                         syntax->database, syntax->name, &overloads, err) != HL_OK) {
        return hl_error_locate(err, syntax->span);
    }
    const HlFunction *function = overloads.items[0].function;
    if (syntax->window || (function->flags & HL_FUNCTION_TABLE)) {
        return hl_fail_at(err, HL_ERROR_UNSUPPORTED, syntax->span,
                          "hivelite does not support windows or table functions");
    }
    if (function->aggregate) {
        return bind_aggregate(binder, scope, syntax, &overloads, bound, err);
    }
    if (syntax->distinct) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "DISTINCT needs an aggregate function, which %s is not", syntax->name);
    }
    return bind_scalar(binder, scope, syntax, syntax->name, &overloads, bound, err);
}

HlStatus hl_bind_expression(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                            const HlExpression **bound, HlError *err) {
    switch (syntax->kind) {
    case HL_AST_NULL:
    case HL_AST_NUMBER:
    case HL_AST_LITERAL:
        return hl_bind_literal(binder, syntax, bound, err);
    case HL_AST_NAME:
    case HL_AST_FIELD:
        return hl_bind_name(binder, scope, syntax, bound, err);
    case HL_AST_STAR:
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "* is not allowed here");
    case HL_AST_CALL:
        return syntax->is_syntax ? bind_syntax(binder, scope, syntax, syntax->name, bound, err)
                                 : bind_named_call(binder, scope, syntax, bound, err);
    case HL_AST_CAST:
        HL_TRY(hl_bind_expression(binder, scope, syntax->arguments.items[0], bound, err));
        return hl_bind_cast(binder, bound, syntax->type, HL_CAST_EXPLICIT, err) == HL_OK
                   ? HL_OK
                   : hl_error_locate(err, syntax->span);
    case HL_AST_CASE:
        return bind_syntax(binder, scope, syntax, "when", bound, err);
    case HL_AST_CASE_OF:
        return bind_syntax(binder, scope, syntax, "case", bound, err);
    case HL_AST_AND:
        return bind_syntax(binder, scope, syntax, "and", bound, err);
    case HL_AST_OR:
        return bind_syntax(binder, scope, syntax, "or", bound, err);
    default:
        return hl_fail_at(err, HL_ERROR_UNSUPPORTED, syntax->span,
                          "hivelite does not support subqueries in expressions");
    }
}

HlStatus hl_bind_condition(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                           HlExpressionList *conditions, HlError *err) {
    const HlExpression *condition = NULL;
    HL_TRY(hl_bind_expression(binder, scope, syntax, &condition, err));
    if (condition->type->kind != HL_BOOLEAN && condition->type->kind != HL_VOID) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "%s needs a boolean, not %s",
                          scope->clause, hl_type_name(hl_binder_arena(binder), condition->type));
    }
    HL_TRY(hl_bind_cast(binder, &condition, hl_type(HL_BOOLEAN), HL_CAST_IMPLICIT, err));
    hl_expression_split_and(hl_binder_arena(binder), condition, conditions);
    return HL_OK;
}

HlStatus hl_bind_plain_expression(HlBinder *binder, const HlNamedColumnList *columns,
                                  const char *clause, const HlAstExpression *syntax,
                                  const HlExpression **bound, HlError *err) {
    return hl_bind_expression(binder, &(HlScope){.clause = clause, .columns = columns}, syntax,
                              bound, err);
}
