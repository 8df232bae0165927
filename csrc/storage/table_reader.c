#include "storage/table_files.h"

struct HlTableReader {
    const HlScan *scan;
    void *state;
    HlArena *file_arena; /* Holds the one file that is open. */
    const HlFileInfo *listed;
    HlFile *file;
    size_t next_part;
    size_t end_part;
    bool is_in_part;
};

HlStatus hl_table_reader_new(HlArena *arena, const HlScan *scan, HlTableReader **created,
                             HlError *err) {
    const HlTableFiles *files = scan->files;
    HlTableReader *reader = *created = HL_NEW(arena, HlTableReader);
    *reader =
        (HlTableReader){.scan = scan,
                        .state = hl_arena_allocate_zeroed(arena, files->format.reader->state_size),
                        .file_arena = hl_arena_new_child(arena)};
    HL_LIST(uint32_t) wanted = {0};
    for (size_t i = 0; i < scan->columns.count; i++) {
        if (scan->columns.items[i].position < files->schema.columns.count) {
            HL_APPEND(arena, &wanted, (uint32_t)scan->columns.items[i].position);
        }
    }
    return files->format.reader->open(reader->state, &files->schema,
                                      (HlSelection){wanted.items, wanted.count}, arena, err);
}

HlStatus hl_table_reader_start(HlTableReader *reader, size_t morsel, HlError *) {
    const size_t *ends = reader->scan->files->morsel_ends.items;
    reader->next_part = morsel > 0 ? ends[morsel - 1] : 0;
    reader->end_part = ends[morsel];
    reader->is_in_part = false;
    return HL_OK;
}

static HlStatus start_part(HlTableReader *reader, HlError *err) {
    const HlTableFiles *files = reader->scan->files;
    HlFilePart part = files->parts.items[reader->next_part++];
    if (part.file != reader->listed) {
        hl_arena_reset(reader->file_arena);
        HL_TRY(hl_open_listed_file(files->warehouse, reader->file_arena, part.file, &reader->file,
                                   err));
        reader->listed = part.file;
    }
    return files->format.reader->start(
        reader->state, (HlSplit){reader->file, part.file->size, part.start, part.end}, err);
}

HlStatus hl_table_reader_next(HlTableReader *reader, HlArena *scratch, size_t *row_count,
                              HlError *err) {
    *row_count = 0;
    while (*row_count == 0 && (reader->is_in_part || reader->next_part < reader->end_part)) {
        if (!reader->is_in_part) {
            HL_TRY(start_part(reader, err));
        }
        HL_TRY(reader->scan->files->format.reader->next(reader->state, scratch, row_count, err));
        reader->is_in_part = *row_count > 0;
    }
    return HL_OK;
}

HlStatus hl_table_reader_column(HlTableReader *reader, size_t position, HlSelection rows,
                                HlArena *scratch, HlVector *values, HlError *err) {
    const HlTableFiles *files = reader->scan->files;
    if (position < files->schema.columns.count) {
        return files->format.reader->read_column(reader->state, position, rows, scratch, values,
                                                 err);
    }
    *values = hl_expression_string(
                  scratch, hl_string(hl_arena_printf(scratch, "file:%s", reader->listed->path)))
                  ->constant;
    return HL_OK;
}
