/* Delimited text, as LazySimpleSerDe and MultiDelimitSerDe read and write it. */
#pragma once

#include "formats/format.h"

enum { HL_DELIMITER_LEVELS = 154 };

/* What a script reads by default: nested values are JSON, and binary ones are as they are. */
#define HL_DELIMITED_JSON_SERDE "org.apache.hadoop.hive.serde2.DelimitedJSONSerDe"

typedef struct HlDelimitedOptions {
    /* Between fields, then between the parts of each level of nesting. A map takes two levels. */
    char separators[HL_DELIMITER_LEVELS];
    HlString long_delimiter; /* MultiDelimitSerDe's, which stands in for the first separator. */
    HlString null_text;
    bool has_escape;
    char escape;
    bool has_base64;
    bool has_json;
    bool has_extended_booleans; /* T, F, 1 and 0 too. */
    bool last_column_takes_rest;
} HlDelimitedOptions;

HlStatus hl_delimited_options(const HlFileSchema *schema, HlDelimitedOptions *options,
                              HlError *err);

HlStatus hl_delimited_define(const HlFileSchema *schema, HlArena *arena,
                             HlColumnDefinitionList *columns, HlError *err);

extern const HlReaderDef hl_delimited_reader;
extern const HlWriterDef hl_delimited_writer;
