/* A stable sort of all of a plan's rows, however many. The result is cut into morsels that never
 * split a group, so that threads can merge it side by side. */
#pragma once

#include "exec/merge.h"
#include "rows/sort_run.h"

typedef struct HlSortRequest {
    const HlPlan *input;
    HlSortKeyList keys;
    HlSymbolList columns; /* Those that the sorted rows keep. */
    HlSortRules rules;    /* The sorter fills in the layout and the orders. */
} HlSortRequest;

typedef struct HlSorter HlSorter;

/* Runs the input to its end, and gives `pipeline` the result's morsels. */
HlStatus hl_sorter_run(HlSortRequest request, HlPipeline *pipeline, const HlSorter **sorter,
                       HlError *err);
const HlRecordLayout *hl_sorter_layout(const HlSorter *sorter);
HlStatus hl_sorter_read(const HlSorter *sorter, size_t morsel, HlArena *arena, HlMerge **merge,
                        HlError *err);
