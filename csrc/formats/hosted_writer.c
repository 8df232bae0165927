#include "formats/host_file.h"
#include "formats/hosted.h"
#include "vector/arrow.h"

/* Each record batch becomes a row group, which is what a thread takes when the file is read. */
enum { ROW_GROUP_ROWS = 256 << 10, ROW_GROUP_SIZE = 64 << 20 };

typedef struct {
    HlHostRequest request;
    HlArena *arena;
    HlHostFile *file; /* Opened for the first row group. */
    HlTypeList types;
    HlNameList names;
    HlArrowOptions options;
    HlArrowBuilder *builder;
    size_t row_count;
} Writer;

static HlStatus choose_timestamps(const HlFileSchema *schema, HlFormat format,
                                  HlArrowTimestamps *chosen, HlError *err) {
    static const char *const units[] = {[HL_ARROW_MICROSECONDS] = "micros",
                                        [HL_ARROW_NANOSECONDS] = "nanos",
                                        [HL_ARROW_MILLISECONDS] = "millis"};
    const HlProperties *settings = schema->environment->settings;
    *chosen = format.kind == HL_FILE_ORC ? HL_ARROW_ORC : HL_ARROW_INT96;
    if (format.kind != HL_FILE_PARQUET || format.is_kept_as_parquet ||
        !hl_properties_get_boolean(settings, "hive.parquet.write.int64.timestamp", false)) {
        return HL_OK;
    }
    const char *unit = hl_properties_get(settings, "hive.parquet.timestamp.time.unit", "micros");
    for (size_t i = 0; i < HL_COUNT_OF(units); i++) {
        if (hl_string_equals_ignoring_case(hl_string(unit), units[i])) {
            *chosen = (HlArrowTimestamps)i;
            return HL_OK;
        }
    }
    return hl_fail(err, HL_ERROR_SEMANTIC,
                   "hive.parquet.timestamp.time.unit is %s, and must be millis, micros or nanos",
                   unit);
}

static void discard_rows(void *state) {
    const Writer *writer = state;
    if (writer->builder) {
        hl_arrow_builder_discard(writer->builder);
    }
}

static HlStatus writer_open(void *state, const HlFileSchema *schema, const char *path,
                            HlArena *arena, HlError *err) {
    Writer *writer = state;
    HlFormat format;
    HlFile *file = NULL;
    HL_TRY(hl_format_find(schema->storage, &format, err));
    HL_TRY(hl_file_open(arena, path, HL_OPEN_NEW, &file, err));
    *writer =
        (Writer){.request = {hl_file_kind_name(format.kind), schema, file, .is_for_writing = true},
                 .arena = arena,
                 .options = {.is_for_file = true, .unions_as_structs = format.kind != HL_FILE_ORC}};
    writer->request.thread_count =
        hl_min(schema->threads_for_each_file,
               schema->environment->options.memory_limit / HL_MEMORY_FOR_EACH_ENCODER);
    for (size_t i = 0; i < schema->columns.count; i++) {
        HL_APPEND(arena, &writer->types, schema->columns.items[i].type);
        HL_APPEND(arena, &writer->names, schema->columns.items[i].name);
    }
    hl_arena_defer(arena, discard_rows, writer);
    return choose_timestamps(schema, format, &writer->options.timestamps, err);
}

static HlArrowBuilder *builder_of(Writer *writer) {
    if (!writer->builder) {
        writer->builder = hl_arrow_builder_new(writer->types.items, writer->names.items,
                                               writer->types.count, writer->options);
    }
    return writer->builder;
}

static HlStatus write_row_group(Writer *writer, HlError *err) {
    if (!writer->file) {
        HL_TRY(hl_host_file_open(writer->arena, &writer->request, &writer->file, err));
    }
    HlArrowData rows;
    hl_arrow_builder_finish(builder_of(writer), &rows);
    writer->builder = NULL;
    writer->row_count = 0;
    HlStatus status = hl_format_host(writer->request.schema)->write_rows(writer->file, &rows, err);
    hl_arrow_release(&rows);
    return status;
}

static HlStatus writer_write(void *state, const HlBatch *batch, HlArena *, HlError *err) {
    Writer *writer = state;
    HL_TRY(hl_arrow_builder_append_batch(builder_of(writer), batch, err));
    writer->row_count += batch->row_count;
    bool is_full = writer->row_count >= ROW_GROUP_ROWS ||
                   hl_arrow_builder_size(writer->builder) >= ROW_GROUP_SIZE;
    return is_full ? hl_host_file_explain(&writer->request, write_row_group(writer, err), err)
                   : HL_OK;
}

static HlStatus writer_finish(void *state, HlError *err) {
    Writer *writer = state;
    if (writer->builder || !writer->file) {
        HL_TRY(hl_host_file_explain(&writer->request, write_row_group(writer, err), err));
    }
    return hl_host_file_explain(
        &writer->request, hl_format_host(writer->request.schema)->finish(writer->file, err), err);
}

const HlWriterDef hl_hosted_writer = {
    .state_size = sizeof(Writer),
    .open = writer_open,
    .write = writer_write,
    .finish = writer_finish,
};
