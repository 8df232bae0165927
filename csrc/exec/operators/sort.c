#include "exec/operators/operators.h"
#include "exec/sorter.h"

typedef struct {
    const HlSorter *sorter;
    size_t batch_rows;
    HlArena *morsel_arena;
    HlMerge *merge;
} SortState;

/* A limit counts within a group, so it makes one of all the rows. Otherwise only ties are one. */
static HlStatus sort_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    const HlPlan *plan = self->plan;
    HlSortRules rules =
        plan->sort.limit == HL_NO_LIMIT
            ? (HlSortRules){.group_key_count = plan->sort.keys.count}
            : (HlSortRules){.ranking = HL_RANKING_ROW_NUMBER, .limit = plan->sort.limit};
    return hl_sorter_run((HlSortRequest){hl_plan_input(plan), plan->sort.keys, plan->output, rules},
                         pipeline, self->shared, err);
}

static HlStatus sort_open(const HlOperator *self, HlTask *task, void *state, HlError *) {
    *(SortState *)state = (SortState){*(const HlSorter **)self->shared,
                                      task->execution->environment->options.batch_rows,
                                      hl_arena_new_child(task->arena)};
    return HL_OK;
}

static HlStatus sort_process(void *state, HlStep *step, HlError *err) {
    SortState *sort = state;
    if (!step->is_resumed) {
        hl_arena_reset(sort->morsel_arena);
        HL_TRY(hl_sorter_read(sort->sorter, step->morsel, sort->morsel_arena, &sort->merge, err));
    }
    HL_TRY(hl_merge_take(sort->merge, hl_sorter_layout(sort->sorter), sort->batch_rows,
                         step->scratch, &step->output, NULL, err));
    step->has_more = !hl_merge_is_done(sort->merge);
    return HL_OK;
}

const HlOperatorDef hl_sort_operator = {
    .shared_size = sizeof(const HlSorter *),
    .state_size = sizeof(SortState),
    .prepare = sort_prepare,
    .open = sort_open,
    .process = sort_process,
};
