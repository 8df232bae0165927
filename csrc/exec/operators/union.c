/* A source whose morsels are those of its inputs' pipelines, one input after another. */
#include "exec/operators/operators.h"

typedef struct {
    HlPipeline pipeline;
    size_t first_morsel;
    const size_t *positions;
} Arm;

typedef struct {
    const Arm *arms;
    size_t arm_count;
    size_t column_count;
    HlTask *task;
    HlStream **streams; /* Each is opened on first use. */
    size_t current;
} UnionState;

static HlStatus union_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    const HlPlan *plan = self->plan;
    HlArena *arena = pipeline->execution->arena;
    Arm *arms = *(Arm **)self->shared = HL_NEW_ARRAY(arena, Arm, plan->inputs.count);
    for (size_t i = 0; i < plan->inputs.count; i++) {
        HL_TRY(
            hl_pipeline_build(pipeline->execution, plan->inputs.items[i], &arms[i].pipeline, err));
        arms[i].positions =
            hl_symbols_positions(arena, &plan->output, &plan->inputs.items[i]->output);
        pipeline->is_serial |= arms[i].pipeline.is_serial;
        pipeline->calls_host |= arms[i].pipeline.calls_host;
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        if (pipeline->is_serial) {
            hl_pipeline_serialize(&arms[i].pipeline);
        }
        arms[i].first_morsel = pipeline->morsel_count;
        pipeline->morsel_count += arms[i].pipeline.morsel_count;
    }
    return HL_OK;
}

static HlStatus union_open(const HlOperator *self, HlTask *task, void *state, HlError *) {
    size_t count = self->plan->inputs.count;
    *(UnionState *)state = (UnionState){.arms = *(Arm **)self->shared,
                                        .arm_count = count,
                                        .column_count = self->plan->output.count,
                                        .task = task,
                                        .streams = HL_NEW_ARRAY(task->arena, HlStream *, count)};
    return HL_OK;
}

static HlStatus start_arm(UnionState *state, size_t morsel, HlError *err) {
    HlStream **stream = &state->streams[state->current];
    if (!*stream) {
        HL_TRY(hl_stream_new(&state->arms[state->current].pipeline, state->task, stream, err));
    }
    hl_stream_start(*stream, morsel);
    return HL_OK;
}

static HlStatus pass_on(const UnionState *state, HlStep *step, HlError *err) {
    HlBatch batch;
    HL_TRY(hl_stream_next(state->streams[state->current], &batch, err));
    step->has_more = batch.row_count > 0;
    if (step->has_more) {
        step->output = hl_batch_pick(&batch, state->arms[state->current].positions,
                                     state->column_count, hl_select_all(batch.row_count),
                                     step->scratch);
    }
    return HL_OK;
}

/* A task is given its morsels in rising order. */
static HlStatus union_process(void *opaque, HlStep *step, HlError *err) {
    UnionState *state = opaque;
    if (!step->is_resumed) {
        while (state->current + 1 < state->arm_count &&
               state->arms[state->current + 1].first_morsel <= step->morsel) {
            state->current++;
        }
        HL_TRY(start_arm(state, step->morsel - state->arms[state->current].first_morsel, err));
    }
    return pass_on(state, step, err);
}

/* Every task finishes every input, since an operator may be counting them. */
static HlStatus union_finish(void *opaque, HlStep *step, HlError *err) {
    UnionState *state = opaque;
    if (!step->is_resumed) {
        state->current = 0;
        HL_TRY(start_arm(state, SIZE_MAX, err));
    }
    HL_TRY(pass_on(state, step, err));
    if (step->has_more || state->current + 1 == state->arm_count) {
        return HL_OK;
    }
    step->has_more = true;
    state->current++;
    return start_arm(state, SIZE_MAX, err);
}

const HlOperatorDef hl_union_operator = {
    .shared_size = sizeof(Arm *),
    .state_size = sizeof(UnionState),
    .prepare = union_prepare,
    .open = union_open,
    .process = union_process,
    .finish = union_finish,
};
