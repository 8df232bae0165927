/* A join whose right input does not fit in memory. Both inputs are spilled by their keys' hashes,
 * and each pair of partitions is then a join of its own, which may be split again. */
#include "exec/join/join.h"

HlStatus hl_join_spill_rows(const HlHashJoin *join, size_t side, HlSpill *spill,
                            const HlBatch *rows, const HlJoinKeys *keys, HlArena *scratch,
                            HlError *err) {
    size_t kept = join->design->kept[side].count;
    HlBatch both = hl_batch_new(scratch, kept + keys->columns.column_count, rows->row_count);
    for (size_t i = 0; i < both.column_count; i++) {
        both.columns[i] = i < kept ? rows->columns[i] : keys->columns.columns[i - kept];
    }
    return hl_spill_add_rows(spill, join->design->spill_layouts[side], &both, keys->hashed.hashes,
                             join->depth, scratch, err);
}

/* ---- Spilling the left input ---- */

typedef struct {
    const HlHashJoin *join;
    HlEvaluatorList keys;
    HlSpill *spill;
} Spiller;

static HlStatus spiller_open(void *shared, HlTask *task, void *state, HlError *err) {
    Spiller *spiller = state;
    spiller->join = shared;
    spiller->spill = hl_spill_new(task->arena, HL_PARTITION_COUNT);
    return hl_evaluators_new(task->arena, &spiller->join->keys[0], &spiller->join->inputs[0],
                             &spiller->keys, err);
}

static HlStatus spiller_consume(void *state, const HlBatch *batch, uint64_t, HlArena *scratch,
                                HlError *err) {
    const Spiller *spiller = state;
    HlJoinKeys keys;
    HL_TRY(
        hl_join_keys_evaluate(spiller->join->design, &spiller->keys, batch, scratch, &keys, err));
    return hl_join_spill_rows(spiller->join, 0, spiller->spill, batch, &keys, scratch, err);
}

static HlStatus spiller_finish(void *state, HlError *err) {
    return hl_spill_flush(((Spiller *)state)->spill, err);
}

/* ---- Reading one side of a partition, a block to a morsel ---- */

typedef struct {
    const HlHashJoin *join;
    size_t side;
    size_t partition;
} Side;

static HlStatus side_process(void *state, HlStep *step, HlError *err) {
    const Side *side = *(Side **)state;
    HlSpill **spill = side->join->spills[side->side].items;
    size_t block = step->morsel;
    for (; block >= hl_spill_block_count(*spill, side->partition); spill++) {
        block -= hl_spill_block_count(*spill, side->partition);
    }
    return hl_spill_read_batch(*spill, side->partition, block,
                               side->join->design->spill_layouts[side->side], step->scratch,
                               &step->output, err);
}

static HlPipeline read_side(HlExecution *execution, Side side) {
    static const HlOperatorDef source = {
        .state_size = sizeof(void *), .open = hl_operator_keep_shared, .process = side_process};
    HlPipeline pipeline = {.execution = execution};
    for (size_t i = 0; i < side.join->spills[side.side].count; i++) {
        pipeline.morsel_count +=
            hl_spill_block_count(side.join->spills[side.side].items[i], side.partition);
    }
    HL_APPEND(execution->arena, &pipeline.operators,
              {.def = &source, .shared = hl_arena_copy(execution->arena, &side, sizeof side)});
    return pipeline;
}

/* ---- Joining the partitions in turn ---- */

typedef struct {
    const HlHashJoin *whole;
    HlExecution execution; /* Its arena lasts for one partition. */
    size_t next_partition;
    HlCursor *cursor;
} Partitions;

/* A partition's keys have been computed, and are its last columns. */
static HlHashJoin *new_part(HlArena *arena, const HlHashJoin *whole) {
    HlHashJoin *part = HL_NEW(arena, HlHashJoin);
    part->design = whole->design;
    part->depth = whole->depth + 1;
    HlSymbolList keys = {0};
    for (size_t i = 0; i < whole->keys[0].count; i++) {
        HlSymbol key = {.name = "_key", .type = whole->keys[0].items[i]->type};
        HL_APPEND(arena, &keys, hl_arena_copy(arena, &key, sizeof key));
    }
    for (size_t side = 0; side < 2; side++) {
        part->inputs[side] = hl_symbols_join(arena, &whole->design->kept[side], &keys);
        part->keys[side] = hl_expressions_of(arena, &keys);
    }
    return part;
}

static HlStatus start_partition(Partitions *partitions, HlError *err) {
    HlExecution *execution = &partitions->execution;
    hl_arena_clear(execution->arena);
    size_t partition = partitions->next_partition++;
    HlPipeline left = read_side(execution, (Side){partitions->whole, 0, partition});
    HlPipeline right = read_side(execution, (Side){partitions->whole, 1, partition});
    if (left.morsel_count + right.morsel_count == 0) {
        return HL_OK;
    }
    HlHashJoin *part = new_part(execution->arena, partitions->whole);
    HL_TRY(hl_join_collect(part, &right, err));
    if (part->spills[1].count > 0) {
        HL_TRY(hl_join_by_partitions(part, &left, err));
    } else {
        HL_TRY(hl_join_link(part, execution, err));
        hl_join_probe(part, &left);
    }
    return hl_cursor_start(&left, &partitions->cursor, err);
}

static HlStatus partitions_process(void *state, HlStep *step, HlError *err) {
    Partitions *partitions = *(Partitions **)state;
    if (!partitions->cursor) {
        HL_TRY(start_partition(partitions, err));
    }
    if (partitions->cursor) {
        HL_TRY(hl_cursor_next(partitions->cursor, &step->output, err));
    }
    partitions->cursor = step->output.row_count > 0 ? partitions->cursor : NULL;
    step->has_more = partitions->cursor || partitions->next_partition < HL_PARTITION_COUNT;
    return HL_OK;
}

HlStatus hl_join_by_partitions(HlHashJoin *join, HlPipeline *left, HlError *err) {
    static const HlSinkDef sink = {sizeof(Spiller), spiller_open, spiller_consume, spiller_finish};
    static const HlOperatorDef source = {.state_size = sizeof(void *),
                                         .open = hl_operator_keep_shared,
                                         .process = partitions_process};
    HlExecution *execution = left->execution;
    unsigned flags = hl_plan_flags(join->design->plan);
    HlStateList spillers;
    hl_pipeline_accommodate(left, flags);
    HL_TRY(hl_pipeline_drain(left, &sink, join, &spillers, err));
    for (size_t i = 0; i < spillers.count; i++) {
        HL_APPEND(execution->arena, &join->spills[0], ((Spiller *)spillers.items[i])->spill);
    }

    Partitions *partitions = HL_NEW(execution->arena, Partitions);
    *partitions = (Partitions){.whole = join, .execution = *execution};
    partitions->execution.arena = hl_arena_new_child(execution->arena);
    *left = (HlPipeline){.execution = execution, .morsel_count = 1, .is_serial = true};
    HL_APPEND(execution->arena, &left->operators, {.def = &source, .shared = partitions});
    hl_pipeline_accommodate(left, flags);
    return HL_OK;
}
