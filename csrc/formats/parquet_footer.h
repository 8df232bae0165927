/* pyarrow ends the process if it is asked about a column chunk whose metadata contradicts the
 * schema, though it raises an error if it is asked for that chunk's rows. */
#pragma once

#include "io/file.h"

/* Whether it is safe to ask about all of a Parquet file's chunks. */
HlStatus hl_parquet_has_sound_chunks(const HlFile *file, uint64_t size, HlArena *arena,
                                     bool *is_sound, HlError *err);
