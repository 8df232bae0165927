/* Opening a file through the host. */
#pragma once

#include "formats/format.h"
#include "hivelite_formats.h"

typedef struct HlHostRequest {
    const char *format; /* Or a codec. */
    const HlFileSchema *schema;
    const HlFile *file; /* Or null. */
    bool is_for_writing;
    HlSelection wanted;
    bool stands_in;      /* For a format without names or types, such as SequenceFile. */
    size_t thread_count; /* That it may keep busy. */
} HlHostRequest;

static inline const HlFormatHost *hl_format_host(const HlFileSchema *schema) {
    return schema->environment->host->formats;
}

/* The arena closes it. */
HlStatus hl_host_file_open(HlArena *arena, const HlHostRequest *request, HlHostFile **file,
                           HlError *err);

/* Puts "cannot read PATH as FORMAT: " or the like before the message, if `status` is a failure. */
HlStatus hl_host_file_explain(const HlHostRequest *request, HlStatus status, HlError *err);
