/* Hash aggregation. Each task groups the rows that it is given in a table of its own; the tasks
 * then share out the hashes, and each merges its share of every table.
 *
 * A DISTINCT call first collects its groups' distinct arguments the same way, as keys with no
 * state. Once merged, those are fed to it like any other rows. */
#include "exec/operators/operators.h"
#include "rows/hash_table.h"

enum { MORSEL_GROUPS = 16 * HL_BATCH_ROWS, PARALLEL_MERGE_GROUPS = 8 * HL_BATCH_ROWS };

/* Columns of the input that make a hash table's key. */
typedef struct {
    const size_t *positions;
    const HlRecordLayout *layout;
} Key;

typedef struct {
    const HlAggregateCall *node;
    size_t state_offset;
    const size_t *argument_positions;
    Key distinct_key; /* The group's key, then the arguments. */
} Call;

typedef struct Local Local;

typedef struct {
    HlExecution *execution;
    Key key;
    size_t key_count;
    Call *calls;
    size_t call_count;
    size_t state_size;
    HlStateList locals;
    size_t merging_count;
    HL_LIST(const HlHashEntry *) morsel_starts;
    HL_LIST(size_t) morsel_sizes;
} Aggregate;

struct Local {
    const Aggregate *aggregate;
    HlHashTable groups;
    HlHashTable merged;
    HlHashTable *distinct; /* One for each call. */
    HlCall *calls;
    size_t next_group; /* As a source: in the current morsel. */
};

static HlStatus open_local(const Aggregate *aggregate, HlArena *arena, Local *local, HlError *err) {
    *local = (Local){
        .aggregate = aggregate,
        .groups = hl_hash_table_new(arena, aggregate->state_size),
        .distinct = HL_NEW_ARRAY(arena, HlHashTable, aggregate->call_count),
        .calls = HL_NEW_ARRAY(arena, HlCall, aggregate->call_count),
    };
    for (size_t i = 0; i < aggregate->call_count; i++) {
        local->distinct[i] = hl_hash_table_new(arena, 0);
        HL_TRY(hl_call_open(&local->calls[i], aggregate->calls[i].node->binding, arena, err));
    }
    return HL_OK;
}

static void **states_of(const Call *call, void *const *groups, size_t count, HlArena *scratch) {
    void **states = hl_arena_allocate(scratch, count * sizeof *states);
    for (size_t i = 0; i < count; i++) {
        states[i] = (char *)groups[i] + call->state_offset;
    }
    return states;
}

/* Points a call at some groups' states, and at its arguments if it has any. */
static HlCall *aim_call(Local *local, size_t index, void *const *groups, HlBatch arguments,
                        HlArena *scratch, HlError *err) {
    HlCall *call = &local->calls[index];
    hl_call_set_arguments(call, arguments.columns, arguments.column_count, arguments.row_count,
                          scratch, err);
    call->groups = states_of(&local->aggregate->calls[index], groups, arguments.row_count, scratch);
    return call;
}

/* ---- Grouping the input ---- */

static HlStatus insert_keys(HlHashTable *table, const HlRecordLayout *layout,
                            const HlVector *columns, size_t count, HlArena *scratch,
                            void **payloads, HlError *err) {
    const char *keys[HL_BATCH_ROWS];
    size_t distinct_count = layout->types.count > 0 ? count : 1;
    HL_TRY(hl_records_encode(layout, columns, distinct_count, scratch, keys, err));
    HL_TRY(hl_hash_table_insert(table, keys, distinct_count, payloads, err));
    for (size_t i = distinct_count; i < count; i++) {
        payloads[i] = payloads[0];
    }
    return HL_OK;
}

static HlStatus insert_rows(HlHashTable *table, Key key, const HlBatch *batch, HlArena *scratch,
                            void **payloads, HlError *err) {
    HlBatch columns = hl_batch_pick(batch, key.positions, key.layout->types.count,
                                    hl_select_all(batch->row_count), scratch);
    return insert_keys(table, key.layout, columns.columns, batch->row_count, scratch, payloads,
                       err);
}

static void destroy_states(void *resource) {
    const Local *local = resource;
    for (size_t i = 0; i < local->aggregate->call_count; i++) {
        const Call *call = &local->aggregate->calls[i];
        const HlBinding *binding = call->node->binding;
        for (size_t group = 0; binding->aggregate->destroy && group < local->groups.count;
             group++) {
            binding->aggregate->destroy(binding, (char *)local->groups.entries[group].payload +
                                                     call->state_offset);
        }
    }
}

static HlStatus sink_open(void *shared, HlTask *task, void *state, HlError *err) {
    Local *local = state;
    HL_TRY(open_local(shared, task->arena, local, err));
    hl_arena_defer(task->arena, destroy_states, local);
    /* With no keys there is one group, even of no rows. */
    void *group = NULL;
    return local->aggregate->key_count > 0
               ? HL_OK
               : insert_keys(&local->groups, local->aggregate->key.layout, NULL, 1, task->arena,
                             &group, err);
}

static HlStatus sink_consume(void *state, const HlBatch *batch, uint64_t, HlArena *scratch,
                             HlError *err) {
    Local *local = state;
    const Aggregate *aggregate = local->aggregate;
    void *groups[HL_BATCH_ROWS];
    void *unused[HL_BATCH_ROWS];
    HL_TRY(insert_rows(&local->groups, aggregate->key, batch, scratch, groups, err));
    for (size_t i = 0; i < aggregate->call_count; i++) {
        const Call *call = &aggregate->calls[i];
        if (call->node->distinct) {
            HL_TRY(
                insert_rows(&local->distinct[i], call->distinct_key, batch, scratch, unused, err));
        } else {
            HlBatch arguments = hl_batch_pick(batch, call->argument_positions,
                                              call->node->arguments.count,
                                              hl_select_all(batch->row_count), scratch);
            HL_TRY(call->node->binding->aggregate->update(
                aim_call(local, i, groups, arguments, scratch, err)));
        }
    }
    return HL_OK;
}

/* ---- Merging ---- */

/* Takes the next batch of a table's entries whose hashes are this task's share. */
static size_t take_share(const HlHashTable *table, size_t *next, const HlTask *task,
                         HlHashEntry *entries) {
    size_t count = 0;
    for (; *next < table->count && count < HL_BATCH_ROWS; ++*next) {
        entries[count] = table->entries[*next];
        count += hl_hash_partition(entries[count].hash, task->count) == task->index;
    }
    return count;
}

static HlStatus feed_distinct(Local *local, size_t index, const HlHashEntry *entries, size_t count,
                              HlArena *scratch, HlError *err) {
    const Aggregate *aggregate = local->aggregate;
    const Call *call = &aggregate->calls[index];
    const char *keys[HL_BATCH_ROWS];
    void *groups[HL_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        keys[i] = entries[i].payload;
    }
    HlBatch batch = hl_batch_new(scratch, call->distinct_key.layout->types.count, count);
    HL_TRY(hl_records_decode(call->distinct_key.layout, keys, count, scratch, batch.columns, err));
    HL_TRY(insert_keys(&local->groups, aggregate->key.layout, batch.columns, count, scratch, groups,
                       err));
    HlBatch arguments = {batch.columns + aggregate->key_count, call->node->arguments.count, count};
    return call->node->binding->aggregate->update(
        aim_call(local, index, groups, arguments, scratch, err));
}

static HlStatus merge_distinct(Aggregate *aggregate, size_t index, HlTask *task, HlArena *scratch,
                               HlError *err) {
    HlHashTable seen = hl_hash_table_new(task->arena, 0);
    HlHashEntry entries[HL_BATCH_ROWS];
    void *unused[HL_BATCH_ROWS];
    for (size_t i = 0; i < aggregate->locals.count; i++) {
        const HlHashTable *table = &((Local *)aggregate->locals.items[i])->distinct[index];
        for (size_t next = 0; next < table->count;) {
            size_t known = seen.count;
            HL_TRY(hl_task_check(task, err));
            HL_TRY(hl_hash_table_adopt(&seen, entries, take_share(table, &next, task, entries),
                                       unused, err));
            hl_arena_reset(scratch);
            if (seen.count > known) {
                HL_TRY(feed_distinct(aggregate->locals.items[task->index], index,
                                     seen.entries + known, seen.count - known, scratch, err));
            }
        }
    }
    return HL_OK;
}

static HlStatus merge_all_distinct(void *context, HlTask *task, HlError *err) {
    Aggregate *aggregate = context;
    HlArena *scratch = hl_arena_new_child(task->arena);
    for (size_t i = 0; i < aggregate->call_count; i++) {
        HL_TRY(merge_distinct(aggregate, i, task, scratch, err));
    }
    return HL_OK;
}

static HlStatus merge_entries(Local *local, const HlHashEntry *entries, size_t count,
                              HlArena *scratch, HlError *err) {
    void *groups[HL_BATCH_ROWS];
    void *others[HL_BATCH_ROWS];
    HL_TRY(hl_hash_table_adopt(&local->merged, entries, count, groups, err));
    size_t repeated = 0;
    for (size_t i = 0; i < count; i++) {
        groups[repeated] = groups[i];
        others[repeated] = entries[i].payload;
        repeated += groups[repeated] != others[repeated];
    }
    for (size_t i = 0; repeated > 0 && i < local->aggregate->call_count; i++) {
        HlCall *call = aim_call(local, i, groups, (HlBatch){.row_count = repeated}, scratch, err);
        call->others = states_of(&local->aggregate->calls[i], others, repeated, scratch);
        HL_TRY(call->binding->aggregate->merge(call));
    }
    return HL_OK;
}

static HlStatus merge_groups(void *context, HlTask *task, HlError *err) {
    const Aggregate *aggregate = context;
    Local *local = aggregate->locals.items[task->index];
    HlArena *scratch = hl_arena_new_child(task->arena);
    HlHashEntry entries[HL_BATCH_ROWS];
    local->merged = hl_hash_table_new(task->arena, aggregate->state_size);
    for (size_t i = 0; i < aggregate->locals.count; i++) {
        const HlHashTable *table = &((Local *)aggregate->locals.items[i])->groups;
        for (size_t next = 0; next < table->count;) {
            hl_arena_reset(scratch);
            HL_TRY(hl_task_check(task, err));
            HL_TRY(merge_entries(local, entries, take_share(table, &next, task, entries), scratch,
                                 err));
        }
    }
    return HL_OK;
}

static HlStatus merge(Aggregate *aggregate, HlError *err) {
    size_t group_count = 0;
    size_t distinct_count = 0;
    for (size_t i = 0; i < aggregate->locals.count; i++) {
        const Local *local = aggregate->locals.items[i];
        group_count += local->groups.count;
        for (size_t call = 0; call < aggregate->call_count; call++) {
            distinct_count += local->distinct[call].count;
        }
    }
    size_t task_count =
        group_count + distinct_count >= PARALLEL_MERGE_GROUPS ? aggregate->locals.count : 1;
    if (distinct_count > 0) {
        HL_TRY(hl_run_tasks(aggregate->execution, task_count, merge_all_distinct, aggregate, err));
    }
    if (aggregate->locals.count > 1) {
        HL_TRY(hl_run_tasks(aggregate->execution, task_count, merge_groups, aggregate, err));
    }
    for (size_t i = 0; i < task_count; i++) {
        const Local *local = aggregate->locals.items[i];
        const HlHashTable *table = aggregate->locals.count > 1 ? &local->merged : &local->groups;
        for (size_t start = 0; start < table->count; start += MORSEL_GROUPS) {
            HL_APPEND(aggregate->execution->arena, &aggregate->morsel_starts,
                      table->entries + start);
            HL_APPEND(aggregate->execution->arena, &aggregate->morsel_sizes,
                      hl_min(MORSEL_GROUPS, table->count - start));
        }
    }
    return HL_OK;
}

/* ---- The operator ---- */

static Key key_of(HlArena *arena, HlSymbolList symbols, const HlSymbolList *columns) {
    return (Key){hl_symbols_positions(arena, &symbols, columns),
                 hl_record_layout_new(arena, hl_symbols_types(arena, &symbols), true)};
}

static HlStatus aggregate_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    static const HlSinkDef sink = {sizeof(Local), sink_open, sink_consume, NULL};
    HlArena *arena = pipeline->execution->arena;
    const HlSymbolList *keys = &self->plan->aggregate.keys;
    const HlAggregateCallList *calls = &self->plan->aggregate.calls;
    const HlSymbolList *columns = &hl_plan_input(self->plan)->output;
    Aggregate *aggregate = self->shared;
    *aggregate = (Aggregate){.execution = pipeline->execution,
                             .key = key_of(arena, *keys, columns),
                             .key_count = keys->count,
                             .calls = HL_NEW_ARRAY(arena, Call, calls->count),
                             .call_count = calls->count};

    HlPipeline input;
    HL_TRY(hl_pipeline_build(pipeline->execution, hl_plan_input(self->plan), &input, err));
    hl_pipeline_accommodate(&input, hl_plan_flags(self->plan));
    for (size_t i = 0; i < calls->count; i++) {
        const HlAggregateCall *node = &calls->items[i];
        aggregate->calls[i] =
            (Call){.node = node,
                   .state_offset = aggregate->state_size,
                   .argument_positions = hl_symbols_positions(arena, &node->arguments, columns)};
        if (node->distinct) {
            aggregate->calls[i].distinct_key =
                key_of(arena, hl_symbols_join(arena, keys, &node->arguments), columns);
        }
        aggregate->state_size +=
            hl_round_up(node->binding->aggregate->state_size, sizeof(HlInt128));
        if (!node->binding->aggregate->merge) {
            hl_pipeline_serialize(&input);
        }
    }
    HL_TRY(hl_pipeline_drain(&input, &sink, aggregate, &aggregate->locals, err));
    HL_TRY(merge(aggregate, err));
    hl_pipeline_accommodate(pipeline, hl_plan_flags(self->plan));
    pipeline->morsel_count = aggregate->morsel_sizes.count;
    return HL_OK;
}

static HlStatus aggregate_open(const HlOperator *self, HlTask *task, void *state, HlError *err) {
    return open_local(self->shared, task->arena, state, err);
}

static HlStatus aggregate_process(void *state, HlStep *step, HlError *err) {
    Local *local = state;
    const Aggregate *aggregate = local->aggregate;
    size_t start = step->is_resumed ? local->next_group : 0;
    size_t count = hl_min(aggregate->execution->environment->options.batch_rows,
                          aggregate->morsel_sizes.items[step->morsel] - start);
    local->next_group = start + count;
    step->has_more = local->next_group < aggregate->morsel_sizes.items[step->morsel];

    void *groups[HL_BATCH_ROWS];
    const char *keys[HL_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        groups[i] = aggregate->morsel_starts.items[step->morsel][start + i].payload;
        keys[i] = hl_hash_table_key(&local->groups, groups[i]);
    }
    step->output = hl_batch_new(step->scratch, aggregate->key_count + aggregate->call_count, count);
    HL_TRY(hl_records_decode(aggregate->key.layout, keys, count, step->scratch,
                             step->output.columns, err));
    for (size_t i = 0; i < aggregate->call_count; i++) {
        HlCall *call =
            aim_call(local, i, groups, (HlBatch){.row_count = count}, step->scratch, err);
        HL_TRY(hl_call_run(call, call->binding->aggregate->finish,
                           &step->output.columns[aggregate->key_count + i]));
    }
    return HL_OK;
}

const HlOperatorDef hl_aggregate_operator = {
    .shared_size = sizeof(Aggregate),
    .state_size = sizeof(Local),
    .prepare = aggregate_prepare,
    .open = aggregate_open,
    .process = aggregate_process,
};
