/* The SerDe property timestamp.formats: patterns that are tried before the usual spelling. */
#pragma once

#include "formats/format.h"
#include "types/java_pattern.h"

typedef struct HlTimestampFormats {
    HL_LIST(HlJavaPattern) patterns;
    bool takes_milliseconds; /* The pattern "millis". */
} HlTimestampFormats;

/* `*formats` is null if the table has none. */
HlStatus hl_timestamp_formats(const HlFileSchema *schema, HlArena *arena,
                              const HlTimestampFormats **formats, HlError *err);
bool hl_timestamp_formats_parse(const HlTimestampFormats *formats, HlString text, HlTime *time);
