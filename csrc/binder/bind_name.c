/* Columns, aliases, struct fields and stars. */
#include "base/suggest.h"
#include "binder/scope.h"

enum { MAX_LISTED_COLUMNS = 20 };

static bool is_in_table(const HlNamedColumn *column, const char *table) {
    return !table || (column->table && hl_text_equals(column->table, table));
}

/* `*found` is null if no column has the name. */
static HlStatus find_column(const HlScope *scope, const char *table, const HlAstExpression *syntax,
                            const HlNamedColumn **found, HlError *err) {
    *found = NULL;
    for (size_t i = 0; i < scope->columns->count; i++) {
        const HlNamedColumn *column = &scope->columns->items[i];
        if (!hl_text_equals(column->name, syntax->name) || !is_in_table(column, table)) {
            continue;
        }
        if (*found && (*found)->is_hidden == column->is_hidden &&
            (*found)->symbol != column->symbol) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "Ambiguous column reference %s",
                              syntax->name);
        }
        *found = *found && !(*found)->is_hidden ? *found : column;
    }
    return HL_OK;
}

static bool has_table(const HlScope *scope, const char *table) {
    bool found = false;
    for (size_t i = 0; i < scope->columns->count && !found; i++) {
        found = is_in_table(&scope->columns->items[i], table);
    }
    return found;
}

static HlStatus fail_to_find(HlArena *arena, const HlScope *scope, const char *table,
                             const HlAstExpression *syntax, HlError *err) {
    HlNameList names = {0};
    for (size_t i = 0; i < scope->columns->count; i++) {
        const HlNamedColumn *column = &scope->columns->items[i];
        if (is_in_table(column, table) && !column->is_hidden) {
            HL_APPEND(arena, &names, column->name);
        }
    }
    (void)hl_fail_at(err, HL_ERROR_NO_COLUMN, syntax->span, "Invalid %scolumn reference '%s'",
                     table ? "" : "table alias or ", syntax->name);
    for (size_t i = 0; i < names.count && names.count <= MAX_LISTED_COLUMNS; i++) {
        (void)hl_error_append(err, "%s%s%s",
                              i ? ", " : " (possible column names are: ", names.items[i],
                              i + 1 == names.count ? ")" : "");
    }
    for (size_t i = 0; !table && scope->aliases && i < scope->aliases->names.count; i++) {
        HL_APPEND(arena, &names, scope->aliases->names.items[i]);
    }
    for (size_t i = 0; !table && i < scope->columns->count; i++) {
        if (scope->columns->items[i].table) {
            HL_APPEND(arena, &names, scope->columns->items[i].table);
        }
    }
    return hl_suggest_from(syntax->name, &names, err);
}

/* The table in "t.c" or "db.t.c", or null if what precedes the dot is a value. */
static const char *table_before_dot(const HlScope *scope, const HlAstExpression *field) {
    const HlAstExpression *left = field->arguments.items[0];
    bool names_table = (left->kind == HL_AST_NAME || left->kind == HL_AST_FIELD) &&
                       has_table(scope, left->name);
    if (names_table && left->kind == HL_AST_FIELD) {
        return left->arguments.items[0]->kind == HL_AST_NAME && !table_before_dot(scope, left)
                   ? left->name
                   : NULL;
    }
    return names_table ? left->name : NULL;
}

static HlStatus bind_field(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                           const HlExpression **bound, HlError *err) {
    const HlExpression *arguments[] = {
        NULL, hl_expression_string(hl_binder_arena(binder), hl_string(syntax->name))};
    HL_TRY(hl_bind_expression(binder, scope, syntax->arguments.items[0], &arguments[0], err));
    return hl_bind_builtin(binder, ".", arguments, 2, bound, err) == HL_OK
               ? HL_OK
               : hl_error_locate(err, syntax->span);
}

HlStatus hl_bind_name(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                      const HlExpression **bound, HlError *err) {
    const char *table = syntax->kind == HL_AST_FIELD ? table_before_dot(scope, syntax) : NULL;
    if (syntax->kind == HL_AST_FIELD && !table) {
        return bind_field(binder, scope, syntax, bound, err);
    }
    size_t alias = scope->aliases && !table ? hl_names_find(&scope->aliases->names, syntax->name)
                                            : HL_NOT_FOUND;
    if (alias != HL_NOT_FOUND) {
        *bound = scope->aliases->values.items[alias];
        return HL_OK;
    }
    const HlNamedColumn *column = NULL;
    HL_TRY(find_column(scope, table, syntax, &column, err));
    if (column) {
        *bound = hl_expression_column(hl_binder_arena(binder), column->symbol, syntax->span);
        return HL_OK;
    }
    /* A struct column may share its table's name. */
    if (table) {
        HL_TRY(find_column(scope, NULL, syntax->arguments.items[0], &column, err));
    }
    return column ? bind_field(binder, scope, syntax, bound, err)
                  : fail_to_find(hl_binder_arena(binder), scope, table, syntax, err);
}

HlStatus hl_expand_star(HlBinder *binder, const HlScope *scope, const HlAstExpression *star,
                        HlNamedColumnList *columns, HlError *err) {
    size_t before = columns->count;
    for (size_t i = 0; i < scope->columns->count; i++) {
        const HlNamedColumn *column = &scope->columns->items[i];
        if (is_in_table(column, star->name) && !column->is_hidden) {
            HL_APPEND(hl_binder_arena(binder), columns, *column);
        }
    }
    if (columns->count > before) {
        return HL_OK;
    }
    return star->name ? hl_fail_at(err, HL_ERROR_NO_COLUMN, star->span, "Invalid table alias '%s'",
                                   star->name)
                      : hl_fail_at(err, HL_ERROR_SEMANTIC, star->span,
                                   "there are no columns for * to stand for");
}
