/* Columns, aliases, struct fields, stars and patterns. */
#include "base/suggest.h"
#include "binder/scope.h"
#include "eval/evaluator.h"
#include "syntax/quote.h"

enum { MAX_LISTED_COLUMNS = 20, MIN_INDEXED_COLUMNS = 64 };

struct HlColumnIndex {
    HlMap by_name;            /* The list of the columns that have each. */
    HlNamedColumnList tables; /* The first column of each. */
};

void hl_index_columns(HlArena *arena, HlNamedColumnList *columns) {
    if (columns->count < MIN_INDEXED_COLUMNS) {
        return;
    }
    struct HlColumnIndex *index = HL_NEW(arena, struct HlColumnIndex);
    for (size_t i = 0; i < columns->count; i++) {
        HlNamedColumn column = columns->items[i];
        HlNamedColumnList *namesakes = hl_map_get(&index->by_name, hl_string(column.name));
        if (namesakes) {
            HL_APPEND(arena, namesakes, column);
        } else {
            HlNamedColumnList only = {&columns->items[i], 1, 1};
            hl_map_put(&index->by_name, arena, hl_string(column.name),
                       hl_arena_copy(arena, &only, sizeof only));
        }
        if (i == 0 || column.table != columns->items[i - 1].table) {
            HL_APPEND(arena, &index->tables, column);
        }
    }
    columns->index = index;
}

static bool is_in_table(const HlNamedColumn *column, const char *table) {
    return !table || (column->table && hl_text_equals(column->table, table));
}

static bool is_group_key(const HlScope *scope, const HlNamedColumn *column) {
    for (size_t i = 0; scope->group_keys && i < scope->group_keys->count; i++) {
        if (scope->group_keys->items[i]->kind == HL_EXPRESSION_COLUMN &&
            scope->group_keys->items[i]->symbol == column->symbol) {
            return true;
        }
    }
    return false;
}

static int precedence_of(const HlScope *scope, const HlNamedColumn *column) {
    return (2 * is_group_key(scope, column)) + !column->is_hidden;
}

static HlStatus fail_as_ambiguous(const HlAstExpression *syntax, HlError *err) {
    return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "Ambiguous column reference %s",
                      syntax->name);
}

/* `*found` is null if no column has the name. */
static HlStatus find_column(const HlScope *scope, const char *table, const HlAstExpression *syntax,
                            const HlNamedColumn **found, HlError *err) {
    bool is_ambiguous = false;
    const HlNamedColumnList *candidates =
        scope->columns->index ? hl_map_get(&scope->columns->index->by_name, hl_string(syntax->name))
                              : scope->columns;
    *found = NULL;
    for (size_t i = 0; candidates && i < candidates->count; i++) {
        const HlNamedColumn *column = &candidates->items[i];
        if (!hl_text_equals(column->name, syntax->name) || !is_in_table(column, table)) {
            continue;
        }
        int lead = *found ? precedence_of(scope, column) - precedence_of(scope, *found) : 1;
        is_ambiguous = lead > 0 ? false
                                : is_ambiguous || (lead == 0 && (*found)->symbol != column->symbol);
        *found = lead > 0 ? column : *found;
    }
    return is_ambiguous ? fail_as_ambiguous(syntax, err) : HL_OK;
}

static HlStatus find_alias(const HlAliases *aliases, const HlAstExpression *syntax,
                           const HlExpression **found, HlError *err) {
    for (size_t i = 0; i < aliases->names.count; i++) {
        if (!hl_text_equals(aliases->names.items[i], syntax->name)) {
            continue;
        }
        if (*found && !hl_expression_equals(*found, aliases->values.items[i])) {
            return fail_as_ambiguous(syntax, err);
        }
        *found = aliases->values.items[i];
    }
    return HL_OK;
}

static bool has_table(const HlScope *scope, const char *table) {
    bool found = false;
    const HlNamedColumnList *columns = scope->columns->index ? &scope->columns->index->tables
                                                             : scope->columns;
    for (size_t i = 0; i < columns->count && !found; i++) {
        found = is_in_table(&columns->items[i], table);
    }
    return found;
}

static void list_tables(HlArena *arena, const HlScope *scope, HlNameList *names) {
    for (size_t i = 0; i < scope->columns->count; i++) {
        if (scope->columns->items[i].table) {
            HL_APPEND(arena, names, scope->columns->items[i].table);
        }
    }
}

static HlStatus fail_to_find(HlArena *arena, const HlScope *scope, const char *table,
                             const HlAstExpression *syntax, HlError *err) {
    static const char *lacking[] = {"block__offset__inside__file", "row__id", "row__is__deleted"};
    if (hl_names_find(&(HlNameList){lacking, HL_COUNT_OF(lacking)}, syntax->name) != HL_NOT_FOUND) {
        return hl_fail_at(err, HL_ERROR_UNSUPPORTED, syntax->span,
                          "hivelite does not support the virtual column %s here", syntax->name);
    }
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
    if (!table) {
        list_tables(arena, scope, &names);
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

/* Leaves `*bound` null if the scope has no such column or alias. */
static HlStatus look_up(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                        const HlExpression **bound, HlError *err) {
    const char *table = syntax->kind == HL_AST_FIELD ? table_before_dot(scope, syntax) : NULL;
    *bound = NULL;
    if (syntax->kind == HL_AST_FIELD && !table) {
        return HL_OK;
    }
    const HlNamedColumn *column = NULL;
    HlStatus status = find_column(scope, table, syntax, &column, err);
    if (!table && scope->aliases &&
        !(scope->keys_hide_aliases && column && is_group_key(scope, column))) {
        HL_TRY(find_alias(scope->aliases, syntax, bound, err));
    }
    if (*bound) {
        return HL_OK;
    }
    *bound = column ? hl_expression_column(hl_binder_arena(binder), column->symbol, syntax->span)
                    : NULL;
    return status;
}

const HlExpression *hl_bind_parameter(HlBinder *binder, HlCorrelation *correlation,
                                      const HlExpression *argument) {
    HlArena *arena = hl_binder_arena(binder);
    size_t position = hl_min(hl_expressions_find(&correlation->arguments, argument),
                             correlation->arguments.count);
    if (position == correlation->arguments.count) {
        HL_APPEND(arena, &correlation->arguments, argument);
        HL_APPEND(arena, &correlation->parameters,
                  hl_symbol_new(binder->planner, argument->symbol->name, argument->type));
    }
    return hl_expression_column(arena, correlation->parameters.items[position], argument->span);
}

/* Looks farther than Hive does, so as to say why a column cannot be used. */
static HlStatus look_outwards(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                              const HlExpression **bound, HlError *err) {
    for (const HlOuterQuery *outer = binder->outer; outer; outer = outer->next) {
        HL_TRY(look_up(binder, outer->correlation->scope, syntax, bound, err));
        if (!*bound) {
            continue;
        }
        if (outer->depth != binder->depth || !scope->is_condition) {
            return hl_fail_at(err, HL_ERROR_NO_COLUMN, syntax->span,
                              "Invalid column reference '%s': a subquery can read only the query "
                              "just around it, and only in its own conditions",
                              syntax->name);
        }
        if (scope->group_keys && scope->group_keys->count > 0) {
            HL_TRY(hl_binder_refuse(binder, syntax->span,
                                    "Expression not in GROUP BY key: after GROUP BY, a subquery "
                                    "cannot read the query around it",
                                    err));
        }
        *bound = hl_bind_parameter(binder, outer->correlation, *bound);
        break;
    }
    return HL_OK;
}

HlStatus hl_bind_name(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                      const HlExpression **bound, HlError *err) {
    HL_TRY(look_up(binder, scope, syntax, bound, err));
    if (!*bound) {
        HL_TRY(look_outwards(binder, scope, syntax, bound, err));
    }
    if (*bound) {
        return HL_OK;
    }
    if (syntax->kind == HL_AST_NAME) {
        return hl_text_equals(syntax->name, "grouping__id")
                   ? hl_bind_grouping(binder, scope, syntax, bound, err)
                   : fail_to_find(hl_binder_arena(binder), scope, NULL, syntax, err);
    }
    /* A struct column may share its table's name. */
    const char *table = table_before_dot(scope, syntax);
    const HlNamedColumn *column = NULL;
    if (table) {
        HL_TRY(find_column(scope, NULL, syntax->arguments.items[0], &column, err));
    }
    return !table || column ? bind_field(binder, scope, syntax, bound, err)
                            : fail_to_find(hl_binder_arena(binder), scope, table, syntax, err);
}

/* A view was made under settings that are no longer known, so there a pattern is whatever could be
 * one and names no column. */
static bool reads_as_pattern(const HlBinder *binder, const HlScope *scope,
                             const HlAstExpression *name) {
    const HlNamedColumn *column = NULL;
    HlError ambiguity;
    return binder->is_in_view
               ? find_column(scope, NULL, name, &column, &ambiguity) == HL_OK && !column
               : hl_quoting_is(binder->planner->environment->settings, "none");
}

bool hl_is_column_pattern(const HlBinder *binder, const HlScope *scope,
                          const HlAstExpression *syntax) {
    bool is_name = syntax->kind == HL_AST_NAME || (syntax->kind == HL_AST_FIELD &&
                                                   syntax->arguments.items[0]->kind == HL_AST_NAME);
    return syntax->kind == HL_AST_STAR || (is_name && strpbrk(syntax->name, ".*+?|([{^$\\") &&
                                           reads_as_pattern(binder, scope, syntax));
}

static HlStatus matches(HlBinder *binder, const HlAstExpression *pattern, const char *name,
                        bool *is_match, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    const HlExpression *operands[] = {
        hl_expression_string(arena, hl_string(name)),
        hl_expression_string(arena,
                             hl_string(hl_arena_printf(arena, "(?i)^(?:%s)$", pattern->name)))};
    const HlExpression *test = NULL;
    HlVector outcome;
    if (hl_bind_builtin(binder, "rlike", operands, 2, &test, err) != HL_OK ||
        hl_evaluate_once(arena, test, &outcome, err) != HL_OK) {
        return hl_error_locate(err, pattern->span);
    }
    *is_match = outcome.booleans[0];
    return HL_OK;
}

HlStatus hl_expand_column_pattern(HlBinder *binder, const HlScope *scope,
                                  const HlAstExpression *pattern, HlNamedColumnList *columns,
                                  HlError *err) {
    bool is_star = pattern->kind == HL_AST_STAR;
    const char *table = pattern->kind == HL_AST_FIELD ? pattern->arguments.items[0]->name
                                                      : (is_star ? pattern->name : NULL);
    size_t before = columns->count;
    for (size_t i = 0; i < scope->columns->count; i++) {
        const HlNamedColumn *column = &scope->columns->items[i];
        bool is_wanted = is_in_table(column, table) && !column->is_hidden &&
                         (table || !column->is_repeat);
        if (is_wanted && !is_star) {
            HL_TRY(matches(binder, pattern, column->name, &is_wanted, err));
        }
        if (is_wanted) {
            HL_APPEND(hl_binder_arena(binder), columns, *column);
        }
    }
    if (columns->count > before) {
        return HL_OK;
    }
    if (!table || has_table(scope, table)) {
        return hl_fail_at(err, HL_ERROR_NO_COLUMN, pattern->span,
                          "there are no columns for %s to stand for",
                          is_star ? "*" : pattern->name);
    }
    HlNameList tables = {0};
    list_tables(hl_binder_arena(binder), scope, &tables);
    (void)hl_fail_at(err, HL_ERROR_NO_COLUMN, pattern->span, "Invalid table alias '%s'", table);
    return hl_suggest_from(table, &tables, err);
}
