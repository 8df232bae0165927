/* Rows of a statement's snapshot, by their ids: those that UPDATE, DELETE and MERGE remove. */
#pragma once

#include "storage/snapshot.h"

typedef struct HlRowSet HlRowSet;

HlRowSet *hl_row_set_new(HlArena *arena);
/* Sets `*has_repeat` if any of them was there already. */
HlStatus hl_row_set_add(HlRowSet *set, const HlVector *ids, size_t count, bool *has_repeat,
                        HlError *err);
/* The rows whose ids are not in the set. */
HlSelection hl_row_set_exclude(const HlRowSet *set, const HlVector *ids, size_t count,
                               HlArena *arena);

/* The whole of each file that holds a row of the set, for a scan that gives rows the same ids.
 * Null if the set is empty. */
const HlTableFiles *hl_row_set_files(const HlRowSet *set, HlTransaction *transaction,
                                     HlPlanner *planner);
/* Discards those files, in a locked transaction. Fails with HL_ERROR_REBIND if another statement
 * has replaced one. */
HlStatus hl_table_files_discard(const HlTableFiles *files, HlTransaction *transaction,
                                HlError *err);
