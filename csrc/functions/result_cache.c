#include "functions/result_cache.h"

#include "base/thread.h"
#include "rows/hash_table.h"

enum { TRIAL_ROWS = 64 * HL_BATCH_ROWS, MAX_SIZE = 64 << 20, SHARE_OF_BUDGET = 16 };

/* What the cache has done since it was last judged. */
typedef struct {
    size_t rows;
    size_t calls;
    int64_t time; /* With the calls'. */
    int64_t call_time;
} Trial;

struct HlResultCache {
    HlArena *arena;
    size_t max_size;
    const HlRecordLayout *key_layout;
    /* As keys 0.0 and -0.0 are the same, so arguments that may hold them are keyed by their bytes.
     */
    const HlRecordLayout *exact_layout;
    HlHashTable table; /* From arguments to one more than their slot in `results`. */
    HlVector results;
    size_t result_count;
    Trial trial;
    double last_hit_rate;
    bool is_given_up;
};

static void forget(HlResultCache *cache, const HlType *result_type) {
    hl_arena_reset(cache->arena);
    cache->table = hl_hash_table_new(cache->arena, sizeof(uint64_t));
    cache->results = hl_vector_new(cache->arena, result_type, 0);
    cache->result_count = 0;
}

HlResultCache *hl_result_cache_new(const HlCall *call) {
    const HlBinding *binding = call->binding;
    HlResultCache *cache = HL_NEW(call->lasting, HlResultCache);
    HlTypeList types = hl_binding_argument_types(binding);
    bool needs_bytes = types.count == 0;
    for (size_t i = 0; i < types.count; i++) {
        needs_bytes |= hl_type_is_floating(types.items[i]) || hl_type_is_nested(types.items[i]);
    }
    HlTypeList bytes = {0};
    HL_APPEND(call->lasting, &bytes, hl_type(HL_BINARY));
    *cache = (HlResultCache){
        .arena = hl_arena_new_child(call->lasting),
        .max_size = hl_min(MAX_SIZE, binding->environment->options.memory_limit / SHARE_OF_BUDGET),
        .key_layout = hl_record_layout_new(call->lasting, needs_bytes ? bytes : types, true),
        .exact_layout = needs_bytes ? hl_record_layout_new(call->lasting, types, false) : NULL};
    forget(cache, binding->result_type);
    return cache;
}

/* Half of the rows repeating is always enough, so that the clock cannot spoil a clear case. */
static bool has_paid(Trial trial) {
    size_t saved_calls = trial.rows - trial.calls;
    return saved_calls >= trial.calls ||
           (double)trial.call_time * (double)saved_calls >
               (double)(trial.time - trial.call_time) * (double)trial.calls;
}

/* A cache whose hits are climbing is still filling, and will pay later. */
static void judge(HlResultCache *cache) {
    if (cache->trial.rows >= TRIAL_ROWS) {
        double hit_rate = 1 - ((double)cache->trial.calls / (double)cache->trial.rows);
        cache->is_given_up = !has_paid(cache->trial) && hit_rate < cache->last_hit_rate + 0.1;
        cache->last_hit_rate = hit_rate;
        cache->trial = (Trial){0};
    }
    if (cache->is_given_up || hl_arena_size(cache->arena) > cache->max_size) {
        forget(cache, cache->results.type);
    }
}

static HlStatus add_results(HlResultCache *cache, const HlCall *call, HlKernel kernel,
                            HlSelection rows) {
    HlCall part = *call;
    HlVector results;
    int64_t start = hl_monotonic_nanoseconds();
    HL_TRY(hl_call_run_rows(&part, kernel, rows, &results));
    cache->trial.call_time += hl_monotonic_nanoseconds() - start;
    cache->trial.calls += rows.count;
    HL_TRY(hl_vector_reserve(&cache->results, cache->result_count + rows.count, cache->arena,
                             call->err));
    for (size_t i = 0; i < rows.count; i++) {
        HL_TRY(hl_vector_set_copy(&cache->results, cache->result_count++,
                                  hl_vector_cell(&results, i), cache->arena, call->err));
    }
    return HL_OK;
}

static HlStatus prepare_keys(const HlResultCache *cache, const HlCall *call, HlKeys *keys) {
    const HlVector *columns = call->arguments;
    if (cache->exact_layout) {
        const char *records[HL_BATCH_ROWS];
        HL_TRY(hl_records_encode(cache->exact_layout, columns, call->row_count, call->arena,
                                 records, call->err));
        HlVector bytes = hl_vector_new(call->arena, hl_type(HL_BINARY), call->row_count);
        for (size_t i = 0; i < call->row_count; i++) {
            bytes.strings[i] = (HlString){records[i], hl_record_size(records[i])};
        }
        columns = hl_arena_copy(call->arena, &bytes, sizeof bytes);
    }
    return hl_keys_prepare(cache->key_layout, columns, call->row_count, call->arena, keys,
                           call->err);
}

HlStatus hl_result_cache_run(HlResultCache *cache, HlCall *call, HlKernel kernel) {
    judge(cache);
    if (cache->is_given_up) {
        return kernel(call);
    }
    int64_t start = hl_monotonic_nanoseconds();
    HlKeys keys;
    void *payloads[HL_BATCH_ROWS];
    HL_TRY(prepare_keys(cache, call, &keys));
    HL_TRY(hl_hash_table_insert(&cache->table, &keys, call->arena, payloads, call->err));

    uint32_t *slots = hl_arena_allocate(call->arena, call->row_count * sizeof *slots);
    uint32_t *new_rows = hl_arena_allocate(call->arena, call->row_count * sizeof *new_rows);
    size_t new_count = 0;
    for (size_t row = 0; row < call->row_count; row++) {
        uint64_t *known = payloads[row];
        if (*known == 0) {
            new_rows[new_count++] = (uint32_t)row;
            *known = cache->result_count + new_count;
        }
        slots[row] = (uint32_t)(*known - 1);
    }
    if (new_count > 0) {
        HL_TRY(add_results(cache, call, kernel, (HlSelection){new_rows, new_count}));
    }
    *call->result =
        hl_vector_slice(&cache->results, (HlSelection){slots, call->row_count}, call->arena);
    cache->trial.rows += call->row_count;
    cache->trial.time += hl_monotonic_nanoseconds() - start;
    return HL_OK;
}
