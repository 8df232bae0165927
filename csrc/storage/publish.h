/* Putting files into a table's folders, as Hive names and places them. */
#pragma once

#include "catalog/partition.h"
#include "storage/transaction.h"

typedef struct HlNewFile {
    const char *path; /* Where it is now. */
    const char *name; /* What it should be called. */
} HlNewFile;

typedef HL_LIST(HlNewFile) HlNewFileList;

/* The files for one partition, or for a table that has none. */
typedef struct HlDelivery {
    const char **values;           /* Null without partitions. */
    const char *folder;            /* What the files are staged for. */
    const HlStorageFormat *format; /* What they are written in. */
    HlNewFileList files;
} HlDelivery;

/* Starts one with no files. What is added to a partition takes the format that it has. */
HlStatus hl_delivery_start(const HlWarehouse *warehouse, HlArena *arena, const HlTable *table,
                           const char **values, bool overwrite, HlDelivery *delivery, HlError *err);
/* In a locked transaction: adds the partition if it is new, and plans the files' moves. A name that
 * is taken gets a "_copy_N"; with `overwrite`, what the folder holds is discarded first. */
HlStatus hl_delivery_publish(HlTransaction *transaction, HlArena *arena, const HlTable *table,
                             const HlDelivery *delivery, bool overwrite, HlError *err);

bool hl_storage_format_equals(const HlStorageFormat *left, const HlStorageFormat *right);
