/* Pipelines: a source, cut into numbered morsels, and the operators that its batches flow through.
 *
 * Each thread drives a stream of its own over the pipeline, a morsel at a time. An operator never
 * calls its neighbours. One that needs all of its input first, such as a sort, drains that input's
 * pipeline into a sink while it is being prepared, and is then the source of the next. */
#pragma once

#include "exec/execution.h"

/* One thread's share of the work. */
typedef struct HlTask {
    HlExecution *execution;
    HlArena *arena; /* Lasts as long as the execution. */
    size_t index;
    size_t count; /* Of the tasks that share the work. */
    bool is_calling_thread;
    const atomic_bool *is_abandoned;
} HlTask;

typedef struct HlStep {
    size_t morsel;
    const HlBatch *input; /* Null for a source, and in `finish`. */
    bool is_resumed;      /* The last step over this input or morsel said that it had more. */
    HlArena *scratch;     /* Emptied before each step. */

    HlBatch output; /* Borrowed until the operator's next step. It may have no rows. */
    bool has_more;  /* Step again before giving it anything new. */
    bool is_done;   /* It wants no more input. */
} HlStep;

typedef struct HlOperatorDef HlOperatorDef;

typedef struct HlOperator {
    const HlOperatorDef *def;
    const HlPlan *plan;
    void *shared;
} HlOperator;

typedef struct HlPipeline {
    HlExecution *execution;
    HL_LIST(HlOperator) operators; /* The source first. */
    size_t morsel_count;
    bool is_serial; /* It must run in order, on the calling thread. */
    bool calls_host;
} HlPipeline;

struct HlOperatorDef {
    bool is_auxiliary;  /* Its output is not that of its plan node. */
    size_t shared_size; /* Both start as zeros. */
    size_t state_size;
    /* Once, on the calling thread, with an empty pipeline: makes it the one that the operator goes
     * at the end of. If null, that is the pipeline of its input. */
    HlStatus (*prepare)(const HlOperator *self, HlPipeline *pipeline, HlError *err);
    HlStatus (*open)(const HlOperator *self, HlTask *task, void *state, HlError *err);
    /* Null if `prepare` adds other operators in its place. */
    HlStatus (*process)(void *state, HlStep *step, HlError *err);
    /* Optional: gives last rows, once its task has no more input. */
    HlStatus (*finish)(void *state, HlStep *step, HlError *err);
};

/* A position is a morsel's number over a row's number within it. */
enum { HL_POSITION_ROW_BITS = 40 };

typedef struct HlSinkDef {
    size_t state_size;
    HlStatus (*open)(void *shared, HlTask *task, void *state, HlError *err);
    /* `position` orders the batch's first row among all the pipeline's rows. */
    HlStatus (*consume)(void *state, const HlBatch *batch, uint64_t position, HlArena *scratch,
                        HlError *err);
    HlStatus (*finish)(void *state, HlError *err); /* Optional; on the task's thread. */
} HlSinkDef;

typedef HL_LIST(void *) HlStateList;

HlStatus hl_pipeline_build(HlExecution *execution, const HlPlan *plan, HlPipeline *pipeline,
                           HlError *err);
/* Makes what is added from now on run in order on the calling thread, fed by the other threads. */
void hl_pipeline_serialize(HlPipeline *pipeline);
/* Serializes it if functions with these flags need that. */
void hl_pipeline_accommodate(HlPipeline *pipeline, unsigned function_flags);
size_t hl_pipeline_task_count(const HlPipeline *pipeline);
/* Runs it to the end, and gives each task's state of the sink. */
HlStatus hl_pipeline_drain(const HlPipeline *pipeline, const HlSinkDef *sink, void *shared,
                           HlStateList *states, HlError *err);

HlStatus hl_cursor_start(const HlPipeline *pipeline, HlCursor **cursor, HlError *err);

/* An `open` for an operator whose state is only a pointer to what is shared. */
HlStatus hl_operator_keep_shared(const HlOperator *self, HlTask *task, void *state, HlError *err);

/* ---- Tasks ---- */

HlTask *hl_task_new(HlExecution *execution, size_t index, size_t count,
                    const atomic_bool *is_abandoned);
/* Between batches: fails if the work is no longer wanted. */
HlStatus hl_task_check(const HlTask *task, HlError *err);
/* Runs `work` once for each of `count` tasks, the first of them on the calling thread. */
HlStatus hl_run_tasks(HlExecution *execution, size_t count,
                      HlStatus (*work)(void *context, HlTask *task, HlError *err), void *context,
                      HlError *err);

/* ---- Streams ---- */

typedef struct HlStream HlStream;

HlStatus hl_stream_new(const HlPipeline *pipeline, HlTask *task, HlStream **stream, HlError *err);
/* A number past the last morsel starts the operators' `finish` steps. Each stream takes one such.
 */
void hl_stream_start(HlStream *stream, size_t morsel);
/* No rows means the end of that morsel. */
HlStatus hl_stream_next(HlStream *stream, HlBatch *batch, HlError *err);
/* Whether some operator wants no more input, so that further morsels are pointless. */
bool hl_stream_is_done(const HlStream *stream);

/* The batch's columns at `positions`, for the selected rows. */
HlBatch hl_batch_pick(const HlBatch *batch, const size_t *positions, size_t count, HlSelection rows,
                      HlArena *arena);
