#include "functions/cast.h"
#include "storage/recorded.h"
#include "storage/table_files.h"

enum { COST_OF_OPENING = 32 << 10, COST_OF_DENSE_BYTE = 8, ENOUGH_MORSELS = 32 };

HlFileSchema hl_table_schema(const HlTable *table, const HlPlanner *planner) {
    HlFileSchema schema = {&table->format, &table->properties, .environment = planner->environment};
    for (size_t i = 0; i < table->columns.count; i++) {
        HlColumnDefinition column = table->columns.items[i];
        column.type = hl_type_in_zone(planner->arena, column.type, planner->environment->zone);
        HL_APPEND(planner->arena, &schema.columns, column);
    }
    return schema;
}

/* ---- Listing ---- */

/* Hive reads text by the columns that the partition was made with, and then converts the values by
 * position. Files that describe themselves are read by the table's columns. */
static HlColumnDefinitionList columns_to_read(HlArena *arena, const HlFileLayout *layout) {
    const HlColumnDefinitionList *current = &layout->schema.columns;
    if (!layout->stored ||
        (layout->format.kind != HL_FILE_TEXT && !layout->format.is_kept_as_parquet)) {
        return *current;
    }
    HlColumnDefinitionList columns = {0};
    for (size_t i = 0; i < layout->stored->columns.count; i++) {
        HlColumnDefinition column = layout->stored->columns.items[i];
        const HlType *wanted = i < current->count ? current->items[i].type : column.type;
        bool is_converted = !hl_type_is_nested(column.type) &&
                            column.type->kind != HL_TIMESTAMP_LOCAL &&
                            hl_cast_exists(column.type, wanted);
        column.type = is_converted ? column.type : wanted;
        HL_APPEND(arena, &columns, column);
    }
    return columns;
}

static HlStatus find_layout(HlTableFiles *files, HlPlanner *planner, const HlTableLayout *stored,
                            size_t *index, HlError *err) {
    for (*index = 0; *index < files->layouts.count; ++*index) {
        if (files->layouts.items[*index].stored == stored) {
            return HL_OK;
        }
    }
    HlFileLayout layout = {.stored = stored, .schema = hl_table_schema(files->scan.table, planner)};
    layout.schema.storage = stored ? &stored->format : layout.schema.storage;
    HL_TRY(hl_format_find(layout.schema.storage, &layout.format, err));
    layout.schema.columns = columns_to_read(planner->arena, &layout);
    HL_APPEND(planner->arena, &files->layouts, layout);
    return HL_OK;
}

static HlStatus add_files(HlTableFiles *files, HlPlanner *planner, const HlPartition *partition,
                          const HlFileList *listed, HlError *err) {
    size_t layout = 0;
    if (listed->count > 0) {
        HL_TRY(find_layout(files, planner, partition ? partition->layout : NULL, &layout, err));
    }
    for (size_t i = 0; i < listed->count; i++) {
        HL_APPEND(planner->arena, &files->files, {listed->items[i], partition, layout});
    }
    return HL_OK;
}

/* A null `partition` is the whole of a table that has none. */
static HlStatus list_partition(HlTableFiles *files, HlPlanner *planner, HlArena *scratch,
                               const HlPartition *partition, HlError *err) {
    const HlWarehouse *warehouse = files->warehouse;
    const char *location = partition ? partition->location : files->scan.table->location;
    HlFileList listed = {0};
    hl_arena_reset(scratch);
    HL_TRY(hl_warehouse_list_recorded(
        warehouse, scratch, hl_warehouse_path_of(warehouse, scratch, location), &listed, err));
    for (size_t i = 0; i < listed.count; i++) {
        listed.items[i].path = hl_string_to_text(planner->arena, hl_string(listed.items[i].path));
    }
    return add_files(files, planner, partition, &listed, err);
}

static HlStatus list_table(HlTransaction *transaction, HlTableFiles *files, HlPlanner *planner,
                           HlError *err) {
    HlArena *scratch = hl_arena_new_child(planner->arena);
    HL_TRY(hl_transaction_check_table(transaction, files->scan.table, err));
    if (files->scan.table->partition_columns.count == 0) {
        return list_partition(files, planner, scratch, NULL, err);
    }
    HlPartitionList partitions = {0};
    HL_TRY(hl_prune_partitions(files->warehouse->catalog, planner, &files->scan, &partitions, err));
    for (size_t i = 0; i < partitions.count; i++) {
        HL_TRY(hl_warehouse_poll(files->warehouse, err));
        HL_TRY(list_partition(files, planner, scratch, &partitions.items[i], err));
    }
    return HL_OK;
}

/* ---- Morsels ---- */

static const HlReaderDef *reader_of(const HlTableFiles *files, const HlTableFile *file) {
    return files->layouts.items[file->layout].format.reader;
}

static uint64_t cost_of_byte(const HlReaderDef *reader) {
    return reader->is_dense ? COST_OF_DENSE_BYTE : 1;
}

void hl_table_files_add_part(HlTableFiles *files, HlPlanner *planner, HlFilePart part) {
    const HlReaderDef *reader = reader_of(files, part.file);
    uint64_t size = part.end - part.start;
    if (files->parts.count == 0 || files->last_morsel_weight + (size * cost_of_byte(reader)) >
                                       planner->environment->options.morsel_size) {
        HL_APPEND(planner->arena, &files->morsel_ends, 0);
        files->last_morsel_weight = 0;
    }
    HL_APPEND(planner->arena, &files->parts, part);
    files->morsel_ends.items[files->morsel_ends.count - 1] = files->parts.count;
    files->last_morsel_weight += (size + COST_OF_OPENING) * cost_of_byte(reader);
    files->size += size;
    files->needs_calling_thread |= hl_path_is_remote(part.file->info.path) ||
                                   reader->needs_calling_thread;
}

static void cut_into_parts(HlTransaction *transaction, HlTableFiles *files, HlPlanner *planner) {
    HlSnapshot *snapshot = hl_transaction_snapshot(transaction);
    uint64_t most = planner->environment->options.morsel_size;
    uint64_t total = 0;
    for (size_t i = 0; i < files->files.count; i++) {
        total += files->files.items[i].info.size;
    }
    for (size_t i = 0; i < files->files.count; i++) {
        const HlTableFile *file = &files->files.items[i];
        const HlFileLayout *layout = &files->layouts.items[file->layout];
        const HlReaderDef *reader = layout->format.reader;
        uint64_t size = file->info.size;
        bool can_split = !reader->can_split || reader->can_split(&layout->schema, file->info.path);
        /* Dense files are cut finer, but only in a small scan, since many parts then hold no row.
         */
        uint64_t least = hl_max(most / cost_of_byte(reader), 1);
        uint64_t step = can_split ? hl_min(hl_max(total / ENOUGH_MORSELS, least), most) : size;
        for (uint64_t start = 0; start < size; start += step) {
            hl_table_files_add_part(
                files, planner,
                (HlFilePart){file, snapshot->part_count++, start, hl_min(start + step, size)});
        }
    }
    HL_APPEND(planner->arena, &snapshot->scans, files);
}

size_t hl_table_files_morsel_count(const HlTableFiles *files) { return files->morsel_ends.count; }

uint64_t hl_table_files_size(const HlTableFiles *files) { return files->size; }

/* Threads that open tiny files through the host do little but wait for each other's turn at it. */
bool hl_table_files_need_one_thread(const HlTableFiles *files) {
    return files->needs_calling_thread ||
           (files->layouts.count > 0 && files->layouts.items[0].format.reader->is_dense &&
            files->size < files->parts.count * COST_OF_OPENING);
}

/* ---- Snapshots ---- */

static HlTableFiles *new_files(HlTransaction *transaction, HlArena *arena, const HlScan *scan) {
    HlTableFiles files = {.warehouse = hl_transaction_warehouse(transaction), .scan = *scan};
    return hl_arena_copy(arena, &files, sizeof files);
}

static void find_scans(HlArena *arena, const HlPlanList *plans, HlPlanList *scans) {
    for (size_t i = 0; i < plans->count; i++) {
        if (plans->items[i]->kind == HL_PLAN_SCAN && !plans->items[i]->scan.files) {
            HL_APPEND(arena, scans, plans->items[i]);
        }
        find_scans(arena, &plans->items[i]->inputs, scans);
    }
}

HlStatus hl_snapshot_take(HlTransaction *transaction, HlPlanner *planner, const HlPlanList *plans,
                          HlError *err) {
    HlPlanList scans = {0};
    find_scans(planner->arena, plans, &scans);
    if (scans.count == 0) {
        return HL_OK;
    }
    HlArena *lock = hl_arena_new_child(planner->arena);
    HL_TRY(hl_transaction_retain_files(transaction, err));
    HL_TRY(hl_lock_commits(hl_transaction_warehouse(transaction), lock, false, err));
    for (size_t i = 0; i < scans.count; i++) {
        HlTableFiles *files = new_files(transaction, planner->arena, &scans.items[i]->scan);
        HL_TRY(list_table(transaction, files, planner, err));
        cut_into_parts(transaction, files, planner);
        scans.items[i]->scan.files = files;
    }
    hl_arena_reset(lock);
    return HL_OK;
}

HlStatus hl_snapshot_give(HlTransaction *transaction, HlPlanner *planner, HlScan *scan,
                          const HlFileList *given, HlError *err) {
    HlTableFiles *files = new_files(transaction, planner->arena, scan);
    HL_TRY(add_files(files, planner, NULL, given, err));
    cut_into_parts(transaction, files, planner);
    scan->files = files;
    return HL_OK;
}

static bool are_of_table(const HlTableFiles *files, const HlTable *table) {
    return files->scan.table->id == table->id &&
           files->scan.table->is_temporary == table->is_temporary;
}

/* Two partitions may have one location. */
static bool is_same_file(const HlTableFile *left, const HlTableFile *right) {
    return hl_file_is_unchanged(&left->info, &right->info) &&
           (!left->partition || hl_text_equals(left->partition->name, right->partition->name));
}

bool hl_table_files_are_same(const HlTableFiles *left, const HlTableFiles *right) {
    bool is_same = are_of_table(left, right->scan.table) && left->files.count == right->files.count;
    for (size_t i = 0; is_same && i < left->files.count; i++) {
        is_same = is_same_file(&left->files.items[i], &right->files.items[i]);
    }
    return is_same;
}

HlStatus hl_snapshot_check(HlTransaction *transaction, HlPlanner *planner, const HlTable *table,
                           HlError *err) {
    const HlSnapshot *snapshot = hl_transaction_snapshot(transaction);
    for (size_t i = 0; i < snapshot->scans.count; i++) {
        const HlTableFiles *then = snapshot->scans.items[i];
        if (!are_of_table(then, table)) {
            continue;
        }
        HlTableFiles *now = new_files(transaction, planner->arena, &then->scan);
        HL_TRY(list_table(transaction, now, planner, err));
        if (!hl_table_files_are_same(then, now)) {
            return hl_transaction_conflict(table, err);
        }
    }
    return HL_OK;
}
