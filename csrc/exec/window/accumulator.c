#include "exec/window/accumulator.h"

HlStatus hl_accumulator_new(const HlSegment *segment, const HlAggregateCall *node,
                            const HlSymbolList *columns, HlAccumulator **created, HlError *err) {
    HlArena *arena = segment->task->arena;
    const HlAggregateDef *def = node->binding->aggregate;
    HlAccumulator *accumulator = *created = HL_NEW(arena, HlAccumulator);
    accumulator->def = def->windowed ? def->windowed : def;
    accumulator->scratch = hl_arena_new_child(arena);
    accumulator->cursor = hl_segment_cursor_new(segment);
    accumulator->positions = hl_symbols_positions(arena, &node->arguments, columns);
    accumulator->argument_count = node->arguments.count;
    if (node->distinct) {
        accumulator->distinct_layout =
            hl_record_layout_new(arena, hl_symbols_types(arena, &node->arguments), true);
    }
    return hl_call_open(&accumulator->call, node->binding, arena, err);
}

void hl_accumulator_use_arena(HlAccumulator *accumulator, HlArena *arena) {
    accumulator->call.lasting = arena;
    accumulator->seen = hl_hash_table_new(arena, sizeof(bool));
}

static HlBatch queued_arguments(const HlAccumulator *accumulator, size_t count) {
    return hl_batch_pick(&accumulator->cursor.page, accumulator->positions,
                         accumulator->argument_count, (HlSelection){accumulator->rows, count},
                         accumulator->scratch);
}

/* All the queued updates of a DISTINCT call are of one state. */
static HlStatus drop_repeats(HlAccumulator *accumulator, size_t *count, HlError *err) {
    HlKeys keys;
    void *seen[HL_BATCH_ROWS];
    HL_TRY(hl_keys_prepare(accumulator->distinct_layout,
                           queued_arguments(accumulator, *count).columns, *count,
                           accumulator->scratch, &keys, err));
    HL_TRY(hl_hash_table_insert(&accumulator->seen, &keys, accumulator->scratch, seen, err));
    *count = 0;
    for (size_t i = 0; i < keys.batch.row_count; i++) {
        accumulator->rows[*count] = accumulator->rows[i];
        *count += !*(bool *)seen[i];
        *(bool *)seen[i] = true;
    }
    return HL_OK;
}

static HlStatus run_updates(HlAccumulator *accumulator, HlError *err) {
    size_t count = accumulator->update_count;
    accumulator->update_count = 0;
    hl_arena_reset(accumulator->scratch);
    if (count > 0 && accumulator->distinct_layout) {
        HL_TRY(drop_repeats(accumulator, &count, err));
    }
    if (count == 0) {
        return HL_OK;
    }
    HlBatch arguments = queued_arguments(accumulator, count);
    hl_call_set_arguments(&accumulator->call, arguments.columns, arguments.column_count, count,
                          accumulator->scratch, err);
    accumulator->call.groups = accumulator->updated;
    return accumulator->def->update(&accumulator->call);
}

HlStatus hl_accumulator_flush(HlAccumulator *accumulator, HlError *err) {
    HL_TRY(run_updates(accumulator, err));
    if (accumulator->merge_count == 0) {
        return HL_OK;
    }
    hl_call_set_arguments(&accumulator->call, NULL, 0, accumulator->merge_count,
                          accumulator->scratch, err);
    accumulator->call.groups = accumulator->merged;
    accumulator->call.others = accumulator->others;
    accumulator->merge_count = 0;
    return accumulator->def->merge(&accumulator->call);
}

HlStatus hl_accumulator_update(HlAccumulator *accumulator, void *state, HlRowSpan rows,
                               HlError *err) {
    HlSegmentCursor *cursor = &accumulator->cursor;
    for (size_t row = rows.start; row < rows.end; row++) {
        if (HL_UNLIKELY(!hl_segment_cursor_holds(cursor, row) ||
                        accumulator->update_count == HL_BATCH_ROWS)) {
            HL_TRY(run_updates(accumulator, err));
            HL_TRY(hl_segment_cursor_move(cursor, row, err));
        }
        accumulator->rows[accumulator->update_count] = (uint32_t)(row - cursor->rows.start);
        accumulator->updated[accumulator->update_count++] = state;
    }
    return HL_OK;
}

HlStatus hl_accumulator_merge(HlAccumulator *accumulator, void *state, void *other, HlError *err) {
    accumulator->merged[accumulator->merge_count] = state;
    accumulator->others[accumulator->merge_count++] = other;
    return accumulator->merge_count == HL_BATCH_ROWS ? hl_accumulator_flush(accumulator, err)
                                                     : HL_OK;
}

HlStatus hl_accumulator_finish(HlAccumulator *accumulator, void *const *states, size_t count,
                               HlArena *arena, HlVector *results, HlError *err) {
    HL_TRY(hl_accumulator_flush(accumulator, err));
    hl_call_set_arguments(&accumulator->call, NULL, 0, count, arena, err);
    accumulator->call.groups = states;
    return hl_call_run(&accumulator->call, accumulator->def->finish, results);
}
