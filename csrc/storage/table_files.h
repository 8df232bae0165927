/* A scan's snapshot, for the files of this folder. */
#pragma once

#include "catalog/partition.h"
#include "storage/snapshot.h"

/* A row's id is its part's number over its own number within the part. */
enum { HL_ROW_ID_BITS = 36 };

/* How the files of some partitions are read. */
typedef struct HlFileLayout {
    const HlTableLayout *stored; /* Null for the table's own. */
    HlFileSchema schema;
    HlFormat format;
} HlFileLayout;

typedef struct HlTableFile {
    HlFileInfo info;
    const HlPartition *partition; /* Or null. */
    size_t layout;
} HlTableFile;

typedef struct HlFilePart {
    const HlTableFile *file;
    size_t number; /* Among all that the statement reads. */
    uint64_t start;
    uint64_t end;
} HlFilePart;

struct HlTableFiles {
    const HlWarehouse *warehouse;
    HlScan scan;
    HL_LIST(HlFileLayout) layouts;
    HL_LIST(HlTableFile) files;
    HL_LIST(HlFilePart) parts;
    /* A morsel is a run of parts: a piece of a big file, or some small ones. */
    HL_LIST(size_t) morsel_ends;
    uint64_t last_morsel_weight;
    uint64_t size;
    bool needs_calling_thread;
};

/* Puts a part at the end of the last morsel, or of a new one. */
void hl_table_files_add_part(HlTableFiles *files, HlPlanner *planner, HlFilePart part);

/* The partitions that may hold rows for which a scan's conditions are true. */
HlStatus hl_prune_partitions(HlCatalog *catalog, HlPlanner *planner, const HlScan *scan,
                             HlPartitionList *partitions, HlError *err);
/* The values that some partitions, at most a batch of them, have for a partition column. */
HlStatus hl_partition_column(const HlPartition *partitions, size_t count, const HlTable *table,
                             size_t column, const HlEnvironment *environment, HlArena *arena,
                             HlVector *values, HlError *err);

/* Opens files that were listed earlier, even if a commit has moved them since. */
typedef struct HlFileFinder {
    const HlWarehouse *warehouse;
    HlArena *arena; /* Its own. */
    HlMap paths;    /* By identity, as the last search found them. */
} HlFileFinder;

HlStatus hl_open_listed_file(HlFileFinder *finder, HlArena *arena, const HlFileInfo *listed,
                             HlFile **file, HlError *err);
