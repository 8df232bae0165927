#include "exec/integer_sets.h"

enum { BLOCK_BITS = 6, BLOCK_SIZE = 1 << BLOCK_BITS };

static HlStatus add_bits(HlCall *call) {
    const int64_t *bits = call->arguments[0].integers;
    for (size_t i = 0, count = call->row_count; i < count; i++) {
        *(int64_t *)call->groups[i] |= bits[i];
    }
    return HL_OK;
}

static HlStatus merge_bits(HlCall *call) {
    for (size_t i = 0; i < call->row_count; i++) {
        *(int64_t *)call->groups[i] |= *(const int64_t *)call->others[i];
    }
    return HL_OK;
}

static HlStatus give_bits(HlCall *call) {
    for (size_t i = 0; i < call->row_count; i++) {
        call->result->integers[i] = *(const int64_t *)call->groups[i];
    }
    return HL_OK;
}

const HlIntegerSets *hl_integer_sets_new(HlExecution *execution, const HlSymbolList *input,
                                         const HlSymbolList *columns) {
    static const HlAggregateDef unite = {sizeof(int64_t), add_bits, merge_bits, give_bits};
    static const HlFunction function = {.aggregate = &unite};
    const HlSymbol *integers = columns->count ? columns->items[columns->count - 1] : NULL;
    if (!integers || integers->type->layout != HL_LAYOUT_INT64) {
        return NULL;
    }
    HlArena *arena = execution->arena;
    HlSymbol *block = hl_arena_copy(arena, integers, sizeof *integers);
    HlSymbol *bits = hl_arena_copy(arena, &(HlSymbol){.type = hl_type(HL_BIGINT)}, sizeof *bits);
    HlBinding *binding = HL_NEW(arena, HlBinding);
    *binding = (HlBinding){.function = &function,
                           .environment = execution->environment,
                           .result_type = bits->type,
                           .aggregate = &unite};
    HlAggregateCall call = {.binding = binding};
    HL_APPEND(arena, &call.arguments, bits);

    HlIntegerSets *sets = HL_NEW(arena, HlIntegerSets);
    *sets = (HlIntegerSets){.position = hl_symbols_find(input, integers),
                            .input = hl_symbols_join(arena, input, NULL),
                            .keys = hl_symbols_join(arena, columns, NULL)};
    HL_APPEND(arena, &sets->input, block);
    HL_APPEND(arena, &sets->input, bits);
    sets->keys.items[columns->count - 1] = block;
    HL_APPEND(arena, &sets->calls, call);
    return sets;
}

/* NULL is a block of its own, with one bit. */
HL_VECTORIZED static void split_integers(const HlVector *integers, size_t count,
                                         int64_t *restrict blocks, int64_t *restrict bits) {
    const int64_t *values = integers->integers;
    for (size_t i = 0; i < count; i++) {
        blocks[i] = values[i] >> BLOCK_BITS;
        bits[i] = (int64_t)(1ULL << ((uint64_t)values[i] % BLOCK_SIZE));
    }
    if (!hl_bits_all_set(integers->validity, count)) {
        for (size_t i = 0; i < count; i++) {
            bits[i] = hl_bit_get(integers->validity, i) ? bits[i] : 1;
        }
    }
}

HlBatch hl_integer_sets_split(const HlIntegerSets *sets, const HlBatch *batch, HlArena *scratch) {
    size_t count = batch->row_count;
    HlVector integers = hl_vector_flatten(&batch->columns[sets->position], count, scratch);
    HlVector blocks = hl_vector_new(scratch, integers.type, count);
    HlVector bits = hl_vector_new(scratch, hl_type(HL_BIGINT), count);
    blocks.validity = integers.validity;
    split_integers(&integers, count, blocks.integers, bits.integers);

    HlBatch split = hl_batch_new(scratch, sets->input.count, count);
    memcpy(split.columns, batch->columns, (split.column_count - 2) * sizeof *split.columns);
    split.columns[split.column_count - 2] = blocks;
    split.columns[split.column_count - 1] = bits;
    return split;
}

typedef struct {
    size_t batch_rows;
    size_t next_row;
    uint64_t bits; /* Of the row before that, which are yet to be given. */
} Lister;

static HlStatus lister_open(const HlOperator *, HlTask *task, void *state, HlError *) {
    ((Lister *)state)->batch_rows = task->execution->environment->options.batch_rows;
    return HL_OK;
}

static HlStatus lister_process(void *state, HlStep *step, HlError *) {
    Lister lister = *(Lister *)state;
    HlBatch input = hl_batch_flatten(step->input, step->scratch);
    const HlVector *bits = &input.columns[--input.column_count];
    const HlVector *blocks = &input.columns[input.column_count - 1];
    HlVector integers = hl_vector_new(step->scratch, blocks->type, lister.batch_rows);
    uint32_t *rows = hl_arena_allocate(step->scratch, lister.batch_rows * sizeof *rows);
    size_t count = 0;
    lister.next_row = step->is_resumed ? lister.next_row : 0;
    for (; count < lister.batch_rows && (lister.bits || lister.next_row < input.row_count);
         count++) {
        lister.bits = lister.bits ? lister.bits : (uint64_t)bits->integers[lister.next_row++];
        rows[count] = (uint32_t)(lister.next_row - 1);
        integers.integers[count] =
            (int64_t)((uint64_t)blocks->integers[rows[count]] << BLOCK_BITS) |
            __builtin_ctzll(lister.bits);
        if (!hl_bit_get(blocks->validity, rows[count])) {
            hl_vector_set_null(&integers, count);
        }
        lister.bits &= lister.bits - 1;
    }
    *(Lister *)state = lister;
    step->has_more = lister.bits || lister.next_row < input.row_count;
    step->output = hl_batch_slice(&input, (HlSelection){rows, count}, step->scratch);
    step->output.columns[input.column_count - 1] = integers;
    return HL_OK;
}

const HlOperatorDef hl_integer_sets_operator = {
    .state_size = sizeof(Lister),
    .open = lister_open,
    .process = lister_process,
};
