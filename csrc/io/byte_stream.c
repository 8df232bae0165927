#include "io/byte_stream.h"

typedef struct {
    const HlFile *file;
    uint64_t offset;
    uint64_t size;
} FileSource;

static HlStatus read_file(void *context, char *bytes, size_t capacity, size_t *size, HlError *err) {
    FileSource *source = context;
    *size = hl_min(capacity, source->size - source->offset);
    source->offset += *size;
    return hl_file_read(source->file, source->offset - *size, bytes, *size, err);
}

HlByteSource hl_file_source(HlArena *arena, const HlFile *file, uint64_t size) {
    FileSource source = {.file = file, .size = size};
    return (HlByteSource){hl_arena_copy(arena, &source, sizeof source), read_file};
}

static HlStatus write_file(void *context, HlString bytes, bool, HlError *err) {
    return hl_file_write(context, bytes, err);
}

HlByteSink hl_file_sink(HlFile *file) { return (HlByteSink){file, write_file}; }
