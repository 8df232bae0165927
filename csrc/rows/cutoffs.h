/* For a sort with a limit: the last wanted row of each group, so far. Rows that do not beat their
 * group's are turned away before they are stored, and the others are stored without their group's
 * key, which is kept here. */
#pragma once

#include "rows/hash_table.h"
#include "rows/keyed_row.h"
#include "rows/sort_rules.h"

typedef struct HlCutoffs HlCutoffs;

/* For fewer than 2^24 groups. */
HlCutoffs *hl_cutoffs_new(HlArena *parent, const HlSortRules *rules);
/* With what the stored rows will take once they have their groups' keys. */
size_t hl_cutoffs_size(const HlCutoffs *cutoffs);
/* The groups so far, by number. */
const HlHashTable *hl_cutoffs_groups(const HlCutoffs *cutoffs, const HlRecordLayout **key_layout);
size_t hl_cutoffs_group_number(const HlCutoffs *cutoffs, HlSortEntry entry);

/* Selects the rows that are still wanted, and gives each a word for its entry. Sorting by those and
 * then by their other keys puts each group together and in order. */
HlStatus hl_cutoffs_select(HlCutoffs *cutoffs, const HlBatch *keys, HlArena *scratch,
                           HlSelection *wanted, uint64_t *words, HlError *err);
/* Of entries sorted so: drops the unwanted ones, moves the cutoffs, and says how many are left. */
size_t hl_cutoffs_trim(HlCutoffs *cutoffs, HlSortEntry *entries, size_t count);
/* Points an entry at a copy of its row. */
void hl_cutoffs_move(HlCutoffs *cutoffs, HlSortEntry *entry, const HlKeyedRow *copy);
