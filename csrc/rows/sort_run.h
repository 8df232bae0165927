/* Rows that one thread sorts in memory. Those with equal keys stay in the order they were added. */
#pragma once

#include "rows/keyed_row.h"
#include "rows/record.h"
#include "rows/sort_key.h"

typedef struct HlSortRules {
    const HlRecordLayout *layout;
    const HlOrder *orders;  /* One for each key column. */
    size_t group_key_count; /* The rows that agree in so many of the first keys are a group. */
    /* Unless this is NONE, only the rows that it numbers up to `limit` in their group are wanted.
     */
    HlRanking ranking;
    size_t limit;
} HlSortRules;

typedef struct HlSortRun {
    HlSortEntry *entries;
    size_t count;

    const HlSortRules *rules;
    HlArena *arena;
    HlArena *storage; /* Of the rows. */
    HlArena *spare;   /* Where a run with a limit moves the rows that it keeps. */
    size_t capacity;
    size_t trim_count;          /* The rows at which it is next worth dropping the unwanted ones. */
    const HlKeyedRow **cutoffs; /* By group's hash: the last wanted row of each that is full. */
    size_t cutoff_mask;
} HlSortRun;

/* Keeps `rules`. */
HlSortRun *hl_sort_run_new(HlArena *arena, const HlSortRules *rules);
HlStatus hl_sort_run_add(HlSortRun *run, const HlBatch *keys, const HlBatch *rows, uint32_t origin,
                         HlArena *scratch, HlError *err);
/* Puts the entries in order, and drops those that are not wanted. */
HlStatus hl_sort_run_finish(HlSortRun *run, HlError *err);
/* The bytes that it holds, and will need to finish. */
size_t hl_sort_run_size(const HlSortRun *run);
