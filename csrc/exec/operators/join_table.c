#include "exec/operators/join_table.h"

#include <stdlib.h>

HlStatus hl_join_keys_encode(const HlJoinKeys *keys, const HlEvaluatorList *evaluators,
                             const HlBatch *batch, HlArena *scratch, HlArena *arena,
                             const char **records, HlError *err) {
    HlBatch values;
    size_t count = batch->row_count;
    HL_TRY(hl_evaluate_all(evaluators, batch, scratch, &values, err));
    for (size_t i = 0; i < values.column_count; i++) {
        values.columns[i] = hl_vector_flatten(&values.columns[i], count, scratch);
    }
    HL_TRY(hl_records_encode(keys->layout, values.columns, count, arena, records, err));
    for (size_t i = 0; i < values.column_count; i++) {
        const uint64_t *validity = values.columns[i].validity;
        if (keys->is_null_safe.items[i] || hl_bits_all_set(validity, count)) {
            continue;
        }
        for (size_t row = 0; row < count; row++) {
            records[row] = hl_bit_get(validity, row) ? records[row] : NULL;
        }
    }
    return HL_OK;
}

/* Gathers the keys that are not null, and says which rows have them. */
static size_t present_keys(const char *const *keys, size_t count, const char **present,
                           uint32_t *rows) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        present[found] = keys[i];
        rows[found] = (uint32_t)i;
        found += keys[i] != NULL;
    }
    return found;
}

void hl_join_table_find(const HlJoinTable *table, const char *const *keys, size_t count,
                        HlJoinRow **firsts) {
    const char *present[HL_BATCH_ROWS];
    uint32_t rows[HL_BATCH_ROWS];
    void *payloads[HL_BATCH_ROWS];
    size_t found = present_keys(keys, count, present, rows);
    hl_hash_table_find(&table->hashed, present, found, payloads);
    memset(firsts, 0, count * sizeof *firsts);
    for (size_t i = 0; i < found; i++) {
        firsts[rows[i]] = payloads[i] ? *(HlJoinRow **)payloads[i] : NULL;
    }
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
    chunk.keys = hl_arena_try_allocate(builder->key_arena, count * sizeof *chunk.keys, err);
    if (!chunk.rows || !chunk.keys) {
        return HL_FAILED;
    }
    HL_TRY(hl_join_keys_encode(&table->keys, &builder->keys, batch, scratch, builder->key_arena,
                               chunk.keys, err));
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

/* Rows go to the front of their chains, so the last go first. */
static HlStatus link_chunk(HlJoinTable *table, const HlJoinChunk *chunk, HlError *err) {
    const char *present[HL_BATCH_ROWS];
    uint32_t rows[HL_BATCH_ROWS];
    void *payloads[HL_BATCH_ROWS];
    size_t count = present_keys(chunk->keys, chunk->count, present, rows);
    table->has_null_key |= count < chunk->count;
    HL_TRY(hl_hash_table_insert(&table->hashed, present, count, payloads, err));
    for (size_t i = count; i-- > 0;) {
        HlJoinRow **first = payloads[i];
        chunk->rows[rows[i]].next = *first;
        *first = &chunk->rows[rows[i]];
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
    for (size_t i = table->chunks.count; i-- > 0;) {
        HL_TRY(hl_execution_poll(execution, false, err));
        HL_TRY(link_chunk(table, &table->chunks.items[i], err));
    }
    for (size_t i = 0; i < builders.count; i++) {
        hl_arena_reset(((Builder *)builders.items[i])->key_arena);
    }
    return HL_OK;
}
