/* gzip, zlib's deflate and bzip2, as streams. The arena ends each. */
#pragma once

#include "io/byte_stream.h"

typedef enum HlCompression { HL_GZIP, HL_DEFLATE, HL_BZIP2 } HlCompression;

/* Reads one archive after another, as Hadoop does. `path` is for errors. */
HlByteSource hl_decompressing_source(HlArena *arena, HlCompression compression, HlByteSource source,
                                     const char *path);
HlByteSink hl_compressing_sink(HlArena *arena, HlCompression compression, HlByteSink sink);
