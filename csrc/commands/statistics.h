/* Statistics, for users to read: the optimizer does not need them. Those of files and columns are
 * measured when they are shown. A count of rows is kept from ANALYZE until the files change. */
#pragma once

#include "catalog/partition.h"
#include "commands/statement.h"

typedef struct HlFileTotals {
    size_t count;
    uint64_t size;
    uint64_t largest;
    uint64_t smallest;
} HlFileTotals;

/* Adds the data files at a location. */
HlStatus hl_statistics_add_files(HlStatement *statement, const char *location, HlFileTotals *totals,
                                 HlError *err);
/* The properties of a partition, or with none of the table, with numFiles and the like up to date.
 */
HlStatus hl_statistics_properties(HlStatement *statement, const HlTable *table,
                                  const HlPartition *partition, HlProperties *properties,
                                  HlError *err);
/* What DESCRIBE FORMATTED calls min, max, num_nulls and so on, with "" for those that do not apply.
 */
HlStatus hl_statistics_of_column(HlStatement *statement, const HlTable *table,
                                 const HlPartition *partition, const HlColumnDefinition *column,
                                 HlProperties *statistics, HlError *err);
/* Counts the rows of an unpartitioned table, or of each of some partitions, into its properties. */
HlStatus hl_statistics_count_rows(HlStatement *statement, HlTable *table,
                                  HlPartitionList *partitions, HlError *err);
