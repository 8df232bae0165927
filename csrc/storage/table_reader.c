#include "storage/table_reader.h"

#include "functions/cast.h"
#include "storage/table_files.h"

struct HlTableReader {
    HlArena *arena;
    const HlScan *scan;
    void **states; /* For each layout, once a file has needed it. */
    HlFileFinder finder;
    size_t next_part;
    size_t end_part;
    bool is_in_part;

    HlArena *file_arena; /* Holds the one file that is open, and the rest of this group. */
    const HlTableFile *listed;
    const HlFileLayout *layout;
    HlFile *file;
    HlVector *constants; /* The partition's values, then the file's name. */

    uint64_t first_row_id; /* Of the batch. */
    size_t row_count;
};

HlStatus hl_table_reader_new(HlArena *arena, const HlScan *scan, HlTableReader **created,
                             HlError *) {
    HlTableReader reader = {
        .arena = arena,
        .scan = scan,
        .states = HL_NEW_ARRAY(arena, void *, scan->files->layouts.count),
        .finder = {.warehouse = scan->files->warehouse, .arena = hl_arena_new_child(arena)},
        .file_arena = hl_arena_new_child(arena)};
    *created = hl_arena_copy(arena, &reader, sizeof reader);
    return HL_OK;
}

HlStatus hl_table_reader_start(HlTableReader *reader, size_t morsel, HlError *) {
    const size_t *ends = reader->scan->files->morsel_ends.items;
    reader->next_part = morsel > 0 ? ends[morsel - 1] : 0;
    reader->end_part = ends[morsel];
    reader->is_in_part = false;
    return HL_OK;
}

/* A partition may be older than some of the table's columns. */
static bool is_stored(const HlTableReader *reader, size_t position) {
    return position <
           hl_min(reader->layout->schema.columns.count, reader->scan->table->columns.count);
}

/* A row's id is its number, so no row group may be passed over. */
static bool counts_rows(const HlScan *scan) {
    size_t file_name = scan->table->columns.count + scan->table->partition_columns.count;
    bool reads_id = false;
    for (size_t i = 0; i < scan->columns.count; i++) {
        reads_id |= scan->columns.items[i].position > file_name;
    }
    return reads_id;
}

static HlStatus open_layout(HlTableReader *reader, void **state, HlError *err) {
    const HlScan *scan = reader->scan;
    const HlReaderDef *def = reader->layout->format.reader;
    HL_LIST(uint32_t) wanted = {0};
    for (size_t i = 0; i < scan->columns.count; i++) {
        if (is_stored(reader, scan->columns.items[i].position)) {
            HL_APPEND(reader->arena, &wanted, (uint32_t)scan->columns.items[i].position);
        }
    }
    HlFileSchema *schema = hl_arena_copy(reader->arena, &reader->layout->schema, sizeof *schema);
    schema->scan = counts_rows(scan) ? NULL : scan;
    schema->threads_for_each_file = schema->environment->options.thread_count /
                                    scan->files->files.count;
    *state = hl_arena_allocate_zeroed(reader->arena, def->state_size);
    return def->open(*state, schema, (HlSelection){wanted.items, wanted.count}, reader->arena, err);
}

static HlStatus open_file(HlTableReader *reader, const HlTableFile *listed, HlError *err) {
    const HlTableFiles *files = reader->scan->files;
    const HlTable *table = reader->scan->table;
    HlArena *arena = reader->file_arena;
    hl_arena_reset(arena);
    reader->listed = listed;
    reader->layout = &files->layouts.items[listed->layout];
    if (!reader->states[listed->layout]) {
        HL_TRY(open_layout(reader, &reader->states[listed->layout], err));
    }

    size_t count = table->partition_columns.count;
    reader->constants = HL_NEW_ARRAY(arena, HlVector, count + 1);
    for (size_t i = 0; i < count; i++) {
        HlVector value;
        HL_TRY(hl_partition_column(listed->partition, 1, table, i,
                                   reader->layout->schema.environment, arena, &value, err));
        HL_TRY(hl_cell_copy(hl_vector_cell(&value, 0), arena, &reader->constants[i], err));
    }
    reader->constants[count] =
        hl_expression_string(
            arena, hl_string(hl_warehouse_uri_of(files->warehouse, arena, listed->info.path)))
            ->constant;
    return hl_open_listed_file(&reader->finder, arena, &listed->info, &reader->file, err);
}

static HlStatus start_part(HlTableReader *reader, HlError *err) {
    HlFilePart part = reader->scan->files->parts.items[reader->next_part++];
    if (part.file != reader->listed) {
        HL_TRY(open_file(reader, part.file, err));
    }
    reader->first_row_id = (uint64_t)part.number << HL_ROW_ID_BITS;
    reader->row_count = 0;
    return reader->layout->format.reader->start(
        reader->states[part.file->layout],
        (HlSplit){reader->file, part.file->info.size, part.start, part.end}, err);
}

HlStatus hl_table_reader_next(HlTableReader *reader, HlArena *scratch, size_t *row_count,
                              HlError *err) {
    *row_count = 0;
    while (*row_count == 0 && (reader->is_in_part || reader->next_part < reader->end_part)) {
        if (!reader->is_in_part) {
            HL_TRY(start_part(reader, err));
        }
        HL_TRY(reader->layout->format.reader->next(reader->states[reader->listed->layout], scratch,
                                                   row_count, err));
        reader->first_row_id += reader->row_count;
        reader->row_count = *row_count;
        reader->is_in_part = *row_count > 0;
    }
    return HL_OK;
}

static HlStatus read_column(HlTableReader *reader, size_t position, HlSelection rows,
                            HlArena *scratch, HlVector *values, HlError *err) {
    const HlFileLayout *layout = reader->layout;
    const HlType *type = hl_type_in_zone(scratch, reader->scan->table->columns.items[position].type,
                                         layout->schema.environment->zone);
    if (!is_stored(reader, position)) {
        *values = hl_vector_null(scratch, type);
        return HL_OK;
    }
    HL_TRY(layout->format.reader->read_column(reader->states[reader->listed->layout], position,
                                              rows, scratch, values, err));
    HlVector stored = *values;
    return !layout->stored || hl_type_equals(stored.type, type)
               ? HL_OK
               : hl_cast_vector(&stored, rows.count, type, HL_CAST_IMPLICIT,
                                layout->schema.environment, scratch, values, err);
}

/* A partition of a text table may have another format. */
static HlVector read_offsets(const HlTableReader *reader, HlSelection rows, HlArena *scratch) {
    const HlReaderDef *def = reader->layout->format.reader;
    if (!def->row_offset) {
        return hl_vector_null(scratch, hl_type(HL_BIGINT));
    }
    HlVector offsets = hl_vector_new(scratch, hl_type(HL_BIGINT), rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        offsets.integers[i] = (int64_t)def->row_offset(reader->states[reader->listed->layout],
                                                       hl_selection_row(rows, i));
    }
    return offsets;
}

HlStatus hl_table_reader_column(HlTableReader *reader, size_t position, HlSelection rows,
                                HlArena *scratch, HlVector *values, HlError *err) {
    const HlTable *table = reader->scan->table;
    if (position < table->columns.count) {
        return read_column(reader, position, rows, scratch, values, err);
    }
    if (position - table->columns.count <= table->partition_columns.count) {
        *values = reader->constants[position - table->columns.count];
        return HL_OK;
    }
    if (position == table->columns.count + table->partition_columns.count + HL_VIRTUAL_OFFSET) {
        *values = read_offsets(reader, rows, scratch);
        return HL_OK;
    }
    *values = hl_vector_new(scratch, hl_type(HL_BIGINT), rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        values->integers[i] = (int64_t)(reader->first_row_id + hl_selection_row(rows, i));
    }
    return HL_OK;
}
