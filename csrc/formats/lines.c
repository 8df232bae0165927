/* The buffer always holds the terminator that precedes the next line, so that every line lies
 * between two of them. At the ends of a file, the missing one is made up. */
#include "formats/lines.h"

#include "base/simd.h"
#include "formats/signature.h"
#include "formats/text_file.h"

enum {
    BLOCK_SIZE = 256 << 10, /* Small enough to be indexed and converted while it is in cache. */
    OVERHANG = 4 << 10,     /* Read past a split's end, in the hope of finishing its last line. */
    MAX_LINE_SIZE = 1 << 30,
};

struct HlLineReader {
    HlArena *arena;
    const HlFileSchema *schema;
    const HlOptions *options;
    char delimiter;
    size_t header_count;
    size_t footer_count;

    HlArena *split_arena;
    HlSplit split;
    HlByteSource source;
    size_t lines_to_skip;
    size_t lines_before; /* In the split, before the last batch. */
    size_t lines_taken;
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

static HlLineReader plain_reader(HlArena *arena, const HlFileSchema *schema, char delimiter) {
    return (HlLineReader){.arena = arena,
                          .schema = schema,
                          .options = &schema->environment->options,
                          .delimiter = delimiter};
}

HlStatus hl_line_reader_new(HlArena *arena, const HlFileSchema *schema, char delimiter,
                            HlLineReader **created, HlError *err) {
    HlLineReader *reader = *created = HL_NEW(arena, HlLineReader);
    *reader = plain_reader(arena, schema, delimiter);
    reader->split_arena = hl_arena_new_child(arena);
    return hl_text_skipped_lines(schema, &reader->header_count, &reader->footer_count, err);
}

/* ---- Filling the buffer ---- */

static HlStatus reserve_text(HlLineReader *reader, size_t extra, HlError *err) {
    size_t needed = reader->length + extra + HL_SIMD_PADDING;
    if (needed <= reader->capacity) {
        return HL_OK;
    }
    if (reader->length > MAX_LINE_SIZE) {
        return hl_fail(err, HL_ERROR_RUNTIME, "%s has a line longer than the limit of 1 GB",
                       reader->split.file ? reader->split.file->path : "a script's output");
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

static HlStatus read_bytes(HlLineReader *reader, size_t *size, HlError *err) {
    const HlSplit *split = &reader->split;
    if (split->source) {
        HL_TRY(reserve_text(reader, BLOCK_SIZE + 1, err));
        HL_TRY(split->source->read(split->source->context, reader->text + reader->length,
                                   BLOCK_SIZE, size, err));
        reader->is_finished = *size == 0;
        return HL_OK;
    }
    size_t wanted = reader->offset < split->end
                        ? hl_min(BLOCK_SIZE, split->end - reader->offset + OVERHANG)
                        : BLOCK_SIZE;
    *size = hl_min(wanted, split->file_size - reader->offset);
    reader->is_finished = reader->offset + *size == split->file_size;
    HL_TRY(reserve_text(reader, *size + 1, err));
    return hl_file_read(split->file, reader->offset, reader->text + reader->length, *size, err);
}

static HlStatus read_block(HlLineReader *reader, HlError *err) {
    const HlSplit *split = &reader->split;
    size_t size = 0;
    HL_TRY(read_bytes(reader, &size, err));
    char *block = reader->text + reader->length;
    if (reader->offset == 0 && split->file) {
        HL_TRY(hl_signature_check(reader->schema, split->file, split->file_size,
                                  (HlString){block, size}, err));
    }
    if (reader->offset == 0 &&
        hl_string_starts_with((HlString){block, size}, HL_LITERAL("\xEF\xBB\xBF"))) {
        reader->text[0] = ' ';
        block[2] = '\n';
    }
    reader->offset += size;
    reader->length += size;
    char last = reader->text[reader->length - 1];
    if (reader->is_finished && last != '\n' && last != '\r') {
        reader->text[reader->length++] = '\n';
    }
    return HL_OK;
}

static HlStatus begin(HlLineReader *reader, HlSplit split, HlError *err) {
    reader->split = split;
    reader->offset = split.start - (split.start > 0);
    reader->origin = (int64_t)split.start - 1;
    reader->is_finished = false;
    reader->length = reader->next_line = reader->index.position_count =
        reader->index.line_end_count = 0;
    reader->lines_taken = 0;
    reader->lines_to_skip = split.start == 0 ? reader->header_count : 0;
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

/* ---- Handing out lines ---- */

/* Between the two halves of a CRLF there is no line. */
HL_INLINE bool is_line(const char *text, size_t before, size_t after) {
    return !(after == before + 1 && text[before] == '\r' && text[after] == '\n');
}

/* The last terminator that may end a row: the lines after it could be the footer. */
static size_t last_usable_end(const HlLineReader *reader) {
    const HlDelimiterIndex *index = &reader->index;
    size_t last = index->line_end_count - (index->line_end_count > 0);
    for (size_t held = 0; held < reader->footer_count && last > reader->next_line; last--) {
        held += is_line(reader->text, index->positions[index->line_ends[last - 1]],
                        index->positions[index->line_ends[last]]);
    }
    return last;
}

static void take_lines(HlLineReader *reader, size_t usable, HlArena *scratch, HlLines *lines) {
    const HlDelimiterIndex index = reader->index;
    size_t last = hl_min(reader->next_line + reader->options->batch_rows, usable);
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
        count += is_line(reader->text, before, after);
    }
    size_t skipped = hl_min(reader->lines_to_skip, count);
    reader->lines_to_skip -= skipped;
    reader->lines_before = reader->lines_taken + skipped;
    reader->lines_taken += count;
    reader->next_line = last;
    *lines =
        (HlLines){reader->text, index.positions, starts + skipped, ends + skipped, count - skipped};
}

HlStatus hl_line_reader_next(HlLineReader *reader, HlArena *scratch, HlLines *lines, HlError *err) {
    lines->count = 0;
    while (lines->count == 0) {
        size_t usable = last_usable_end(reader);
        if (reader->next_line < usable) {
            take_lines(reader, usable, scratch, lines);
        } else if (reader->is_finished) {
            break;
        } else {
            HL_TRY(refill(reader, err));
        }
    }
    return HL_OK;
}

HlLinePlace hl_line_reader_place(const HlLineReader *reader, const HlLines *lines, size_t line) {
    return (HlLinePlace){reader->split.file ? reader->split.file->path : NULL,
                         (uint64_t)(reader->origin + lines->positions[lines->starts[line]] + 1)};
}

/* ---- Splits that start in the middle of a file ---- */

/* Counts the lines that start before the split does, up to `enough`. */
static HlStatus count_earlier_lines(const HlLineReader *reader, size_t enough, size_t *count,
                                    HlError *err) {
    const HlSplit *split = &reader->split;
    HlArenaMark mark = hl_arena_mark(reader->split_arena);
    HlArena *scratch = hl_arena_new_child(reader->split_arena);
    HlLineReader counter = plain_reader(reader->split_arena, reader->schema, '\n');
    /* A header is nearly always short, so start with a little of the file. */
    uint64_t step = enough == SIZE_MAX ? split->start : OVERHANG;
    *count = 0;
    for (uint64_t start = 0; start < split->start && *count < enough; start += step) {
        HL_TRY(begin(
            &counter,
            (HlSplit){split->file, split->file_size, start, hl_min(start + step, split->start)},
            err));
        for (HlLines lines = {.count = 1}; lines.count > 0;
             *count = hl_min(*count + lines.count, enough)) {
            hl_arena_reset(scratch);
            HL_TRY(hl_line_reader_next(&counter, scratch, &lines, err));
        }
    }
    hl_arena_rewind(reader->split_arena, mark);
    return HL_OK;
}

HlStatus hl_line_reader_start(HlLineReader *reader, HlSplit split, HlError *err) {
    hl_arena_reset(reader->split_arena);
    if (!split.source && !hl_text_is_plain(reader->schema, split.file->path)) {
        HL_TRY(hl_text_open_source(reader->schema, split.file, split.file_size, reader->split_arena,
                                   &reader->source, err));
        split.source = &reader->source;
    }
    split.end = split.source ? INT64_MAX : split.end;
    HL_TRY(begin(reader, split, err));
    if (split.start > 0 && reader->header_count > 0) {
        size_t earlier = 0;
        HL_TRY(count_earlier_lines(reader, reader->header_count, &earlier, err));
        reader->lines_to_skip = reader->header_count - earlier;
    }
    return HL_OK;
}

HlStatus hl_line_reader_number(const HlLineReader *reader, size_t line, size_t *number,
                               HlError *err) {
    *number = 0;
    if (reader->split.start > 0) {
        HL_TRY(count_earlier_lines(reader, SIZE_MAX, number, err));
    }
    *number += reader->lines_before + line + 1;
    return HL_OK;
}
