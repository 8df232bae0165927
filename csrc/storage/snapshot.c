#include <stdlib.h>

#include "storage/table_files.h"

enum { MAX_FOLDER_DEPTH = 64, COST_OF_OPENING = 32 << 10 };

HlFileSchema hl_table_schema(const HlTable *table, const HlEnvironment *environment) {
    return (HlFileSchema){&table->format, &table->properties, table->columns, environment};
}

static size_t digits_at(const char *text) { return strspn(text, "0123456789"); }

/* Name order, except that x_copy_10 follows x_copy_9. */
static int compare_in_load_order(const void *left_place, const void *right_place) {
    const char *left = *(const char *const *)left_place;
    const char *right = *(const char *const *)right_place;
    const char *start = left;
    for (; *left && *left == *right; left++, right++) {
    }
    const char *number = left;
    while (number > start && hl_is_digit(number[-1])) {
        number--;
    }
    bool in_copy_number =
        hl_string_ends_with((HlString){start, (size_t)(number - start)}, HL_LITERAL("_copy_"));
    if (in_copy_number && digits_at(left) != digits_at(right)) {
        return digits_at(left) < digits_at(right) ? -1 : 1;
    }
    return strcmp(left, right);
}

static HlStatus list_folder(HlArena *arena, const char *folder, size_t depth, HlFileList *files,
                            HlError *err) {
    if (depth > MAX_FOLDER_DEPTH) {
        return hl_fail(err, HL_ERROR_IO,
                       "%s is more than %d folders deep; is there a loop of links?", folder,
                       MAX_FOLDER_DEPTH);
    }
    HlNameList names = {0};
    HL_TRY(hl_folder_list(arena, folder, &names, err));
    if (names.count > 0) {
        qsort((void *)names.items, names.count, sizeof *names.items, compare_in_load_order);
    }
    for (size_t i = 0; i < names.count; i++) {
        if (hl_name_is_hidden(names.items[i])) {
            continue;
        }
        HlFileInfo info;
        HL_TRY(hl_path_inspect(hl_path_join(arena, folder, names.items[i]), &info, err));
        if (info.is_folder) {
            HL_TRY(list_folder(arena, info.path, depth + 1, files, err));
        } else if (info.size > 0) {
            HL_APPEND(arena, files, info);
        }
    }
    return HL_OK;
}

HlStatus hl_list_data_files(HlArena *arena, const char *folder, HlFileList *files, HlError *err) {
    return list_folder(arena, folder, 0, files, err);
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
    *snapshot = (HlTableFiles){.warehouse = warehouse,
                               .schema = hl_table_schema(scan->table, planner->environment)};
    HlFileList files = {0};
    HL_TRY(hl_format_find(&scan->table->format, &snapshot->format, err));
    HL_TRY(hl_list_data_files(
        planner->arena, hl_warehouse_path_of(warehouse, planner->arena, scan->table->location),
        &files, err));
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
