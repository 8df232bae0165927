/* One thread's groups, and their aggregates' states. When memory runs short the table keeps what it
 * has and spills every later row, so that no state ever has to be written out.
 *
 * A table that is outgrowing the processor's cache *defers* rows in the same way, but to memory.
 * They are then grouped a partition at a time, on any thread. */
#pragma once

#include "exec/spill.h"
#include "rows/hash_table.h"
#include "rows/key_cache.h"

/* One kind of batch that a table is given. */
typedef struct HlGroupInput {
    size_t number;
    const HlRecordLayout *layout;      /* The keys come first. */
    const size_t **argument_positions; /* For each call; null for those that it does not feed. */
    size_t presence_position;          /* Of a column whose NULLs feed no call, or HL_NOT_FOUND. */
} HlGroupInput;

/* What all the tables of one aggregation share. */
typedef struct HlGroupSchema {
    const HlRecordLayout *key_layout;
    HlAggregateCallList calls;
    size_t *state_offsets;
    size_t state_size;
    HL_LIST(const HlGroupInput *) inputs;
    bool may_defer;
    bool is_serial;     /* All the rows come to one table, since some call cannot merge. */
    size_t rival_count; /* The tables that a task fills at once, this one included. */
} HlGroupSchema;

typedef struct HlGroupTable {
    const HlGroupSchema *schema;
    HlArena *arena;
    size_t depth; /* Of its partitions. At HL_MAX_PARTITION_DEPTH it never spills. */
    HlHashTable groups;
    HlKeyCache common_groups;
    HlCall *calls;
    HlSpill **spills;         /* One for each input; null while it has not spilled. */
    HlArena *deferred;        /* Holds the spills, while they are in memory. */
    size_t *partition_starts; /* Among the entries, once it is partitioned. */
} HlGroupTable;

HlStatus hl_group_table_new(const HlGroupSchema *schema, size_t depth, HlArena *parent,
                            HlGroupTable **table, HlError *err);
HlStatus hl_group_table_add(HlGroupTable *table, const HlGroupInput *input, const HlBatch *batch,
                            const HlTask *task, HlArena *scratch, HlError *err);
/* Of an aggregation with no keys: makes its one group, if need be. */
HlStatus hl_group_table_only_group(HlGroupTable *table, void **group, HlError *err);
size_t hl_group_table_spilled_size(const HlGroupTable *table);

/* Ends the adding, and sorts the entries by partition. */
HlStatus hl_group_table_partition(HlGroupTable *table, HlError *err);
/* Takes over the groups, and then the spilled rows, of some partitions of other tables. */
HlStatus hl_group_table_gather(HlGroupTable *table, HlGroupTable *const *sources,
                               size_t source_count, size_t first_partition, size_t end_partition,
                               const HlTask *task, HlError *err);

/* The calls' results for a batch of entries, which may be another table's. */
HlStatus hl_group_table_results(HlGroupTable *table, const HlHashEntry *entries, size_t count,
                                HlArena *arena, HlVector *results, HlError *err);
