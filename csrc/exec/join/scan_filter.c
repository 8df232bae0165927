/* Tells a scan below a join's left input which integer keys the right input has, so that it need
 * not convert the other columns of a row that would find no match, nor read a row group whose
 * keys are all out of their range. */
#include "exec/join/join.h"
#include "plan/scan_keys.h"

enum {
    BITS_FOR_EACH_KEY = 16,
    CACHED_BIT_COUNT = 1 << 23,
    LEAST_SAMPLE = 256,
    RESTING_BATCHES = 15
};

/* A bit for each value from `least`. It wraps around if there are too many, and then errs towards
 * keeping a row. */
typedef struct {
    int64_t least;
    uint64_t span;
    uint64_t mask;
    uint64_t *bits;
} KeySet;

/* After a batch of which it keeps nearly all, it keeps the next ones unseen. */
static HlStatus test_keys(HlCall *call) {
    size_t *resting_count = call->state;
    if (*resting_count > 0) {
        --*resting_count;
        memset(call->result->booleans, true, call->row_count);
        return HL_OK;
    }
    const KeySet set = *(const KeySet *)call->binding->data;
    const int64_t *keys = call->arguments[0].integers;
    uint8_t *restrict answers = call->result->booleans;
    size_t count = call->row_count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t offset = (uint64_t)keys[i] - (uint64_t)set.least;
        kept += answers[i] = (offset <= set.span) & hl_bit_get(set.bits, offset & set.mask);
    }
    *resting_count = count > LEAST_SAMPLE && 16 * kept > 15 * count ? RESTING_BATCHES : 0;
    return HL_OK;
}

static const KeySet *new_key_set(HlArena *arena, const HlHashJoin *join, size_t key) {
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    size_t count = 0;
    for (const HlJoinChunk *chunk = join->chunks.items;
         chunk < join->chunks.items + join->chunks.count; chunk++) {
        const int64_t *values = chunk->integer_keys[key].integers;
        for (size_t i = 0; i < chunk->count; i++) {
            if (hl_bit_get(chunk->can_match, i)) {
                least = values[i] < least ? values[i] : least;
                greatest = values[i] > greatest ? values[i] : greatest;
            }
        }
        count += chunk->count;
    }
    KeySet set = {.least = least,
                  .span = least <= greatest ? (uint64_t)greatest - (uint64_t)least : 0,
                  .mask = 63};
    while (set.mask < hl_min(set.span, hl_max(count * BITS_FOR_EACH_KEY, CACHED_BIT_COUNT - 1))) {
        set.mask = (set.mask * 2) + 1;
    }
    set.bits = hl_arena_allocate_zeroed(arena, hl_bits_size(set.mask + 1));
    for (const HlJoinChunk *chunk = join->chunks.items;
         chunk < join->chunks.items + join->chunks.count; chunk++) {
        const int64_t *values = chunk->integer_keys[key].integers;
        for (size_t i = 0; i < chunk->count; i++) {
            if (hl_bit_get(chunk->can_match, i)) {
                hl_bit_set(set.bits, ((uint64_t)values[i] - (uint64_t)least) & set.mask);
            }
        }
    }
    return hl_arena_copy(arena, &set, sizeof set);
}

typedef struct {
    const HlHashJoin *join;
    HlExecution *execution;
    size_t key;
    const HlBinding *binding; /* Made for the first scan that is found. */
} Search;

static void filter_scan(void *context, const HlPlan *scan, const HlSymbol *symbol) {
    Search *search = context;
    static const HlFunction function = {.run = test_keys, .state_size = sizeof(size_t)};
    HlArena *arena = search->execution->arena;
    if (!search->binding) {
        HlBinding binding = {.function = &function,
                             .name = "in_join",
                             .flags = HL_FUNCTION_AT_LEAST | HL_FUNCTION_AT_MOST,
                             .argument_count = 3,
                             .evaluated_count = 1,
                             .result_type = hl_type(HL_BOOLEAN),
                             .run = test_keys,
                             .data = new_key_set(arena, search->join, search->key)};
        search->binding = hl_arena_copy(arena, &binding, sizeof binding);
    }
    HlExpressionList arguments =
        hl_expressions_of(arena, &(HlSymbolList){.items = &symbol, .count = 1});
    const KeySet *set = search->binding->data;
    for (size_t is_greatest = 0; is_greatest < 2; is_greatest++) {
        HlVector end = hl_vector_new(arena, symbol->type, 1);
        end.integers[0] = (int64_t)((uint64_t)set->least + (is_greatest ? set->span : 0));
        end.encoding = HL_CONSTANT;
        HL_APPEND(arena, &arguments, hl_expression_constant(arena, end));
    }
    HL_APPEND(arena, &search->execution->scan_filters,
              {scan, hl_expression_call(arena, search->binding, arguments, (HlSpan){0})});
}

static bool has_null(const HlHashJoin *join, size_t key) {
    bool found = false;
    for (size_t i = 0; i < join->chunks.count && !found; i++) {
        found = !hl_bits_all_set(join->chunks.items[i].integer_keys[key].validity,
                                 join->chunks.items[i].count);
    }
    return found;
}

void hl_join_filter_scans(const HlHashJoin *join, HlExecution *execution) {
    const HlPlan *plan = join->design->plan;
    if (hl_join_keeps_unmatched(plan->join.kind, 0) || !execution->environment->options.optimize ||
        join->chunks.count == 0) {
        return;
    }
    for (size_t i = 0; i < join->keys[0].count; i++) {
        const HlSymbol *key = hl_scan_key_of(join->keys[0].items[i]);
        if (key && !(join->design->is_null_safe.items[i] && has_null(join, i))) {
            hl_plan_trace_to_scans(plan->inputs.items[0], key, filter_scan,
                                   &(Search){.join = join, .execution = execution, .key = i});
        }
    }
}
