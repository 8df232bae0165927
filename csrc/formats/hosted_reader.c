/* The host gives each batch in the file's own types, its fields named by the table's column
 * numbers, and says in the batch's metadata how to read them. */
#include "formats/file_times.h"
#include "formats/host_file.h"
#include "formats/hosted.h"
#include "functions/conform.h"
#include "vector/arrow.h"

typedef struct {
    const HlArrowDecoder *decoder; /* Null if the file lacks the column. */
    const struct ArrowArray *array;
} Column;

typedef struct {
    HlHostRequest request;
    HlArena *file_arena;
    const char *path;
    HlHostFile *file;

    HlArena *batch_arena;
    Column *columns;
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
                                      .stands_in = format.is_kept_as_parquet};
    reader->file_arena = hl_arena_new_child(arena);
    reader->batch_arena = hl_arena_new_child(arena);
    return HL_OK;
}

static HlStatus reader_start(void *state, HlSplit split, HlError *err) {
    Reader *reader = state;
    const HlHostRequest *request = &reader->request;
    reader->request.file = split.file;
    reader->row_count = reader->next_row = 0;
    hl_arena_reset(reader->batch_arena);
    if (!reader->path || !hl_text_equals(reader->path, split.file->path)) {
        hl_arena_reset(reader->file_arena);
        reader->path = NULL;
        HL_TRY(hl_format_check_file(request->schema, split.file, split.file_size, err));
        HL_TRY(hl_host_file_explain(
            request, hl_host_file_open(reader->file_arena, request, &reader->file, err), err));
        reader->path = hl_string_to_text(reader->file_arena, hl_string(split.file->path));
    }
    return hl_host_file_explain(
        request, hl_format_host(request->schema)->seek(reader->file, split.start, split.end, err),
        err);
}

static HlStatus adopt_facts(Reader *reader, const HlProperties *facts, size_t packed_size,
                            HlError *err) {
    const HlEnvironment *environment = reader->request.schema->environment;
    const char *id = hl_properties_get(facts, "zone", "UTC");
    const HlTimeZone *zone = id[0] ? hl_zone_find_any(hl_string(id)) : environment->zone;
    if (!zone) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED, "its writer's time zone, %s, is unknown", id);
    }
    reader->times = (HlFileTimes){
        .zone = zone->period_count == 1 && zone->periods[0].offset == 0 ? NULL : zone,
        .has_legacy_zone = hl_properties_get_boolean(facts, "has_legacy_zone", false),
        .has_hybrid_dates = hl_properties_get_boolean(facts, "has_hybrid_dates", false),
        .has_hybrid_timestamps = hl_properties_get_boolean(facts, "has_hybrid_timestamps", false),
        .has_orc_timestamps = packed_size == sizeof(HlTime)};
    reader->rules = (HlConformRules){
        .environment = environment,
        .fields_by_position = hl_properties_get_boolean(facts, "fields_by_position", false),
        .parses_text = hl_properties_get_boolean(facts, "parses_text", false),
        .follows_parquet = hl_properties_get_boolean(facts, "follows_parquet", false),
        .prints_booleans = hl_properties_get_boolean(facts, "prints_booleans", false)};
    return HL_OK;
}

static HlStatus fetch_batch(Reader *reader, HlError *err) {
    const HlFileSchema *schema = reader->request.schema;
    HlArena *arena = reader->batch_arena;
    hl_arena_reset(arena);
    HlArrowData *batch = HL_NEW(arena, HlArrowData);
    hl_arena_defer(arena, hl_arrow_release, batch);
    HL_TRY(hl_format_host(schema)->read_rows(reader->file, batch, err));
    reader->row_count = (size_t)batch->array.length;
    reader->next_row = 0;
    reader->columns = HL_NEW_ARRAY(arena, Column, schema->columns.count);
    HlProperties facts = hl_arrow_metadata(arena, &batch->schema);
    int64_t packed_size = 0;
    (void)hl_parse_integer(hl_string(hl_properties_get(&facts, "packed_timestamp_size", "0")),
                           &packed_size);
    for (int64_t i = 0; i < batch->schema.n_children; i++) {
        struct ArrowSchema field = *batch->schema.children[i];
        int64_t position = 0;
        (void)hl_parse_integer(hl_string(field.name), &position);
        field.name = schema->columns.items[position].name;
        reader->columns[position].array = batch->array.children[i];
        HL_TRY(hl_arrow_decoder_new(arena, &field, (size_t)packed_size,
                                    &reader->columns[position].decoder, err));
    }
    return adopt_facts(reader, &facts, (size_t)packed_size, err);
}

static HlStatus reader_next(void *state, HlArena *, size_t *row_count, HlError *err) {
    Reader *reader = state;
    if (reader->next_row == reader->row_count) {
        HL_TRY(hl_host_file_explain(&reader->request, fetch_batch(reader, err), err));
    }
    *row_count = hl_min(reader->row_count - reader->next_row,
                        reader->request.schema->environment->options.batch_rows);
    reader->first_row = reader->next_row;
    reader->next_row += *row_count;
    return HL_OK;
}

static HlStatus convert(const Reader *reader, Column column, const HlType *type, HlSelection rows,
                        HlArena *scratch, HlVector *values, HlError *err) {
    HlVector stored;
    HL_TRY(hl_arrow_decode(column.decoder, column.array, reader->first_row, rows, scratch, &stored,
                           err));
    hl_file_times_apply(&reader->times, &stored, rows.count);
    return hl_conform(&stored, rows.count, type, &reader->rules, scratch, values, err);
}

static HlStatus reader_read_column(void *state, size_t column, HlSelection rows, HlArena *scratch,
                                   HlVector *values, HlError *err) {
    const Reader *reader = state;
    const HlColumnDefinition *definition = &reader->request.schema->columns.items[column];
    if (!reader->columns[column].decoder) {
        *values = hl_vector_null(scratch, definition->type);
    } else if (convert(reader, reader->columns[column], definition->type, rows, scratch, values,
                       err) != HL_OK) {
        return hl_error_append(err, ", in column %s of %s", definition->name, reader->path);
    }
    return HL_OK;
}

/* Avro is decoded under the interpreter's lock, so more threads would not help. */
static bool can_split(const HlFileSchema *schema, const char *) {
    return hl_format_kind(schema->storage) != HL_FILE_AVRO;
}

const HlReaderDef hl_hosted_reader = {
    .state_size = sizeof(Reader),
    .can_split = can_split,
    .open = reader_open,
    .start = reader_start,
    .next = reader_next,
    .read_column = reader_read_column,
};
