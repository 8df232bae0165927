/* A scan's snapshot, for the files of this folder. */
#pragma once

#include "storage/table_reader.h"

typedef struct HlFilePart {
    const HlFileInfo *file;
    uint64_t start;
    uint64_t end;
} HlFilePart;

struct HlTableFiles {
    const HlWarehouse *warehouse;
    HlFileSchema schema;
    HlFormat format;
    HL_LIST(HlFilePart) parts;
    HL_LIST(size_t)
    morsel_ends; /* A morsel is a run of parts: a piece of a big file, or some small ones. */
    uint64_t size;
};
