#include "storage/table_files.h"

enum { COST_OF_OPENING = 32 << 10 };

HlFileSchema hl_table_schema(const HlTable *table, const HlPlanner *planner) {
    HlFileSchema schema = {&table->format, &table->properties, .environment = planner->environment};
    for (size_t i = 0; i < table->columns.count; i++) {
        HlColumnDefinition column = table->columns.items[i];
        column.type = hl_type_in_zone(planner->arena, column.type, planner->environment->zone);
        HL_APPEND(planner->arena, &schema.columns, column);
    }
    return schema;
}

static void cut_into_morsels(HlArena *arena, HlTableFiles *snapshot, const HlFileList *files) {
    size_t morsel_size = snapshot->schema.environment->options.morsel_size;
    const HlReaderDef *reader = snapshot->format.reader;
    uint64_t weight = morsel_size;
    for (size_t i = 0; i < files->count; i++) {
        const HlFileInfo *file = &files->items[i];
        uint64_t step = !reader->can_split || reader->can_split(&snapshot->schema, file->path)
                            ? hl_min(morsel_size, file->size)
                            : file->size;
        for (uint64_t start = 0; start < file->size; start += step) {
            HlFilePart part = {file, start, hl_min(start + step, file->size)};
            if (weight + (part.end - part.start) > morsel_size) {
                HL_APPEND(arena, &snapshot->morsel_ends, 0);
                weight = 0;
            }
            HL_APPEND(arena, &snapshot->parts, part);
            snapshot->morsel_ends.items[snapshot->morsel_ends.count - 1] = snapshot->parts.count;
            weight += part.end - part.start + COST_OF_OPENING;
        }
        snapshot->size += file->size;
    }
}

static HlStatus list_scan(HlWarehouse *warehouse, HlPlanner *planner, HlScan *scan, HlError *err) {
    bool is_current = false;
    HL_TRY(hl_catalog_table_is_current(warehouse->catalog, scan->table, &is_current, err));
    if (!is_current) {
        return hl_fail(err, HL_ERROR_REBIND, "table %s keeps changing", scan->table->name);
    }
    HlTableFiles *snapshot = HL_NEW(planner->arena, HlTableFiles);
    *snapshot =
        (HlTableFiles){.warehouse = warehouse, .schema = hl_table_schema(scan->table, planner)};
    HlFileList files = {0};
    HL_TRY(hl_format_find(&scan->table->format, &snapshot->format, err));
    HL_TRY(hl_warehouse_list_data(
        warehouse, planner->arena,
        hl_warehouse_path_of(warehouse, planner->arena, scan->table->location), &files, err));
    cut_into_morsels(planner->arena, snapshot, &files);
    scan->files = snapshot;
    return HL_OK;
}

static void find_scans(HlArena *arena, const HlPlanList *plans, HlPlanList *scans) {
    for (size_t i = 0; i < plans->count; i++) {
        if (plans->items[i]->kind == HL_PLAN_SCAN) {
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
    HlWarehouse *warehouse = hl_transaction_warehouse(transaction);
    HlArena *lock = hl_arena_new_child(planner->arena);
    HL_TRY(hl_transaction_retain_files(transaction, err));
    HL_TRY(hl_lock_commits(warehouse, lock, false, err));
    for (size_t i = 0; i < scans.count; i++) {
        HL_TRY(list_scan(warehouse, planner, &scans.items[i]->scan, err));
    }
    hl_arena_reset(lock);
    return HL_OK;
}

size_t hl_table_files_morsel_count(const HlTableFiles *files) { return files->morsel_ends.count; }

uint64_t hl_table_files_size(const HlTableFiles *files) { return files->size; }

bool hl_table_files_need_calling_thread(const HlTableFiles *files) {
    return files->format.reader->needs_calling_thread;
}
