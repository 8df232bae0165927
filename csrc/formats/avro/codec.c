#include "formats/avro/codec.h"

#include "formats/host_file.h"
#include "io/compression.h"

enum { READ_SIZE = 256 << 10 };

typedef enum { NONE, OWN, HOSTED } Provider;

static const struct {
    const char *name;
    Provider provider;
    HlCompression compression;
} codecs[] = {
    {"null", NONE},     {"deflate", OWN, HL_BARE_DEFLATE},
    {"snappy", HOSTED}, {"bzip2", OWN, HL_BZIP2},
    {"xz", HOSTED},     {"zstandard", HOSTED},
};

struct HlAvroCodec {
    const HlFileSchema *schema;
    HlBlockCodec *own;
    HlHostFile *hosted; /* It is written a block, and then read. */
};

HlStatus hl_avro_codec_new(HlArena *arena, const HlFileSchema *schema, const char *name,
                           bool is_for_writing, HlAvroCodec **codec, HlError *err) {
    size_t found = 0;
    while (!hl_text_equals(name, codecs[found].name)) {
        if (++found == HL_COUNT_OF(codecs)) {
            return hl_fail(
                err, HL_ERROR_UNSUPPORTED,
                "the codec is %s; use one of null, deflate, snappy, bzip2, xz, zstandard", name);
        }
    }
    *codec = HL_NEW(arena, HlAvroCodec);
    (*codec)->schema = schema;
    if (codecs[found].provider == OWN) {
        (*codec)->own = hl_block_codec_new(arena, codecs[found].compression, is_for_writing);
    }
    HlHostRequest request = {hl_arena_printf(arena, "Avro %s", name), schema,
                             .is_for_writing = is_for_writing};
    return codecs[found].provider == HOSTED
               ? hl_host_file_open(arena, &request, &(*codec)->hosted, err)
               : HL_OK;
}

HlStatus hl_avro_codec_apply(HlAvroCodec *codec, HlString block, HlBuffer *out, HlError *err) {
    if (codec->own) {
        HL_TRY(hl_block_codec_apply(codec->own, block, out, err));
    } else if (codec->hosted) {
        const HlFormatHost *host = hl_format_host(codec->schema);
        HL_TRY(host->write_bytes(codec->hosted, block, err));
        for (size_t size = READ_SIZE; size == READ_SIZE && hl_buffer_reserve(out, READ_SIZE);
             out->length += size) {
            HL_TRY(host->read_bytes(codec->hosted, out->data + out->length, READ_SIZE, &size, err));
        }
    } else {
        hl_buffer_append_string(out, block);
    }
    return hl_buffer_finish(out, &(HlString){0}, err);
}
