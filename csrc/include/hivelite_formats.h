/* File formats and codecs that the host supplies. Any of the engine's threads may call these, but
 * only one at a time uses a file. */
#pragma once

#include "hivelite_arrow.h"

typedef struct HlHostFile HlHostFile;

typedef struct HlFormatHost {
    /* `request` is a JSON object, which hivelite/formats/request.py describes. */
    HlStatus (*open)(void *context, HlString request, HlHostFile **file, HlError *err);
    void (*close)(void *file);

    /* Moves to the rows that belong to bytes `start` to `end`. */
    HlStatus (*seek)(HlHostFile *file, uint64_t start, uint64_t end, HlError *err);
    /* Gives a record batch, or leaves `rows` empty once there are no more. */
    HlStatus (*read_rows)(HlHostFile *file, HlArrowData *rows, HlError *err);
    /* A size of zero means the end. */
    HlStatus (*read_bytes)(HlHostFile *file, char *bytes, size_t capacity, size_t *size,
                           HlError *err);

    /* May move the record batch out of `rows`. */
    HlStatus (*write_rows)(HlHostFile *file, HlArrowData *rows, HlError *err);
    HlStatus (*write_bytes)(HlHostFile *file, HlString bytes, HlError *err);
    HlStatus (*finish)(HlHostFile *file, HlError *err);
} HlFormatHost;
