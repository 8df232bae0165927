/* Rows are encoded by every thread, as part of the plan, and written in order by the calling one.
 * The first few files are written as their rows arrive; rows for the others wait in bins. */
#include "storage/table_writer.h"

#include <limits.h>

#include "formats/hosted.h"
#include "rows/hash_table.h"
#include "storage/row_bins.h"
#include "storage/snapshot.h"
#include "vector/hash_code.h"
#include "vector/text.h"

enum { MAX_OPEN_FILES = 32, MEMORY_PER_OPEN_FILE = 8 << 20, MAX_BINS_SIZE = 32 << 20 };
enum { SMALL_FILE_SIZE = 64 << 10 };

typedef struct {
    HlTableWriter *writer;
    size_t number;
    const char *path;
    HlArena *arena; /* While it is open. */
    void *state;
} NewFile;

struct HlTableWriter {
    HlTransaction *transaction;
    HlArena *arena;
    HlArena *scratch;
    HlWriteTarget target;
    HlFileSchema schema;
    const HlWriterDef *def;
    const char *task_folder; /* Or null. */

    /* A batch holds what the format takes, the dynamic partition columns, and the bucket columns.
     */
    size_t content_count;
    size_t dynamic_count;
    const HlRecordLayout *key_layout; /* The dynamic values and the bucket's number, or null. */
    HlHashTable files_by_key;
    HlMap files_by_name; /* NULL and '' are two keys, and one partition. */
    HlMap deliveries_by_name;

    HlDeliveryList deliveries;
    HL_LIST(NewFile *) files;
    size_t open_limit;
    HlRowBins *bins;
};

static bool is_dynamic(const HlWriteTarget *target, size_t column) {
    return !target->values || !target->values[column];
}

bool hl_target_is_dynamic(const HlWriteTarget *target) {
    for (size_t i = 0; i < target->table->partition_columns.count; i++) {
        if (is_dynamic(target, i)) {
            return true;
        }
    }
    return false;
}

HlColumnDefinitionList hl_target_columns(HlArena *arena, const HlWriteTarget *target) {
    HlColumnDefinitionList columns = hl_table_all_columns(arena, target->table);
    columns.count = target->table->columns.count;
    for (size_t i = 0; i < target->table->partition_columns.count; i++) {
        if (is_dynamic(target, i)) {
            HL_APPEND(arena, &columns, target->table->partition_columns.items[i]);
        }
    }
    return columns;
}

/* ---- Choosing a row's file ---- */

static HlStatus find_delivery(HlTableWriter *writer, const char **values, HlDelivery **found,
                              HlError *err) {
    const HlWriteTarget *target = &writer->target;
    const char *name = values ? hl_partition_name(writer->arena, target->table, values) : "";
    *found = hl_map_get(&writer->deliveries_by_name, hl_string(name));
    if (*found) {
        return HL_OK;
    }
    if (target->max_partitions > 0 && writer->deliveries.count == target->max_partitions) {
        return hl_fail(
            err, HL_ERROR_RUNTIME,
            "the statement writes more than %zu dynamic partitions; raise "
            "hive.exec.max.dynamic.partitions and hive.exec.max.dynamic.partitions.pernode",
            target->max_partitions);
    }
    *found = HL_NEW(writer->arena, HlDelivery);
    HL_TRY(hl_delivery_start(hl_transaction_warehouse(writer->transaction), writer->arena,
                             target->table, values, target->overwrite, *found, err));
    hl_map_put(&writer->deliveries_by_name, writer->arena, hl_string(name), *found);
    HL_APPEND(writer->arena, &writer->deliveries, *found);
    if (writer->dynamic_count > 0 &&
        !hl_storage_format_equals((*found)->format, writer->schema.storage)) {
        return hl_fail(err, HL_ERROR_RUNTIME,
                       "partition %s has another format than its table; name it in PARTITION (...) "
                       "to add to it, or overwrite it",
                       name);
    }
    return HL_OK;
}

static HlStatus partition_values(HlTableWriter *writer, const HlVector *dynamic, size_t row,
                                 const char ***values, HlError *err) {
    const HlColumnDefinitionList *columns = &writer->target.table->partition_columns;
    *values = columns->count > 0 ? HL_NEW_ARRAY(writer->arena, const char *, columns->count) : NULL;
    for (size_t i = 0; i < columns->count; i++) {
        if (!is_dynamic(&writer->target, i)) {
            (*values)[i] = writer->target.values[i];
            continue;
        }
        HlCell cell = hl_vector_cell(dynamic++, row);
        HlBuffer buffer = {.arena = writer->scratch};
        HlString text;
        if (!hl_cell_is_null(cell)) {
            hl_cell_write_text(cell, &buffer);
        }
        if (buffer.length > 0 && cell.vector->type->kind == HL_DECIMAL &&
            cell.vector->type->scale > 0) {
            for (; buffer.data[buffer.length - 1] == '0'; buffer.length--) {
            }
            buffer.length -= buffer.data[buffer.length - 1] == '.';
        }
        HL_TRY(hl_buffer_finish(&buffer, &text, err));
        if (text.length > NAME_MAX) {
            return hl_fail(err, HL_ERROR_RUNTIME,
                           "a value for partition column %s is too long to name a folder",
                           columns->items[i].name);
        }
        (*values)[i] = text.length > 0 ? hl_partition_value_of(writer->arena, text)
                                       : HL_DEFAULT_PARTITION;
    }
    return HL_OK;
}

static HlStatus open_file(NewFile *file, HlError *err) {
    const HlTableWriter *writer = file->writer;
    file->arena = hl_arena_new(hl_arena_budget(writer->arena));
    file->state = hl_arena_allocate_zeroed(file->arena, writer->def->state_size);
    return writer->def->open(file->state, &writer->schema, file->path, file->arena, err);
}

static void close_file(void *resource) {
    NewFile *file = resource;
    if (file->arena) {
        hl_arena_free(file->arena);
    }
    file->arena = NULL;
}

static HlStatus find_file(HlTableWriter *writer, HlDelivery *delivery, size_t bucket,
                          NewFile **found, HlError *err) {
    HlArena *arena = writer->arena;
    HlNewFile new_file = {.name = hl_arena_printf(arena, "%06zu_0%s", bucket,
                                                  hl_format_file_suffix(&writer->schema))};
    const char *destination = hl_path_join(arena, delivery->folder, new_file.name);
    *found = hl_map_get(&writer->files_by_name, hl_string(destination));
    if (*found) {
        return HL_OK;
    }
    if (writer->task_folder) {
        new_file.path = hl_arena_printf(arena, "%s/%zu", writer->task_folder, writer->files.count);
    } else {
        HL_TRY(hl_transaction_stage(writer->transaction, destination, &new_file.path, err));
    }
    NewFile *file = *found = HL_NEW(arena, NewFile);
    *file = (NewFile){.writer = writer, .number = writer->files.count, .path = new_file.path};
    hl_arena_defer(arena, close_file, file);
    hl_map_put(&writer->files_by_name, arena, hl_string(destination), file);
    HL_APPEND(arena, &writer->files, file);
    HL_APPEND(arena, &delivery->files, new_file);
    return file->number < writer->open_limit ? open_file(file, err) : HL_OK;
}

static HlVector bucket_numbers(const HlTable *table, const HlVector *columns, size_t row_count,
                               HlArena *arena) {
    HlVector numbers = hl_vector_new(arena, hl_type(HL_BIGINT), row_count);
    int32_t *codes = HL_NEW_ARRAY(arena, int32_t, row_count);
    if (table->bucketing.count > 0) {
        bool is_murmur =
            hl_text_equals(hl_properties_get(&table->properties, "bucketing_version", "1"), "2");
        hl_hash_codes(columns, table->bucketing.columns.count, row_count,
                      is_murmur ? HL_HASH_MURMUR : HL_HASH_JAVA, codes);
    }
    for (size_t row = 0; row < row_count; row++) {
        numbers.integers[row] =
            codes[row] ? (int64_t)hl_hash_code_bucket(codes[row], table->bucketing.count) : 0;
    }
    return numbers;
}

static HlStatus route_rows(HlTableWriter *writer, const HlBatch *batch, size_t *numbers,
                           HlError *err) {
    const HlVector *dynamic = &batch->columns[writer->content_count];
    HlVector *keys = HL_NEW_ARRAY(writer->scratch, HlVector, writer->dynamic_count + 1);
    memcpy(keys, dynamic, writer->dynamic_count * sizeof *keys);
    HlVector *buckets = &keys[writer->dynamic_count];
    *buckets = bucket_numbers(writer->target.table, &dynamic[writer->dynamic_count],
                              batch->row_count, writer->scratch);

    HlKeys prepared;
    void *payloads[HL_BATCH_ROWS];
    HL_TRY(hl_keys_prepare(writer->key_layout, keys, batch->row_count, writer->scratch, &prepared,
                           err));
    HL_TRY(hl_hash_table_insert(&writer->files_by_key, &prepared, writer->scratch, payloads, err));
    for (size_t row = 0; row < batch->row_count; row++) {
        NewFile **file = payloads[row];
        if (HL_UNLIKELY(!*file)) {
            const char **values = NULL;
            HlDelivery *delivery = NULL;
            HL_TRY(partition_values(writer, dynamic, row, &values, err));
            HL_TRY(find_delivery(writer, values, &delivery, err));
            HL_TRY(find_file(writer, delivery, (size_t)buckets->integers[row], file, err));
        }
        numbers[row] = (*file)->number;
    }
    return HL_OK;
}

/* ---- Writing ---- */

static HlStatus write_to_file(void *context, const HlBatch *batch, HlArena *scratch, HlError *err) {
    NewFile *file = context;
    HlArenaMark mark = hl_arena_mark(scratch);
    HL_TRY(file->writer->def->write(file->state, batch, scratch, err));
    hl_arena_rewind(scratch, mark);
    return HL_OK;
}

static HlStatus scatter_rows(HlTableWriter *writer, const HlBatch *content, size_t *numbers,
                             HlError *err) {
    uint32_t *rows[MAX_OPEN_FILES + 1] = {0};
    size_t counts[MAX_OPEN_FILES + 1] = {0};
    size_t *binned = &counts[writer->open_limit];
    for (size_t row = 0; row < content->row_count; row++) {
        size_t group = hl_min(numbers[row], writer->open_limit);
        if (!rows[group]) {
            rows[group] = hl_arena_allocate(writer->scratch, content->row_count * sizeof **rows);
        }
        numbers[*binned] = numbers[row]; /* Kept only if the row is binned. */
        rows[group][counts[group]++] = (uint32_t)row;
    }
    for (size_t group = 0; group <= writer->open_limit; group++) {
        if (counts[group] > 0) {
            HlBatch part =
                hl_batch_slice(content, (HlSelection){rows[group], counts[group]}, writer->scratch);
            HL_TRY(group < writer->open_limit
                       ? write_to_file(writer->files.items[group], &part, writer->scratch, err)
                       : hl_row_bins_add(writer->bins, &part, numbers, err));
        }
    }
    return HL_OK;
}

HlStatus hl_table_writer_write(HlTableWriter *writer, const HlBatch *batch, HlError *err) {
    HlBatch content = {batch->columns, writer->content_count, batch->row_count};
    hl_arena_reset(writer->scratch);
    if (writer->key_layout) {
        size_t *numbers = hl_arena_allocate(writer->scratch, batch->row_count * sizeof *numbers);
        HL_TRY(route_rows(writer, batch, numbers, err));
        return scatter_rows(writer, &content, numbers, err);
    }
    NewFile *file = NULL;
    if (writer->files.count == 0) {
        HL_TRY(find_file(writer, writer->deliveries.items[0], 0, &file, err));
    }
    return write_to_file(writer->files.items[0], &content, writer->scratch, err);
}

/* Small files are finished sooner by one thread, and big ones by the host need much memory. */
static size_t count_finishers(const HlTableWriter *writer) {
    const HlOptions *options = &writer->schema.environment->options;
    uint64_t size = writer->bins ? hl_row_bins_size(writer->bins) : 0;
    size_t count = hl_min(options->thread_count, writer->files.count);
    if (!writer->def->bind_encoder) {
        count = hl_min(count, options->memory_limit / HL_MEMORY_FOR_EACH_ENCODER);
    }
    return size > writer->files.count * SMALL_FILE_SIZE ? hl_max(count, 1) : 1;
}

HlStatus hl_table_writer_end_rows(HlTableWriter *writer, size_t *file_count, size_t *thread_count,
                                  HlError *err) {
    NewFile *file = NULL;
    if (writer->target.is_directory && !writer->task_folder &&
        writer->deliveries.items[0]->files.count == 0) {
        HL_TRY(find_file(writer, writer->deliveries.items[0], 0, &file, err));
    }
    *file_count = writer->files.count;
    *thread_count = count_finishers(writer);
    writer->schema.threads_for_each_file /= *thread_count;
    return HL_OK;
}

HlStatus hl_table_writer_finish_file(const HlTableWriter *writer, size_t number, HlArena *scratch,
                                     HlError *err) {
    NewFile *file = writer->files.items[number];
    if (number >= writer->open_limit) {
        HL_TRY(open_file(file, err));
        HL_TRY(hl_row_bins_read(writer->bins, number, scratch, write_to_file, file, err));
    }
    HL_TRY(writer->def->finish(file->state, err));
    close_file(file);
    return HL_OK;
}

const HlTable *hl_table_writer_table(const HlTableWriter *writer) { return writer->target.table; }

const HlDeliveryList *hl_table_writer_deliveries(const HlTableWriter *writer) {
    return &writer->deliveries;
}

void hl_table_writer_redirect(HlTableWriter *writer, const char *folder) {
    writer->task_folder = folder;
}

HlStatus hl_table_writer_adopt(HlTableWriter *writer, const char **values, HlNewFile file,
                               HlError *err) {
    HlDelivery *delivery = NULL;
    HlFileInfo written;
    HL_TRY(find_delivery(writer, values, &delivery, err));
    HL_TRY(hl_path_inspect(file.path, &written, err));
    const char *destination = hl_path_join(writer->arena, delivery->folder, file.name);
    bool can_move = true;
    if (!hl_path_is_remote(destination) && written.exists) {
        HL_TRY(hl_transaction_can_move(writer->transaction, &written, destination, &can_move, err));
    }
    HL_TRY(hl_transaction_stage(writer->transaction, destination, &file.path, err));
    HL_APPEND(writer->arena, &delivery->files, file);
    return can_move ? hl_path_move(written.path, file.path, err)
                    : hl_warehouse_copy(hl_transaction_warehouse(writer->transaction),
                                        writer->scratch, &written, file.path, err);
}

HlStatus hl_table_writer_publish(HlTableWriter *writer, HlError *err) {
    for (size_t i = 0; i < writer->deliveries.count; i++) {
        HL_TRY(hl_warehouse_poll(hl_transaction_warehouse(writer->transaction), err));
        HL_TRY(hl_delivery_publish(writer->transaction, writer->arena, writer->target.table,
                                   writer->deliveries.items[i], writer->target.overwrite, err));
    }
    return HL_OK;
}

/* ---- Planning ---- */

static void project(HlPlanner *planner, HlPlan *projection, const HlExpression *value) {
    hl_project_add(planner, projection,
                   hl_symbol_new(planner,
                                 value->kind == HL_EXPRESSION_COLUMN ? value->symbol->name : "row",
                                 value->type),
                   value);
}

static HlStatus project_content(HlPlanner *planner, const HlTableWriter *writer,
                                HlExpressionList columns, HlPlan *projection, HlError *err) {
    if (!writer->def->bind_encoder) {
        for (size_t i = 0; i < columns.count; i++) {
            project(planner, projection, columns.items[i]);
        }
        return HL_OK;
    }
    HlBinding *binding = HL_NEW(planner->arena, HlBinding);
    HL_TRY(hl_format_bind_encoder(writer->def, &writer->schema, planner->arena, binding, err));
    project(planner, projection, hl_expression_call(planner->arena, binding, columns, (HlSpan){0}));
    return HL_OK;
}

static HlPlan *sort_for_buckets(HlPlanner *planner, const HlTable *table, HlPlan *rows) {
    if (table->bucketing.sort_columns.count == 0) {
        return rows;
    }
    HlPlan *sort = hl_plan_new(planner, HL_PLAN_SORT, rows);
    sort->sort.limit = HL_NO_LIMIT;
    for (size_t i = 0; i < table->bucketing.sort_columns.count; i++) {
        HlSortColumn column = table->bucketing.sort_columns.items[i];
        HL_APPEND(planner->arena, &sort->sort.keys,
                  {rows->output.items[hl_columns_find(&table->columns, column.name)],
                   {.descending = column.descending, .nulls_first = !column.descending}});
    }
    return sort;
}

static HlStatus plan_batches(HlPlanner *planner, HlTableWriter *writer, HlPlan **plan,
                             HlError *err) {
    const HlTable *table = writer->target.table;
    HlExpressionList given = hl_plan_project(planner, *plan, &(*plan)->output)->expressions;
    HlPlan *projection = *plan =
        hl_plan_project(planner, sort_for_buckets(planner, table, *plan), NULL);
    HL_TRY(project_content(planner, writer,
                           (HlExpressionList){given.items, table->columns.count, 0}, projection,
                           err));
    HlTypeList content_types = hl_symbols_types(planner->arena, &projection->output);
    HlTypeList key_types = {0};
    size_t next = table->columns.count;
    for (; key_types.count < writer->dynamic_count; next++) {
        project(planner, projection, given.items[next]);
        HL_APPEND(planner->arena, &key_types, given.items[next]->type);
    }
    for (size_t i = 0; i < table->bucketing.columns.count; i++) {
        project(planner, projection,
                given.items[hl_columns_find(&table->columns, table->bucketing.columns.items[i])]);
    }
    for (; next < given.count; next++) {
        project(planner, projection, given.items[next]);
    }

    size_t memory = planner->environment->options.memory_limit;
    writer->content_count = content_types.count;
    /* Formats without an encoder hold much memory for each file, and are slow with small batches.
     */
    writer->open_limit = writer->def->bind_encoder
                             ? hl_max(1, hl_min(MAX_OPEN_FILES, memory / MEMORY_PER_OPEN_FILE))
                             : 1;
    if (writer->dynamic_count > 0 || table->bucketing.count > 0) {
        HL_APPEND(planner->arena, &key_types, hl_type(HL_BIGINT));
        writer->key_layout = hl_record_layout_new(planner->arena, key_types, true);
        writer->files_by_key = hl_hash_table_new(planner->arena, sizeof(NewFile *));
        writer->bins =
            hl_row_bins_new(planner->arena, content_types, hl_min(MAX_BINS_SIZE, memory / 8));
    }
    return HL_OK;
}

static HlStatus number_buckets(HlCall *call) {
    *call->result =
        bucket_numbers(call->binding->data, call->arguments, call->row_count, call->arena);
    return HL_OK;
}

HlExpressionList hl_table_writer_file_keys(const HlTableWriter *writer, const HlPlan *plan) {
    static const HlFunction function = {.run = number_buckets};
    const HlTable *table = writer->target.table;
    size_t count = table->bucketing.columns.count;
    HlExpressionList columns = hl_expressions_of(writer->arena, &plan->output);
    HlExpressionList keys = {0};
    for (size_t i = 0; i < writer->dynamic_count; i++) {
        HL_APPEND(writer->arena, &keys, columns.items[writer->content_count + i]);
    }
    HlBinding binding = {.function = &function,
                         .name = "bucket",
                         .argument_count = count,
                         .evaluated_count = count,
                         .result_type = hl_type(HL_BIGINT),
                         .flags = HL_FUNCTION_SEES_NULLS,
                         .run = number_buckets,
                         .data = table};
    HlExpressionList arguments = {&columns.items[writer->content_count + keys.count], count};
    HL_APPEND(writer->arena, &keys,
              hl_expression_call(writer->arena,
                                 hl_arena_copy(writer->arena, &binding, sizeof binding), arguments,
                                 (HlSpan){0}));
    return keys;
}

HlStatus hl_table_writer_new(HlTransaction *transaction, HlPlanner *planner, HlWriteTarget target,
                             HlPlan **plan, HlTableWriter **created, HlError *err) {
    HlArena *arena = planner->arena;
    HlTableWriter *writer = *created = HL_NEW(arena, HlTableWriter);
    *writer = (HlTableWriter){
        .transaction = transaction,
        .arena = arena,
        .scratch = hl_arena_new_child(arena),
        .target = target,
        .schema = hl_table_schema(target.table, planner),
        .dynamic_count = hl_target_columns(arena, &target).count - target.table->columns.count,
    };
    writer->schema.writes_raw = target.is_directory;
    writer->schema.threads_for_each_file = planner->environment->options.thread_count;
    if (writer->dynamic_count == 0) {
        /* It is made, or emptied, even if no row comes. */
        HlDelivery *delivery = NULL;
        HL_TRY(find_delivery(writer,
                             target.table->partition_columns.count > 0 ? target.values : NULL,
                             &delivery, err));
        writer->schema.storage = delivery->format;
    }
    HlFormat format;
    HL_TRY(hl_format_find(writer->schema.storage, &format, err));
    writer->def = format.writer;
    return plan_batches(planner, writer, plan, err);
}
