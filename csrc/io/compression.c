#include "io/compression.h"

#include <bzlib.h>
#include <zlib.h>

enum {
    BUFFER_SIZE = 128 << 10,
    GZIP_WRAPPER = 16,
    ZLIB_MEMORY_LEVEL = 8,
    BZIP2_BLOCK_SIZE = 9,
    MAX_STEP = 1 << 30
};

typedef enum { GOING, ENDED, BROKEN } Progress;

typedef struct {
    HlCompression compression;
    bool is_compressing;
    bool is_started;
    z_stream zlib;
    bz_stream bzip2;
    HlString input;
    char *buffer; /* Holds the compressed side. */

    HlByteSource source;
    const char *path;
    HlByteSink sink;
} Codec;

static void end(void *resource) {
    Codec *codec = resource;
    if (codec->is_started && codec->compression == HL_BZIP2) {
        (codec->is_compressing ? BZ2_bzCompressEnd : BZ2_bzDecompressEnd)(&codec->bzip2);
    } else if (codec->is_started) {
        (codec->is_compressing ? deflateEnd : inflateEnd)(&codec->zlib);
    }
    codec->is_started = false;
}

static HlStatus start(Codec *codec, HlError *err) {
    int window = MAX_WBITS + (codec->compression == HL_GZIP ? GZIP_WRAPPER : 0);
    if (codec->is_started) {
        return HL_OK;
    }
    if (codec->compression == HL_BZIP2) {
        codec->is_started = BZ_OK ==
                            (codec->is_compressing
                                 ? BZ2_bzCompressInit(&codec->bzip2, BZIP2_BLOCK_SIZE, 0, 0)
                                 : BZ2_bzDecompressInit(&codec->bzip2, 0, 0));
    } else {
        codec->is_started = Z_OK ==
                            (codec->is_compressing
                                 ? deflateInit2(&codec->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                                window, ZLIB_MEMORY_LEVEL, Z_DEFAULT_STRATEGY)
                                 : inflateInit2(&codec->zlib, window));
    }
    return codec->is_started ? HL_OK
                             : hl_fail(err, HL_ERROR_MEMORY, "there is no memory for a codec");
}

/* Consumes some of the input, and adds what it makes to `*size`. */
static Progress step(Codec *codec, char *out, size_t capacity, size_t *size, bool is_last) {
    unsigned given = (unsigned)hl_min(codec->input.length, MAX_STEP);
    unsigned room = (unsigned)hl_min(capacity - *size, MAX_STEP);
    if (codec->compression == HL_BZIP2) {
        bz_stream *stream = &codec->bzip2;
        stream->next_in = (char *)codec->input.data;
        stream->avail_in = given;
        stream->next_out = out + *size;
        stream->avail_out = room;
        int outcome = codec->is_compressing ? BZ2_bzCompress(stream, is_last ? BZ_FINISH : BZ_RUN)
                                            : BZ2_bzDecompress(stream);
        codec->input = hl_string_skip(codec->input, given - stream->avail_in);
        *size += room - stream->avail_out;
        return outcome == BZ_STREAM_END ? ENDED : outcome < 0 ? BROKEN : GOING;
    }
    z_stream *stream = &codec->zlib;
    stream->next_in = (Bytef *)codec->input.data;
    stream->avail_in = given;
    stream->next_out = (Bytef *)out + *size;
    stream->avail_out = room;
    int outcome =
        (codec->is_compressing ? deflate : inflate)(stream, is_last ? Z_FINISH : Z_NO_FLUSH);
    codec->input = hl_string_skip(codec->input, given - stream->avail_in);
    *size += room - stream->avail_out;
    return outcome == Z_STREAM_END                     ? ENDED
           : outcome == Z_OK || outcome == Z_BUF_ERROR ? GOING
                                                       : BROKEN;
}

static Codec *codec_new(HlArena *arena, Codec settings) {
    settings.buffer = hl_arena_allocate(arena, BUFFER_SIZE);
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
    return (HlByteSource){codec_new(arena, (Codec){compression, .source = source, .path = path}),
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
        codec_new(arena, (Codec){compression, .is_compressing = true, .sink = sink}),
        compress_bytes};
}
