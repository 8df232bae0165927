/* ISA-L has gzip, since it is faster than zlib. It reads past the end of a stream in zlib's own
 * format, which another may follow, so zlib reads those. */
#include "io/compression.h"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

enum { BUFFER_SIZE = 128 << 10, BZIP2_BLOCK_SIZE = 9, DEFLATE_LEVEL = 2, MAX_STEP = 1 << 30 };

typedef enum { GOING, ENDED, BROKEN } Progress;

/* A step lowers the sizes by what it has consumed and made. */
typedef struct {
    uint8_t *in;
    uint32_t in_size;
    uint8_t *out;
    uint32_t out_size;
    bool is_last;
} Window;

typedef struct {
    size_t state_size;
    bool (*start)(void *state, HlCompression compression);
    Progress (*step)(void *state, Window *window);
    void (*end)(void *state); /* Optional. */
} Method;

/* The three libraries' streams have the same four fields. */
#define ENTER(stream, window)                                                          \
    ((stream)->next_in = (void *)(window)->in, (stream)->avail_in = (window)->in_size, \
     (stream)->next_out = (void *)(window)->out, (stream)->avail_out = (window)->out_size)
#define LEAVE(stream, window) \
    ((window)->in_size = (stream)->avail_in, (window)->out_size = (stream)->avail_out)

/* ---- gzip and deflate ---- */

typedef struct {
    struct inflate_state stream;
    struct isal_gzip_header header; /* isal_inflate would forget one that spans two reads. */
    bool is_past_header;
} Gunzip;

static bool gunzip_start(void *state, HlCompression compression) {
    Gunzip *gunzip = state;
    isal_inflate_init(&gunzip->stream);
    isal_gzip_header_init(&gunzip->header);
    gunzip->stream.crc_flag = compression == HL_GZIP ? ISAL_GZIP_NO_HDR_VER : ISAL_DEFLATE;
    gunzip->is_past_header = compression != HL_GZIP;
    return true;
}

static Progress gunzip_step(void *state, Window *window) {
    Gunzip *gunzip = state;
    struct inflate_state *stream = &gunzip->stream;
    ENTER(stream, window);
    int outcome = gunzip->is_past_header ? isal_inflate(stream)
                                         : isal_read_gzip_header(stream, &gunzip->header);
    gunzip->is_past_header |= outcome == ISAL_DECOMP_OK;
    LEAVE(stream, window);
    return outcome < 0 ? BROKEN : stream->block_state == ISAL_BLOCK_FINISH ? ENDED : GOING;
}

static bool inflate_start(void *state, HlCompression) {
    return inflateInit((z_stream *)state) == Z_OK;
}

static Progress inflate_step(void *state, Window *window) {
    z_stream *stream = state;
    ENTER(stream, window);
    int outcome = inflate(stream, Z_NO_FLUSH);
    LEAVE(stream, window);
    return outcome == Z_STREAM_END                     ? ENDED
           : outcome == Z_OK || outcome == Z_BUF_ERROR ? GOING
                                                       : BROKEN;
}

static void inflate_end(void *state) { inflateEnd(state); }

typedef struct {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
} Deflate;

static bool deflate_start(void *state, HlCompression compression) {
    Deflate *deflate = state;
    isal_deflate_init(&deflate->stream);
    deflate->stream.gzip_flag = compression == HL_GZIP      ? IGZIP_GZIP
                                : compression == HL_DEFLATE ? IGZIP_ZLIB
                                                            : IGZIP_DEFLATE;
    deflate->stream.level = DEFLATE_LEVEL;
    deflate->stream.level_buf = deflate->tables;
    deflate->stream.level_buf_size = sizeof deflate->tables;
    return true;
}

static Progress deflate_step(void *state, Window *window) {
    struct isal_zstream *stream = &((Deflate *)state)->stream;
    ENTER(stream, window);
    stream->end_of_stream = window->is_last;
    int outcome = isal_deflate(stream);
    LEAVE(stream, window);
    return outcome != COMP_OK ? BROKEN : stream->internal_state.state == ZSTATE_END ? ENDED : GOING;
}

/* ---- bzip2 ---- */

static Progress bzip2_progress(int outcome) {
    return outcome == BZ_STREAM_END ? ENDED : outcome < 0 ? BROKEN : GOING;
}

static bool bunzip2_start(void *state, HlCompression) {
    return BZ2_bzDecompressInit(state, 0, 0) == BZ_OK;
}

static Progress bunzip2_step(void *state, Window *window) {
    bz_stream *stream = state;
    ENTER(stream, window);
    int outcome = BZ2_bzDecompress(stream);
    LEAVE(stream, window);
    return bzip2_progress(outcome);
}

static void bunzip2_end(void *state) { BZ2_bzDecompressEnd(state); }

static bool bzip2_start(void *state, HlCompression) {
    return BZ2_bzCompressInit(state, BZIP2_BLOCK_SIZE, 0, 0) == BZ_OK;
}

static Progress bzip2_step(void *state, Window *window) {
    bz_stream *stream = state;
    ENTER(stream, window);
    int outcome = BZ2_bzCompress(stream, window->is_last ? BZ_FINISH : BZ_RUN);
    LEAVE(stream, window);
    return bzip2_progress(outcome);
}

static void bzip2_end(void *state) { BZ2_bzCompressEnd(state); }

/* ---- Sources and sinks ---- */

static const Method decompressors[] = {
    [HL_GZIP] = {sizeof(Gunzip), gunzip_start, gunzip_step},
    [HL_DEFLATE] = {sizeof(z_stream), inflate_start, inflate_step, inflate_end},
    [HL_BZIP2] = {sizeof(bz_stream), bunzip2_start, bunzip2_step, bunzip2_end},
    [HL_BARE_DEFLATE] = {sizeof(Gunzip), gunzip_start, gunzip_step},
};

static const Method compressors[] = {
    [HL_GZIP] = {sizeof(Deflate), deflate_start, deflate_step},
    [HL_DEFLATE] = {sizeof(Deflate), deflate_start, deflate_step},
    [HL_BZIP2] = {sizeof(bz_stream), bzip2_start, bzip2_step, bzip2_end},
    [HL_BARE_DEFLATE] = {sizeof(Deflate), deflate_start, deflate_step},
};

typedef struct HlBlockCodec {
    HlCompression compression;
    const Method *method;
    void *state;
    bool is_started;
    HlString input;
    char *buffer; /* Holds the compressed side. */

    HlByteSource source;
    const char *path;
    HlByteSink sink;
} Codec;

static void end(void *resource) {
    Codec *codec = resource;
    if (codec->is_started && codec->method->end) {
        codec->method->end(codec->state);
    }
    codec->is_started = false;
}

static HlStatus start(Codec *codec, HlError *err) {
    codec->is_started = codec->is_started || codec->method->start(codec->state, codec->compression);
    return codec->is_started ? HL_OK
                             : hl_fail(err, HL_ERROR_MEMORY, "there is no memory for a codec");
}

/* Consumes some of the input, and adds what it makes to `*size`. */
static Progress step(Codec *codec, char *out, size_t capacity, size_t *size, bool is_last) {
    const Window given = {(uint8_t *)codec->input.data,
                          (uint32_t)hl_min(codec->input.length, MAX_STEP), (uint8_t *)out + *size,
                          (uint32_t)hl_min(capacity - *size, MAX_STEP), is_last};
    Window left = given;
    Progress progress = codec->method->step(codec->state, &left);
    codec->input = hl_string_skip(codec->input, given.in_size - left.in_size);
    *size += given.out_size - left.out_size;
    return progress;
}

static Codec *codec_new(HlArena *arena, Codec settings) {
    settings.buffer = hl_arena_allocate(arena, BUFFER_SIZE);
    settings.state = hl_arena_allocate_zeroed(arena, settings.method->state_size);
    Codec *codec = hl_arena_copy(arena, &settings, sizeof settings);
    hl_arena_defer(arena, end, codec);
    return codec;
}

static HlStatus decompress(void *context, char *bytes, size_t capacity, size_t *size,
                           HlError *err) {
    static const char *const names[] = {
        [HL_GZIP] = "gzip", [HL_DEFLATE] = "deflate", [HL_BZIP2] = "bzip2"};
    Codec *codec = context;
    for (*size = 0; *size < capacity;) {
        if (codec->input.length == 0) {
            codec->input.data = codec->buffer;
            HL_TRY(codec->source.read(codec->source.context, codec->buffer, BUFFER_SIZE,
                                      &codec->input.length, err));
        }
        bool is_drained = codec->input.length == 0;
        if (is_drained && !codec->is_started) {
            break;
        }
        HL_TRY(start(codec, err));
        size_t before = *size;
        Progress progress = step(codec, bytes, capacity, size, false);
        if (progress == ENDED) {
            end(codec);
        } else if (progress == BROKEN) {
            return hl_fail(err, HL_ERROR_IO,
                           "%s is damaged, or is not compressed with %s as its name says",
                           codec->path, names[codec->compression]);
        } else if (is_drained && *size == before) {
            return hl_fail(err, HL_ERROR_IO,
                           "%s is truncated: it ends in the middle of its %s stream", codec->path,
                           names[codec->compression]);
        }
    }
    return HL_OK;
}

HlByteSource hl_decompressing_source(HlArena *arena, HlCompression compression, HlByteSource source,
                                     const char *path) {
    return (HlByteSource){codec_new(arena, (Codec){compression, &decompressors[compression],
                                                   .source = source, .path = path}),
                          decompress};
}

static HlStatus compress_bytes(void *context, HlString bytes, bool is_last, HlError *err) {
    Codec *codec = context;
    HL_TRY(start(codec, err));
    codec->input = bytes;
    for (Progress progress = GOING; progress == GOING && (codec->input.length > 0 || is_last);) {
        size_t size = 0;
        progress = step(codec, codec->buffer, BUFFER_SIZE, &size, codec->input.length == 0);
        if (progress == BROKEN) {
            return hl_fail(err, HL_ERROR_IO, "the output could not be compressed");
        }
        HL_TRY(codec->sink.write(codec->sink.context, (HlString){codec->buffer, size},
                                 progress == ENDED, err));
    }
    return HL_OK;
}

HlByteSink hl_compressing_sink(HlArena *arena, HlCompression compression, HlByteSink sink) {
    return (HlByteSink){
        codec_new(arena, (Codec){compression, &compressors[compression], .sink = sink}),
        compress_bytes};
}

/* ---- Blocks ---- */

HlBlockCodec *hl_block_codec_new(HlArena *arena, HlCompression compression, bool compresses) {
    return codec_new(
        arena, (Codec){compression, &(compresses ? compressors : decompressors)[compression]});
}

HlStatus hl_block_codec_apply(HlBlockCodec *codec, HlString block, HlBuffer *out, HlError *err) {
    HL_TRY(start(codec, err));
    codec->input = block;
    Progress progress = GOING;
    while (progress == GOING && hl_buffer_reserve(out, BUFFER_SIZE)) {
        size_t made = out->length;
        size_t left = codec->input.length;
        progress = step(codec, out->data, made + BUFFER_SIZE, &out->length, left <= MAX_STEP);
        bool is_stuck = out->length == made && codec->input.length == left;
        progress = progress == GOING && is_stuck ? BROKEN : progress;
    }
    end(codec);
    return progress == BROKEN ? hl_fail(err, HL_ERROR_IO, "a compressed block is malformed")
                              : hl_buffer_finish(out, &(HlString){0}, err);
}
