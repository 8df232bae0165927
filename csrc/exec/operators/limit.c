#include "exec/operators/operators.h"

typedef struct {
    size_t to_skip;
    size_t to_give;
    const size_t *positions;
    size_t column_count;
} LimitState;

static HlStatus limit_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    HL_TRY(hl_pipeline_build(pipeline->execution, hl_plan_input(self->plan), pipeline, err));
    hl_pipeline_serialize(pipeline);
    return HL_OK;
}

static HlStatus limit_open(const HlOperator *self, HlTask *task, void *state, HlError *) {
    const HlPlan *plan = self->plan;
    *(LimitState *)state =
        (LimitState){plan->limit.offset, plan->limit.count,
                     hl_symbols_positions(task->arena, &plan->output, &hl_plan_input(plan)->output),
                     plan->output.count};
    return HL_OK;
}

static HlStatus limit_process(void *state, HlStep *step, HlError *) {
    LimitState *limit = state;
    size_t skipped = hl_min(limit->to_skip, step->input->row_count);
    HlSelection rows = hl_select_range(
        skipped, hl_min(limit->to_give, step->input->row_count - skipped), step->scratch);
    limit->to_skip -= skipped;
    limit->to_give -= rows.count;
    step->output =
        hl_batch_pick(step->input, limit->positions, limit->column_count, rows, step->scratch);
    step->is_done = limit->to_give == 0;
    return HL_OK;
}

const HlOperatorDef hl_limit_operator = {
    .state_size = sizeof(LimitState),
    .prepare = limit_prepare,
    .open = limit_open,
    .process = limit_process,
};
