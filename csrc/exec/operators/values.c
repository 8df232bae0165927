#include "eval/evaluator.h"
#include "exec/operators/operators.h"

typedef struct {
    const HlPlan *plan;
    size_t batch_rows;
    size_t next_row;
} ValuesState;

static HlStatus values_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *) {
    pipeline->morsel_count = 1;
    hl_pipeline_accommodate(pipeline, hl_plan_flags(self->plan));
    return HL_OK;
}

static HlStatus values_open(const HlOperator *self, HlTask *task, void *state, HlError *) {
    *(ValuesState *)state = (ValuesState){
        .plan = self->plan, .batch_rows = task->execution->environment->options.batch_rows};
    return HL_OK;
}

static HlStatus values_process(void *state, HlStep *step, HlError *err) {
    ValuesState *values = state;
    const HlPlan *plan = values->plan;
    size_t count = hl_min(values->batch_rows, plan->rows.count - values->next_row);
    step->output = hl_batch_new(step->scratch, plan->output.count, count);
    for (size_t i = 0; i < plan->output.count; i++) {
        step->output.columns[i] = hl_vector_new(step->scratch, plan->output.items[i]->type, count);
    }
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < plan->output.count; i++) {
            HlVector value;
            HL_TRY(hl_evaluate_once(
                step->scratch, plan->rows.items[values->next_row + row].items[i], &value, err));
            HL_TRY(hl_vector_set(&step->output.columns[i], row, (HlCell){&value, 0}, step->scratch,
                                 err));
        }
    }
    values->next_row += count;
    step->has_more = values->next_row < plan->rows.count;
    return HL_OK;
}

const HlOperatorDef hl_values_operator = {
    .state_size = sizeof(ValuesState),
    .prepare = values_prepare,
    .open = values_open,
    .process = values_process,
};
