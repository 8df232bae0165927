/* The codecs of Avro's blocks. */
#pragma once

#include "formats/format.h"

typedef struct HlAvroCodec HlAvroCodec;

/* One that compresses, or else one that decompresses. */
HlStatus hl_avro_codec_new(HlArena *arena, const HlFileSchema *schema, const char *name,
                           bool is_for_writing, HlAvroCodec **codec, HlError *err);
/* Appends what a block becomes. */
HlStatus hl_avro_codec_apply(HlAvroCodec *codec, HlString block, HlBuffer *out, HlError *err);
