/* Putting files into a table's folder, as Hive names and places them. */
#pragma once

#include "formats/format.h"
#include "plan/plan.h"
#include "storage/transaction.h"

typedef struct HlNewFile {
    const char *path; /* Where it is now. */
    const char *name; /* What it should be called. */
} HlNewFile;

typedef HL_LIST(HlNewFile) HlNewFileList;

/* Plans the files' moves into a folder, in a locked transaction. A name that is taken gets a
 * "_copy_N"; with `overwrite`, what the folder holds is discarded first. */
HlStatus hl_add_files(HlTransaction *transaction, HlArena *arena, const char *folder,
                      const HlNewFileList *files, bool overwrite, HlError *err);

typedef struct HlTableWriter HlTableWriter;

/* `*plan` gives the table's columns, and is replaced by one whose batches the writer takes. */
HlStatus hl_table_writer_new(HlTransaction *transaction, HlPlanner *planner, const HlTable *table,
                             HlPlan **plan, HlTableWriter **writer, HlError *err);
HlStatus hl_table_writer_write(HlTableWriter *writer, const HlBatch *batch, HlError *err);
/* Finishes the staged files. */
HlStatus hl_table_writer_finish(HlTableWriter *writer, HlError *err);
/* Plans their moves, in a locked transaction. */
HlStatus hl_table_writer_publish(HlTableWriter *writer, bool overwrite, HlError *err);
