#include "binder/scope.h"

HlStatus hl_bind_expressions(HlBinder *binder, const HlScope *scope,
                             const HlAstExpressionList *syntax, HlExpressionList *bound,
                             HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    for (size_t i = 0; i < syntax->count; i++) {
        const HlAstExpression *item = syntax->items[i];
        if (item->kind != HL_AST_STAR) {
            HL_APPEND(arena, bound, NULL);
            HL_TRY(hl_bind_expression(binder, scope, item, &bound->items[bound->count - 1], err));
            continue;
        }
        HlNamedColumnList columns = {0};
        HL_TRY(hl_expand_column_pattern(binder, scope, item, &columns, err));
        for (size_t j = 0; j < columns.count; j++) {
            if (!columns.items[j].is_partition || item->name || syntax->count > 1) {
                HL_APPEND(arena, bound,
                          hl_expression_column(arena, columns.items[j].symbol, item->span));
            }
        }
    }
    return HL_OK;
}

static HlStatus bind_syntax(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                            const char *name, const HlExpression **bound, HlError *err) {
    HlOverloads overloads = {0};
    HlExpressionList arguments = {0};
    HL_TRY(hl_builtins_find(hl_binder_arena(binder), name, &overloads, err));
    if (overloads.count == 0) {
        return hl_fail_at(err, HL_ERROR_UNSUPPORTED, syntax->span, "hivelite does not support %s",
                          name);
    }
    HL_TRY(hl_bind_expressions(binder, scope, &syntax->arguments, &arguments, err));
    return hl_bind_call(binder, &overloads, (HlBinding){.name = name}, arguments, syntax->span,
                        bound, err);
}

/* GenericUDFToArray and its kin give NULL for any value. On a constant Hive crashes instead. */
static HlStatus bind_cast(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                          const HlExpression **bound, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    HL_TRY(hl_bind_expression(binder, scope, syntax->arguments.items[0], bound, err));
    const HlType *given = (*bound)->type;
    if (hl_bind_cast(binder, bound, syntax->type, HL_CAST_EXPLICIT, err) != HL_OK) {
        return hl_error_locate(err, syntax->span);
    }
    if (hl_type_is_nested(given) && hl_type_is_nested(syntax->type) &&
        !hl_type_equals(given, syntax->type) &&
        !hl_expression_reads_only(*bound, &(HlSymbolList){0})) {
        const HlHost *host = binder->planner->environment->host;
        host->warn(
            host->context,
            hl_arena_printf(
                arena,
                "CAST from %s to %s gives NULL, as in Hive. Build the value from its parts instead",
                hl_type_name(arena, given), hl_type_name(arena, syntax->type)));
        *bound = hl_expression_null(arena, (*bound)->type);
    }
    return HL_OK;
}

HlStatus hl_bind_expression(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                            const HlExpression **bound, HlError *err) {
    switch (syntax->kind) {
    case HL_AST_NULL:
    case HL_AST_NUMBER:
    case HL_AST_LITERAL:
        return hl_bind_literal(binder, syntax, bound, err);
    case HL_AST_PLACEHOLDER:
        if (syntax->position >= binder->placeholders.count) {
            return hl_fail_at(
                err, HL_ERROR_SEMANTIC, syntax->span,
                "? stands for a value only in PREPARE; a cursor's parameters are written %%s");
        }
        *bound = binder->placeholders.items[syntax->position];
        return HL_OK;
    case HL_AST_NAME:
    case HL_AST_FIELD:
        return hl_bind_name(binder, scope, syntax, bound, err);
    case HL_AST_STAR:
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "* is not allowed here");
    case HL_AST_CALL:
        return syntax->is_syntax ? bind_syntax(binder, scope, syntax, syntax->name, bound, err)
                                 : hl_bind_function(binder, scope, syntax, bound, NULL, err);
    case HL_AST_CAST:
        return bind_cast(binder, scope, syntax, bound, err);
    case HL_AST_CASE:
        return bind_syntax(binder, scope, syntax, "when", bound, err);
    case HL_AST_CASE_OF:
        return bind_syntax(binder, scope, syntax, "case", bound, err);
    case HL_AST_AND:
        return bind_syntax(binder, scope, syntax, "and", bound, err);
    case HL_AST_OR:
        return bind_syntax(binder, scope, syntax, "or", bound, err);
    case HL_AST_GROUPING:
        return hl_bind_grouping(binder, scope, syntax, bound, err);
    default:
        return hl_bind_subquery(binder, scope, syntax, bound, err);
    }
}

/* Hive casts a condition of any other primitive type. */
HlStatus hl_bind_condition(HlBinder *binder, HlScope scope, const HlAstExpression *syntax,
                           HlExpressionList *conditions, HlError *err) {
    if (!syntax) {
        return HL_OK;
    }
    const HlExpression *condition = NULL;
    scope.is_condition = true;
    HL_TRY(hl_bind_expression(binder, &scope, syntax, &condition, err));
    if (!hl_cast_exists(condition->type, hl_type(HL_BOOLEAN))) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "%s needs a boolean, not %s",
                          scope.clause, hl_type_name(hl_binder_arena(binder), condition->type));
    }
    HL_TRY(hl_bind_cast(binder, &condition, hl_type(HL_BOOLEAN), HL_CAST_EXPLICIT, err));
    hl_expression_split_and(hl_binder_arena(binder), condition, conditions);
    return HL_OK;
}

HlStatus hl_bind_plain_expression(HlBinder *binder, const HlNamedColumnList *columns,
                                  const char *clause, const HlAstExpression *syntax,
                                  const HlExpression **bound, HlError *err) {
    return hl_bind_expression(binder, &(HlScope){.clause = clause, .columns = columns}, syntax,
                              bound, err);
}

HlStatus hl_bind_sameness(HlBinder *binder, HlExpressionList left, const HlSymbolList *right,
                          HlExpressionList *conditions, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    for (size_t i = 0; i < left.count; i++) {
        const HlExpression *operands[] = {
            left.items[i], hl_expression_column(arena, right->items[i], (HlSpan){0})};
        HL_APPEND(arena, conditions, NULL);
        HL_TRY(hl_bind_builtin(binder, "<=>", operands, 2,
                               &conditions->items[conditions->count - 1], err));
    }
    return HL_OK;
}
