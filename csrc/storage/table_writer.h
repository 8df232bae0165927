/* Writing rows to staged files: one for each partition and bucket that gets any. */
#pragma once

#include "formats/format.h"
#include "plan/plan.h"
#include "storage/publish.h"

typedef struct HlWriteTarget {
    const HlTable *table;
    /* For each partition column its value, or null if each row has its own. Null if all do. */
    const char **values;
    bool overwrite;
    bool is_directory;     /* The table only describes INSERT OVERWRITE DIRECTORY's files. */
    size_t max_partitions; /* Or 0 for no limit. */
} HlWriteTarget;

bool hl_target_is_dynamic(const HlWriteTarget *target);
/* The table's columns, and then the partition columns that have no value. */
HlColumnDefinitionList hl_target_columns(HlArena *arena, const HlWriteTarget *target);

typedef struct HlTableWriter HlTableWriter;
typedef HL_LIST(HlDelivery *) HlDeliveryList;

/* `*plan` gives the target's columns, and is replaced by one whose batches the writer takes. Any
 * further columns stay at the end of those batches. */
HlStatus hl_table_writer_new(HlTransaction *transaction, HlPlanner *planner, HlWriteTarget target,
                             HlPlan **plan, HlTableWriter **writer, HlError *err);
HlStatus hl_table_writer_write(HlTableWriter *writer, const HlBatch *batch, HlError *err);
/* After the last row. Each staged file must then be finished, which that many threads can share. */
HlStatus hl_table_writer_end_rows(HlTableWriter *writer, size_t *file_count, size_t *thread_count,
                                  HlError *err);
HlStatus hl_table_writer_finish_file(const HlTableWriter *writer, size_t number, HlArena *scratch,
                                     HlError *err);
const HlTable *hl_table_writer_table(const HlTableWriter *writer);
const HlDeliveryList *hl_table_writer_deliveries(const HlTableWriter *writer);
/* What decides a row's file in a bucketed table, over the plan whose batches the writer takes. */
HlExpressionList hl_table_writer_file_keys(const HlTableWriter *writer, const HlPlan *plan);
/* For one task of many: stages its files in this folder, which outlasts the transaction. */
void hl_table_writer_redirect(HlTableWriter *writer, const char *folder);
/* Takes over a file that such a task has finished. Keeps `values`. */
HlStatus hl_table_writer_adopt(HlTableWriter *writer, const char **values, HlNewFile file,
                               HlError *err);
/* Publishes them all, in a locked transaction. */
HlStatus hl_table_writer_publish(HlTableWriter *writer, HlError *err);
