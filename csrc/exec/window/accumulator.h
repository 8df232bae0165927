/* Runs an aggregate's kernels over a segment's rows. Work is queued, so that kernels see batches
 * however short the frames are. Every queued update happens before any queued merge. */
#pragma once

#include "exec/window/segment.h"
#include "rows/hash_table.h"

typedef struct HlAccumulator {
    const HlAggregateDef *def;
    HlCall call;
    HlArena *scratch;
    HlSegmentCursor cursor; /* Holds the rows of the queued updates. */
    const size_t *positions;
    size_t argument_count;
    const HlRecordLayout
        *distinct_layout; /* For a DISTINCT call, whose rows must be new to `seen`. */
    HlHashTable seen;

    size_t update_count;
    size_t merge_count;
    uint32_t rows[HL_BATCH_ROWS];
    void *updated[HL_BATCH_ROWS];
    void *merged[HL_BATCH_ROWS];
    void *others[HL_BATCH_ROWS];
} HlAccumulator;

HlStatus hl_accumulator_new(const HlSegment *segment, const HlAggregateCall *node,
                            const HlSymbolList *columns, HlAccumulator **accumulator, HlError *err);
/* With nothing queued: makes later states keep their memory in `arena`, and forgets the values
 * seen. */
void hl_accumulator_use_arena(HlAccumulator *accumulator, HlArena *arena);

HlStatus hl_accumulator_update(HlAccumulator *accumulator, void *state, HlRowSpan rows,
                               HlError *err);
HlStatus hl_accumulator_merge(HlAccumulator *accumulator, void *state, void *other, HlError *err);
HlStatus hl_accumulator_flush(HlAccumulator *accumulator, HlError *err);
/* Flushes first. The results borrow from `arena` and from the states. */
HlStatus hl_accumulator_finish(HlAccumulator *accumulator, void *const *states, size_t count,
                               HlArena *arena, HlVector *results, HlError *err);
