/* Rows that one thread sorts in memory. Those with equal keys stay in the order they were added. */
#pragma once

#include "rows/cutoffs.h"

typedef struct HlSortRun {
    HlSortEntry *entries;
    size_t count;

    const HlSortRules *rules;
    HlArena *arena;
    HlArena *storage; /* Of the rows. */
    HlArena *spare;   /* Where a run with a limit moves the rows that it keeps. */
    size_t capacity;
    size_t added_count;
    size_t trim_count;  /* The rows at which it is next worth dropping the unwanted ones. */
    HlCutoffs *cutoffs; /* Null if it has no limit. */
} HlSortRun;

/* Keeps `rules`. */
HlSortRun *hl_sort_run_new(HlArena *arena, const HlSortRules *rules);
HlStatus hl_sort_run_add(HlSortRun *run, const HlBatch *keys, const HlBatch *rows, uint32_t origin,
                         HlArena *scratch, HlError *err);
/* Puts the entries in order, and drops those that are not wanted. */
HlStatus hl_sort_run_finish(HlSortRun *run, HlError *err);
/* The bytes that it holds, and will need to finish. */
size_t hl_sort_run_size(const HlSortRun *run);

/* Whether its groups are so many that a full run will have dropped few rows. */
bool hl_sort_run_is_limited_in_vain(const HlSortRun *run);

/* Sorts some entries of a hash table by their keys. Each row of the run stands for one of them. */
HlStatus hl_sort_run_of_keys(const HlHashTable *table, const HlRecordLayout *key_layout,
                             const HlHashEntry *entries, size_t count, const HlOrder *orders,
                             HlArena *arena, const HlSortRun **run, HlError *err);
/* Which of them. */
size_t hl_sort_run_entry_number(const HlSortRun *run, size_t row);
