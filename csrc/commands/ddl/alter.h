/* The actions of ALTER TABLE, which alter_table.c chooses among. */
#pragma once

#include "commands/ddl/ddl.h"
#include "commands/partition_filter.h"

typedef HlStatus HlAlteration(HlStatement *statement, const HlAstAlterTable *alter, HlTable *table,
                              HlError *err);

/* These run in a locked transaction, which the caller commits. */
HlAlteration hl_alter_layout; /* Columns, format or buckets. */
HlAlteration hl_alter_partition_column;
HlAlteration hl_alter_add_partitions;
HlAlteration hl_alter_drop_partitions;
HlAlteration hl_alter_rename_partition;
HlAlteration hl_alter_exchange_partitions;

/* These read files first, and then lock. */
HlAlteration hl_alter_repair;
HlAlteration hl_alter_analyze;
