/* The common part of the readers that take each line apart once, for all its wanted columns. */
#pragma once

#include "formats/misreads.h"

/* A reader's state starts with this, so that the functions below can stand in its HlReaderDef. */
typedef struct HlParsedLines {
    const HlFileSchema *schema;
    HlSelection wanted;
    /* Sets one row of each wanted column. Its error is given the file and the line. */
    HlStatus (*parse)(void *state, size_t line, HlError *err);

    HlLineReader *line_reader;
    HlLines lines;
    HlArena *scratch;
    HlVector *columns; /* Those that are not wanted have no type. The others start as NULLs. */
    HlMisread misread;
} HlParsedLines;

/* Call this once the first three fields are set. */
HlStatus hl_parsed_lines_open(HlParsedLines *reader, char delimiter, HlArena *arena, HlError *err);
HlStatus hl_parsed_lines_start(void *state, HlSplit split, HlError *err);
HlStatus hl_parsed_lines_next(void *state, HlArena *scratch, size_t *row_count, HlError *err);
HlStatus hl_parsed_lines_column(void *state, size_t column, HlSelection rows, HlArena *scratch,
                                HlVector *values, HlError *err);

uint64_t hl_parsed_lines_offset(const void *state, size_t row);

#define HL_PARSED_LINES_READER(State, open_function) \
    {.state_size = sizeof(State),                    \
     .can_split = hl_text_can_split,                 \
     .open = (open_function),                        \
     .start = hl_parsed_lines_start,                 \
     .next = hl_parsed_lines_next,                   \
     .read_column = hl_parsed_lines_column,          \
     .row_offset = hl_parsed_lines_offset}
