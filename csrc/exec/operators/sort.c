/* Each task sorts the rows that it is given; the source then merges those runs. */
#include "exec/operators/operators.h"
#include "rows/sorter.h"

typedef struct {
    const HlPlan *plan;
    const HlRecordLayout *layout;
    const size_t *output_positions;
    const size_t *key_positions;
    HlOrder *orders;
    HL_LIST(HlSortRun *) runs;
    size_t batch_rows;
} Sort;

typedef struct {
    const Sort *sort;
    HlSortRun *run;
} SortState;

static HlStatus sink_open(void *shared, HlTask *task, void *state, HlError *) {
    const Sort *sort = shared;
    *(SortState *)state =
        (SortState){sort, hl_sort_run_new(task->arena, sort->layout, sort->orders,
                                          sort->plan->sort.keys.count, sort->plan->sort.limit)};
    return HL_OK;
}

static HlStatus sink_consume(void *state, const HlBatch *batch, uint64_t position, HlArena *scratch,
                             HlError *err) {
    const SortState *local = state;
    const Sort *sort = local->sort;
    HlSelection all = hl_select_all(batch->row_count);
    HlBatch keys =
        hl_batch_pick(batch, sort->key_positions, sort->plan->sort.keys.count, all, scratch);
    HlBatch rows =
        hl_batch_pick(batch, sort->output_positions, sort->plan->output.count, all, scratch);
    return hl_sort_run_add(local->run, keys.columns, &rows, position, scratch, err);
}

static HlStatus sink_finish(void *state, HlError *err) {
    return hl_sort_run_finish(((SortState *)state)->run, err);
}

static HlStatus sort_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    static const HlSinkDef sink = {sizeof(SortState), sink_open, sink_consume, sink_finish};
    HlArena *arena = pipeline->execution->arena;
    const HlPlan *plan = self->plan;
    const HlSymbolList *columns = &hl_plan_input(plan)->output;
    HlSymbolList keys = {0};
    Sort *sort = self->shared;
    sort->plan = plan;
    sort->orders = HL_NEW_ARRAY(arena, HlOrder, plan->sort.keys.count);
    for (size_t i = 0; i < plan->sort.keys.count; i++) {
        HL_APPEND(arena, &keys, plan->sort.keys.items[i].symbol);
        sort->orders[i] = plan->sort.keys.items[i].order;
    }
    sort->layout = hl_record_layout_new(arena, hl_symbols_types(arena, &plan->output), false);
    sort->output_positions = hl_symbols_positions(arena, &plan->output, columns);
    sort->key_positions = hl_symbols_positions(arena, &keys, columns);
    sort->batch_rows = pipeline->execution->environment->options.batch_rows;

    HlPipeline input;
    HlStateList states;
    HL_TRY(hl_pipeline_build(pipeline->execution, hl_plan_input(plan), &input, err));
    HL_TRY(hl_pipeline_drain(&input, &sink, sort, &states, err));
    for (size_t i = 0; i < states.count; i++) {
        HL_APPEND(arena, &sort->runs, ((SortState *)states.items[i])->run);
    }
    pipeline->morsel_count = 1;
    return HL_OK;
}

static HlStatus sort_open(const HlOperator *self, HlTask *, void *state, HlError *) {
    ((SortState *)state)->sort = self->shared;
    return HL_OK;
}

static HlStatus sort_process(void *state, HlStep *step, HlError *err) {
    const Sort *sort = ((SortState *)state)->sort;
    const char *records[HL_BATCH_ROWS];
    size_t count = hl_sort_runs_take(sort->runs.items, sort->runs.count, records, sort->batch_rows);
    step->output = hl_batch_new(step->scratch, sort->plan->output.count, count);
    step->has_more = count == sort->batch_rows;
    return hl_records_decode(sort->layout, records, count, step->scratch, step->output.columns,
                             err);
}

const HlOperatorDef hl_sort_operator = {
    .shared_size = sizeof(Sort),
    .state_size = sizeof(SortState),
    .prepare = sort_prepare,
    .open = sort_open,
    .process = sort_process,
};
