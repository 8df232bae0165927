/* Building pipelines from plans, and running them to a sink or a cursor. */
#include "exec/operators/operators.h"

static const HlOperatorDef *const operators[] = {
    [HL_PLAN_SCAN] = &hl_scan_operator,           [HL_PLAN_VALUES] = &hl_values_operator,
    [HL_PLAN_FILTER] = &hl_filter_operator,       [HL_PLAN_PROJECT] = &hl_project_operator,
    [HL_PLAN_AGGREGATE] = &hl_aggregate_operator, [HL_PLAN_SORT] = &hl_sort_operator,
    [HL_PLAN_LIMIT] = &hl_limit_operator,         [HL_PLAN_SHARED] = &hl_shared_operator,
    [HL_PLAN_EXPAND] = &hl_expand_operator,       [HL_PLAN_UNNEST] = &hl_unnest_operator,
    [HL_PLAN_TRANSFORM] = &hl_transform_operator, [HL_PLAN_JOIN] = &hl_join_operator,
    [HL_PLAN_UNION] = &hl_union_operator,         [HL_PLAN_WINDOW] = &hl_window_operator,
    [HL_PLAN_MEMORY] = &hl_memory_operator,
};

void hl_pipeline_accommodate(HlPipeline *pipeline, unsigned function_flags) {
    if (function_flags & HL_FUNCTION_CALLING_THREAD) {
        hl_pipeline_serialize(pipeline);
        pipeline->calls_host = true;
    }
}

static HlStatus prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    HlExecution *execution = pipeline->execution;
    HlMeter *outer = execution->preparing;
    HlMeter *meter = execution->preparing = self->plan->meter;
    int64_t start = hl_meter_start(meter);
    HlStatus status = self->def->prepare(self, pipeline, err);
    hl_meter_stop(meter, start, 0);
    execution->preparing = outer;
    return status;
}

static const HlOperatorDef *operator_of(const HlPlan *plan) {
    if (plan->kind == HL_PLAN_WINDOW && hl_window_wants_first_rows(&plan->window)) {
        return &hl_first_rows_operator;
    }
    return plan->kind == HL_PLAN_RECEIVE ? plan->receive.def : operators[plan->kind];
}

HlStatus hl_pipeline_build(HlExecution *execution, const HlPlan *plan, HlPipeline *pipeline,
                           HlError *err) {
    const HlOperatorDef *def = operator_of(plan);
    HlOperator self = {def, plan, hl_arena_allocate_zeroed(execution->arena, def->shared_size)};
    *pipeline = (HlPipeline){.execution = execution};
    if (def->prepare) {
        HL_TRY(prepare(&self, pipeline, err));
    } else {
        HL_TRY(hl_pipeline_build(execution, hl_plan_input(plan), pipeline, err));
        hl_pipeline_accommodate(pipeline, hl_plan_flags(plan));
    }
    if (def->process) {
        HL_APPEND(execution->arena, &pipeline->operators, self);
    }
    return HL_OK;
}

HlStatus hl_operator_keep_shared(const HlOperator *self, HlTask *, void *state, HlError *) {
    *(void **)state = self->shared;
    return HL_OK;
}

size_t hl_pipeline_task_count(const HlPipeline *pipeline) {
    return pipeline->is_serial
               ? 1
               : hl_max(1, hl_min(pipeline->morsel_count,
                                  pipeline->execution->environment->options.thread_count));
}

/* ---- Draining into a sink ---- */

typedef struct {
    const HlPipeline *pipeline;
    const HlSinkDef *sink;
    void *shared;
    void **states;
    atomic_size_t next_morsel;
} Drain;

static HlStatus drain_task(void *context, HlTask *task, HlError *err) {
    Drain *drain = context;
    void *state = drain->states[task->index] =
        hl_arena_allocate_zeroed(task->arena, drain->sink->state_size);
    HlArena *scratch = hl_arena_new_child(task->arena);
    HlStream *stream = NULL;
    HL_TRY(drain->sink->open(drain->shared, task, state, err));
    HL_TRY(hl_stream_new(drain->pipeline, task, &stream, err));
    for (bool is_last = false; !is_last;) {
        size_t morsel = hl_stream_is_done(stream) ? drain->pipeline->morsel_count
                                                  : drain->next_morsel++;
        is_last = morsel >= drain->pipeline->morsel_count;
        hl_stream_start(stream, morsel);
        HlBatch batch;
        for (uint64_t position = (uint64_t)morsel << HL_POSITION_ROW_BITS;;
             position += batch.row_count) {
            HL_TRY(hl_stream_next(stream, &batch, err));
            if (batch.row_count == 0) {
                break;
            }
            hl_arena_reset(scratch);
            HL_TRY(drain->sink->consume(state, &batch, position, scratch, err));
        }
    }
    return drain->sink->finish ? drain->sink->finish(state, err) : HL_OK;
}

HlStatus hl_pipeline_drain(const HlPipeline *pipeline, const HlSinkDef *sink, void *shared,
                           HlStateList *states, HlError *err) {
    size_t count = hl_pipeline_task_count(pipeline);
    *states = (HlStateList){HL_NEW_ARRAY(pipeline->execution->arena, void *, count), count, count};
    Drain drain = {
        .pipeline = hl_arena_copy(pipeline->execution->arena, pipeline, sizeof *pipeline),
        .sink = sink,
        .shared = shared,
        .states = states->items};
    return hl_run_tasks(pipeline->execution, count, drain_task, &drain, err);
}

/* ---- Cursors ---- */

struct HlCursor {
    HlPipeline pipeline;
    HlStream *stream;
    size_t morsel;
};

HlStatus hl_cursor_open(HlExecution *execution, const HlPlan *plan, HlCursor **opened,
                        HlError *err) {
    HlPipeline pipeline;
    HL_TRY(hl_pipeline_build(execution, plan, &pipeline, err));
    return hl_cursor_start(&pipeline, opened, err);
}

HlStatus hl_cursor_start(const HlPipeline *pipeline, HlCursor **started, HlError *err) {
    HlExecution *execution = pipeline->execution;
    HlCursor *cursor = *started = HL_NEW(execution->arena, HlCursor);
    cursor->pipeline = *pipeline;
    hl_pipeline_serialize(&cursor->pipeline);
    HlTask *task = hl_task_new(execution, 0, 1, NULL);
    task->is_calling_thread = true;
    HL_TRY(hl_stream_new(&cursor->pipeline, task, &cursor->stream, err));
    hl_stream_start(cursor->stream, 0);
    return HL_OK;
}

HlStatus hl_cursor_next(HlCursor *cursor, HlBatch *batch, HlError *err) {
    for (;;) {
        HL_TRY(hl_stream_next(cursor->stream, batch, err));
        if (batch->row_count > 0 || cursor->morsel >= cursor->pipeline.morsel_count) {
            return HL_OK;
        }
        cursor->morsel = hl_stream_is_done(cursor->stream) ? cursor->pipeline.morsel_count
                                                           : cursor->morsel + 1;
        hl_stream_start(cursor->stream, cursor->morsel);
    }
}

bool hl_cursor_calls_host(const HlCursor *cursor) { return cursor->pipeline.calls_host; }
