#include "formats/text_file.h"

#include "base/charset.h"
#include "formats/codec.h"

enum { BLOCK_SIZE = 256 << 10 };

bool hl_text_allows_delimiters(const HlFileSchema *schema) {
    return schema->writes_raw ||
           hl_properties_get_boolean(schema->environment->settings, HL_ALLOW_DELIMITERS, false);
}

static HlStatus read_count(const HlFileSchema *schema, const char *key, size_t *count,
                           HlError *err) {
    const char *text = hl_schema_property(schema, key, "0");
    int64_t number = 0;
    if (!hl_parse_integer(hl_string(text), &number)) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "%s is '%s', and must be a number of lines", key,
                       text);
    }
    *count = number > 0 ? (size_t)number : 0;
    return HL_OK;
}

HlStatus hl_text_skipped_lines(const HlFileSchema *schema, size_t *header, size_t *footer,
                               HlError *err) {
    HL_TRY(read_count(schema, "skip.header.line.count", header, err));
    return read_count(schema, "skip.footer.line.count", footer, err);
}

/* Null for UTF-8. */
static const char *encoding_of(const HlFileSchema *schema) {
    const char *name = hl_schema_property(schema, "serialization.encoding", "UTF-8");
    return hl_string_equals_ignoring_case(hl_string(name), "UTF-8") ||
                   hl_string_equals_ignoring_case(hl_string(name), "UTF8")
               ? NULL
               : name;
}

bool hl_text_is_plain(const HlFileSchema *schema, const char *path) {
    return !hl_codec_of_file(path) && !encoding_of(schema);
}

bool hl_text_can_split(const HlFileSchema *schema, const char *path) {
    return hl_text_is_plain(schema, path) &&
           hl_text_equals(hl_schema_property(schema, "skip.footer.line.count", "0"), "0");
}

/* Whether text can be converted a run of lines at a time. UTF-16 is converted all at once. */
static bool has_plain_line_ends(HlCharset *charset, HlArena *arena) {
    HlBuffer encoded = {.arena = arena};
    return hl_charset_encode(charset, HL_LITERAL("\n"), &encoded) && encoded.length == 1 &&
           encoded.data[0] == '\n';
}

/* ---- Reading ---- */

typedef struct {
    HlByteSource source;
    HlCharset *charset;
    bool has_plain_line_ends;
    HlBuffer raw;
    HlBuffer decoded;
    HlString unread;
} Decoder;

static HlStatus decode_lines(Decoder *decoder, HlError *err) {
    HlBuffer *raw = &decoder->raw;
    const char *last_end = NULL;
    for (size_t size = 1; size > 0 && !last_end; raw->length += size) {
        char *block = hl_buffer_reserve(raw, BLOCK_SIZE);
        if (!block) {
            return hl_buffer_finish(raw, &decoder->unread, err);
        }
        HL_TRY(decoder->source.read(decoder->source.context, block, BLOCK_SIZE, &size, err));
        last_end = decoder->has_plain_line_ends ? memrchr(block, '\n', size) : NULL;
    }
    size_t whole = last_end ? (size_t)(last_end + 1 - raw->data) : raw->length;
    decoder->decoded.length = 0;
    (void)hl_charset_decode(decoder->charset, (HlString){raw->data, whole}, &decoder->decoded);
    raw->length -= whole;
    memmove(raw->data, raw->data + whole, raw->length);
    return hl_buffer_finish(&decoder->decoded, &decoder->unread, err);
}

static HlStatus read_decoded(void *context, char *bytes, size_t capacity, size_t *size,
                             HlError *err) {
    Decoder *decoder = context;
    if (decoder->unread.length == 0) {
        HL_TRY(decode_lines(decoder, err));
    }
    *size = hl_min(capacity, decoder->unread.length);
    memcpy(bytes, decoder->unread.data, *size);
    decoder->unread = hl_string_skip(decoder->unread, *size);
    return HL_OK;
}

HlStatus hl_text_open_source(const HlFileSchema *schema, const HlFile *file, uint64_t size,
                             HlArena *arena, HlByteSource *source, HlError *err) {
    HL_TRY(
        hl_codec_open_source(hl_codec_of_file(file->path), schema, file, size, arena, source, err));
    if (!encoding_of(schema)) {
        return HL_OK;
    }
    Decoder *decoder = HL_NEW(arena, Decoder);
    *decoder = (Decoder){.source = *source, .raw.arena = arena, .decoded.arena = arena};
    HL_TRY(hl_charset_open(arena, hl_string(encoding_of(schema)), &decoder->charset, err));
    decoder->has_plain_line_ends = has_plain_line_ends(decoder->charset, arena);
    *source = (HlByteSource){decoder, read_decoded};
    return HL_OK;
}

/* ---- Writing ---- */

HlStatus hl_text_writer_open(void *state, const HlFileSchema *schema, const char *path,
                             HlArena *arena, HlError *err) {
    HlTextWriter *writer = state;
    *writer = (HlTextWriter){schema, .flush_size = BLOCK_SIZE, .pending.arena = arena,
                             .encoded.arena = arena};
    if (encoding_of(schema)) {
        HL_TRY(hl_charset_open(arena, hl_string(encoding_of(schema)), &writer->charset, err));
        writer->flush_size = has_plain_line_ends(writer->charset, arena) ? BLOCK_SIZE : SIZE_MAX;
    }
    const HlCodec *codec = NULL;
    HlFile *file = NULL;
    HL_TRY(hl_codec_for_output(schema->environment->settings, &codec, err));
    HL_TRY(hl_file_open(arena, path, HL_OPEN_NEW, &file, err));
    return hl_codec_open_sink(codec, schema, file, arena, &writer->sink, err);
}

static HlStatus flush(HlTextWriter *writer, bool is_last, HlError *err) {
    HlString bytes;
    HL_TRY(hl_buffer_finish(&writer->pending, &bytes, err));
    writer->pending.length = writer->encoded.length = 0;
    if (writer->charset) {
        if (!hl_charset_encode(writer->charset, bytes, &writer->encoded) &&
            !hl_text_allows_delimiters(writer->schema)) {
            return hl_fail(err, HL_ERROR_RUNTIME,
                           "a value holds a character that the table's encoding, %s, lacks. Change "
                           "serialization.encoding, or SET " HL_ALLOW_DELIMITERS
                           "=true to write a question mark, as Hive does",
                           encoding_of(writer->schema));
        }
        HL_TRY(hl_buffer_finish(&writer->encoded, &bytes, err));
    }
    return writer->sink.write(writer->sink.context, bytes, is_last, err);
}

HlStatus hl_text_writer_write(void *state, const HlBatch *batch, HlArena *, HlError *err) {
    HlTextWriter *writer = state;
    for (size_t row = 0; row < batch->row_count;) {
        hl_buffer_append_string(
            &writer->pending, hl_vector_take_adjacent(&batch->columns[0], batch->row_count, &row));
        if (writer->pending.length >= writer->flush_size) {
            HL_TRY(flush(writer, false, err));
        }
    }
    return HL_OK;
}

HlStatus hl_text_writer_finish(void *state, HlError *err) { return flush(state, true, err); }
