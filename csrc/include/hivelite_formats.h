/* File formats and codecs that the host supplies. Any of the engine's threads may call these, but
 * only one at a time uses a file. */
#pragma once

#include "hivelite_arrow.h"

typedef struct HlHostFile HlHostFile;

typedef struct HlFormatHost {
    /* `request` is a JSON object, which hivelite/formats/request.py describes. */
    HlStatus (*open)(void *context, HlString request, HlHostFile **file, HlError *err);
    void (*close)(void *file);

    /* A reader of rows goes through many files. It is given each, the first included, by this.
     * Unless `has_sound_chunks`, it must not look at the metadata of a Parquet file's chunks. */
    HlStatus (*switch_file)(HlHostFile *file, int descriptor, uint64_t size, bool has_sound_chunks,
                            size_t *group_count, HlError *err);
    /* Moves to the rows of some of its row groups or stripes. */
    HlStatus (*seek)(HlHostFile *file, size_t first_group, size_t end_group, HlError *err);
    /* Moves to the next run of those rows. A count of zero means the end. */
    HlStatus (*next_rows)(HlHostFile *file, size_t *row_count, HlError *err);
    /* Decodes some columns of that run, in the order given, as a record batch. */
    HlStatus (*read_columns)(HlHostFile *file, const uint32_t *columns, size_t column_count,
                             HlArrowData *batch, HlError *err);
    /* A size of zero means the end. */
    HlStatus (*read_bytes)(HlHostFile *file, char *bytes, size_t capacity, size_t *size,
                           HlError *err);

    /* May move the record batch out of `rows`. */
    HlStatus (*write_rows)(HlHostFile *file, HlArrowData *rows, HlError *err);
    HlStatus (*write_bytes)(HlHostFile *file, HlString bytes, HlError *err);
    HlStatus (*finish)(HlHostFile *file, HlError *err);
} HlFormatHost;
