/* Reads a table. A column is converted only when it is first needed, and only for the rows that
 * the conditions so far have kept. */
#include "eval/evaluator.h"
#include "exec/operators/operators.h"
#include "storage/table_reader.h"

typedef struct {
    const HlPlan *plan;
    HlTableReader *reader;
    HlEvaluatorList conditions;
    size_t *first_use; /* For each scan column: the first condition to read it, or their count. */
    const size_t *output_positions;
} ScanState;

static HlStatus scan_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *) {
    HlExecution *execution = pipeline->execution;
    HlExpressionList *conditions = self->shared;
    for (size_t i = 0; i < self->plan->scan.conditions.count; i++) {
        HL_APPEND(execution->arena, conditions, self->plan->scan.conditions.items[i]);
    }
    for (size_t i = 0; i < execution->scan_filters.count; i++) {
        if (execution->scan_filters.items[i].scan == self->plan) {
            HL_APPEND(execution->arena, conditions, execution->scan_filters.items[i].condition);
        }
    }
    pipeline->morsel_count = hl_table_files_morsel_count(self->plan->scan.files);
    pipeline->is_serial = hl_table_files_need_calling_thread(self->plan->scan.files);
    return HL_OK;
}

static HlStatus scan_open(const HlOperator *self, HlTask *task, void *state, HlError *err) {
    ScanState *scan = state;
    const HlScan *node = &self->plan->scan;
    const HlExpressionList *conditions = self->shared;
    HlSymbolList symbols = {0};
    scan->plan = self->plan;
    scan->first_use = HL_NEW_ARRAY(task->arena, size_t, node->columns.count);
    for (size_t i = 0; i < node->columns.count; i++) {
        HL_APPEND(task->arena, &symbols, node->columns.items[i].symbol);
        scan->first_use[i] = conditions->count;
    }
    for (size_t stage = conditions->count; stage-- > 0;) {
        HlSymbolList read = {0};
        hl_expression_collect_symbols(task->arena, conditions->items[stage], &read);
        for (size_t i = 0; i < read.count; i++) {
            scan->first_use[hl_symbols_find(&symbols, read.items[i])] = stage;
        }
    }
    scan->output_positions = hl_symbols_positions(task->arena, &self->plan->output, &symbols);
    HL_TRY(hl_evaluators_new(task->arena, conditions, &symbols, &scan->conditions, err));
    return hl_table_reader_new(task->arena, node, &scan->reader, err);
}

/* `batch` holds the columns converted so far, and `rows` says where its rows are in the reader's.
 */
static HlStatus apply_condition(const ScanState *scan, size_t stage, HlBatch *batch,
                                HlSelection *rows, HlArena *scratch, HlError *err) {
    HlSelection kept = hl_select_all(rows->count);
    HL_TRY(hl_evaluate_condition(scan->conditions.items[stage], batch, &kept, scratch, err));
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
    .shared_size = sizeof(HlExpressionList),
    .state_size = sizeof(ScanState),
    .prepare = scan_prepare,
    .open = scan_open,
    .process = scan_process,
};
