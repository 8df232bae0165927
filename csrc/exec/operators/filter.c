#include "eval/evaluator.h"
#include "exec/operators/operators.h"

typedef struct {
    HlEvaluatorList conditions;
    const size_t *positions;
    size_t column_count;
} FilterState;

static HlStatus filter_open(const HlOperator *self, HlTask *task, void *state, HlError *err) {
    FilterState *filter = state;
    const HlSymbolList *input = &hl_plan_input(self->plan)->output;
    filter->positions = hl_symbols_positions(task->arena, &self->plan->output, input);
    filter->column_count = self->plan->output.count;
    return hl_evaluators_new(task->arena, &self->plan->conditions, input, &filter->conditions, err);
}

static HlStatus filter_process(void *state, HlStep *step, HlError *err) {
    const FilterState *filter = state;
    HlSelection kept = hl_select_all(step->input->row_count);
    HL_TRY(hl_evaluate_conditions(&filter->conditions, step->input, &kept, step->scratch, err));
    step->output =
        hl_batch_pick(step->input, filter->positions, filter->column_count, kept, step->scratch);
    return HL_OK;
}

const HlOperatorDef hl_filter_operator = {
    .state_size = sizeof(FilterState),
    .open = filter_open,
    .process = filter_process,
};
