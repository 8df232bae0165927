/* Which constraints a table may have. Writes enforce those that are enabled. */
#include "commands/ddl/ddl.h"

enum { MAX_TEXT_LENGTH = 255 }; /* Of a name, a default or a check, in Hive's metastore. */

static bool is_key(const HlConstraint *constraint) {
    return constraint->kind <= HL_CONSTRAINT_UNIQUE;
}

/* ---- Expressions ---- */

static bool is_allowed_default(const HlAstExpression *value) {
    static const char *functions[] = {"current_date", "current_timestamp", "current_user",
                                      "surrogate_key"};
    while (value->kind == HL_AST_CAST) {
        value = value->arguments.items[0];
    }
    return value->kind == HL_AST_NULL || value->kind == HL_AST_NUMBER ||
           value->kind == HL_AST_LITERAL ||
           (value->kind == HL_AST_CALL &&
            hl_names_find(&(HlNameList){functions, HL_COUNT_OF(functions)}, value->name) !=
                HL_NOT_FOUND);
}

static HlStatus check_expression(HlStatement *statement, const HlTable *table,
                                 const HlConstraint *constraint, HlError *err) {
    HlArena *arena = statement->arena;
    bool is_default = constraint->kind == HL_CONSTRAINT_DEFAULT;
    HlAstExpression *syntax = NULL;
    if (strlen(constraint->expression) > MAX_TEXT_LENGTH) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "it is longer than %d characters", MAX_TEXT_LENGTH);
    }
    HL_TRY(hl_parse_expression_text(arena, constraint->expression, &syntax, err));
    if (is_default && !is_allowed_default(syntax)) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "it must be an unsigned literal,  CURRENT_DATE, CURRENT_TIMESTAMP, "
                       "CURRENT_USER() or SURROGATE_KEY(), or a CAST of one");
    }
    HlNamedColumnList columns = hl_statement_name_columns(statement, NULL, &table->columns);
    const HlExpression *bound = NULL;
    HL_TRY(hl_bind_plain_expression(&statement->binder, &columns,
                                    hl_constraint_kind_name(constraint->kind), syntax, &bound,
                                    err));
    const HlType *type =
        is_default
            ? table->columns.items[hl_columns_find(&table->columns, constraint->columns.items[0])]
                  .type
            : hl_type(HL_BOOLEAN);
    if (hl_type_equals(bound->type, type)) {
        return HL_OK;
    }
    return hl_fail(err, HL_ERROR_SEMANTIC, "its type is %s, and must be %s",
                   hl_type_name(arena, bound->type), hl_type_name(arena, type));
}

/* ---- A table's own constraints ---- */

static HlStatus check_columns(const HlTable *table, const HlConstraint *constraint, HlError *err) {
    for (size_t i = 0; i < constraint->columns.count; i++) {
        const char *name = constraint->columns.items[i];
        bool is_partition_column = hl_columns_find(&table->partition_columns, name) != HL_NOT_FOUND;
        if (is_partition_column && !is_key(constraint)) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "%s is a partition column", name);
        }
        if (!is_partition_column && hl_columns_find(&table->columns, name) == HL_NOT_FOUND) {
            return hl_fail(err, HL_ERROR_NO_COLUMN, "table %s has no column %s", table->name, name);
        }
    }
    return HL_OK;
}

static HlStatus check_constraint(HlStatement *statement, const HlTable *table,
                                 const HlConstraint *constraint, HlError *err) {
    for (const HlConstraint *earlier = table->constraints.items; earlier < constraint; earlier++) {
        if (hl_text_equals(earlier->name, constraint->name)) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "another constraint is called %s",
                           constraint->name);
        }
        if (earlier->kind == constraint->kind && constraint->kind == HL_CONSTRAINT_PRIMARY_KEY) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "the table has one already");
        }
    }
    if (strlen(constraint->name) > MAX_TEXT_LENGTH) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "its name is longer than %d characters",
                       MAX_TEXT_LENGTH);
    }
    if (is_key(constraint) && constraint->is_enabled) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "Hive does not enforce keys; add DISABLE");
    }
    if (table->kind == HL_TABLE_EXTERNAL && (constraint->is_enabled || constraint->expression)) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "an external table may have only keys and NOT NULL, with DISABLE");
    }
    HL_TRY(check_columns(table, constraint, err));
    return constraint->expression ? check_expression(statement, table, constraint, err) : HL_OK;
}

/* The cause's own position would point into the constraint's stored text. */
static HlStatus blame(const HlConstraint *constraint, HlError *err) {
    HlError cause = *err;
    return hl_fail_at(err, cause.kind, constraint->span, "invalid %s constraint: %s",
                      hl_constraint_kind_name(constraint->kind), cause.message);
}

HlStatus hl_table_check_constraints(HlStatement *statement, const HlTable *table, HlError *err) {
    for (size_t i = 0; i < table->constraints.count; i++) {
        if (check_constraint(statement, table, &table->constraints.items[i], err) != HL_OK) {
            return blame(&table->constraints.items[i], err);
        }
    }
    return HL_OK;
}

/* ---- New constraints ---- */

static bool are_same_names(const HlNameList *left, const HlNameList *right) {
    for (size_t i = 0; i < left->count; i++) {
        if (hl_names_find(right, left->items[i]) == HL_NOT_FOUND) {
            return false;
        }
    }
    return left->count == right->count;
}

static bool has_unique_key(const HlTable *table, const HlNameList *columns) {
    for (size_t i = 0; i < table->constraints.count; i++) {
        const HlConstraint *key = &table->constraints.items[i];
        if (is_key(key) && key->kind != HL_CONSTRAINT_FOREIGN_KEY &&
            are_same_names(&key->columns, columns)) {
            return true;
        }
    }
    return false;
}

static const HlType *type_of(HlArena *arena, const HlTable *table, const char *name) {
    HlColumnDefinitionList all = hl_table_all_columns(arena, table);
    size_t position = hl_columns_find(&all, name);
    return position == HL_NOT_FOUND ? hl_type(HL_VOID) : all.items[position].type;
}

static HlStatus check_reference(HlStatement *statement, HlTable *table, HlConstraint *key,
                                HlError *err) {
    HlTable *parent = table;
    key->parent.database = key->parent.database ? key->parent.database
                                                : statement->session->database;
    if (!hl_text_equals(key->parent.database, table->database) ||
        !hl_text_equals(key->parent.name, table->name)) {
        HL_TRY(hl_statement_get_table(statement, key->parent, &parent, err));
    } else if (are_same_names(&key->columns, &key->parent_columns)) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "its columns reference themselves");
    }
    HL_TRY(check_columns(table, key, err));
    bool matches = key->columns.count == key->parent_columns.count &&
                   has_unique_key(parent, &key->parent_columns);
    for (size_t i = 0; matches && i < key->columns.count; i++) {
        matches = hl_type_equals(type_of(statement->arena, table, key->columns.items[i]),
                                 type_of(statement->arena, parent, key->parent_columns.items[i]));
    }
    return matches ? HL_OK
                   : hl_fail(err, HL_ERROR_SEMANTIC,
                             "%s has no primary or unique key with those columns and types",
                             parent->name);
}

static const char *new_name(HlArena *arena, const HlTable *table, HlConstraintKind kind) {
    static const char *const prefixes[] = {"pk", "fk", "uk", "nn", "dc", "cc"};
    for (size_t number = table->constraints.count + 1;; number++) {
        const char *name =
            hl_arena_printf(arena, "%s_%.200s_%zu", prefixes[kind], table->name, number);
        if (hl_constraints_find(&table->constraints, name) == HL_NOT_FOUND) {
            return name;
        }
    }
}

size_t hl_constraints_find(const HlConstraintList *constraints, const char *name) {
    for (size_t i = 0; i < constraints->count; i++) {
        if (hl_text_equals(constraints->items[i].name, name)) {
            return i;
        }
    }
    return HL_NOT_FOUND;
}

HlStatus hl_table_add_constraints(HlStatement *statement, HlTable *table,
                                  const HlConstraintList *added, HlError *err) {
    size_t first = table->constraints.count;
    for (size_t i = 0; i < added->count; i++) {
        HlConstraint constraint = added->items[i];
        constraint.name = constraint.name ? constraint.name
                                          : new_name(statement->arena, table, constraint.kind);
        HL_APPEND(statement->arena, &table->constraints, constraint);
    }
    for (size_t i = first; i < table->constraints.count; i++) {
        HlConstraint *key = &table->constraints.items[i];
        if (key->kind == HL_CONSTRAINT_FOREIGN_KEY &&
            check_reference(statement, table, key, err) != HL_OK) {
            return blame(key, err);
        }
    }
    return HL_OK;
}
