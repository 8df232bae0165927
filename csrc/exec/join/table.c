/* Collecting the right input, and hashing it. */
#include <stdlib.h>

#include "exec/join/join.h"

HlStatus hl_join_keys_evaluate(const HlJoinDesign *design, const HlEvaluatorList *evaluators,
                               const HlBatch *batch, HlArena *scratch, HlArena *lasting,
                               HlJoinKeys *keys, HlError *err) {
    HlArena *arena = lasting ? lasting : scratch;
    size_t count = batch->row_count;
    HlBatch values;
    HL_TRY(hl_evaluate_all(evaluators, batch, scratch, &values, err));
    keys->can_match =
        memset(hl_arena_allocate(arena, hl_bits_size(count)), 0xFF, hl_bits_size(count));
    for (size_t i = 0; i < values.column_count; i++) {
        values.columns[i] = hl_vector_flatten(&values.columns[i], count, scratch);
        if (!design->is_null_safe.items[i]) {
            hl_bits_intersect(keys->can_match, values.columns[i].validity, count);
        }
    }
    keys->columns = values;
    if (lasting) {
        HL_TRY(hl_batch_copy(&values, lasting, &keys->columns, err));
    }
    return hl_keys_prepare(design->key_layout, keys->columns.columns, count, arena, &keys->hashed,
                           err);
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
        HL_TRY(hl_task_check(collector->task, err));
        for (size_t row = 0; row < chunk->count; row++) {
            records[row] = chunk->rows[row].record;
        }
        hl_arena_reset(scratch);
        HlBatch rows = hl_batch_new(scratch, design->kept[1].count, chunk->count);
        HL_TRY(hl_records_decode(design->row_layout, records, chunk->count, scratch, rows.columns,
                                 err));
        HL_TRY(hl_join_spill_rows(collector->join, 1, collector->spill, &rows, &chunk->keys,
                                  scratch, err));
    }
    collector->chunks.count = 0;
    hl_arena_clear(collector->memory);
    return HL_OK;
}

static HlStatus collector_consume(void *state, const HlBatch *batch, uint64_t position,
                                  HlArena *scratch, HlError *err) {
    Collector *collector = state;
    const HlHashJoin *join = collector->join;
    HlJoinDesign *design = join->design;
    size_t count = batch->row_count;
    HlJoinChunk chunk = {.position = position, .count = count};
    HlBatch kept = hl_batch_pick(batch, collector->positions, design->kept[1].count,
                                 hl_select_all(count), scratch);
    HL_TRY(hl_join_keys_evaluate(design, &collector->keys, batch, scratch,
                                 collector->spill ? NULL : collector->memory, &chunk.keys, err));
    design->has_right_rows = true;
    if (!hl_bits_all_set(chunk.keys.can_match, count)) {
        design->has_null_key = true;
    }
    if (collector->spill) {
        return hl_join_spill_rows(join, 1, collector->spill, &kept, &chunk.keys, scratch, err);
    }

    const char *records[HL_BATCH_ROWS];
    HL_TRY(hl_records_encode(design->row_layout, kept.columns, count, collector->memory, records,
                             err));
    chunk.rows = hl_arena_try_allocate(collector->memory, count * sizeof *chunk.rows, err);
    if (!chunk.rows) {
        return HL_FAILED;
    }
    for (size_t i = 0; i < count; i++) {
        chunk.rows[i] = (HlJoinRow){.record = records[i]};
    }
    HL_APPEND(collector->task->arena, &collector->chunks, chunk);
    /* The table is yet to come, and may be twice the size of the rows. */
    bool can_split = join->keys[1].count > 0 && join->depth < HL_MAX_PARTITION_DEPTH;
    return can_split && hl_must_spill(collector->task, 3 * hl_arena_size(collector->memory))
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

/* Rows go to the front of their chains, so the last go first. A key that can match nothing is left
 * with an empty chain. */
HlStatus hl_join_link(HlHashJoin *join, HlExecution *execution, HlError *err) {
    HlArena *scratch = hl_arena_new_child(execution->arena);
    join->table = hl_hash_table_new(execution->arena, sizeof(HlJoinRow *));
    for (size_t index = join->chunks.count; index-- > 0;) {
        const HlJoinChunk *chunk = &join->chunks.items[index];
        void *payloads[HL_BATCH_ROWS];
        hl_arena_reset(scratch);
        HL_TRY(hl_execution_poll(execution, false, err));
        HL_TRY(hl_hash_table_insert(&join->table, &chunk->keys.hashed, scratch, payloads, err));
        for (size_t i = chunk->count; i-- > 0;) {
            HlJoinRow **first = payloads[i];
            if (hl_bit_get(chunk->keys.can_match, i)) {
                chunk->rows[i].next = *first;
                *first = &chunk->rows[i];
            }
        }
    }
    return HL_OK;
}
