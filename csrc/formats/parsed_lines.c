#include "formats/parsed_lines.h"

HlStatus hl_parsed_lines_open(HlParsedLines *reader, char delimiter, HlArena *arena, HlError *err) {
    reader->columns = HL_NEW_ARRAY(arena, HlVector, reader->schema->columns.count);
    return hl_line_reader_new(arena, reader->schema, delimiter, &reader->line_reader, err);
}

HlStatus hl_parsed_lines_start(void *state, HlSplit split, HlError *err) {
    const HlParsedLines *reader = state;
    return hl_line_reader_start(reader->line_reader, split, err);
}

static HlStatus locate_error(const HlParsedLines *reader, size_t line, HlError *err) {
    HlError cause = *err;
    const char *path = hl_line_reader_place(reader->line_reader, &reader->lines, line).path;
    size_t number = 0;
    HL_TRY(hl_line_reader_number(reader->line_reader, line, &number, err));
    return hl_fail(err, cause.kind, "%s, line %zu: %s", path ? path : "the script's output", number,
                   cause.message);
}

HlStatus hl_parsed_lines_next(void *state, HlArena *scratch, size_t *row_count, HlError *err) {
    HlParsedLines *reader = state;
    HL_TRY(hl_line_reader_next(reader->line_reader, scratch, &reader->lines, err));
    *row_count = reader->lines.count;
    reader->scratch = scratch;
    reader->misread = (HlMisread){0};
    for (size_t i = 0; i < reader->wanted.count; i++) {
        size_t column = hl_selection_row(reader->wanted, i);
        reader->columns[column] =
            hl_vector_new(scratch, reader->schema->columns.items[column].type, *row_count);
        memset(reader->columns[column].validity, 0, hl_bits_size(*row_count));
    }
    for (size_t line = 0; line < *row_count; line++) {
        if (reader->parse(state, line, err) != HL_OK) {
            return locate_error(reader, line, err);
        }
    }
    return hl_misreads_record(reader->schema, reader->line_reader, &reader->lines, &reader->misread,
                              scratch, err);
}

uint64_t hl_parsed_lines_offset(const void *state, size_t row) {
    const HlParsedLines *reader = state;
    return hl_line_reader_place(reader->line_reader, &reader->lines, row).offset;
}

HlStatus hl_parsed_lines_column(void *state, size_t column, HlSelection rows, HlArena *scratch,
                                HlVector *values, HlError *) {
    const HlParsedLines *reader = state;
    *values = hl_vector_slice(&reader->columns[column], rows, scratch);
    return HL_OK;
}
