/* Collecting the right input, and hashing it. */
#include <stdlib.h>

#include "exec/join/bands.h"

HlStatus hl_join_keys_evaluate(const HlJoinDesign *design, const HlEvaluatorList *evaluators,
                               const HlBatch *batch, HlArena *scratch, HlJoinKeys *keys,
                               HlError *err) {
    size_t count = batch->row_count;
    HlBatch values;
    HL_TRY(hl_evaluate_all(evaluators, batch, scratch, &values, err));
    keys->can_match =
        memset(hl_arena_allocate(scratch, hl_bits_size(count)), 0xFF, hl_bits_size(count));
    for (size_t i = 0; i < values.column_count; i++) {
        values.columns[i] = hl_vector_flatten(&values.columns[i], count, scratch);
        if (!design->is_null_safe.items[i]) {
            hl_bits_intersect(keys->can_match, values.columns[i].validity, count);
        }
    }
    keys->columns = values;
    return hl_keys_prepare(design->key_layout, values.columns, count, scratch, &keys->hashed, err);
}

typedef struct {
    HlHashJoin *join;
    HlTask *task;
    HlEvaluatorList keys;
    const size_t *positions;
    HlArena *memory;
    HL_LIST(HlJoinChunk) chunks;
    HlSpill *spill;
} Collector;

static HlStatus collector_open(void *shared, HlTask *task, void *state, HlError *err) {
    HlHashJoin *join = shared;
    Collector *collector = state;
    *collector = (Collector){
        .join = join,
        .task = task,
        .memory = hl_arena_new_child(task->arena),
        .positions = hl_symbols_positions(task->arena, &join->design->kept[1], &join->inputs[1])};
    return hl_evaluators_new(task->arena, &join->keys[1], &join->inputs[1], &collector->keys, err);
}

static HlStatus spill_chunks(Collector *collector, HlArena *scratch, HlError *err) {
    const HlJoinDesign *design = collector->join->design;
    if (!collector->spill) {
        collector->spill = hl_spill_new(collector->task->arena, HL_PARTITION_COUNT);
    }
    for (size_t i = 0; i < collector->chunks.count; i++) {
        const HlJoinChunk *chunk = &collector->chunks.items[i];
        const char *records[HL_BATCH_ROWS];
        const char *key_records[HL_BATCH_ROWS];
        uint64_t hashes[HL_BATCH_ROWS];
        HL_TRY(hl_task_check(collector->task, err));
        for (size_t row = 0; row < chunk->count; row++) {
            records[row] = hl_join_row_record(chunk->entries[row].payload);
            key_records[row] = hl_join_row_key(chunk->entries[row].payload);
            hashes[row] = chunk->entries[row].hash;
        }
        hl_arena_reset(scratch);
        HlJoinKeys keys = {hl_batch_new(scratch, design->key_layout->types.count, chunk->count),
                           {.hashes = hashes}};
        HL_TRY(hl_records_decode(design->key_layout, key_records, chunk->count, scratch,
                                 keys.columns.columns, err));
        HlBatch rows = hl_batch_new(scratch, design->kept[1].count, chunk->count);
        HL_TRY(hl_records_decode(design->row_layout, records, chunk->count, scratch, rows.columns,
                                 err));
        HL_TRY(
            hl_join_spill_rows(collector->join, 1, collector->spill, &rows, &keys, scratch, err));
    }
    collector->chunks.count = 0;
    hl_arena_clear(collector->memory);
    return HL_OK;
}

static HlStatus store_rows(const HlJoinDesign *design, const HlBatch *kept, const HlJoinKeys *keys,
                           HlArena *scratch, HlArena *memory, HlJoinChunk *chunk, HlError *err) {
    const char *key_records[HL_BATCH_ROWS];
    char *records[HL_BATCH_ROWS];
    size_t gaps[HL_BATCH_ROWS];
    HL_TRY(hl_records_encode(design->key_layout, keys->hashed.batch.columns, chunk->count, scratch,
                             key_records, err));
    for (size_t i = 0; i < chunk->count; i++) {
        gaps[i] = sizeof(HlJoinRow) + hl_record_size(key_records[i]);
    }
    HL_TRY(hl_records_encode_spaced(design->row_layout, kept, gaps, scratch, memory, records, err));
    chunk->entries = hl_arena_try_allocate(memory, chunk->count * sizeof *chunk->entries, err);
    if (!chunk->entries) {
        return HL_FAILED;
    }
    for (size_t i = 0; i < chunk->count; i++) {
        HlJoinRow *row = (HlJoinRow *)(records[i] - gaps[i]);
        *row = (HlJoinRow){row, (uint32_t)hl_record_size(key_records[i])};
        hl_copy_bytes((char *)(row + 1), key_records[i], row->key_size);
        chunk->entries[i] = (HlHashEntry){row, keys->hashed.hashes[i]};
        chunk->size += gaps[i] + hl_record_size(records[i]);
    }
    return HL_OK;
}

static HlStatus store_keys(const HlJoinKeys *keys, HlArena *memory, HlJoinChunk *chunk,
                           HlError *err) {
    chunk->can_match = hl_arena_copy(memory, keys->can_match, hl_bits_size(chunk->count));
    chunk->integer_keys = HL_NEW_ARRAY(memory, HlVector, keys->columns.column_count);
    for (size_t i = 0; i < keys->columns.column_count; i++) {
        if (keys->columns.columns[i].type->layout == HL_LAYOUT_INT64) {
            HL_TRY(hl_vector_copy(&keys->columns.columns[i], chunk->count, memory,
                                  &chunk->integer_keys[i], err));
        }
    }
    return HL_OK;
}

static HlStatus collector_consume(void *state, const HlBatch *batch, uint64_t position,
                                  HlArena *scratch, HlError *err) {
    Collector *collector = state;
    const HlHashJoin *join = collector->join;
    HlJoinDesign *design = join->design;
    size_t count = batch->row_count;
    HlJoinKeys keys;
    HlBatch kept = hl_batch_pick(batch, collector->positions, design->kept[1].count,
                                 hl_select_all(count), scratch);
    HL_TRY(hl_join_keys_evaluate(design, &collector->keys, batch, scratch, &keys, err));
    design->has_right_rows = true;
    if (!hl_bits_all_set(keys.can_match, count)) {
        design->has_null_key = true;
    }
    if (collector->spill) {
        return hl_join_spill_rows(join, 1, collector->spill, &kept, &keys, scratch, err);
    }

    HlJoinChunk chunk = {.position = position, .count = count};
    HL_TRY(store_rows(design, &kept, &keys, scratch, collector->memory, &chunk, err));
    HL_TRY(store_keys(&keys, collector->memory, &chunk, err));
    HL_APPEND(collector->task->arena, &collector->chunks, chunk);
    /* The table is yet to come, and may be larger than the rows. */
    bool can_split = join->keys[1].count > 0 && join->depth < HL_MAX_PARTITION_DEPTH;
    return can_split && hl_must_spill(collector->task, 5 * hl_arena_size(collector->memory) / 2)
               ? spill_chunks(collector, scratch, err)
               : HL_OK;
}

static int compare_chunks(const void *left, const void *right) {
    return ((const HlJoinChunk *)left)->position < ((const HlJoinChunk *)right)->position ? -1 : 1;
}

HlStatus hl_join_collect(HlHashJoin *join, const HlPipeline *right, HlError *err) {
    static const HlSinkDef sink = {sizeof(Collector), collector_open, collector_consume, NULL};
    HlArena *arena = right->execution->arena;
    HlStateList collectors;
    HL_TRY(hl_pipeline_drain(right, &sink, join, &collectors, err));
    bool has_spilled = false;
    for (size_t i = 0; i < collectors.count; i++) {
        has_spilled |= ((Collector *)collectors.items[i])->spill != NULL;
    }
    for (size_t i = 0; i < collectors.count; i++) {
        Collector *collector = collectors.items[i];
        if (has_spilled) {
            HL_TRY(spill_chunks(collector, hl_arena_new_child(arena), err));
            HL_TRY(hl_spill_flush(collector->spill, err));
            HL_APPEND(arena, &join->spills[1], collector->spill);
        }
        for (size_t j = 0; j < collector->chunks.count; j++) {
            HL_APPEND(arena, &join->chunks, collector->chunks.items[j]);
        }
    }
    if (join->chunks.count > 1) {
        qsort(join->chunks.items, join->chunks.count, sizeof(HlJoinChunk), compare_chunks);
    }
    return HL_OK;
}

/* The rows go in backwards, so the first to have a key is its last, and each other goes first. */
static HlStatus link_chunk(HlHashTable *table, const HlJoinChunk *chunk, HlError *err) {
    HlHashEntry entries[HL_BATCH_ROWS];
    void *lasts[HL_BATCH_ROWS];
    size_t count = 0;
    for (size_t i = chunk->count; i-- > 0;) {
        entries[count] = chunk->entries[i];
        count += hl_bit_get(chunk->can_match, i);
    }
    HL_TRY(hl_hash_table_adopt(table, entries, count, lasts, err));
    for (size_t i = 0; i < count; i++) {
        HlJoinRow *row = entries[i].payload;
        HlJoinRow *last = lasts[i];
        if (row != last) {
            row->next = last->next;
            last->next = row;
        }
    }
    return HL_OK;
}

HlStatus hl_join_link(HlHashJoin *join, HlExecution *execution, HlError *err) {
    size_t row_count = 0;
    size_t size = 0;
    for (size_t i = 0; i < join->chunks.count; i++) {
        row_count += join->chunks.items[i].count;
        size += join->chunks.items[i].size;
    }
    join->row_count = row_count;
    HlHashTable *table = &join->table;
    *table = hl_hash_table_new(execution->arena, sizeof(HlJoinRow));
    table->entry_size = size / hl_max(row_count, 1);
    for (size_t i = join->chunks.count, linked = 0; i-- > 0;) {
        HL_TRY(hl_execution_poll(execution, false, err));
        HL_TRY(link_chunk(table, &join->chunks.items[i], err));
        linked += join->chunks.items[i].count;
        /* Keys that have not repeated so far are likely to be unique. */
        if (16 * linked > row_count && table->count == linked) {
            HL_TRY(hl_hash_table_reserve(table, row_count - linked, err));
        }
    }
    return hl_join_sort_bands(join, execution, err);
}
