/* Projects each batch once for each grouping set. */
#include "eval/evaluator.h"
#include "exec/operators/operators.h"

typedef struct {
    HlEvaluatorList *sets;
    size_t set_count;
    size_t next_set;
} ExpandState;

static HlStatus expand_open(const HlOperator *self, HlTask *task, void *state, HlError *err) {
    ExpandState *expand = state;
    expand->set_count = self->plan->rows.count;
    expand->sets = HL_NEW_ARRAY(task->arena, HlEvaluatorList, expand->set_count);
    for (size_t i = 0; i < expand->set_count; i++) {
        HL_TRY(hl_evaluators_new(task->arena, &self->plan->rows.items[i],
                                 &hl_plan_input(self->plan)->output, &expand->sets[i], err));
    }
    return HL_OK;
}

static HlStatus expand_process(void *state, HlStep *step, HlError *err) {
    ExpandState *expand = state;
    size_t set = step->is_resumed ? expand->next_set : 0;
    expand->next_set = set + 1;
    step->has_more = expand->next_set < expand->set_count;
    return hl_evaluate_all(&expand->sets[set], step->input, step->scratch, &step->output, err);
}

const HlOperatorDef hl_expand_operator = {
    .state_size = sizeof(ExpandState),
    .open = expand_open,
    .process = expand_process,
};
