/* The host gives a run of rows at a time, and decodes a column only when it is asked for. Columns
 * come in the file's own types, and their batch's metadata says how to read them. */
#include "formats/file_times.h"
#include "formats/host_file.h"
#include "formats/hosted.h"
#include "formats/parquet_footer.h"
#include "functions/conform.h"
#include "vector/arrow.h"

/* A fetch has a cost of its own, so the last takes all the columns that are left. */
enum { MAX_FETCHES = 4 };

typedef struct {
    const struct ArrowArray *array; /* Null until it is fetched. */
    const HlArrowDecoder *decoder;
    HlVector entries; /* Those of a dictionary that is kept, once they are converted. */
    bool is_read;     /* In this run. */
    bool is_expected; /* It was read in the run before, so it is fetched along with any other. */
} Column;

typedef struct {
    HlHostRequest request;
    bool is_parquet;
    HlArena *arena;
    HlHostFile *host;
    HlArena *file_arena;
    const char *path;
    size_t group_count;
    bool has_groups; /* Many splits have none, and are not worth a call. */

    HlArena *run_arena;
    Column *columns;
    size_t fetch_count;
    HlFileTimes times;
    HlConformRules rules;
    size_t row_count;
    size_t first_row;
    size_t next_row;
} Reader;

static HlStatus reader_open(void *state, const HlFileSchema *schema, HlSelection wanted,
                            HlArena *arena, HlError *err) {
    Reader *reader = state;
    HlFormat format;
    HL_TRY(hl_format_find(schema->storage, &format, err));
    reader->request = (HlHostRequest){.format = hl_file_kind_name(format.kind),
                                      .schema = schema,
                                      .wanted = wanted,
                                      .stands_in = format.is_kept_as_parquet,
                                      .thread_count = schema->threads_for_each_file};
    reader->is_parquet = format.kind == HL_FILE_PARQUET;
    reader->arena = arena;
    reader->file_arena = hl_arena_new_child(arena);
    reader->run_arena = hl_arena_new_child(arena);
    reader->columns = HL_NEW_ARRAY(arena, Column, schema->columns.count);
    return HL_OK;
}

static HlStatus open_file(Reader *reader, HlSplit split, HlError *err) {
    const HlHostRequest *request = &reader->request;
    if (!reader->host) {
        HL_TRY(hl_host_file_open(reader->arena, request, &reader->host, err));
    }
    bool is_sound = false;
    if (reader->is_parquet) {
        HL_TRY(hl_parquet_has_sound_chunks(split.file, split.file_size, reader->file_arena,
                                           &is_sound, err));
    }
    return hl_format_host(request->schema)
        ->switch_file(reader->host, split.file->descriptor, split.file_size, is_sound,
                      &reader->group_count, err);
}

/* Row groups belong to the splits in which they would start, were they spread evenly. */
static size_t first_group_from(const Reader *reader, uint64_t offset, uint64_t file_size) {
    return (size_t)((((HlInt128)offset * reader->group_count) + file_size - 1) / file_size);
}

static HlStatus reader_start(void *state, HlSplit split, HlError *err) {
    Reader *reader = state;
    const HlHostRequest *request = &reader->request;
    reader->request.file = split.file;
    reader->next_row = reader->row_count;
    if (!reader->path || !hl_text_equals(reader->path, split.file->path)) {
        hl_arena_reset(reader->file_arena);
        reader->path = NULL;
        HL_TRY(hl_format_check_file(request->schema, split.file, split.file_size, err));
        HL_TRY(hl_host_file_explain(request, open_file(reader, split, err), err));
        reader->path = hl_string_to_text(reader->file_arena, hl_string(split.file->path));
    }
    size_t first = first_group_from(reader, split.start, split.file_size);
    size_t end = first_group_from(reader, split.end, split.file_size);
    reader->has_groups = first < end;
    return reader->has_groups
               ? hl_host_file_explain(
                     request, hl_format_host(request->schema)->seek(reader->host, first, end, err),
                     err)
               : HL_OK;
}

static HlStatus start_run(Reader *reader, HlError *err) {
    const HlHostRequest *request = &reader->request;
    hl_arena_reset(reader->run_arena);
    for (size_t i = 0; reader->row_count > 0 && i < request->wanted.count; i++) {
        Column *column = &reader->columns[hl_selection_row(request->wanted, i)];
        *column = (Column){.is_expected = column->is_read};
    }
    reader->row_count = reader->next_row = reader->fetch_count = 0;
    return hl_format_host(request->schema)->next_rows(reader->host, &reader->row_count, err);
}

static HlStatus reader_next(void *state, HlArena *, size_t *row_count, HlError *err) {
    Reader *reader = state;
    if (reader->has_groups && reader->next_row == reader->row_count) {
        HL_TRY(hl_host_file_explain(&reader->request, start_run(reader, err), err));
    }
    *row_count = hl_min(reader->row_count - reader->next_row,
                        reader->request.schema->environment->options.batch_rows);
    reader->first_row = reader->next_row;
    reader->next_row += *row_count;
    return HL_OK;
}

/* ---- Fetching columns ---- */

static int number_of(const HlProperties *facts, const char *key) {
    int64_t number = 0;
    (void)hl_parse_integer(hl_string(hl_properties_get(facts, key, "0")), &number);
    return (int)number;
}

static HlStatus adopt_facts(Reader *reader, const HlProperties *facts, HlError *err) {
    const HlEnvironment *environment = reader->request.schema->environment;
    reader->times = (HlFileTimes){
        .has_legacy_zone = hl_properties_get_boolean(facts, "has_legacy_zone", false),
        .has_hybrid_dates = hl_properties_get_boolean(facts, "has_hybrid_dates", false),
        .has_hybrid_timestamps = hl_properties_get_boolean(facts, "has_hybrid_timestamps", false),
        .has_orc_timestamps = number_of(facts, "packed_timestamp_size") == sizeof(HlTime)};
    reader->rules = (HlConformRules){
        .environment = environment,
        .fields_by_position = hl_properties_get_boolean(facts, "fields_by_position", false),
        .parses_text = hl_properties_get_boolean(facts, "parses_text", false),
        .follows_parquet = hl_properties_get_boolean(facts, "follows_parquet", false),
        .follows_orc = hl_properties_get_boolean(facts, "follows_orc", false),
        .prints_booleans = hl_properties_get_boolean(facts, "prints_booleans", false)};
    return hl_file_times_set_zone(&reader->times, hl_properties_get(facts, "zone", "UTC"),
                                  environment->zone, err);
}

static const HlType *decimal_type_of(const struct ArrowSchema *field, HlArena *arena) {
    HlProperties facts = hl_arrow_metadata(arena, field);
    return facts.count > 0
               ? hl_type_decimal(arena, number_of(&facts, "precision"), number_of(&facts, "scale"))
               : NULL;
}

static HlStatus fetch(Reader *reader, size_t needed, HlError *err) {
    const HlHostRequest *request = &reader->request;
    HlArena *arena = reader->run_arena;
    bool is_last = ++reader->fetch_count == MAX_FETCHES;
    HL_LIST(uint32_t) positions = {0};
    for (size_t i = 0; i < request->wanted.count; i++) {
        size_t position = hl_selection_row(request->wanted, i);
        const Column *column = &reader->columns[position];
        if (!column->array && (position == needed || column->is_expected || is_last)) {
            HL_APPEND(arena, &positions, (uint32_t)position);
        }
    }
    HlArrowData *batch = HL_NEW(arena, HlArrowData);
    hl_arena_defer(arena, hl_arrow_release, batch);
    HL_TRY(hl_format_host(request->schema)
               ->read_columns(reader->host, positions.items, positions.count, batch, err));
    HlProperties facts = hl_arrow_metadata(arena, &batch->schema);
    HlArrowHints hints = {(size_t)number_of(&facts, "packed_timestamp_size")};
    for (size_t i = 0; i < positions.count; i++) {
        Column *column = &reader->columns[positions.items[i]];
        struct ArrowSchema field = *batch->schema.children[i];
        field.name = request->schema->columns.items[positions.items[i]].name;
        hints.decimal = decimal_type_of(&field, arena);
        HL_TRY(hl_arrow_decoder_new(arena, &field, hints, &column->decoder, err));
        column->array = batch->array.children[i];
    }
    return adopt_facts(reader, &facts, err);
}

/* ---- Converting them ---- */

static HlStatus convert_dictionary(const Reader *reader, Column *column, const HlType *type,
                                   HlSelection rows, HlArena *scratch, HlVector *values,
                                   HlError *err) {
    if (!column->entries.type) {
        HlVector stored;
        HL_TRY(hl_arrow_decode_entries(column->decoder, column->array, reader->run_arena, &stored,
                                       err));
        HL_TRY(hl_conform(&stored, stored.capacity, type, &reader->rules, reader->run_arena,
                          &column->entries, err));
        column->entries.capacity = stored.capacity;
    }
    *values = column->entries;
    values->encoding = HL_DICTIONARY;
    return hl_arrow_decode_indices(column->decoder, column->array, reader->first_row, rows, scratch,
                                   &values->indices, err);
}

static HlStatus convert(const Reader *reader, Column *column, const HlType *type, HlSelection rows,
                        HlArena *scratch, HlVector *values, HlError *err) {
    if (hl_arrow_decoder_has_string_entries(column->decoder)) {
        return convert_dictionary(reader, column, type, rows, scratch, values, err);
    }
    HlVector stored;
    HL_TRY(hl_arrow_decode(column->decoder, column->array, reader->first_row, rows, scratch,
                           &stored, err));
    hl_file_times_apply(&reader->times, &stored, rows.count);
    return hl_conform(&stored, rows.count, type, &reader->rules, scratch, values, err);
}

static HlStatus reader_read_column(void *state, size_t position, HlSelection rows, HlArena *scratch,
                                   HlVector *values, HlError *err) {
    Reader *reader = state;
    const HlColumnDefinition *definition = &reader->request.schema->columns.items[position];
    Column *column = &reader->columns[position];
    column->is_read = true;
    if (!column->array) {
        HL_TRY(hl_host_file_explain(&reader->request, fetch(reader, position, err), err));
    }
    if (convert(reader, column, definition->type, rows, scratch, values, err) != HL_OK) {
        return hl_error_append(err, ", in column %s of %s", definition->name, reader->path);
    }
    return HL_OK;
}

const HlReaderDef hl_hosted_reader = {
    .state_size = sizeof(Reader),
    .is_dense = true,
    .open = reader_open,
    .start = reader_start,
    .next = reader_next,
    .read_column = reader_read_column,
};
