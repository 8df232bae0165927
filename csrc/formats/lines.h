/* Reads the lines of a split through a reused buffer, and finds one delimiter in them as it goes.
 * LF, CR and CRLF each end a line. A byte-order mark is dropped, and so are the table's header and
 * footer lines. */
#pragma once

#include "formats/format.h"

typedef struct HlLineReader HlLineReader;

/* Line i lies between the terminators at positions[starts[i]] and positions[ends[i]], and the
 * positions in between are its delimiters. All is borrowed until the next call. */
typedef struct HlLines {
    const char *text;
    uint32_t *positions;
    const uint32_t *starts;
    uint32_t *ends;
    size_t count;
} HlLines;

HlStatus hl_line_reader_new(HlArena *arena, const HlFileSchema *schema, char delimiter,
                            HlLineReader **reader, HlError *err);
HlStatus hl_line_reader_start(HlLineReader *reader, HlSplit split, HlError *err);
/* No lines means the end of the split. */
HlStatus hl_line_reader_next(HlLineReader *reader, HlArena *scratch, HlLines *lines, HlError *err);

/* Where a line of the last batch starts, which orders it among a statement's. A pipe has no path.
 */
typedef struct HlLinePlace {
    const char *path;
    uint64_t offset;
} HlLinePlace;

HlLinePlace hl_line_reader_place(const HlLineReader *reader, const HlLines *lines, size_t line);
/* Its number in the file, from 1. That means reading all that precedes the split. */
HlStatus hl_line_reader_number(const HlLineReader *reader, size_t line, size_t *number,
                               HlError *err);

/* The text between two of the positions, given by their numbers. */
HL_INLINE HlString hl_lines_between(const HlLines *lines, size_t before, size_t after) {
    size_t start = lines->positions[before] + 1;
    return (HlString){lines->text + start, lines->positions[after] - start};
}

HL_INLINE HlString hl_lines_whole(const HlLines *lines, size_t line) {
    return hl_lines_between(lines, lines->starts[line], lines->ends[line]);
}
