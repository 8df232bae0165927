/* Reading tables: a snapshot of their files, cut into numbered morsels that threads share out. */
#pragma once

#include "formats/format.h"
#include "plan/plan.h"
#include "storage/transaction.h"

typedef struct HlTableFiles HlTableFiles;
typedef struct HlTableReader HlTableReader;

/* Lists the files of every scan in the plans, as they all are at one moment. Fails with
 * HL_ERROR_REBIND if a table's definition has changed since it was bound. */
HlStatus hl_snapshot_take(HlTransaction *transaction, HlPlanner *planner, const HlPlanList *plans,
                          HlError *err);

size_t hl_table_files_morsel_count(const HlTableFiles *files);
/* The bytes on disk, for the optimizer's estimates. */
uint64_t hl_table_files_size(const HlTableFiles *files);
/* Whether its format can be read only on the thread that called the engine. */
bool hl_table_files_need_calling_thread(const HlTableFiles *files);

/* One thread's reader. Morsels in order give the rows in the order in which they were loaded. */
HlStatus hl_table_reader_new(HlArena *arena, const HlScan *scan, HlTableReader **reader,
                             HlError *err);
HlStatus hl_table_reader_start(HlTableReader *reader, size_t morsel, HlError *err);
/* Moves to the morsel's next batch. No rows means its end. */
HlStatus hl_table_reader_next(HlTableReader *reader, HlArena *scratch, size_t *row_count,
                              HlError *err);
/* Converts a column of that batch, by an HlScanColumn's position, for the selected rows. */
HlStatus hl_table_reader_column(HlTableReader *reader, size_t position, HlSelection rows,
                                HlArena *scratch, HlVector *values, HlError *err);

HlFileSchema hl_table_schema(const HlTable *table, const HlPlanner *planner);
