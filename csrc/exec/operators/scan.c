/* Reads a table. A column is converted only when it is first needed, and only for the rows that
 * the conditions so far have kept. */
#include "eval/evaluator.h"
#include "exec/operators/operators.h"
#include "storage/table_reader.h"

enum { ROWS_FOR_EACH_ENTRY = 4 };

typedef struct {
    const HlPlan *plan;
    HlTableReader *reader;
    HlEvaluatorList conditions;
    size_t *first_use; /* For each scan column: the first condition to read it, or their count. */
    size_t *subjects;  /* For each condition: the one column that decides it, or HL_NOT_FOUND. */
    const size_t *output_positions;
} ScanState;

static HlStatus scan_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *) {
    HlExecution *execution = pipeline->execution;
    HlScan *node = self->shared; /* The plan's, with the conditions that joins have added. */
    HlExpressionList *conditions = &node->conditions;
    *node = self->plan->scan;
    *conditions = (HlExpressionList){0};
    for (size_t i = 0; i < self->plan->scan.conditions.count; i++) {
        HL_APPEND(execution->arena, conditions, self->plan->scan.conditions.items[i]);
    }
    for (size_t i = 0; i < execution->scan_filters.count; i++) {
        if (execution->scan_filters.items[i].scan == self->plan) {
            HL_APPEND(execution->arena, conditions, execution->scan_filters.items[i].condition);
        }
    }
    pipeline->morsel_count = hl_table_files_morsel_count(self->plan->scan.files);
    pipeline->is_serial = hl_table_files_need_one_thread(self->plan->scan.files);
    return HL_OK;
}

static HlStatus scan_open(const HlOperator *self, HlTask *task, void *state, HlError *err) {
    ScanState *scan = state;
    const HlScan *node = self->shared;
    const HlExpressionList *conditions = &node->conditions;
    HlSymbolList symbols = {0};
    scan->plan = self->plan;
    scan->first_use = HL_NEW_ARRAY(task->arena, size_t, node->columns.count);
    for (size_t i = 0; i < node->columns.count; i++) {
        HL_APPEND(task->arena, &symbols, node->columns.items[i].symbol);
        scan->first_use[i] = conditions->count;
    }
    scan->subjects = HL_NEW_ARRAY(task->arena, size_t, conditions->count);
    for (size_t stage = conditions->count; stage-- > 0;) {
        HlSymbolList read = {0};
        hl_expression_collect_symbols(task->arena, conditions->items[stage], &read);
        for (size_t i = 0; i < read.count; i++) {
            scan->first_use[hl_symbols_find(&symbols, read.items[i])] = stage;
        }
        scan->subjects[stage] = read.count == 1 &&
                                        !hl_expression_is_pinned(conditions->items[stage])
                                    ? hl_symbols_find(&symbols, read.items[0])
                                    : HL_NOT_FOUND;
    }
    scan->output_positions = hl_symbols_positions(task->arena, &self->plan->output, &symbols);
    HL_TRY(hl_evaluators_new(task->arena, conditions, &symbols, &scan->conditions, err));
    return hl_table_reader_new(task->arena, node, &scan->reader, err);
}

/* A condition on a column with a small dictionary is tested once for each entry. */
static HlStatus test_entries(HlEvaluator *condition, HlBatch batch, HlVector *subject,
                             HlSelection *kept, HlArena *scratch, HlError *err) {
    HlSelection entries = hl_select_all(batch.row_count = subject->capacity);
    subject->encoding = HL_FLAT;
    HL_TRY(hl_evaluate_condition(condition, &batch, &entries, scratch, err));
    subject->encoding = HL_DICTIONARY;
    if (!entries.rows) {
        return HL_OK;
    }
    bool *is_kept = HL_NEW_ARRAY(scratch, bool, subject->capacity);
    for (size_t i = 0; i < entries.count; i++) {
        is_kept[entries.rows[i]] = true;
    }
    const uint32_t *indices = subject->indices;
    uint32_t *rows = hl_arena_allocate(scratch, kept->count * sizeof *rows);
    size_t count = 0;
    for (size_t i = 0, end = entries.count > 0 ? kept->count : 0; i < end; i++) {
        rows[count] = (uint32_t)i;
        count += is_kept[indices[i]];
    }
    *kept = (HlSelection){count < kept->count ? rows : NULL, count};
    return HL_OK;
}

static HlStatus test_rows(const ScanState *scan, size_t stage, const HlBatch *batch,
                          HlSelection *kept, HlArena *scratch, HlError *err) {
    HlEvaluator *condition = scan->conditions.items[stage];
    HlVector *subject =
        scan->subjects[stage] == HL_NOT_FOUND ? NULL : &batch->columns[scan->subjects[stage]];
    return subject && subject->encoding == HL_DICTIONARY &&
                   subject->capacity * ROWS_FOR_EACH_ENTRY <= kept->count
               ? test_entries(condition, *batch, subject, kept, scratch, err)
               : hl_evaluate_condition(condition, batch, kept, scratch, err);
}

/* `batch` holds the columns converted so far, and `rows` says where its rows are in the reader's.
 */
static HlStatus apply_condition(const ScanState *scan, size_t stage, HlBatch *batch,
                                HlSelection *rows, HlArena *scratch, HlError *err) {
    HlSelection kept = hl_select_all(rows->count);
    HL_TRY(test_rows(scan, stage, batch, &kept, scratch, err));
    if (!kept.rows) {
        return HL_OK;
    }
    for (size_t i = 0; i < batch->column_count; i++) {
        if (scan->first_use[i] <= stage) {
            batch->columns[i] = hl_vector_slice(&batch->columns[i], kept, scratch);
        }
    }
    *rows = hl_selection_narrow(*rows, kept, scratch);
    batch->row_count = rows->count;
    return HL_OK;
}

static HlStatus scan_process(void *state, HlStep *step, HlError *err) {
    ScanState *scan = state;
    const HlScan *node = &scan->plan->scan;
    HlSelection rows = {0};
    if (!step->is_resumed) {
        HL_TRY(hl_table_reader_start(scan->reader, step->morsel, err));
    }
    HL_TRY(hl_table_reader_next(scan->reader, step->scratch, &rows.count, err));
    step->has_more = rows.count > 0;
    HlBatch batch = hl_batch_new(step->scratch, node->columns.count, rows.count);
    for (size_t stage = 0; stage <= scan->conditions.count && rows.count > 0; stage++) {
        for (size_t i = 0; i < batch.column_count; i++) {
            if (scan->first_use[i] == stage) {
                HL_TRY(hl_table_reader_column(scan->reader, node->columns.items[i].position, rows,
                                              step->scratch, &batch.columns[i], err));
            }
        }
        if (stage < scan->conditions.count) {
            HL_TRY(apply_condition(scan, stage, &batch, &rows, step->scratch, err));
        }
    }
    if (rows.count > 0) {
        step->output = hl_batch_pick(&batch, scan->output_positions, scan->plan->output.count,
                                     hl_select_all(rows.count), step->scratch);
    }
    return HL_OK;
}

const HlOperatorDef hl_scan_operator = {
    .shared_size = sizeof(HlScan),
    .state_size = sizeof(ScanState),
    .prepare = scan_prepare,
    .open = scan_open,
    .process = scan_process,
};
