/* Merging sorted runs, in memory or spilled, into one order. Rows with equal keys come by their
 * origins, and then in the order of their runs. */
#pragma once

#include "exec/spill.h"
#include "rows/keyed_row.h"

/* Some entries, or else some blocks of a spill's first partition. */
typedef struct HlMergeInput {
    const HlSortEntry *entries;
    const HlSpill *spill;
    size_t start;
    size_t end;
} HlMergeInput;

typedef struct HlMerge HlMerge;

HlStatus hl_merge_new(HlArena *arena, const HlMergeInput *inputs, size_t count, HlMerge **merge,
                      HlError *err);
bool hl_merge_is_done(const HlMerge *merge);

/* Decodes the next rows, up to `capacity`, which borrow from `arena` and from the runs in memory.
 * If `breaks` is given it gets the HlBreak after each row, and a batch that is half full ends where
 * a group does. */
HlStatus hl_merge_take(HlMerge *merge, const HlRecordLayout *layout, size_t capacity,
                       HlArena *arena, HlBatch *batch, uint8_t *breaks, HlError *err);
/* Appends all the rows to a spill's first partition, as whole blocks. */
HlStatus hl_merge_spill(HlMerge *merge, const HlTask *task, HlSpill *spill, HlError *err);
