/* Choosing partitions: a scan's conditions are evaluated over batches of the partitions' values. */
#include "eval/evaluator.h"
#include "functions/cast.h"
#include "storage/table_files.h"

HlStatus hl_partition_column(const HlPartition *partitions, size_t count, const HlTable *table,
                             size_t column, const HlEnvironment *environment, HlArena *arena,
                             HlVector *values, HlError *err) {
    const HlType *type =
        hl_type_in_zone(arena, table->partition_columns.items[column].type, environment->zone);
    HlVector texts = hl_vector_new(arena, hl_type(HL_STRING), count);
    for (size_t i = 0; i < count; i++) {
        texts.strings[i] = hl_partition_text_of(arena, partitions[i].values[column]);
        /* A text column shows the default partition's name. */
        if (!hl_type_is_text(type) &&
            hl_string_equals(texts.strings[i], HL_LITERAL(HL_DEFAULT_PARTITION))) {
            hl_vector_set_null(&texts, i);
        }
    }
    return hl_cast_vector(&texts, count, type, HL_CAST_IMPLICIT, environment, arena, values, err);
}

/* The part of a condition that partition columns decide: an expression, or an AND or OR of tests.
 */
typedef struct Test {
    HlEvaluator *evaluator;
    bool is_or;
    HL_LIST(struct Test *) operands;
} Test;

typedef struct {
    HlArena *arena;
    const HlTable *table;
    HlSymbolList symbols; /* Of the partition columns that the scan reads. */
    HL_LIST(size_t) columns;
} Pruner;

static HlStatus make_test(const Pruner *pruner, const HlExpression *condition, Test **test,
                          HlError *err);

/* `*made` is null if they rule nothing out. */
static HlStatus make_junction(const Pruner *pruner, const HlExpressionList *operands, bool is_or,
                              Test **made, HlError *err) {
    Test *junction = HL_NEW(pruner->arena, Test);
    junction->is_or = is_or;
    for (size_t i = 0; i < operands->count; i++) {
        Test *operand = NULL;
        HL_TRY(make_test(pruner, operands->items[i], &operand, err));
        if (operand) {
            HL_APPEND(pruner->arena, &junction->operands, operand);
        }
    }
    *made = junction->operands.count >= (is_or ? operands->count : 1) ? junction : NULL;
    return HL_OK;
}

static HlStatus make_test(const Pruner *pruner, const HlExpression *condition, Test **test,
                          HlError *err) {
    if (hl_expression_reads_only(condition, &pruner->symbols) &&
        !hl_expression_is_pinned(condition)) {
        *test = HL_NEW(pruner->arena, Test);
        return hl_evaluator_new(pruner->arena, condition, &pruner->symbols, &(*test)->evaluator,
                                err);
    }
    bool is_or = hl_expression_has_form(condition, HL_FORM_OR);
    return is_or || hl_expression_has_form(condition, HL_FORM_AND)
               ? make_junction(pruner, &condition->arguments, is_or, test, err)
               : HL_OK;
}

/* Clears the bits of the rows that fail. An error rules nothing out: the scan will meet it again,
 * if a row gets that far. */
static void apply_test(const Test *test, const HlBatch *batch, bool null_passes, uint64_t *kept,
                       HlArena *scratch) {
    size_t count = batch->row_count;
    HlError ignored;
    HlVector result;
    if (test->evaluator && hl_evaluate(test->evaluator, batch, hl_select_all(count), scratch,
                                       &result, &ignored) == HL_OK) {
        for (size_t row = 0; row < count; row++) {
            HlCell cell = hl_vector_cell(&result, row);
            if (hl_cell_is_null(cell) ? !null_passes : !hl_cell_boolean(cell)) {
                hl_bit_clear(kept, row);
            }
        }
    }
    uint64_t *any = test->is_or ? hl_arena_allocate_zeroed(scratch, hl_bits_size(count)) : NULL;
    for (size_t i = 0; i < test->operands.count; i++) {
        uint64_t *passed = any ? hl_arena_copy(scratch, kept, hl_bits_size(count)) : kept;
        apply_test(test->operands.items[i], batch, null_passes, passed, scratch);
        for (size_t word = 0; any && word < hl_bits_word_count(count); word++) {
            any[word] |= passed[word];
        }
    }
    if (any) {
        hl_bits_intersect(kept, any, count);
    }
}

static HlStatus test_partitions(const Pruner *pruner, const Test *test,
                                const HlEnvironment *environment, const HlPartition *partitions,
                                size_t count, uint64_t *kept, HlArena *scratch, HlError *err) {
    HlBatch batch = hl_batch_new(scratch, pruner->columns.count, count);
    for (size_t i = 0; i < batch.column_count; i++) {
        HL_TRY(hl_partition_column(partitions, count, pruner->table, pruner->columns.items[i],
                                   environment, scratch, &batch.columns[i], err));
    }
    memset(kept, 0xFF, hl_bits_size(count));
    apply_test(test, &batch, false, kept, scratch);

    /* Hive's pruner takes the default partition of a text column for NULL too, so that IS NOT NULL
     * leaves it out although its rows show a name. */
    bool has_default = false;
    for (size_t i = 0; i < batch.column_count; i++) {
        batch.columns[i] = hl_vector_flatten(&batch.columns[i], count, scratch);
        for (size_t row = 0; row < count; row++) {
            if (hl_text_equals(partitions[row].values[pruner->columns.items[i]],
                               HL_DEFAULT_PARTITION)) {
                hl_vector_set_null(&batch.columns[i], row);
                has_default = true;
            }
        }
    }
    if (has_default) {
        apply_test(test, &batch, true, kept, scratch);
    }
    return HL_OK;
}

/* For each STRING partition column, the text that a condition says it equals, or null. Other types
 * have several spellings. */
static const char **required_values(const Pruner *pruner, const HlExpressionList *conditions) {
    const char **values =
        HL_NEW_ARRAY(pruner->arena, const char *, pruner->table->partition_columns.count);
    for (size_t i = 0; i < conditions->count; i++) {
        const HlExpression *condition = conditions->items[i];
        bool is_equality = condition->kind == HL_EXPRESSION_CALL &&
                           (condition->binding->flags & HL_FUNCTION_EQUALITY) &&
                           condition->arguments.count == 2;
        for (size_t side = 0; is_equality && side < 2; side++) {
            const HlExpression *column = condition->arguments.items[side];
            const HlExpression *value = condition->arguments.items[!side];
            size_t found = column->kind == HL_EXPRESSION_COLUMN
                               ? hl_symbols_find(&pruner->symbols, column->symbol)
                               : HL_NOT_FOUND;
            if (found != HL_NOT_FOUND && column->type->kind == HL_STRING &&
                value->kind == HL_EXPRESSION_CONSTANT &&
                !hl_cell_is_null(hl_vector_cell(&value->constant, 0))) {
                values[pruner->columns.items[found]] = hl_partition_value_of(
                    pruner->arena, hl_cell_string(hl_vector_cell(&value->constant, 0)));
            }
        }
    }
    return values;
}

static HlStatus check_strict_mode(const HlEnvironment *environment, const HlTable *table,
                                  HlError *err) {
    bool is_strict =
        hl_environment_is_strict(environment, "hive.strict.checks.no.partition.filter", false);
    /* Without the optimizer, no condition reaches a scan. */
    if (!is_strict || !environment->options.optimize) {
        return HL_OK;
    }
    return hl_fail(err, HL_ERROR_SEMANTIC,
                   "No partition predicate for table %s. Add a condition on %s, or turn off "
                   "hive.mapred.mode=strict and hive.strict.checks.no.partition.filter",
                   table->name, table->partition_columns.items[0].name);
}

HlStatus hl_prune_partitions(HlCatalog *catalog, HlPlanner *planner, const HlScan *scan,
                             HlPartitionList *partitions, HlError *err) {
    const HlTable *table = scan->table;
    Pruner pruner = {.arena = planner->arena, .table = table};
    for (size_t i = 0; i < scan->columns.count; i++) {
        size_t column = scan->columns.items[i].position - table->columns.count;
        if (column < table->partition_columns.count) {
            HL_APPEND(pruner.arena, &pruner.symbols, scan->columns.items[i].symbol);
            HL_APPEND(pruner.arena, &pruner.columns, column);
        }
    }
    Test *test = NULL;
    HL_TRY(make_junction(&pruner, &scan->conditions, false, &test, err));
    HL_TRY(hl_catalog_list_partitions_under(catalog, pruner.arena, table,
                                            required_values(&pruner, &scan->conditions), partitions,
                                            err));
    if (!test) {
        return check_strict_mode(planner->environment, table, err);
    }

    HlArena *scratch = hl_arena_new_child(pruner.arena);
    size_t kept_count = 0;
    for (size_t first = 0; first < partitions->count; first += HL_BATCH_ROWS) {
        uint64_t kept[HL_BATCH_ROWS / 64];
        size_t count = hl_min(partitions->count - first, HL_BATCH_ROWS);
        hl_arena_reset(scratch);
        HL_TRY(test_partitions(&pruner, test, planner->environment, &partitions->items[first],
                               count, kept, scratch, err));
        for (size_t i = 0; i < count; i++) {
            if (hl_bit_get(kept, i)) {
                partitions->items[kept_count++] = partitions->items[first + i];
            }
        }
    }
    partitions->count = kept_count;
    return HL_OK;
}
