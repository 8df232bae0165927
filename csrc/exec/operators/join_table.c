#include "exec/operators/join_table.h"

#include <stdlib.h>

HlStatus hl_join_keys_evaluate(const HlJoinKeys *keys, const HlEvaluatorList *evaluators,
                               const HlBatch *batch, HlArena *scratch, HlArena *arena,
                               HlJoinKeyBatch *result, HlError *err) {
    HlBatch values;
    size_t count = batch->row_count;
    HL_TRY(hl_evaluate_all(evaluators, batch, scratch, &values, err));
    result->can_match =
        memset(hl_arena_allocate(arena, hl_bits_size(count)), 0xFF, hl_bits_size(count));
    for (size_t i = 0; i < values.column_count; i++) {
        values.columns[i] = hl_vector_flatten(&values.columns[i], count, scratch);
        if (!keys->is_null_safe.items[i]) {
            hl_bits_intersect(result->can_match, values.columns[i].validity, count);
        }
    }
    HlBatch kept = values;
    if (arena != scratch) {
        HL_TRY(hl_batch_copy(&values, arena, &kept, err));
    }
    return hl_keys_prepare(keys->layout, kept.columns, count, arena, &result->values, err);
}

HlStatus hl_join_table_find(const HlJoinTable *table, const HlKeys *keys, HlArena *scratch,
                            HlJoinRow **firsts, HlError *err) {
    void *payloads[HL_BATCH_ROWS];
    HL_TRY(hl_hash_table_find(&table->hashed, keys, scratch, payloads, err));
    for (size_t i = 0; i < keys->batch.row_count; i++) {
        firsts[i] = payloads[i] ? *(HlJoinRow **)payloads[i] : NULL;
    }
    return HL_OK;
}

/* ---- Building ---- */

typedef struct {
    const HlJoinTable *table;
    HlArena *arena;
    HlArena *key_arena;
    HlEvaluatorList keys;
    const size_t *positions;
    HL_LIST(HlJoinChunk) chunks;
} Builder;

static HlStatus builder_open(void *shared, HlTask *task, void *state, HlError *err) {
    const HlJoinTable *table = shared;
    Builder *builder = state;
    *builder = (Builder){
        .table = table,
        .arena = task->arena,
        .key_arena = hl_arena_new_child(task->arena),
        .positions = hl_symbols_positions(task->arena, &table->columns, &table->input->output)};
    return hl_evaluators_new(task->arena, &table->keys.sides[1], &table->input->output,
                             &builder->keys, err);
}

static HlStatus builder_consume(void *state, const HlBatch *batch, uint64_t position,
                                HlArena *scratch, HlError *err) {
    Builder *builder = state;
    const HlJoinTable *table = builder->table;
    size_t count = batch->row_count;
    HlJoinChunk chunk = {.position = position, .count = count};
    chunk.rows = hl_arena_try_allocate(builder->arena, count * sizeof *chunk.rows, err);
    if (!chunk.rows) {
        return HL_FAILED;
    }
    HL_TRY(hl_join_keys_evaluate(&table->keys, &builder->keys, batch, scratch, builder->key_arena,
                                 &chunk.keys, err));
    const char *records[HL_BATCH_ROWS];
    HlBatch kept = hl_batch_pick(batch, builder->positions, table->columns.count,
                                 hl_select_all(count), scratch);
    HL_TRY(hl_records_encode(table->layout, kept.columns, count, builder->arena, records, err));
    for (size_t i = 0; i < count; i++) {
        chunk.rows[i] = (HlJoinRow){.record = records[i]};
    }
    HL_APPEND(builder->arena, &builder->chunks, chunk);
    return HL_OK;
}

/* Rows go to the front of their chains, so the last go first. A key that can match nothing is left
 * with an empty chain. */
static HlStatus link_chunk(HlJoinTable *table, const HlJoinChunk *chunk, HlArena *scratch,
                           HlError *err) {
    void *payloads[HL_BATCH_ROWS];
    table->has_null_key |= !hl_bits_all_set(chunk->keys.can_match, chunk->count);
    HL_TRY(hl_hash_table_insert(&table->hashed, &chunk->keys.values, scratch, payloads, err));
    for (size_t i = chunk->count; i-- > 0;) {
        HlJoinRow **first = payloads[i];
        if (hl_bit_get(chunk->keys.can_match, i)) {
            chunk->rows[i].next = *first;
            *first = &chunk->rows[i];
        }
    }
    return HL_OK;
}

static int compare_chunks(const void *left, const void *right) {
    return ((const HlJoinChunk *)left)->position < ((const HlJoinChunk *)right)->position ? -1 : 1;
}

HlStatus hl_join_table_build(HlJoinTable *table, HlExecution *execution, HlError *err) {
    static const HlSinkDef sink = {sizeof(Builder), builder_open, builder_consume, NULL};
    HlArena *arena = execution->arena;
    table->layout = hl_record_layout_new(arena, hl_symbols_types(arena, &table->columns), false);
    table->hashed = hl_hash_table_new(arena, sizeof(HlJoinRow *));
    HlBatch nulls = hl_batch_new(arena, table->columns.count, 1);
    for (size_t i = 0; i < nulls.column_count; i++) {
        nulls.columns[i] = hl_vector_null(arena, table->columns.items[i]->type);
    }
    HL_TRY(hl_records_encode(table->layout, nulls.columns, 1, arena, &table->null_record, err));

    HlPipeline pipeline;
    HlStateList builders;
    HL_TRY(hl_pipeline_build(execution, table->input, &pipeline, err));
    for (size_t i = 0; i < table->keys.sides[1].count; i++) {
        hl_pipeline_accommodate(&pipeline, table->keys.sides[1].items[i]->flags);
    }
    HL_TRY(hl_pipeline_drain(&pipeline, &sink, table, &builders, err));
    for (size_t i = 0; i < builders.count; i++) {
        const Builder *builder = builders.items[i];
        for (size_t j = 0; j < builder->chunks.count; j++) {
            HL_APPEND(arena, &table->chunks, builder->chunks.items[j]);
        }
    }
    if (table->chunks.count > 1) {
        qsort(table->chunks.items, table->chunks.count, sizeof(HlJoinChunk), compare_chunks);
    }
    HlArena *scratch = hl_arena_new_child(arena);
    for (size_t i = table->chunks.count; i-- > 0;) {
        hl_arena_reset(scratch);
        HL_TRY(hl_execution_poll(execution, false, err));
        HL_TRY(link_chunk(table, &table->chunks.items[i], scratch, err));
    }
    for (size_t i = 0; i < builders.count; i++) {
        hl_arena_reset(((Builder *)builders.items[i])->key_arena);
    }
    return HL_OK;
}
