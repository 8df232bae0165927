#include "eval/evaluator.h"
#include "exec/operators/operators.h"

static HlStatus project_open(const HlOperator *self, HlTask *task, void *state, HlError *err) {
    return hl_evaluators_new(task->arena, &self->plan->expressions,
                             &hl_plan_input(self->plan)->output, state, err);
}

static HlStatus project_process(void *state, HlStep *step, HlError *err) {
    const HlEvaluatorList *evaluators = state;
    size_t row_count = step->input->row_count;
    step->output = hl_batch_new(step->scratch, evaluators->count, row_count);
    for (size_t i = 0; i < evaluators->count; i++) {
        HL_TRY(hl_evaluate(evaluators->items[i], step->input, hl_select_all(row_count),
                           step->scratch, &step->output.columns[i], err));
    }
    return HL_OK;
}

const HlOperatorDef hl_project_operator = {
    .state_size = sizeof(HlEvaluatorList),
    .open = project_open,
    .process = project_process,
};
