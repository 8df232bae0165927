/* Reading a container file: a header, and then blocks of records. A marker follows each. */
#pragma once

#include "formats/format.h"

typedef struct HlAvroBlocks HlAvroBlocks;

/* Reads the header, and gives its metadata. */
HlStatus hl_avro_blocks_open(HlArena *arena, const HlFileSchema *schema, HlSplit split,
                             HlAvroBlocks **blocks, HlProperties *metadata, HlError *err);
/* Moves to the blocks that follow the markers which start in a split of that file. */
HlStatus hl_avro_blocks_seek(HlAvroBlocks *blocks, HlSplit split, HlError *err);
/* The records of the next few blocks, borrowed until the next call. None means the split's end. */
HlStatus hl_avro_blocks_next(HlAvroBlocks *blocks, HlString *records, size_t *count, HlError *err);
