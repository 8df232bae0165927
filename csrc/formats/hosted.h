/* Parquet and ORC. The host reads and writes their files, as Arrow's record batches. */
#pragma once

#include "formats/format.h"

extern const HlReaderDef hl_hosted_reader;
extern const HlWriterDef hl_hosted_writer;
