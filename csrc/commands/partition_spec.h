/* From PARTITION (...) to the values that the catalog keeps. */
#pragma once

#include "catalog/partition.h"
#include "commands/statement.h"
#include "syntax/partition_spec.h"

/* One value for each partition column, in the table's order: null where the spec gives none, and
 * otherwise the text of the literal as the column's type has it, so that '01' for an INT is "1". */
HlStatus hl_partition_spec_values(HlStatement *statement, const HlTable *table,
                                  const HlAstPartitionSpec *spec, const char ***values,
                                  HlError *err);
/* One of them, and the position of its column. */
HlStatus hl_partition_spec_value(HlStatement *statement, const HlTable *table,
                                 const HlAstPartitionValue *item, size_t *column,
                                 const char **value, HlError *err);
/* For a new partition: fails if hive.metastore.partition.name.whitelist.pattern rules a value out.
 */
HlStatus hl_partition_check_values(HlStatement *statement, const HlTable *table,
                                   const char *const *values, HlError *err);
