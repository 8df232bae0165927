/* The buffer always holds the terminator that precedes the next line, so that every line lies
 * between two of them. At the ends of a file, the missing one is made up. */
#include "formats/lines.h"

#include "base/simd.h"

enum {
    BLOCK_SIZE = 256 << 10, /* Small enough to be indexed and converted while it is in cache. */
    OVERHANG = 4 << 10,     /* Read past a split's end, in the hope of finishing its last line. */
    MAX_LINE_SIZE = 1 << 30,
};

struct HlLineReader {
    HlArena *arena;
    const HlOptions *options;
    char delimiter;
    HlSplit split;
    uint64_t offset; /* Of the next byte to read. */
    int64_t origin;  /* The offset of the buffer's first byte. */
    bool is_finished;

    char *text;
    size_t length;
    size_t capacity;
    HlDelimiterIndex index;
    size_t index_capacity;
    size_t next_line;
};

HlLineReader *hl_line_reader_new(HlArena *arena, const HlFileSchema *schema, char delimiter) {
    HlLineReader reader = {
        .arena = arena, .options = &schema->environment->options, .delimiter = delimiter};
    return hl_arena_copy(arena, &reader, sizeof reader);
}

static HlStatus reserve_text(HlLineReader *reader, size_t extra, HlError *err) {
    size_t needed = reader->length + extra + HL_SIMD_PADDING;
    if (needed <= reader->capacity) {
        return HL_OK;
    }
    if (reader->length > MAX_LINE_SIZE) {
        return hl_fail(err, HL_ERROR_RUNTIME, "%s has a line longer than the limit of 1 GB",
                       reader->split.file->path);
    }
    size_t capacity = needed + (needed / 2);
    char *text = hl_arena_try_resize(reader->arena, reader->text, reader->capacity, capacity, err);
    if (!text) {
        return HL_FAILED;
    }
    reader->text = text;
    reader->capacity = capacity;
    return HL_OK;
}

static HlStatus index_from(HlLineReader *reader, size_t start, HlError *err) {
    HlDelimiterIndex *index = &reader->index;
    size_t needed = index->position_count + (reader->length - start) + HL_SIMD_PADDING;
    if (needed > reader->index_capacity) {
        size_t capacity = needed + (needed / 2);
        uint32_t **arrays[] = {&index->positions, &index->line_ends};
        for (size_t i = 0; i < HL_COUNT_OF(arrays); i++) {
            *arrays[i] = hl_arena_try_resize(reader->arena, *arrays[i],
                                             reader->index_capacity * sizeof(uint32_t),
                                             capacity * sizeof(uint32_t), err);
            if (!*arrays[i]) {
                return HL_FAILED;
            }
        }
        reader->index_capacity = capacity;
    }
    hl_index_delimiters(reader->text, start, reader->length, reader->delimiter,
                        !reader->options->simd, index);
    return HL_OK;
}

static HlStatus read_block(HlLineReader *reader, HlError *err) {
    const HlSplit *split = &reader->split;
    size_t wanted = reader->offset < split->end
                        ? hl_min(BLOCK_SIZE, split->end - reader->offset + OVERHANG)
                        : BLOCK_SIZE;
    size_t size = hl_min(wanted, split->file_size - reader->offset);
    HL_TRY(reserve_text(reader, size + 1, err));
    char *block = reader->text + reader->length;
    HL_TRY(hl_file_read(split->file, reader->offset, block, size, err));
    if (reader->offset == 0 &&
        hl_string_starts_with((HlString){block, size}, HL_LITERAL("\xEF\xBB\xBF"))) {
        reader->text[0] = ' ';
        block[2] = '\n';
    }
    reader->offset += size;
    reader->length += size;
    reader->is_finished = reader->offset == split->file_size;
    char last = reader->text[reader->length - 1];
    if (reader->is_finished && last != '\n' && last != '\r') {
        reader->text[reader->length++] = '\n';
    }
    return HL_OK;
}

HlStatus hl_line_reader_start(HlLineReader *reader, HlSplit split, HlError *err) {
    reader->split = split;
    reader->offset = split.start - (split.start > 0);
    reader->origin = (int64_t)split.start - 1;
    reader->is_finished = false;
    reader->length = reader->next_line = reader->index.position_count =
        reader->index.line_end_count = 0;
    HL_TRY(reserve_text(reader, 1, err));
    if (split.start == 0) {
        reader->text[reader->length++] = '\n';
    }
    return HL_OK;
}

/* Whether a line that starts at this place in the buffer belongs to a later split. */
static bool is_past_split(const HlLineReader *reader, size_t position) {
    return reader->origin + (int64_t)position >= (int64_t)reader->split.end;
}

/* Drops the lines that have been handed out, and reads until there is a whole one or none is left.
 */
static HlStatus refill(HlLineReader *reader, HlError *err) {
    HlDelimiterIndex *index = &reader->index;
    size_t kept_from = index->line_end_count ? index->positions[index->line_ends[reader->next_line]]
                                             : 0;
    reader->length -= kept_from;
    reader->origin += (int64_t)kept_from;
    memmove(reader->text, reader->text + kept_from, reader->length);
    reader->next_line = index->position_count = index->line_end_count = 0;
    for (size_t indexed = 0; index->line_end_count < 2 && !reader->is_finished;
         indexed = reader->length) {
        size_t line_start = index->line_end_count ? index->positions[index->line_ends[0]] + 1
                                                  : indexed;
        if (is_past_split(reader, indexed ? line_start : 1)) {
            reader->is_finished = true;
            break;
        }
        HL_TRY(read_block(reader, err));
        HL_TRY(index_from(reader, indexed, err));
    }
    return HL_OK;
}

static void take_lines(HlLineReader *reader, HlArena *scratch, HlLines *lines) {
    const HlDelimiterIndex index = reader->index;
    size_t last = hl_min(reader->next_line + reader->options->batch_rows, index.line_end_count - 1);
    uint32_t *starts = hl_arena_allocate(scratch, (last - reader->next_line) * sizeof *starts);
    uint32_t *ends = hl_arena_allocate(scratch, (last - reader->next_line) * sizeof *ends);
    size_t count = 0;
    for (size_t line = reader->next_line; line < last; line++) {
        size_t before = index.positions[starts[count] = index.line_ends[line]];
        size_t after = index.positions[ends[count] = index.line_ends[line + 1]];
        if (HL_UNLIKELY(is_past_split(reader, before + 1))) {
            reader->is_finished = true;
            last = index.line_end_count - 1;
            break;
        }
        count +=
            !(after == before + 1 && reader->text[before] == '\r' && reader->text[after] == '\n');
    }
    reader->next_line = last;
    *lines = (HlLines){reader->text, index.positions, starts, ends, count};
}

HlStatus hl_line_reader_next(HlLineReader *reader, HlArena *scratch, HlLines *lines, HlError *err) {
    lines->count = 0;
    while (lines->count == 0) {
        if (reader->next_line + 1 < reader->index.line_end_count) {
            take_lines(reader, scratch, lines);
        } else if (reader->is_finished) {
            break;
        } else {
            HL_TRY(refill(reader, err));
        }
    }
    return HL_OK;
}
