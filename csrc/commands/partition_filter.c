#include "commands/partition_filter.h"

#include <stdlib.h>

#include "eval/evaluator.h"
#include "vector/compare.h"
#include "vector/text.h"

/* ---- Expressions over partition columns, in which the default partition is NULL ---- */

static bool is_default_partition(const HlAstExpression *syntax) {
    return syntax->kind == HL_AST_LITERAL &&
           hl_string_equals(syntax->text, HL_LITERAL(HL_DEFAULT_PARTITION));
}

static HlStatus turn_defaults_to_null_tests(HlAstExpression *syntax, HlError *err) {
    if (syntax->kind == HL_AST_CALL && syntax->arguments.count == 2 &&
        is_default_partition(syntax->arguments.items[1])) {
        bool is_equal = hl_text_equals(syntax->name, "=");
        if (!is_equal && !hl_text_equals(syntax->name, "<>")) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                              "only = and != can compare with the default partition");
        }
        syntax->name = is_equal ? "isnull" : "isnotnull";
        syntax->arguments.count = 1;
    }
    for (size_t i = 0; i < syntax->arguments.count; i++) {
        HL_TRY(turn_defaults_to_null_tests(syntax->arguments.items[i], err));
    }
    return HL_OK;
}

static HlStatus compile(HlStatement *statement, const HlTable *table, const char *clause,
                        HlAstExpression *syntax, const HlType **type, HlEvaluator **evaluator,
                        HlError *err) {
    HlNamedColumnList columns =
        hl_statement_name_columns(statement, table->name, &table->partition_columns);
    HlSymbolList symbols = {0};
    for (size_t i = 0; i < columns.count; i++) {
        HL_APPEND(statement->arena, &symbols, columns.items[i].symbol);
    }
    const HlExpression *bound = NULL;
    HL_TRY(turn_defaults_to_null_tests(syntax, err));
    HL_TRY(hl_bind_plain_expression(&statement->binder, &columns, clause, syntax, &bound, err));
    *type = bound->type;
    return hl_evaluator_new(statement->arena, bound, &symbols, evaluator, err);
}

static HlBatch batch_of(HlArena *arena, const HlTable *table, const HlPartition *partitions,
                        size_t count) {
    HlBatch batch = hl_batch_new(arena, table->partition_columns.count, count);
    for (size_t column = 0; column < batch.column_count; column++) {
        HlVector *values = &batch.columns[column];
        *values = hl_vector_new(arena, table->partition_columns.items[column].type, count);
        for (size_t row = 0; row < count; row++) {
            const char *value = partitions[row].values[column];
            if (hl_text_equals(value, HL_DEFAULT_PARTITION)) {
                hl_vector_set_null(values, row);
            } else {
                hl_vector_parse_slot(values, row, hl_string(value), HL_TEXT_CAST);
            }
        }
    }
    return batch;
}

/* Appends the expression's value for each partition. */
typedef HL_LIST(HlCell) CellList;

static HlStatus evaluate(HlArena *arena, const HlTable *table, HlEvaluator *evaluator,
                         const HlPartitionList *partitions, CellList *cells, HlError *err) {
    for (size_t start = 0; start < partitions->count; start += HL_BATCH_ROWS) {
        HlBatch batch = batch_of(arena, table, &partitions->items[start],
                                 hl_min(HL_BATCH_ROWS, partitions->count - start));
        HlVector *values = HL_NEW(arena, HlVector);
        HL_TRY(hl_evaluate(evaluator, &batch, hl_select_all(batch.row_count), arena, values, err));
        for (size_t row = 0; row < batch.row_count; row++) {
            HL_APPEND(arena, cells, hl_vector_cell(values, row));
        }
    }
    return HL_OK;
}

/* ---- Selecting ---- */

static HlStatus keep_where(HlStatement *statement, const HlTable *table, HlAstExpression *condition,
                           HlPartitionList *partitions, HlError *err) {
    HlEvaluator *evaluator = NULL;
    const HlType *type = NULL;
    CellList answers = {0};
    HL_TRY(compile(statement, table, "WHERE", condition, &type, &evaluator, err));
    if (type->kind != HL_BOOLEAN) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, condition->span,
                          "a condition on partitions must be BOOLEAN");
    }
    HL_TRY(evaluate(statement->arena, table, evaluator, partitions, &answers, err));
    partitions->count = 0;
    for (size_t i = 0; i < answers.count; i++) {
        if (!hl_cell_is_null(answers.items[i]) && hl_cell_boolean(answers.items[i])) {
            partitions->items[partitions->count++] = partitions->items[i];
        }
    }
    return HL_OK;
}

/* The default partition differs from every other text, but in other columns it is NULL. Hive
 * compares all of a temporary table's values as text, in PartitionTree. */
static bool is_by_text(const HlTable *table, const char *comparison, const char *value,
                       const HlType *type) {
    return hl_text_equals(comparison, "=") ||
           (hl_text_equals(comparison, "<>") && (hl_type_is_text(type) || table->is_temporary ||
                                                 hl_text_equals(value, HL_DEFAULT_PARTITION)));
}

static void keep_by_text(HlPartitionList *partitions, size_t column, const char *value,
                         bool is_equal) {
    size_t kept = 0;
    for (size_t i = 0; i < partitions->count; i++) {
        if (hl_text_equals(partitions->items[i].values[column], value) == is_equal) {
            partitions->items[kept++] = partitions->items[i];
        }
    }
    partitions->count = kept;
}

/* The column compared with the value, in the column's type. */
static HlAstExpression *comparison_of(HlArena *arena, const HlAstPartitionValue *item,
                                      const char *value, const HlType *type) {
    HlAstExpression *name = hl_ast_new(arena, HL_AST_NAME, item->span);
    HlAstExpression *literal = hl_ast_new(arena, HL_AST_LITERAL, item->span);
    name->name = item->column;
    literal->text = hl_string(value);
    literal->type = hl_type_is_text(type) ? hl_type(HL_STRING) : type;
    return hl_ast_call(arena, item->comparison, name, literal);
}

HlStatus hl_partitions_select(HlStatement *statement, const HlTable *table,
                              const HlAstPartitionSpec *spec, HlAstExpression *condition,
                              HlPartitionList *partitions, HlError *err) {
    HlArena *arena = statement->arena;
    const char **leading = HL_NEW_ARRAY(arena, const char *, table->partition_columns.count);
    const char **values = HL_NEW_ARRAY(arena, const char *, spec->count);
    size_t *columns = HL_NEW_ARRAY(arena, size_t, spec->count);
    for (size_t i = 0; i < spec->count; i++) {
        HL_TRY(hl_partition_spec_value(statement, table, &spec->items[i], &columns[i], &values[i],
                                       err));
        if (values[i] && hl_text_equals(spec->items[i].comparison, "=")) {
            leading[columns[i]] = values[i];
        }
    }
    HL_TRY(hl_catalog_list_partitions_under(statement->binder.catalog, arena, table, leading,
                                            partitions, err));
    for (size_t i = 0; i < spec->count; i++) {
        const char *comparison = spec->items[i].comparison;
        const HlType *type = table->partition_columns.items[columns[i]].type;
        if (values[i] && is_by_text(table, comparison, values[i], type)) {
            keep_by_text(partitions, columns[i], values[i], comparison[0] == '=');
        } else if (values[i]) {
            HL_TRY(keep_where(statement, table,
                              comparison_of(arena, &spec->items[i], values[i], type), partitions,
                              err));
        }
    }
    return condition ? keep_where(statement, table, condition, partitions, err) : HL_OK;
}

bool hl_partition_spec_is_whole(const HlTable *table, const HlAstPartitionSpec *spec) {
    for (size_t i = 0; i < spec->count; i++) {
        if (!spec->items[i].value) {
            return false;
        }
    }
    return spec->count == table->partition_columns.count;
}

HlStatus hl_partition_spec_whole_values(HlStatement *statement, const HlTable *table,
                                        const HlAstPartitionSpec *spec, const char ***values,
                                        HlError *err) {
    HL_TRY(hl_partition_spec_values(statement, table, spec, values, err));
    for (size_t i = 0; i < table->partition_columns.count; i++) {
        if (!(*values)[i]) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, spec->items[0].span,
                              "partition column %s needs a value",
                              table->partition_columns.items[i].name);
        }
    }
    return HL_OK;
}

HlStatus hl_partition_get(HlStatement *statement, const HlTable *table,
                          const HlAstPartitionSpec *spec, HlPartition **partition, HlError *err) {
    const char **values = NULL;
    HL_TRY(hl_partition_spec_whole_values(statement, table, spec, &values, err));
    const char *name = hl_partition_name(statement->arena, table, values);
    HL_TRY(hl_catalog_find_partition(statement->binder.catalog, statement->arena, table, name,
                                     partition, err));
    return *partition ? HL_OK
                      : hl_fail_at(err, HL_ERROR_SEMANTIC, spec->items[0].span,
                                   "Partition not found: %s", name);
}

HlStatus hl_partitions_get(HlStatement *statement, const HlTable *table,
                           const HlAstPartitionSpec *spec, HlPartitionList *partitions,
                           HlError *err) {
    if (spec->count == 0 || !hl_partition_spec_is_whole(table, spec)) {
        return hl_partitions_select(statement, table, spec, NULL, partitions, err);
    }
    *partitions = (HlPartitionList){.count = 1, .capacity = 1};
    return hl_partition_get(statement, table, spec, &partitions->items, err);
}

/* ---- Sorting ---- */

typedef struct {
    const HlAstSortKeyList *keys;
    const CellList *cells; /* For each key. */
    size_t position;
    HlPartition partition;
} Entry;

static int compare_entries(const void *first, const void *second) {
    const Entry *left = first;
    const Entry *right = second;
    for (size_t i = 0; i < left->keys->count; i++) {
        HlCell one = left->cells[i].items[left->position];
        HlCell other = left->cells[i].items[right->position];
        int nulls_last = hl_cell_is_null(one) - hl_cell_is_null(other);
        int order = nulls_last ? nulls_last : hl_cell_compare(one, other);
        if (order) {
            return left->keys->items[i].descending ? -order : order;
        }
    }
    return left->position < right->position ? -1 : 1;
}

HlStatus hl_partitions_sort(HlStatement *statement, const HlTable *table,
                            const HlAstSortKeyList *keys, HlPartitionList *partitions,
                            HlError *err) {
    CellList *cells = HL_NEW_ARRAY(statement->arena, CellList, keys->count);
    for (size_t i = 0; i < keys->count; i++) {
        HlEvaluator *evaluator = NULL;
        const HlType *type = NULL;
        HL_TRY(compile(statement, table, "ORDER BY", keys->items[i].expression, &type, &evaluator,
                       err));
        HL_TRY(evaluate(statement->arena, table, evaluator, partitions, &cells[i], err));
    }
    Entry *entries = HL_NEW_ARRAY(statement->arena, Entry, partitions->count);
    for (size_t i = 0; i < partitions->count; i++) {
        entries[i] = (Entry){keys, cells, i, partitions->items[i]};
    }
    qsort(entries, partitions->count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < partitions->count; i++) {
        partitions->items[i] = entries[i].partition;
    }
    return HL_OK;
}
