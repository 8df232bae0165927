/* Bytes in order, from or to anything: a file, a codec, a pipe. */
#pragma once

#include "io/file.h"

typedef struct HlByteSource {
    void *context;
    /* A size of zero means the end. */
    HlStatus (*read)(void *context, char *bytes, size_t capacity, size_t *size, HlError *err);
} HlByteSource;

typedef struct HlByteSink {
    void *context;
    /* `is_last` comes once, perhaps with no bytes. */
    HlStatus (*write)(void *context, HlString bytes, bool is_last, HlError *err);
} HlByteSink;

/* The first `size` bytes of a file. */
HlByteSource hl_file_source(HlArena *arena, const HlFile *file, uint64_t size);
HlByteSink hl_file_sink(HlFile *file);
