/* Reading the morsels of a scan's snapshot. */
#pragma once

#include "storage/snapshot.h"

typedef struct HlTableReader HlTableReader;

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
