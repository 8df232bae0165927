/* GROUP BY. The DISTINCT calls that share their arguments first get a grouping of their own, by the
 * keys and those arguments. Its result is then fed to them like any other rows. */
#include "exec/grouping.h"
#include "exec/integer_sets.h"
#include "exec/operators/operators.h"

typedef struct {
    HlSymbolList columns;      /* The keys, then the arguments. */
    bool *is_fed;              /* For each call. */
    const HlIntegerSets *sets; /* Optional: how `values` holds them. */
    HlGrouping *values;
    const HlGroupFeed *into_values;
    const HlGroupFeed *into_groups;
} Distinct;

typedef HL_LIST(Distinct) DistinctList;

/* Where a pipeline's batches go. */
typedef struct {
    const HlGroupFeed *into_groups; /* Null if the groups need nothing of them directly. */
    DistinctList distincts;
    size_t presence_position;
} Targets;

typedef struct {
    const Targets *targets;
    const HlTask *task;
} SinkState;

static HlStatus sink_open(void *shared, HlTask *task, void *state, HlError *) {
    *(SinkState *)state = (SinkState){shared, task};
    return HL_OK;
}

static HlStatus sink_consume(void *state, const HlBatch *batch, uint64_t, HlArena *scratch,
                             HlError *err) {
    const SinkState *sink = state;
    const Targets *targets = sink->targets;
    HlSelection rows = hl_select_all(batch->row_count);
    if (targets->into_groups) {
        HL_TRY(hl_group_feed_add(targets->into_groups, sink->task, batch, rows, scratch, err));
    }
    if (targets->distincts.count > 0 && targets->presence_position != HL_NOT_FOUND) {
        rows = hl_select_present(&batch->columns[targets->presence_position], rows.count, scratch);
    }
    for (size_t i = 0; i < targets->distincts.count; i++) {
        const Distinct *distinct = &targets->distincts.items[i];
        HlBatch values = distinct->sets ? hl_integer_sets_split(distinct->sets, batch, scratch)
                                        : *batch;
        HL_TRY(hl_group_feed_add(distinct->into_values, sink->task, &values, rows, scratch, err));
    }
    return HL_OK;
}

static HlStatus drain(const HlPlan *plan, HlPipeline *pipeline, Targets *targets, HlError *err) {
    static const HlSinkDef sink = {sizeof(SinkState), sink_open, sink_consume, NULL};
    hl_pipeline_accommodate(pipeline, hl_plan_flags(plan));
    for (size_t i = 0; i < plan->aggregate.calls.count; i++) {
        if (!plan->aggregate.calls.items[i].binding->aggregate->merge) {
            hl_pipeline_serialize(pipeline);
        }
    }
    HlStateList states;
    return hl_pipeline_drain(pipeline, &sink, targets, &states, err);
}

static Distinct *find_distinct(DistinctList *distincts, const HlSymbolList *columns) {
    for (size_t i = 0; i < distincts->count; i++) {
        const HlSymbolList *known = &distincts->items[i].columns;
        if (known->count == columns->count &&
            (known->count == 0 ||
             memcmp(known->items, columns->items, known->count * sizeof *known->items) == 0)) {
            return &distincts->items[i];
        }
    }
    return NULL;
}

static DistinctList list_distincts(HlArena *arena, const HlPlan *plan) {
    const HlAggregateCallList *calls = &plan->aggregate.calls;
    DistinctList distincts = {0};
    for (size_t i = 0; i < calls->count; i++) {
        if (calls->items[i].distinct) {
            HlSymbolList columns =
                hl_symbols_join(arena, &plan->aggregate.keys, &calls->items[i].arguments);
            if (!find_distinct(&distincts, &columns)) {
                HL_APPEND(arena, &distincts, {columns, HL_NEW_ARRAY(arena, bool, calls->count)});
            }
            find_distinct(&distincts, &columns)->is_fed[i] = true;
        }
    }
    return distincts;
}

static void plan_values(HlExecution *execution, const HlSymbolList *input, size_t rival_count,
                        Distinct *distinct) {
    const HlIntegerSets *sets = distinct->sets =
        hl_integer_sets_new(execution, input, &distinct->columns);
    distinct->values =
        sets ? hl_grouping_new(execution, sets->keys, sets->calls, rival_count)
             : hl_grouping_new(execution, distinct->columns, (HlAggregateCallList){0}, rival_count);
    distinct->into_values =
        hl_grouping_feed(distinct->values, sets ? &sets->input : input, (bool[]){true}, NULL);
}

static HlGrouping *plan_groupings(HlExecution *execution, const HlPlan *plan, Targets *targets) {
    const HlAggregateCallList *calls = &plan->aggregate.calls;
    const HlSymbolList *columns = &hl_plan_input(plan)->output;
    const HlSymbol *presence = plan->aggregate.presence;
    *targets = (Targets){.distincts = list_distincts(execution->arena, plan),
                         .presence_position = presence ? hl_symbols_find(columns, presence)
                                                       : HL_NOT_FOUND};
    bool *is_plain = HL_NEW_ARRAY(execution->arena, bool, calls->count);
    bool is_fed_directly = presence || calls->count == 0;
    for (size_t i = 0; i < calls->count; i++) {
        is_plain[i] = !calls->items[i].distinct;
        is_fed_directly |= is_plain[i];
    }
    size_t rival_count = targets->distincts.count +
                         (is_fed_directly && plan->aggregate.keys.count > 0);
    HlGrouping *groups =
        hl_grouping_new(execution, plan->aggregate.keys, *calls, hl_max(rival_count, 1));
    targets->into_groups = is_fed_directly ? hl_grouping_feed(groups, columns, is_plain, presence)
                                           : NULL;
    for (size_t i = 0; i < targets->distincts.count; i++) {
        Distinct *distinct = &targets->distincts.items[i];
        plan_values(execution, columns, rival_count, distinct);
        distinct->into_groups =
            hl_grouping_feed(groups, &distinct->columns, distinct->is_fed, NULL);
    }
    return groups;
}

static HlStatus feed_distinct(HlExecution *execution, const HlPlan *plan, Distinct *distinct,
                              HlError *err) {
    HlPipeline values = {.execution = execution};
    HL_TRY(hl_grouping_finish(distinct->values, &values, err));
    HL_APPEND(execution->arena, &values.operators,
              {.def = &hl_aggregate_operator, .shared = &distinct->values});
    if (distinct->sets) {
        HL_APPEND(execution->arena, &values.operators, {.def = &hl_integer_sets_operator});
    }
    return drain(plan, &values, &(Targets){.into_groups = distinct->into_groups}, err);
}

static HlStatus aggregate_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    HlExecution *execution = pipeline->execution;
    Targets targets;
    HlGrouping *groups = *(HlGrouping **)self->shared =
        plan_groupings(execution, self->plan, &targets);
    HlPipeline input;
    HL_TRY(hl_pipeline_build(execution, hl_plan_input(self->plan), &input, err));
    HL_TRY(drain(self->plan, &input, &targets, err));
    for (size_t i = 0; i < targets.distincts.count; i++) {
        HL_TRY(feed_distinct(execution, self->plan, &targets.distincts.items[i], err));
    }
    hl_pipeline_accommodate(pipeline, hl_plan_flags(self->plan));
    return hl_grouping_finish(groups, pipeline, err);
}

static HlStatus aggregate_open(const HlOperator *self, HlTask *task, void *state, HlError *) {
    *(HlGroupReader **)state = hl_group_reader_new(*(HlGrouping **)self->shared, task);
    return HL_OK;
}

static HlStatus aggregate_process(void *state, HlStep *step, HlError *err) {
    return hl_group_reader_step(*(HlGroupReader **)state, step, err);
}

const HlOperatorDef hl_aggregate_operator = {
    .shared_size = sizeof(HlGrouping *),
    .state_size = sizeof(HlGroupReader *),
    .prepare = aggregate_prepare,
    .open = aggregate_open,
    .process = aggregate_process,
};
