#include "formats/codec.h"

#include "formats/host_file.h"
#include "io/compression.h"
#include "io/read_ahead.h"

enum { SMALL_FILE_SIZE = 128 << 10 };

#define HADOOP "org.apache.hadoop.io.compress."

struct HlCodec {
    const char *suffix;
    const char *class_name;
    HlCompression compression;
    const char *hosted_name; /* If the host has it instead. */
};

static const HlCodec codecs[] = {
    {".gz", HADOOP "GzipCodec", HL_GZIP},
    {".deflate", HADOOP "DefaultCodec", HL_DEFLATE},
    {".deflate", HADOOP "DeflateCodec", HL_DEFLATE},
    {".bz2", HADOOP "BZip2Codec", HL_BZIP2},
    {".zst", HADOOP "ZStandardCodec", .hosted_name = "zstd"},
    {".snappy", HADOOP "SnappyCodec", .hosted_name = "snappy"},
    {".lz4", HADOOP "Lz4Codec", .hosted_name = "lz4"},
};

const HlCodec *hl_codec_of_file(const char *path) {
    for (size_t i = 0; i < HL_COUNT_OF(codecs); i++) {
        if (hl_string_ends_with(hl_string(path), hl_string(codecs[i].suffix))) {
            return &codecs[i];
        }
    }
    return NULL;
}

HlStatus hl_codec_for_output(const HlProperties *settings, const HlCodec **codec, HlError *err) {
    const char *name = hl_properties_get(
        settings, "mapreduce.output.fileoutputformat.compress.codec",
        hl_properties_get(settings, "mapred.output.compression.codec", HADOOP "DefaultCodec"));
    *codec = NULL;
    if (!hl_properties_get_boolean(settings, "hive.exec.compress.output", false)) {
        return HL_OK;
    }
    for (size_t i = 0; i < HL_COUNT_OF(codecs); i++) {
        if (hl_text_equals(name, codecs[i].class_name)) {
            *codec = &codecs[i];
            return HL_OK;
        }
    }
    return hl_fail(err, HL_ERROR_UNSUPPORTED,
                   "hivelite does not support the codec %s; use " HADOOP
                   "GzipCodec, DefaultCodec, BZip2Codec, ZStandardCodec, SnappyCodec or Lz4Codec",
                   name);
}

const char *hl_codec_suffix(const HlCodec *codec) { return codec ? codec->suffix : ""; }

typedef struct {
    HlHostRequest request;
    HlHostFile *file;
} Hosted;

static HlStatus open_hosted(HlHostRequest request, HlArena *arena, void **context, HlError *err) {
    Hosted *hosted = *context = HL_NEW(arena, Hosted);
    hosted->request = request;
    return hl_host_file_explain(&request, hl_host_file_open(arena, &request, &hosted->file, err),
                                err);
}

static HlStatus read_hosted(void *context, char *bytes, size_t capacity, size_t *size,
                            HlError *err) {
    const Hosted *hosted = context;
    return hl_host_file_explain(&hosted->request,
                                hl_format_host(hosted->request.schema)
                                    ->read_bytes(hosted->file, bytes, capacity, size, err),
                                err);
}

static HlStatus write_hosted(void *context, HlString bytes, bool is_last, HlError *err) {
    const Hosted *hosted = context;
    const HlFormatHost *host = hl_format_host(hosted->request.schema);
    HlStatus status = bytes.length > 0 ? host->write_bytes(hosted->file, bytes, err) : HL_OK;
    return hl_host_file_explain(
        &hosted->request, status == HL_OK && is_last ? host->finish(hosted->file, err) : status,
        err);
}

HlStatus hl_codec_open_source(const HlCodec *codec, const HlFileSchema *schema, const HlFile *file,
                              uint64_t size, HlArena *arena, HlByteSource *source, HlError *err) {
    if (codec && codec->hosted_name) {
        source->read = read_hosted;
        return open_hosted((HlHostRequest){codec->hosted_name, schema, file}, arena,
                           &source->context, err);
    }
    *source = hl_file_source(arena, file, size);
    if (codec) {
        *source = hl_decompressing_source(arena, codec->compression, *source, file->path);
        bool is_worth_a_thread = schema->threads_for_each_file > 1 && size >= SMALL_FILE_SIZE;
        *source = is_worth_a_thread ? hl_read_ahead(arena, *source) : *source;
    }
    return HL_OK;
}

HlStatus hl_codec_open_sink(const HlCodec *codec, const HlFileSchema *schema, HlFile *file,
                            HlArena *arena, HlByteSink *sink, HlError *err) {
    if (codec && codec->hosted_name) {
        sink->write = write_hosted;
        return open_hosted(
            (HlHostRequest){codec->hosted_name, schema, file, .is_for_writing = true}, arena,
            &sink->context, err);
    }
    *sink = codec ? hl_compressing_sink(arena, codec->compression, hl_file_sink(file))
                  : hl_file_sink(file);
    return HL_OK;
}
