/* What all text formats share below their rows: compression, and the character set. */
#pragma once

#include "formats/format.h"

/* The writers' `write` would split a row or lose a character, unless this setting is true. */
#define HL_ALLOW_DELIMITERS "hivelite.text.allow.delimiters"

bool hl_text_allows_delimiters(const HlFileSchema *schema);

/* How many lines at each end of a file are not rows. */
HlStatus hl_text_skipped_lines(const HlFileSchema *schema, size_t *header, size_t *footer,
                               HlError *err);
/* Whether the file's bytes are its UTF-8 text, and so can be read from any offset. */
bool hl_text_is_plain(const HlFileSchema *schema, const char *path);
bool hl_text_can_split(const HlFileSchema *schema, const char *path);
/* The whole file as UTF-8. */
HlStatus hl_text_open_source(const HlFileSchema *schema, const HlFile *file, uint64_t size,
                             HlArena *arena, HlByteSource *source, HlError *err);

/* The parts of an HlWriterDef that write the lines which its encoder made. */
typedef struct HlTextWriter {
    const HlFileSchema *schema;
    HlByteSink sink;
    struct HlCharset *charset; /* Or null. */
    size_t flush_size;
    HlBuffer pending;
    HlBuffer encoded;
} HlTextWriter;

HlStatus hl_text_writer_open(void *state, const HlFileSchema *schema, const char *path,
                             HlArena *arena, HlError *err);
HlStatus hl_text_writer_write(void *state, const HlBatch *batch, HlArena *scratch, HlError *err);
HlStatus hl_text_writer_finish(void *state, HlError *err);

#define HL_TEXT_WRITER(bind) \
    {sizeof(HlTextWriter), bind, hl_text_writer_open, hl_text_writer_write, hl_text_writer_finish}
