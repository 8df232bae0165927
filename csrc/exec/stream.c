/* The driver, which moves batches from each operator to the next. */
#include "exec/pipeline.h"

typedef struct {
    const HlOperatorDef *def;
    void *state;
    HlStep step;
    HlMeter *meter;
} Stage;

struct HlStream {
    const HlPipeline *pipeline;
    HlTask *task;
    Stage *stages;
    size_t stage_count;
    size_t morsel;
    size_t first_open; /* The stages before it have nothing more to give, or no one to take it. */
    size_t next_to_finish; /* The stage count, until the last morsel is over. */
};

HlStatus hl_stream_new(const HlPipeline *pipeline, HlTask *task, HlStream **created, HlError *err) {
    size_t count = pipeline->operators.count;
    HlStream *stream = *created = HL_NEW(task->arena, HlStream);
    *stream = (HlStream){.pipeline = pipeline,
                         .task = task,
                         .stages = HL_NEW_ARRAY(task->arena, Stage, count),
                         .stage_count = count,
                         .next_to_finish = count};
    for (size_t i = 0; i < count; i++) {
        const HlOperator *self = &pipeline->operators.items[i];
        Stage *stage = &stream->stages[i];
        *stage = (Stage){self->def,
                         hl_arena_allocate_zeroed(task->arena, self->def->state_size),
                         {.scratch = hl_arena_new_child(task->arena)},
                         self->plan ? self->plan->meter : NULL};
        HL_TRY(self->def->open(self, task, stage->state, err));
    }
    return HL_OK;
}

/* Makes a stage due for a first step, over `input`. */
static void give(HlStream *stream, size_t stage, const HlBatch *input) {
    HlStep *step = &stream->stages[stage].step;
    *step = (HlStep){
        .morsel = stream->morsel, .input = input, .scratch = step->scratch, .has_more = true};
}

void hl_stream_start(HlStream *stream, size_t morsel) {
    const HlHost *host = stream->task->execution->environment->host;
    size_t morsel_count = stream->pipeline->morsel_count;
    if (host->note_progress && morsel_count > 1 && morsel < morsel_count) {
        host->note_progress(host->context, (double)morsel / (double)morsel_count);
    }
    stream->morsel = morsel;
    if (morsel < morsel_count) {
        give(stream, 0, NULL);
    } else {
        stream->next_to_finish = stream->first_open;
    }
}

bool hl_stream_is_done(const HlStream *stream) { return stream->first_open > 0; }

/* The last stage that is due goes first, since those before it own the batch that it is reading. */
static bool find_due_stage(HlStream *stream, size_t *stage) {
    for (*stage = stream->stage_count; (*stage)-- > stream->first_open;) {
        if (stream->stages[*stage].step.has_more) {
            return true;
        }
    }
    for (*stage = hl_max(stream->next_to_finish, stream->first_open); *stage < stream->stage_count;
         ++*stage) {
        if (stream->stages[*stage].def->finish) {
            stream->next_to_finish = *stage + 1;
            give(stream, *stage, NULL);
            return true;
        }
    }
    return false;
}

static HlStatus take_step(HlStream *stream, size_t index, HlError *err) {
    Stage *stage = &stream->stages[index];
    HlStep *step = &stage->step;
    bool is_finishing = !step->input && stream->morsel >= stream->pipeline->morsel_count;
    hl_arena_reset(step->scratch);
    step->output.row_count = 0;
    step->has_more = false;
    int64_t start = hl_meter_start(stage->meter);
    HL_TRY((is_finishing ? stage->def->finish : stage->def->process)(stage->state, step, err));
    hl_meter_stop(stage->meter, start, stage->def->is_auxiliary ? 0 : step->output.row_count);
    step->is_resumed = true;
    if (step->is_done) {
        stream->first_open = index + 1;
    }
    return HL_OK;
}

HlStatus hl_stream_next(HlStream *stream, HlBatch *batch, HlError *err) {
    for (size_t index = 0; find_due_stage(stream, &index);) {
        const HlStep *step = &stream->stages[index].step;
        if (!step->input || step->is_resumed) {
            HL_TRY(hl_task_check(stream->task, err));
        }
        HL_TRY(take_step(stream, index, err));
        if (step->output.row_count == 0) {
            continue;
        }
        if (index + 1 == stream->stage_count) {
            *batch = step->output;
            return HL_OK;
        }
        give(stream, index + 1, &step->output);
    }
    *batch = (HlBatch){0};
    return HL_OK;
}

HlBatch hl_batch_pick(const HlBatch *batch, const size_t *positions, size_t count, HlSelection rows,
                      HlArena *arena) {
    HlBatch picked = hl_batch_new(arena, count, rows.count);
    for (size_t i = 0; i < count; i++) {
        picked.columns[i] = hl_vector_slice(&batch->columns[positions[i]], rows, arena);
    }
    return picked;
}
