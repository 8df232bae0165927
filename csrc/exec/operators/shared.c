/* Reads the rows of a shared plan, which the first reader to be prepared runs into a spool. */
#include "exec/operators/operators.h"
#include "exec/spool.h"

enum { MORSEL_BATCHES = 16 };

typedef struct {
    const HlPlan *plan;
    const size_t *positions;
    size_t next_batch;
} SharedState;

/* Its operators' memory is freed as soon as its rows are in the spool. */
static HlStatus run_source(HlExecution *reader, HlSharedPlan *source, HlError *err) {
    HlExecution *whole = reader->outer ? reader->outer : reader;
    HlSpool *spool =
        hl_spool_new_roomy(whole->arena, hl_symbols_types(whole->arena, &source->plan->output));
    HlExecution *run = HL_NEW(reader->arena, HlExecution);
    *run = (HlExecution){.arena = hl_arena_new_child(reader->arena),
                         .environment = reader->environment,
                         .warehouse = reader->warehouse,
                         .preparing = reader->preparing,
                         .outer = whole};
    HlCursor *cursor = NULL;
    source->rows = spool;
    HL_TRY(hl_cursor_open(run, source->plan, &cursor, err));
    for (;;) {
        HlBatch batch;
        HL_TRY(hl_cursor_next(cursor, &batch, err));
        if (batch.row_count == 0) {
            hl_arena_reset(run->arena);
            return HL_OK;
        }
        HL_TRY(hl_spool_add(spool, &batch, err));
    }
}

static HlStatus shared_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    HlSharedPlan *source = self->plan->shared.source;
    if (!source->rows) {
        HL_TRY(run_source(pipeline->execution, source, err));
    }
    pipeline->morsel_count = (hl_spool_batch_count(source->rows) + MORSEL_BATCHES - 1) /
                             MORSEL_BATCHES;
    return HL_OK;
}

static HlStatus shared_open(const HlOperator *self, HlTask *task, void *state, HlError *) {
    const HlPlan *plan = self->plan;
    *(SharedState *)state =
        (SharedState){.plan = plan,
                      .positions = hl_symbols_positions(task->arena, &plan->shared.symbols,
                                                        &plan->shared.source->plan->output)};
    return HL_OK;
}

static HlStatus shared_process(void *state, HlStep *step, HlError *err) {
    SharedState *shared = state;
    const HlSpool *spool = shared->plan->shared.source->rows;
    size_t index = step->is_resumed ? shared->next_batch : step->morsel * MORSEL_BATCHES;
    shared->next_batch = index + 1;
    step->has_more = shared->next_batch % MORSEL_BATCHES != 0 &&
                     shared->next_batch < hl_spool_batch_count(spool);
    HlBatch batch;
    HL_TRY(hl_spool_read(spool, index, step->scratch, &batch, err));
    step->output = hl_batch_pick(&batch, shared->positions, shared->plan->output.count,
                                 hl_select_all(batch.row_count), step->scratch);
    return HL_OK;
}

const HlOperatorDef hl_shared_operator = {
    .state_size = sizeof(SharedState),
    .prepare = shared_prepare,
    .open = shared_open,
    .process = shared_process,
};
