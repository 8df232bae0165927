/* Parquet and ORC. The host reads and writes their files, as Arrow's record batches. */
#pragma once

#include "formats/format.h"

/* A row group is encoded in memory that the budget does not see, so a thread is given one only for
 * each so many bytes of the limit. */
enum { HL_MEMORY_FOR_EACH_ENCODER = 512 << 20 };

extern const HlReaderDef hl_hosted_reader;
extern const HlWriterDef hl_hosted_writer;
