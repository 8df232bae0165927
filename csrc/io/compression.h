/* gzip, zlib's deflate and bzip2, as streams or in blocks. The arena ends each. */
#pragma once

#include "base/buffer.h"
#include "io/byte_stream.h"

typedef enum HlCompression {
    HL_GZIP,
    HL_DEFLATE,
    HL_BZIP2,
    HL_BARE_DEFLATE, /* With no header or checksum, so only for blocks. */
} HlCompression;

/* Reads one archive after another, as Hadoop does. `path` is for errors. */
HlByteSource hl_decompressing_source(HlArena *arena, HlCompression compression, HlByteSource source,
                                     const char *path);
HlByteSink hl_compressing_sink(HlArena *arena, HlCompression compression, HlByteSink sink);

typedef struct HlBlockCodec HlBlockCodec;

HlBlockCodec *hl_block_codec_new(HlArena *arena, HlCompression compression, bool compresses);
/* Appends what a whole block becomes. Bytes after a compressed one's end are ignored. */
HlStatus hl_block_codec_apply(HlBlockCodec *codec, HlString block, HlBuffer *out, HlError *err);
