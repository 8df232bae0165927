/* Choosing among a table's partitions, for statements that name them. */
#pragma once

#include "commands/partition_spec.h"

/* Those that agree with a spec, which may be partial or empty, and with a condition, which may be
 * null. In order of name. */
HlStatus hl_partitions_select(HlStatement *statement, const HlTable *table,
                              const HlAstPartitionSpec *spec, HlAstExpression *condition,
                              HlPartitionList *partitions, HlError *err);
HlStatus hl_partitions_sort(HlStatement *statement, const HlTable *table,
                            const HlAstSortKeyList *keys, HlPartitionList *partitions,
                            HlError *err);

/* Whether a spec gives every partition column one value. */
bool hl_partition_spec_is_whole(const HlTable *table, const HlAstPartitionSpec *spec);
/* The values of a spec that must be whole. */
HlStatus hl_partition_spec_whole_values(HlStatement *statement, const HlTable *table,
                                        const HlAstPartitionSpec *spec, const char ***values,
                                        HlError *err);
/* Fails if the spec is not whole, or there is no such partition. */
HlStatus hl_partition_get(HlStatement *statement, const HlTable *table,
                          const HlAstPartitionSpec *spec, HlPartition **partition, HlError *err);
/* That one if the spec is whole; otherwise those that agree with it. */
HlStatus hl_partitions_get(HlStatement *statement, const HlTable *table,
                           const HlAstPartitionSpec *spec, HlPartitionList *partitions,
                           HlError *err);
