/* A batch's records are decoded at once, for the fields that some wanted column reads. */
#include "formats/avro/avro.h"
#include "formats/avro/blocks.h"
#include "formats/avro/decode.h"
#include "formats/avro/defaults.h"
#include "formats/file_times.h"
#include "functions/conform.h"

typedef struct {
    size_t field;      /* HL_NOT_FOUND if the file lacks it. */
    HlVector fallback; /* A constant, for that case. */
} Source;

typedef struct {
    const HlFileSchema *schema;
    HlSelection wanted;
    HlAvroSchema *declared; /* The table's record, or null. */
    HlConformRules rules;

    HlArena *plan_arena; /* For as long as the files have one schema. */
    const char *schema_text;
    HlAvroSchema *stored;
    Source *sources;

    HlArena *file_arena;
    const char *path;
    HlAvroBlocks *blocks;
    HlFileTimes times;

    HlInput input;
    size_t records_left;
    HlVector rows;
} Reader;

static HlStatus reader_open(void *state, const HlFileSchema *schema, HlSelection wanted,
                            HlArena *arena, HlError *err) {
    Reader *reader = state;
    *reader = (Reader){schema, wanted, .rules = {schema->environment},
                       .plan_arena = hl_arena_new_child(arena),
                       .file_arena = hl_arena_new_child(arena)};
    HL_TRY(hl_avro_declared_schema(schema, arena, &reader->declared, err));
    reader->declared = reader->declared ? hl_avro_present(reader->declared) : NULL;
    return HL_OK;
}

/* ---- Matching columns with a file's fields ---- */

static const HlAvroSchema *declared_field(const Reader *reader, const char *name) {
    size_t field = reader->declared ? hl_avro_find(reader->declared, hl_string(name))
                                    : HL_NOT_FOUND;
    return field == HL_NOT_FOUND ? NULL : reader->declared->children.items[field];
}

static size_t find_field(const Reader *reader, const char *name) {
    HlArena *arena = reader->plan_arena;
    const HlAvroSchema *stored = hl_avro_present(reader->stored);
    const HlAvroSchema *declared = declared_field(reader, name);
    const HlJsonValue *aliases = declared ? hl_json_member(declared->field, HL_LITERAL("aliases"))
                                          : NULL;
    size_t field = hl_avro_find(stored, hl_string(hl_string_to_lower_text(arena, hl_string(name))));
    for (size_t i = 1; field == HL_NOT_FOUND && aliases && i < aliases->extent; i++) {
        field = hl_avro_find(stored, hl_string(hl_string_to_lower_text(arena, aliases[i].text)));
    }
    return field;
}

static HlStatus find_fallback(const Reader *reader, const HlColumnDefinition *column,
                              HlVector *fallback, HlError *err) {
    HlArena *arena = reader->plan_arena;
    const HlAvroSchema *declared = declared_field(reader, column->name);
    const HlJsonValue *value = declared ? hl_json_member(declared->field, HL_LITERAL("default"))
                                        : NULL;
    *fallback = hl_vector_null(arena, column->type);
    if (!value || value->kind == HL_JSON_NULL) {
        return HL_OK;
    }
    HlBuffer encoded = {.arena = arena};
    if (!hl_avro_encode_default(declared, value, &encoded)) {
        return hl_fail(err, HL_ERROR_RUNTIME, "the default of field %s is no value of its type",
                       column->name);
    }
    HlString bytes;
    HL_TRY(hl_buffer_finish(&encoded, &bytes, err));
    HlInput input = hl_input(bytes);
    HlVector decoded;
    HL_TRY(hl_avro_decode(declared, &input, 1, arena, &decoded, err));
    HL_TRY(hl_conform(&decoded, 1, column->type, &reader->rules, arena, fallback, err));
    fallback->encoding = HL_CONSTANT;
    return HL_OK;
}

static HlStatus adopt_schema(Reader *reader, const char *text, HlError *err) {
    HlArena *arena = reader->plan_arena;
    hl_arena_reset(arena);
    reader->schema_text = NULL;
    text = hl_string_to_text(arena, hl_string(text));
    HL_TRY(hl_avro_schema_parse(arena, hl_string(text), false, &reader->stored, err));
    reader->sources = HL_NEW_ARRAY(arena, Source, reader->schema->columns.count);
    HlTypeList types = {0};
    HlNameList names = {0};
    for (size_t i = 0; i < reader->wanted.count; i++) {
        size_t position = hl_selection_row(reader->wanted, i);
        const HlColumnDefinition *column = &reader->schema->columns.items[position];
        Source *source = &reader->sources[position];
        source->field = find_field(reader, column->name);
        if (source->field == HL_NOT_FOUND) {
            HL_TRY(find_fallback(reader, column, &source->fallback, err));
        } else {
            HL_APPEND(arena, &types, column->type);
            HL_APPEND(arena, &names, reader->stored->type->names[source->field]);
        }
    }
    hl_avro_plan(reader->stored,
                 hl_type_nested(arena, HL_STRUCT, types.items, names.items, types.count), arena);
    reader->schema_text = text;
    return HL_OK;
}

/* ---- Files ---- */

/* As AvroDeserializer decides. */
static HlStatus adopt_times(Reader *reader, const HlProperties *notes, HlError *err) {
    const HlFileSchema *schema = reader->schema;
    const char *zone = hl_properties_get(notes, "writer.time.zone", NULL);
    bool is_legacy = !zone && hl_schema_setting_flag(
                                  schema, "hive.avro.timestamp.legacy.conversion.enabled", true);
    bool is_proleptic = hl_properties_get_boolean(
        notes, "writer.proleptic",
        hl_schema_setting_flag(schema, "hive.avro.proleptic.gregorian.default", false));
    reader->times = (HlFileTimes){.has_legacy_zone = hl_properties_get_boolean(
                                      notes, "writer.zone.conversion.legacy", is_legacy),
                                  .has_hybrid_dates = !is_proleptic,
                                  .has_hybrid_timestamps = !is_proleptic};
    if (!zone) {
        zone = hl_schema_setting_flag(schema, "hive.avro.timestamp.skip.conversion", false) ? "UTC"
                                                                                            : "";
    }
    return hl_file_times_set_zone(&reader->times, zone, schema->environment->zone, err);
}

static HlStatus open_file(Reader *reader, HlSplit split, HlError *err) {
    HlProperties metadata;
    HL_TRY(hl_avro_blocks_open(reader->file_arena, reader->schema, split, &reader->blocks,
                               &metadata, err));
    const char *text = hl_properties_get(&metadata, "avro.schema", "");
    if (!reader->schema_text || !hl_text_equals(text, reader->schema_text)) {
        HL_TRY(adopt_schema(reader, text, err));
    }
    return adopt_times(reader, &metadata, err);
}

static HlStatus reader_start(void *state, HlSplit split, HlError *err) {
    Reader *reader = state;
    const char *path = split.file->path;
    reader->records_left = 0;
    if (!reader->path || !hl_text_equals(reader->path, path)) {
        hl_arena_reset(reader->file_arena);
        reader->path = NULL;
        HL_TRY(hl_format_check_file(reader->schema, split.file, split.file_size, err));
        HL_TRY(hl_format_explain_reading(path, "Avro", open_file(reader, split, err), err));
        reader->path = hl_string_to_text(reader->file_arena, hl_string(path));
    }
    return hl_avro_blocks_seek(reader->blocks, split, err);
}

static HlStatus decode_batch(Reader *reader, HlArena *scratch, size_t *row_count, HlError *err) {
    HlInput *input = &reader->input;
    if (reader->records_left == 0) {
        HlString records;
        HL_TRY(hl_avro_blocks_next(reader->blocks, &records, &reader->records_left, err));
        *input = hl_input(records);
    }
    *row_count = hl_min(reader->records_left, reader->schema->environment->options.batch_rows);
    reader->records_left -= *row_count;
    HL_TRY(hl_avro_decode(reader->stored, input, *row_count, scratch, &reader->rows, err));
    if (input->is_damaged || (reader->records_left == 0 && input->at != input->end)) {
        return hl_fail(err, HL_ERROR_IO, "a block's records do not fit its schema");
    }
    hl_file_times_apply(&reader->times, &reader->rows, *row_count);
    return HL_OK;
}

static HlStatus reader_next(void *state, HlArena *scratch, size_t *row_count, HlError *err) {
    Reader *reader = state;
    return hl_format_explain_reading(reader->path, "Avro",
                                     decode_batch(reader, scratch, row_count, err), err);
}

static HlStatus reader_read_column(void *state, size_t column, HlSelection rows, HlArena *scratch,
                                   HlVector *values, HlError *err) {
    const Reader *reader = state;
    const HlColumnDefinition *definition = &reader->schema->columns.items[column];
    const Source *source = &reader->sources[column];
    if (source->field == HL_NOT_FOUND) {
        *values = source->fallback;
        return HL_OK;
    }
    HlVector stored = hl_vector_slice(&reader->rows.children[source->field], rows, scratch);
    stored = hl_vector_flatten(&stored, rows.count, scratch);
    if (hl_conform(&stored, rows.count, definition->type, &reader->rules, scratch, values, err) !=
        HL_OK) {
        return hl_error_append(err, ", in column %s of %s", definition->name, reader->path);
    }
    return HL_OK;
}

const HlReaderDef hl_avro_reader = {
    .state_size = sizeof(Reader),
    .open = reader_open,
    .start = reader_start,
    .next = reader_next,
    .read_column = reader_read_column,
};
