/* The files that a statement reads, as they all were at one moment, cut into numbered morsels. */
#pragma once

#include "formats/format.h"
#include "plan/plan.h"
#include "storage/transaction.h"

typedef struct HlTableFiles HlTableFiles;

/* Lists the files of every scan in the plans that has none yet. Fails with HL_ERROR_REBIND if a
 * table's definition has changed since it was bound. */
HlStatus hl_snapshot_take(HlTransaction *transaction, HlPlanner *planner, const HlPlanList *plans,
                          HlError *err);
/* Gives the scan of a table without partitions these files, in place of the table's. */
HlStatus hl_snapshot_give(HlTransaction *transaction, HlPlanner *planner, HlScan *scan,
                          const HlFileList *files, HlError *err);
/* In a locked transaction: fails with HL_ERROR_REBIND unless the statement's scans of a table would
 * still find the same files. A statement that replaces what it read would otherwise lose a write.
 */
HlStatus hl_snapshot_check(HlTransaction *transaction, HlPlanner *planner, const HlTable *table,
                           HlError *err);

bool hl_table_files_are_same(const HlTableFiles *left, const HlTableFiles *right);
size_t hl_table_files_morsel_count(const HlTableFiles *files);
/* The bytes on disk, for the optimizer's estimates. */
uint64_t hl_table_files_size(const HlTableFiles *files);
/* Whether they must, or had better, be read by only the thread that called the engine. */
bool hl_table_files_need_one_thread(const HlTableFiles *files);

HlFileSchema hl_table_schema(const HlTable *table, const HlPlanner *planner);
