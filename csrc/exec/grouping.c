#include "exec/grouping.h"

#include "exec/group_table.h"
#include "rows/sort_run.h"

/* A result is small if no task has more groups, or has spilled more bytes, than this. */
enum { SMALL_GROUP_COUNT = 16384, SMALL_SPILL_SIZE = 128 << 10 };

struct HlGrouping {
    HlExecution *execution;
    HlSymbolList keys;
    HlGroupSchema schema;
    HlGroupTable **tables; /* By task, until it is finished. */
    size_t table_count;
    bool has_nulls_first;
    bool is_small;
    bool is_complete; /* One table has every group, so there is nothing to gather. */
};

struct HlGroupFeed {
    HlGrouping *grouping;
    HlGroupInput input;
    const size_t *positions; /* Of the input's columns among those that it is given. */
};

HlGrouping *hl_grouping_new(HlExecution *execution, HlSymbolList keys, HlAggregateCallList calls,
                            size_t rival_count) {
    HlArena *arena = execution->arena;
    HlGroupSchema schema = {
        .key_layout = hl_record_layout_new(arena, hl_symbols_types(arena, &keys), true),
        .calls = calls,
        .state_offsets = HL_NEW_ARRAY(arena, size_t, calls.count),
        .may_defer = true,
        .rival_count = rival_count};
    for (size_t i = 0; i < calls.count; i++) {
        /* A user's aggregate is promised its rows in their order, not only within each group. */
        schema.may_defer &= !(calls.items[i].binding->flags & HL_FUNCTION_GUARDED);
        schema.is_serial |= !calls.items[i].binding->aggregate->merge;
        size_t size = calls.items[i].binding->aggregate->state_size;
        schema.state_offsets[i] = hl_round_up(
            schema.state_size, size > sizeof(int64_t) ? sizeof(HlInt128) : sizeof(int64_t));
        schema.state_size = schema.state_offsets[i] + size;
    }
    HlGrouping grouping = {
        execution, keys, schema,
        HL_NEW_ARRAY(arena, HlGroupTable *, execution->environment->options.thread_count),
        .has_nulls_first = !hl_properties_get_boolean(execution->environment->settings,
                                                      "hive.default.nulls.last", true)};
    return hl_arena_copy(arena, &grouping, sizeof grouping);
}

void hl_grouping_put_nulls_first(HlGrouping *grouping) { grouping->has_nulls_first = true; }

/* ---- Feeding ---- */

const HlGroupFeed *hl_grouping_feed(HlGrouping *grouping, const HlSymbolList *columns,
                                    const bool *is_fed, const HlSymbol *presence) {
    HlArena *arena = grouping->execution->arena;
    HlGroupSchema *schema = &grouping->schema;
    HlSymbolList needed = hl_symbols_join(arena, &grouping->keys, NULL);
    const size_t **argument_positions = HL_NEW_ARRAY(arena, const size_t *, schema->calls.count);
    for (size_t i = 0; i < schema->calls.count; i++) {
        const HlSymbolList *arguments = &schema->calls.items[i].arguments;
        if (is_fed[i]) {
            hl_symbols_add_all(arena, &needed, arguments);
            argument_positions[i] = hl_symbols_positions(arena, arguments, &needed);
        }
    }
    if (presence) {
        HL_APPEND(arena, &needed, presence);
    }
    HlGroupFeed *feed = HL_NEW(arena, HlGroupFeed);
    *feed = (HlGroupFeed){grouping,
                          {schema->inputs.count,
                           hl_record_layout_new(arena, hl_symbols_types(arena, &needed), false),
                           argument_positions, presence ? needed.count - 1 : HL_NOT_FOUND},
                          hl_symbols_positions(arena, &needed, columns)};
    HL_APPEND(arena, &schema->inputs, &feed->input);
    return feed;
}

HlStatus hl_group_feed_add(const HlGroupFeed *feed, const HlTask *task, const HlBatch *batch,
                           HlSelection rows, HlArena *scratch, HlError *err) {
    if (rows.count == 0) {
        return HL_OK;
    }
    HlGroupTable **table = &feed->grouping->tables[task->index];
    if (!*table) {
        HL_TRY(hl_group_table_new(&feed->grouping->schema, 0, task->arena, table, err));
    }
    HlBatch picked =
        hl_batch_pick(batch, feed->positions, feed->input.layout->types.count, rows, scratch);
    picked = hl_batch_flatten(&picked, scratch);
    return hl_group_table_add(*table, &feed->input, &picked, task, scratch, err);
}

static HlStatus partition_tables(void *context, HlTask *task, HlError *err) {
    const HlGrouping *grouping = context;
    for (size_t i = task->index; i < grouping->table_count; i += task->count) {
        HL_TRY(hl_group_table_partition(grouping->tables[i], err));
    }
    return HL_OK;
}

HlStatus hl_grouping_finish(HlGrouping *grouping, HlPipeline *pipeline, HlError *err) {
    HlExecution *execution = grouping->execution;
    grouping->is_small = true;
    for (size_t i = 0; i < execution->environment->options.thread_count; i++) {
        HlGroupTable *table = grouping->tables[i];
        if (table) {
            grouping->tables[grouping->table_count++] = table;
            grouping->is_small &= table->groups.count <= SMALL_GROUP_COUNT &&
                                  hl_group_table_spilled_size(table) <= SMALL_SPILL_SIZE;
        }
    }
    if (grouping->table_count == 0 && grouping->keys.count > 0) {
        return HL_OK;
    }
    if (grouping->table_count == 0) { /* With no keys there is one group, even of no rows. */
        void *group = NULL;
        HL_TRY(hl_group_table_new(&grouping->schema, 0, execution->arena,
                                  &grouping->tables[grouping->table_count++], err));
        HL_TRY(hl_group_table_only_group(grouping->tables[0], &group, err));
    }
    grouping->is_complete = grouping->table_count == 1 && !grouping->tables[0]->spills;
    pipeline->morsel_count = grouping->is_small ? 1 : HL_PARTITION_COUNT;
    return grouping->is_complete
               ? HL_OK
               : hl_run_tasks(execution, grouping->is_small ? 1 : grouping->table_count,
                              partition_tables, grouping, err);
}

/* ---- Reading ---- */

/* A table that spills as it gathers a partition is read through tables of the next level. */
typedef struct {
    HlArena *arena;
    HlGroupTable *table;
    size_t next_partition;
} Level;

struct HlGroupReader {
    const HlGrouping *grouping;
    HlTask *task;
    Level levels[HL_MAX_PARTITION_DEPTH];
    size_t level_count;
    const HlHashEntry *entries; /* Those yet to be given, of the last level. */
    size_t entry_count;
    size_t last_morsel_size; /* In groups. All have much the same. */
};

HlGroupReader *hl_group_reader_new(const HlGrouping *grouping, HlTask *task) {
    HlGroupReader *reader = HL_NEW(task->arena, HlGroupReader);
    *reader = (HlGroupReader){
        .grouping = grouping, .task = task, .levels = {{hl_arena_new_child(task->arena)}}};
    return reader;
}

static HlStatus add_level(HlGroupReader *reader, size_t depth, HlGroupTable **table, HlError *err) {
    Level *level = &reader->levels[reader->level_count++];
    hl_arena_reset(level->arena);
    HL_TRY(hl_group_table_new(&reader->grouping->schema, depth, level->arena, table, err));
    *level = (Level){level->arena, *table, HL_PARTITION_COUNT};
    return HL_OK;
}

static HlStatus gather_level(HlGroupReader *reader, HlGroupTable *const *sources,
                             size_t source_count, size_t partition, HlError *err) {
    bool takes_all = reader->grouping->is_small;
    HlGroupTable *table = NULL;
    HL_TRY(
        add_level(reader, takes_all ? HL_MAX_PARTITION_DEPTH : sources[0]->depth + 1, &table, err));
    bool is_morsel = reader->level_count == 1;
    HL_TRY(hl_hash_table_reserve(&table->groups, is_morsel ? reader->last_morsel_size : 0, err));
    HL_TRY(hl_group_table_gather(table, sources, source_count, partition,
                                 takes_all ? HL_PARTITION_COUNT : partition + 1, reader->task,
                                 err));
    reader->entries = table->groups.entries;
    reader->entry_count = table->spills ? 0 : table->groups.count;
    reader->last_morsel_size = is_morsel ? reader->entry_count : reader->last_morsel_size;
    if (!table->spills) {
        return HL_OK;
    }
    reader->levels[reader->level_count - 1].next_partition = 0;
    reader->levels[reader->level_count].arena = hl_arena_new_child(table->arena);
    return hl_group_table_partition(table, err);
}

static HlStatus sort_entries(HlGroupReader *reader, HlArena *scratch, HlError *err) {
    const HlGroupTable *table = reader->levels[0].table;
    size_t key_count = reader->grouping->keys.count;
    HlOrder *orders = HL_NEW_ARRAY(scratch, HlOrder, key_count);
    for (size_t i = 0; i < key_count; i++) {
        orders[i].nulls_first = reader->grouping->has_nulls_first;
    }
    const HlSortRun *run = NULL;
    HL_TRY(hl_sort_run_of_keys(&table->groups, table->schema->key_layout, reader->entries,
                               reader->entry_count, orders, scratch, &run, err));
    HlHashEntry *sorted = hl_arena_allocate(table->arena, run->count * sizeof *sorted);
    for (size_t i = 0; i < run->count; i++) {
        sorted[i] = reader->entries[hl_sort_run_entry_number(run, i)];
    }
    reader->entries = sorted;
    return HL_OK;
}

static HlStatus start_morsel(HlGroupReader *reader, HlStep *step, HlError *err) {
    const HlGrouping *grouping = reader->grouping;
    reader->level_count = 0;
    if (grouping->is_complete) {
        const HlHashTable *groups = &grouping->tables[0]->groups;
        size_t morsel_count = grouping->is_small ? 1 : HL_PARTITION_COUNT;
        size_t start = groups->count * step->morsel / morsel_count;
        reader->entries = groups->entries + start;
        reader->entry_count = (groups->count * (step->morsel + 1) / morsel_count) - start;
        HlGroupTable *finisher = NULL; /* Stays empty, but gives this thread calls of its own. */
        HL_TRY(add_level(reader, 0, &finisher, err));
    } else {
        HL_TRY(gather_level(reader, grouping->tables, grouping->table_count, step->morsel, err));
    }
    return grouping->is_small && reader->entry_count > 1 ? sort_entries(reader, step->scratch, err)
                                                         : HL_OK;
}

/* Leaves no entries if the morsel has no more. */
static HlStatus find_entries(HlGroupReader *reader, HlError *err) {
    while (reader->entry_count == 0 && reader->level_count > 0) {
        Level *level = &reader->levels[reader->level_count - 1];
        if (level->next_partition < HL_PARTITION_COUNT) {
            HL_TRY(gather_level(reader, &level->table, 1, level->next_partition++, err));
        } else {
            reader->level_count--;
        }
    }
    return HL_OK;
}

HlStatus hl_group_reader_step(HlGroupReader *reader, HlStep *step, HlError *err) {
    const HlGrouping *grouping = reader->grouping;
    if (!step->is_resumed) {
        HL_TRY(start_morsel(reader, step, err));
    }
    HL_TRY(find_entries(reader, err));
    size_t count =
        hl_min(reader->entry_count, grouping->execution->environment->options.batch_rows);
    if (count == 0) {
        return HL_OK;
    }
    HlGroupTable *table = reader->levels[reader->level_count - 1].table;
    step->output =
        hl_batch_new(step->scratch, grouping->keys.count + grouping->schema.calls.count, count);
    HL_TRY(hl_hash_table_decode_keys(&table->groups, grouping->schema.key_layout, reader->entries,
                                     count, step->scratch, step->output.columns, err));
    HL_TRY(hl_group_table_results(table, reader->entries, count, step->scratch,
                                  step->output.columns + grouping->keys.count, err));
    reader->entries += count;
    reader->entry_count -= count;
    step->has_more = true;
    return HL_OK;
}
