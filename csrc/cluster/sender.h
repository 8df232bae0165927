/* Turning a plan's rows into blocks. */
#pragma once

#include "cluster/block.h"

/* Which bucket a row goes to. All zeros is the task's own. */
typedef struct HlRoute {
    HlSymbolList keys; /* By their hash. */

    HlSortKeyList order; /* By where it falls among `splitters`, which are rising sort keys. */
    HL_LIST(HlString) splitters;

    uint64_t sample_step; /* Only one row is sent for each so many bytes. */
} HlRoute;

static inline bool hl_route_shuffles(const HlRoute *route) {
    return route->keys.count > 0 || route->order.count > 0;
}

void hl_route_describe(const HlRoute *route, size_t bucket_count, HlBuffer *out);
/* The sort keys of a batch of `plan`'s rows. */
HlStatus hl_route_sort_keys(const HlRoute *route, const HlPlan *plan, const HlBatch *batch,
                            HlArena *scratch, HlSortKeys *keys, HlError *err);

/* Runs the plan, and emits its rows as a stage's. */
HlStatus hl_send_rows(HlJob *job, size_t stage, const HlPlan *plan, const HlRoute *route,
                      HlError *err);
