/* Delimited text, as LazySimpleSerDe reads and writes it. */
#pragma once

#include "formats/format.h"

enum { HL_DELIMITER_LEVELS = 24 };

typedef struct HlDelimitedOptions {
    /* Between fields, then between the parts of each level of nesting. A map takes two levels. */
    char separators[HL_DELIMITER_LEVELS];
    HlString null_text;
    bool has_escape;
    char escape;
    bool escapes_line_ends;
    bool last_column_takes_rest;
} HlDelimitedOptions;

HlStatus hl_delimited_options(const HlFileSchema *schema, HlDelimitedOptions *options,
                              HlError *err);

extern const HlReaderDef hl_delimited_reader;
extern const HlWriterDef hl_delimited_writer;
