#include "exec/group_table.h"

enum { CACHED_GROUP_COUNT = 32768, MAX_DEFERRED_SIZE = 512 << 20 };

/* A state that two tables share is destroyed by the first to go, and left as zeros for the other.
 */
static void destroy_states(void *resource) {
    const HlGroupTable *table = resource;
    for (size_t i = 0; i < table->schema->calls.count; i++) {
        const HlBinding *binding = table->schema->calls.items[i].binding;
        for (size_t group = 0; binding->aggregate->destroy && group < table->groups.count;
             group++) {
            char *state = (char *)table->groups.entries[group].payload +
                          table->schema->state_offsets[i];
            binding->aggregate->destroy(binding, state);
            memset(state, 0, binding->aggregate->state_size);
        }
    }
}

HlStatus hl_group_table_new(const HlGroupSchema *schema, size_t depth, HlArena *parent,
                            HlGroupTable **created, HlError *err) {
    HlArena *arena = hl_arena_new_child(parent);
    HlGroupTable *table = *created = HL_NEW(arena, HlGroupTable);
    *table = (HlGroupTable){.schema = schema,
                            .arena = arena,
                            .depth = depth,
                            .groups = hl_hash_table_new(arena, schema->state_size),
                            .calls = HL_NEW_ARRAY(arena, HlCall, schema->calls.count)};
    for (size_t i = 0; i < schema->calls.count; i++) {
        HL_TRY(hl_call_open(&table->calls[i], schema->calls.items[i].binding, arena, err));
    }
    hl_arena_defer(arena, destroy_states, table);
    return HL_OK;
}

size_t hl_group_table_spilled_size(const HlGroupTable *table) {
    size_t size = 0;
    for (size_t i = 0; table->spills && i < table->schema->inputs.count; i++) {
        size += hl_spill_size(table->spills[i]);
    }
    return size;
}

static void *const *states_of(void *const *groups, size_t count, size_t offset, HlArena *scratch) {
    if (offset == 0) {
        return groups;
    }
    void **restrict states = hl_arena_allocate(scratch, count * sizeof *states);
    for (size_t i = 0; i < count; i++) {
        states[i] = (char *)groups[i] + offset;
    }
    return states;
}

/* Points a call at some groups' states, and at its arguments if it has any. */
static HlCall *aim_call(HlGroupTable *table, size_t index, void *const *groups, HlBatch arguments,
                        HlArena *scratch, HlError *err) {
    HlCall *call = &table->calls[index];
    hl_call_set_arguments(call, arguments.columns, arguments.column_count, arguments.row_count,
                          scratch, err);
    call->has_one_group = table->schema->key_layout->types.count == 0;
    call->groups =
        states_of(groups, arguments.row_count, table->schema->state_offsets[index], scratch);
    return call;
}

/* ---- Adding rows ---- */

HlStatus hl_group_table_only_group(HlGroupTable *table, void **group, HlError *err) {
    if (table->groups.count > 0) {
        *group = table->groups.entries[0].payload;
        return HL_OK;
    }
    HlKeys keys;
    HL_TRY(hl_keys_prepare(table->schema->key_layout, NULL, 1, table->arena, &keys, err));
    return hl_hash_table_insert(&table->groups, &keys, table->arena, group, err);
}

static HlStatus update_groups(HlGroupTable *table, const HlGroupInput *input, const HlBatch *batch,
                              void **groups, HlArena *scratch, HlError *err) {
    HlSelection rows = hl_select_all(batch->row_count);
    if (input->presence_position != HL_NOT_FOUND) {
        rows =
            hl_select_present(&batch->columns[input->presence_position], batch->row_count, scratch);
        for (size_t i = 0; i < rows.count; i++) {
            groups[i] = groups[hl_selection_row(rows, i)];
        }
    }
    for (size_t i = 0; rows.count > 0 && i < table->schema->calls.count; i++) {
        const HlAggregateCall *call = &table->schema->calls.items[i];
        if (input->argument_positions[i]) {
            HlBatch arguments = hl_batch_pick(batch, input->argument_positions[i],
                                              call->arguments.count, rows, scratch);
            HL_TRY(call->binding->aggregate->update(
                aim_call(table, i, groups, arguments, scratch, err)));
        }
    }
    return HL_OK;
}

static void start_spills(HlGroupTable *table, HlArena *arena,
                         HlSpill *(*new_spill)(HlArena *, size_t)) {
    table->spills = HL_NEW_ARRAY(arena, HlSpill *, table->schema->inputs.count);
    for (size_t i = 0; i < table->schema->inputs.count; i++) {
        table->spills[i] = new_spill(arena, HL_PARTITION_COUNT);
    }
}

static HlStatus flush_spills(const HlGroupTable *table, HlError *err) {
    for (size_t i = 0; table->spills && i < table->schema->inputs.count; i++) {
        HL_TRY(hl_spill_flush(table->spills[i], err));
    }
    return HL_OK;
}

/* No partitioning can split a lone group. */
static bool spills_from_now(HlGroupTable *table, const HlTask *task) {
    const HlGroupSchema *schema = table->schema;
    if (!table->spills && table->depth < HL_MAX_PARTITION_DEPTH && table->groups.count > 1 &&
        hl_must_spill(task, hl_arena_size(table->arena) * schema->rival_count)) {
        hl_hash_table_drop_index(&table->groups);
        start_spills(table, table->arena, hl_spill_new);
    }
    return table->spills != NULL;
}

static HlStatus find_groups(HlGroupTable *table, const HlVector *columns, size_t count,
                            HlArena *scratch, void **groups, HlError *err) {
    HlKeys keys;
    HL_TRY(hl_keys_prepare(table->schema->key_layout, columns, count, scratch, &keys, err));
    return hl_hash_table_insert(&table->groups, &keys, scratch, groups, err);
}

static HlStatus find_groups_of_one_key(HlGroupTable *table, const HlVector *column, size_t count,
                                       HlArena *scratch, void **groups, HlError *err) {
    HlSelection missed =
        hl_key_cache_find(&table->common_groups, column, count, table->arena, scratch, groups);
    if (!missed.rows) {
        return find_groups(table, column, count, scratch, groups, err);
    }
    HlVector others = hl_vector_slice(column, missed, scratch);
    void **found = hl_arena_allocate(scratch, missed.count * sizeof *found);
    HL_TRY(missed.count ? find_groups(table, &others, missed.count, scratch, found, err) : HL_OK);
    for (size_t i = 0; i < missed.count; i++) {
        groups[missed.rows[i]] = found[i];
    }
    hl_key_cache_add(&table->common_groups, column, count, missed, groups);
    return HL_OK;
}

static HlStatus add_batch(HlGroupTable *table, const HlGroupInput *input, const HlBatch *batch,
                          const HlTask *task, HlArena *scratch, HlError *err) {
    const HlRecordLayout *key_layout = table->schema->key_layout;
    void *groups[HL_BATCH_ROWS];
    if (key_layout->types.count == 0) {
        HL_TRY(hl_group_table_only_group(table, &groups[0], err));
        for (size_t i = 1; i < batch->row_count; i++) {
            groups[i] = groups[0];
        }
    } else if (spills_from_now(table, task)) {
        HlKeys keys;
        HL_TRY(hl_keys_prepare(key_layout, batch->columns, batch->row_count, scratch, &keys, err));
        return hl_spill_add_rows(table->spills[input->number], input->layout, batch, keys.hashes,
                                 table->depth, scratch, err);
    } else {
        HL_TRY((key_layout->types.count == 1 ? find_groups_of_one_key : find_groups)(
            table, batch->columns, batch->row_count, scratch, groups, err));
    }
    return update_groups(table, input, batch, groups, scratch, err);
}

static HlStatus add_spilled(HlGroupTable *table, HlSpill *const *spills, size_t partition,
                            const HlTask *task, HlArena *scratch, HlError *err) {
    for (size_t i = 0; i < table->schema->inputs.count; i++) {
        const HlGroupInput *input = table->schema->inputs.items[i];
        for (size_t block = 0; block < hl_spill_block_count(spills[i], partition); block++) {
            HlBatch batch;
            hl_arena_reset(scratch);
            HL_TRY(hl_task_check(task, err));
            HL_TRY(hl_spill_read_batch(spills[i], partition, block, input->layout, scratch, &batch,
                                       err));
            HL_TRY(add_batch(table, input, &batch, task, scratch, err));
        }
    }
    return HL_OK;
}

/* ---- Deferring rows ---- */

static bool can_hold(const HlGroupTable *table, size_t deferred_size, const HlTask *task) {
    size_t size = hl_arena_size(table->arena) + (2 * deferred_size);
    return deferred_size * task->count <= MAX_DEFERRED_SIZE &&
           !hl_must_spill(task, size * table->schema->rival_count);
}

/* If nearly every row still makes a group, there will be ten times as many. */
static bool is_worth_deferring(const HlGroupTable *table, size_t row_count, size_t new_count,
                               const HlTask *task) {
    return table->schema->may_defer && table->groups.count > CACHED_GROUP_COUNT &&
           (table->schema->is_serial || 10 * new_count > 9 * row_count) &&
           can_hold(table, hl_arena_size(table->arena), task);
}

/* Rows, unlike groups, have no bound. */
static HlStatus add_deferred(HlGroupTable *table, const HlTask *task, HlError *err) {
    HL_TRY(flush_spills(table, err));
    HlArena *deferred = table->deferred;
    HlArena *scratch = hl_arena_new_child(deferred);
    HlSpill *const *spills = table->spills;
    table->deferred = NULL;
    table->spills = NULL;
    for (size_t partition = 0; partition < HL_PARTITION_COUNT; partition++) {
        HL_TRY(add_spilled(table, spills, partition, task, scratch, err));
    }
    hl_arena_clear(deferred);
    return HL_OK;
}

HlStatus hl_group_table_add(HlGroupTable *table, const HlGroupInput *input, const HlBatch *batch,
                            const HlTask *task, HlArena *scratch, HlError *err) {
    size_t known_count = table->groups.count;
    HL_TRY(add_batch(table, input, batch, task, scratch, err));
    if (!table->spills &&
        is_worth_deferring(table, batch->row_count, table->groups.count - known_count, task)) {
        table->deferred = hl_arena_new_child(table->arena);
        start_spills(table, table->deferred, hl_spill_new_in_memory);
        return HL_OK;
    }
    return table->deferred && !can_hold(table, hl_arena_size(table->deferred), task)
               ? add_deferred(table, task, err)
               : HL_OK;
}

/* ---- Moving groups between tables ---- */

HlStatus hl_group_table_partition(HlGroupTable *table, HlError *err) {
    HlHashTable *groups = &table->groups;
    HL_TRY(flush_spills(table, err));
    if (groups->index) {
        hl_hash_table_drop_index(groups);
    }
    HlHashEntry *sorted = hl_arena_try_allocate(table->arena, groups->count * sizeof *sorted, err);
    if (!sorted) {
        return HL_FAILED;
    }
    size_t *starts = table->partition_starts =
        HL_NEW_ARRAY(table->arena, size_t, HL_PARTITION_COUNT + 2);
    for (size_t i = 0; i < groups->count; i++) {
        starts[hl_hash_partition(groups->entries[i].hash, table->depth) + 2]++;
    }
    for (size_t i = 2; i <= HL_PARTITION_COUNT; i++) {
        starts[i] += starts[i - 1];
    }
    for (size_t i = 0; i < groups->count; i++) {
        sorted[starts[hl_hash_partition(groups->entries[i].hash, table->depth) + 1]++] =
            groups->entries[i];
    }
    hl_arena_release(table->arena, groups->entries, groups->slot_count / 2 * sizeof *sorted);
    groups->entries = sorted;
    return HL_OK;
}

static HlStatus merge_entries(HlGroupTable *table, const HlHashEntry *entries, size_t count,
                              HlArena *scratch, HlError *err) {
    void *groups[HL_BATCH_ROWS];
    void *others[HL_BATCH_ROWS];
    HL_TRY(hl_hash_table_adopt(&table->groups, entries, count, groups, err));
    size_t repeated = 0;
    for (size_t i = 0; i < count; i++) {
        groups[repeated] = groups[i];
        others[repeated] = entries[i].payload;
        repeated += groups[repeated] != others[repeated];
    }
    for (size_t i = 0; repeated > 0 && i < table->schema->calls.count; i++) {
        HlCall *call = aim_call(table, i, groups, (HlBatch){.row_count = repeated}, scratch, err);
        call->others = states_of(others, repeated, table->schema->state_offsets[i], scratch);
        HL_TRY(call->binding->aggregate->merge(call));
    }
    return HL_OK;
}

HlStatus hl_group_table_gather(HlGroupTable *table, HlGroupTable *const *sources,
                               size_t source_count, size_t first_partition, size_t end_partition,
                               const HlTask *task, HlError *err) {
    HlArena *scratch = hl_arena_new_child(table->arena);
    for (size_t i = 0; i < source_count; i++) {
        size_t start = sources[i]->partition_starts[first_partition];
        size_t end = sources[i]->partition_starts[end_partition];
        HL_TRY(hl_hash_table_reserve(&table->groups,
                                     (end - start) * (i == 0 && source_count > 1 ? 2 : 1), err));
        for (; start < end; start += HL_BATCH_ROWS) {
            hl_arena_reset(scratch);
            HL_TRY(hl_task_check(task, err));
            HL_TRY(merge_entries(table, sources[i]->groups.entries + start,
                                 hl_min(end - start, HL_BATCH_ROWS), scratch, err));
        }
    }
    for (size_t i = 0; i < source_count; i++) {
        for (size_t partition = first_partition; sources[i]->spills && partition < end_partition;
             partition++) {
            HL_TRY(add_spilled(table, sources[i]->spills, partition, task, scratch, err));
        }
    }
    return HL_OK;
}

/* ---- Reading groups ---- */

HlStatus hl_group_table_results(HlGroupTable *table, const HlHashEntry *entries, size_t count,
                                HlArena *arena, HlVector *results, HlError *err) {
    void *groups[HL_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        groups[i] = entries[i].payload;
    }
    for (size_t i = 0; i < table->schema->calls.count; i++) {
        HlCall *call = aim_call(table, i, groups, (HlBatch){.row_count = count}, arena, err);
        HL_TRY(hl_call_run(call, call->binding->aggregate->finish, &results[i]));
    }
    return HL_OK;
}
