/* Hadoop's codecs for text files. A file's name says which it has. */
#pragma once

#include "formats/format.h"

typedef struct HlCodec HlCodec;

/* Null if the file is not compressed. */
const HlCodec *hl_codec_of_file(const char *path);
/* What Hive's settings ask for, or null. */
HlStatus hl_codec_for_output(const HlProperties *settings, const HlCodec **codec, HlError *err);
const char *hl_codec_suffix(const HlCodec *codec);

/* The codec may be null. The arena holds all that the stream needs but the file. */
HlStatus hl_codec_open_source(const HlCodec *codec, const HlFileSchema *schema, const HlFile *file,
                              uint64_t size, HlArena *arena, HlByteSource *source, HlError *err);
HlStatus hl_codec_open_sink(const HlCodec *codec, const HlFileSchema *schema, HlFile *file,
                            HlArena *arena, HlByteSink *sink, HlError *err);
