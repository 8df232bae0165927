/* Sorting records by their sort keys: each thread fills and sorts a run, and one merges them. */
#pragma once

#include "rows/record.h"
#include "rows/sort_key.h"

typedef struct HlSortRun HlSortRun;

/* A run need keep only its first `limit` rows. `orders` has an entry for each key column. */
HlSortRun *hl_sort_run_new(HlArena *arena, const HlRecordLayout *layout, const HlOrder *orders,
                           size_t key_count, size_t limit);
/* Rows with equal keys come in the order of their positions, which count up from `position`. */
HlStatus hl_sort_run_add(HlSortRun *run, const HlVector *keys, const HlBatch *rows,
                         uint64_t position, HlArena *scratch, HlError *err);
HlStatus hl_sort_run_finish(HlSortRun *run, HlError *err);

/* Takes up to `capacity` of the least records off some finished runs, and says how many. */
size_t hl_sort_runs_take(HlSortRun *const *runs, size_t run_count, const char **records,
                         size_t capacity);
