#include "eval/evaluator.h"
#include "exec/operators/operators.h"

static HlStatus project_open(const HlOperator *self, HlTask *task, void *state, HlError *err) {
    return hl_evaluators_new(task->arena, &self->plan->expressions,
                             &hl_plan_input(self->plan)->output, state, err);
}

static HlStatus project_process(void *state, HlStep *step, HlError *err) {
    return hl_evaluate_all(state, step->input, step->scratch, &step->output, err);
}

const HlOperatorDef hl_project_operator = {
    .state_size = sizeof(HlEvaluatorList),
    .open = project_open,
    .process = project_process,
};
