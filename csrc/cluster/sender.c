#include "cluster/sender.h"

#include "base/hash.h"
#include "exec/pipeline.h"
#include "rows/keys.h"

enum { MIN_BLOCK_SIZE = 4 << 10, MAX_BLOCK_SIZE = 256 << 10, BLOCKS_IN_LIMIT = 16 };

typedef struct {
    HlJob *job;
    size_t stage;
    const HlPlan *plan;
    const HlRoute *route;
    const HlRecordLayout *layout;
    HlBuffer *blocks; /* One for each bucket. */
    size_t block_size;
    uint64_t sequence;
    uint64_t unsampled_size;
} Sender;

void hl_route_describe(const HlRoute *route, size_t bucket_count, HlBuffer *out) {
    for (size_t i = 0; i < route->keys.count; i++) {
        const HlSymbol *key = route->keys.items[i];
        hl_buffer_printf(out, "%s %s#%zu", i ? "," : ", shuffled by", key->name, key->id);
    }
    hl_buffer_append_text(out, route->order.count > 0 ? ", shuffled by range" : "");
    if (hl_route_shuffles(route)) {
        hl_buffer_printf(out, " into %zu", bucket_count);
    }
    hl_buffer_append_text(out, route->sample_step > 0 ? ", sampled" : "");
}

static HlStatus route_by_hash(const Sender *sender, const HlBatch *batch, HlArena *scratch,
                              size_t *buckets, HlError *err) {
    const HlSymbolList *symbols = &sender->route->keys;
    HlBatch columns = hl_batch_pick(batch,
                                    hl_symbols_positions(scratch, symbols, &sender->plan->output),
                                    symbols->count, hl_select_all(batch->row_count), scratch);
    HlKeys keys;
    HL_TRY(hl_keys_prepare(hl_record_layout_new(scratch, hl_symbols_types(scratch, symbols), true),
                           columns.columns, batch->row_count, scratch, &keys, err));
    for (size_t i = 0; i < batch->row_count; i++) {
        /* Mixed again, since the receiver's tables and spills need all the bits to vary. */
        buckets[i] = ((hl_hash_combine(0, keys.hashes[i]) >> 32) * sender->job->bucket_count) >> 32;
    }
    return HL_OK;
}

HlStatus hl_route_sort_keys(const HlRoute *route, const HlPlan *plan, const HlBatch *batch,
                            HlArena *scratch, HlSortKeys *keys, HlError *err) {
    HlBatch columns = hl_batch_new(scratch, route->order.count, batch->row_count);
    for (size_t i = 0; i < columns.column_count; i++) {
        size_t position = hl_symbols_find(&plan->output, route->order.items[i].symbol);
        columns.columns[i] =
            hl_vector_flatten(&batch->columns[position], batch->row_count, scratch);
    }
    HL_TRY(hl_sort_keys_new(&columns, scratch, keys, err));
    for (size_t i = 0; i < columns.column_count; i++) {
        hl_sort_keys_append(keys, &columns.columns[i], route->order.items[i].order);
    }
    return HL_OK;
}

static HlStatus route_by_range(const Sender *sender, const HlBatch *batch, HlArena *scratch,
                               size_t *buckets, HlError *err) {
    const HlRoute *route = sender->route;
    HlSortKeys keys;
    HL_TRY(hl_route_sort_keys(route, sender->plan, batch, scratch, &keys, err));
    for (size_t i = 0; i < batch->row_count; i++) {
        HlString key = {keys.starts[i], hl_sort_key_size(&keys, i)};
        for (size_t high = route->splitters.count; buckets[i] < high;) {
            size_t middle = buckets[i] + ((high - buckets[i]) / 2);
            if (hl_string_compare(key, route->splitters.items[middle]) >= 0) {
                buckets[i] = middle + 1;
            } else {
                high = middle;
            }
        }
    }
    return HL_OK;
}

static HlStatus send_record(Sender *sender, size_t bucket, const char *record, HlError *err) {
    size_t size = hl_record_size(record);
    sender->unsampled_size += size;
    if (sender->unsampled_size < sender->route->sample_step) {
        return HL_OK;
    }
    sender->unsampled_size = 0;
    HlBuffer *block = &sender->blocks[bucket];
    if (block->length > 0 && block->length + size >= sender->block_size) {
        HL_TRY(hl_block_emit(sender->job, bucket, block, err));
    }
    if (block->length == 0) {
        hl_block_start(sender->job, sender->stage, sender->sequence++, block);
    }
    hl_buffer_append(block, record, size);
    return HL_UNLIKELY(block->failure) ? hl_block_emit(sender->job, bucket, block, err) : HL_OK;
}

static HlStatus send_batch(Sender *sender, const HlBatch *batch, HlArena *scratch, HlError *err) {
    const char *records[HL_BATCH_ROWS];
    size_t *buckets = HL_NEW_ARRAY(scratch, size_t, batch->row_count);
    if (hl_route_shuffles(sender->route)) {
        HL_TRY((sender->route->keys.count > 0 ? route_by_hash : route_by_range)(
            sender, batch, scratch, buckets, err));
    }
    HL_TRY(
        hl_records_encode(sender->layout, batch->columns, batch->row_count, scratch, records, err));
    for (size_t i = 0; i < batch->row_count; i++) {
        HL_TRY(send_record(sender, buckets[i], records[i], err));
    }
    return HL_OK;
}

HlStatus hl_send_rows(HlJob *job, size_t stage, const HlPlan *plan, const HlRoute *route,
                      HlError *err) {
    HlArena *arena = hl_arena_new_child(job->planner->arena);
    HlArena *scratch = hl_arena_new_child(arena);
    size_t bucket_count = hl_route_shuffles(route) ? job->bucket_count : 1;
    size_t affordable = hl_job_options(job)->memory_limit / BLOCKS_IN_LIMIT / bucket_count;
    Sender sender = {
        .job = job,
        .stage = stage,
        .plan = plan,
        .route = route,
        .layout = hl_record_layout_new(arena, hl_symbols_types(arena, &plan->output), false),
        .blocks = HL_NEW_ARRAY(arena, HlBuffer, bucket_count),
        .block_size = hl_min(hl_max(affordable, MIN_BLOCK_SIZE), MAX_BLOCK_SIZE),
        .unsampled_size = route->sample_step};
    for (size_t i = 0; i < bucket_count; i++) {
        sender.blocks[i].arena = arena;
    }
    HlCursor *cursor = NULL;
    HL_TRY(hl_cursor_open(job->execution, plan, &cursor, err));
    for (;;) {
        HlBatch batch;
        HL_TRY(hl_cursor_next(cursor, &batch, err));
        if (batch.row_count == 0) {
            break;
        }
        hl_arena_reset(scratch);
        HL_TRY(send_batch(&sender, &batch, scratch, err));
    }
    for (size_t i = 0; i < bucket_count; i++) {
        if (sender.blocks[i].length > 0) {
            HL_TRY(hl_block_emit(job, i, &sender.blocks[i], err));
        }
    }
    hl_arena_clear(arena);
    return HL_OK;
}
