#include "storage/transaction.h"

#include "base/map.h"

/* Renames cannot cross file systems, so there is one of these for each that is written to. */
typedef struct {
    uint64_t device;
    const char *path;
    const char *entry; /* In the work folder: the folder itself, or a link to it. */
} WorkFolder;

struct HlTransaction {
    HlArena *arena;
    HlWarehouse *warehouse;
    HlArena *activity; /* Each of these holds a lock, or is null. */
    HlArena *writing;
    HL_LIST(WorkFolder) work_folders;
    size_t name_count;
    HlNameList staged;
    HlMoveList moves;
    HlMap planned_folders;
    bool has_discarded;
    bool has_moved;
};

static void unlock_writing(HlTransaction *transaction) {
    if (transaction->writing) {
        hl_catalog_roll_back(transaction->warehouse->catalog);
        hl_arena_free(transaction->writing);
        transaction->writing = NULL;
    }
}

static void end_transaction(void *resource) {
    HlTransaction *transaction = resource;
    unlock_writing(transaction);
    if (!transaction->activity) {
        return;
    }
    /* Files that were moved out of a table may have readers, or be needed to undo the commit. */
    HlError ignored;
    for (size_t i = 0; !(transaction->has_discarded && transaction->has_moved) &&
                       i < transaction->work_folders.count;
         i++) {
        (void)hl_work_remove(transaction->activity, transaction->work_folders.items[i].entry,
                             &ignored);
    }
    hl_arena_free(transaction->activity);
    hl_recovery_sweep(transaction->warehouse);
}

HlTransaction *hl_transaction_new(HlArena *arena, HlWarehouse *warehouse) {
    HlTransaction *transaction = HL_NEW(arena, HlTransaction);
    *transaction = (HlTransaction){.arena = arena, .warehouse = warehouse};
    hl_arena_defer(arena, end_transaction, transaction);
    return transaction;
}

HlWarehouse *hl_transaction_warehouse(const HlTransaction *transaction) {
    return transaction->warehouse;
}

HlStatus hl_transaction_retain_files(HlTransaction *transaction, HlError *err) {
    if (transaction->activity) {
        return HL_OK;
    }
    transaction->activity = hl_arena_new(NULL);
    return hl_lock_activity(transaction->warehouse, transaction->activity, err);
}

/* ---- Staging ---- */

/* The nearest folder above `path` that exists. */
static HlStatus find_ancestor(HlArena *arena, const char *path, HlFileInfo *ancestor,
                              HlError *err) {
    do {
        path = hl_path_parent(arena, path);
        HL_TRY(hl_path_inspect(path, ancestor, err));
    } while (!ancestor->exists);
    return HL_OK;
}

static HlStatus create_work_folder(HlTransaction *transaction, const HlFileInfo *near,
                                   WorkFolder *folder, HlError *err) {
    HlArena *arena = transaction->arena;
    HlFileInfo home;
    HL_TRY(hl_path_inspect(hl_warehouse_own_path(transaction->warehouse, arena, HL_WORK_FOLDER),
                           &home, err));
    bool is_distant = home.identity.device != near->identity.device;
    *folder = (WorkFolder){.device = near->identity.device};
    HL_TRY(hl_folder_create_unique(arena,
                                   is_distant
                                       ? hl_path_join(arena, near->path, HL_DISTANT_WORK_PREFIX)
                                       : hl_path_join(arena, home.path, ""),
                                   &folder->path, err));
    folder->entry = hl_path_join(arena, home.path, hl_path_name(folder->path));
    return is_distant ? hl_link_create(folder->entry, folder->path, err) : HL_OK;
}

static HlStatus new_work_path(HlTransaction *transaction, const char *neighbour, const char **path,
                              HlError *err) {
    HlFileInfo near;
    HL_TRY(hl_transaction_retain_files(transaction, err));
    HL_TRY(find_ancestor(transaction->arena, neighbour, &near, err));
    size_t index = 0;
    while (index < transaction->work_folders.count &&
           transaction->work_folders.items[index].device != near.identity.device) {
        index++;
    }
    if (index == transaction->work_folders.count) {
        WorkFolder folder;
        HL_TRY(create_work_folder(transaction, &near, &folder, err));
        HL_APPEND(transaction->arena, &transaction->work_folders, folder);
    }
    *path = hl_arena_printf(transaction->arena, "%s/%zu",
                            transaction->work_folders.items[index].path, transaction->name_count++);
    return HL_OK;
}

HlStatus hl_transaction_stage(HlTransaction *transaction, const char *destination,
                              const char **path, HlError *err) {
    HL_TRY(new_work_path(transaction, destination, path, err));
    HL_APPEND(transaction->arena, &transaction->staged, *path);
    return HL_OK;
}

static HlStatus sync_staged(HlTransaction *transaction, HlError *err) {
    for (size_t i = 0; transaction->warehouse->is_durable && i < transaction->staged.count; i++) {
        if (hl_path_exists(transaction->staged.items[i])) {
            HL_TRY(hl_path_sync(transaction->arena, transaction->staged.items[i], err));
        }
    }
    transaction->staged.count = 0;
    return HL_OK;
}

/* ---- Planning the commit ---- */

HlStatus hl_transaction_lock(HlTransaction *transaction, HlError *err) {
    if (transaction->writing) {
        return HL_OK;
    }
    HL_TRY(sync_staged(transaction, err)); /* The slow part, so it comes before the lock. */
    HL_TRY(hl_transaction_retain_files(transaction, err));
    transaction->writing = hl_arena_new(NULL);
    HL_TRY(hl_lock_commits(transaction->warehouse, transaction->writing, true, err));
    return hl_catalog_begin(transaction->warehouse->catalog, err);
}

HlStatus hl_transaction_check_table(HlTransaction *transaction, const HlTable *table,
                                    HlError *err) {
    bool is_current = false;
    HL_TRY(hl_catalog_table_is_current(transaction->warehouse->catalog, table, &is_current, err));
    return is_current
               ? HL_OK
               : hl_fail(err, HL_ERROR_RUNTIME,
                         "table %s was dropped or altered while the statement ran", table->name);
}

void hl_transaction_move(HlTransaction *transaction, const char *from, const char *to) {
    HL_APPEND(transaction->arena, &transaction->moves, {from, to});
}

HlStatus hl_transaction_create_folder(HlTransaction *transaction, const char *path, HlError *err) {
    HlFileInfo info;
    HL_TRY(hl_path_inspect(path, &info, err));
    if (info.exists && !info.is_folder) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "%s is a file, where a folder is needed", path);
    }
    if (info.exists || hl_map_get(&transaction->planned_folders, hl_string(path))) {
        return HL_OK;
    }
    const char *staged = NULL;
    HL_TRY(
        hl_transaction_create_folder(transaction, hl_path_parent(transaction->arena, path), err));
    HL_TRY(new_work_path(transaction, path, &staged, err));
    HL_TRY(hl_folder_create(transaction->arena, staged, false, err));
    hl_map_put(&transaction->planned_folders, transaction->arena, hl_string(path), transaction);
    hl_transaction_move(transaction, staged, path);
    return HL_OK;
}

/* The trash is beside the work folder, and keeps each path's own name under a unique one. */
static HlStatus find_place_in_trash(HlTransaction *transaction, const char *path,
                                    const char **place, HlError *err) {
    HlArena *arena = transaction->arena;
    const char *work_folder = hl_path_parent(arena, *place);
    const char *trash =
        hl_path_is_within(work_folder, transaction->warehouse->own_folder)
            ? hl_warehouse_own_path(transaction->warehouse, arena, HL_TRASH_FOLDER)
            : hl_path_join(arena, hl_path_parent(arena, work_folder), HL_DISTANT_TRASH_FOLDER);
    *place = hl_arena_printf(arena, "%s/%s%s", trash, hl_path_name(work_folder), path);
    return hl_folder_create(arena, hl_path_parent(arena, *place), false, err);
}

HlStatus hl_transaction_discard(HlTransaction *transaction, const char *path, bool purge,
                                HlError *err) {
    const HlWarehouse *warehouse = transaction->warehouse;
    if (!hl_path_exists(path)) {
        return HL_OK;
    }
    if (hl_path_is_within(warehouse->own_folder, path) ||
        hl_path_is_within(path, warehouse->own_folder)) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "cannot remove %s, which holds the warehouse's own files", path);
    }
    const char *place = NULL;
    HL_TRY(new_work_path(transaction, path, &place, err));
    if (!purge && !hl_path_is_within(path, warehouse->root)) {
        HL_TRY(find_place_in_trash(transaction, path, &place, err));
    }
    transaction->has_discarded = true;
    hl_transaction_move(transaction, path, place);
    return HL_OK;
}

/* ---- Committing ---- */

static HlStatus move_and_commit(HlTransaction *transaction, HlError *err) {
    const HlMoveList *moves = &transaction->moves;
    transaction->has_moved = true;
    for (size_t i = 0; i < moves->count; i++) {
        HL_TRY(hl_path_move(moves->items[i].from, moves->items[i].to, err));
    }
    HL_TRY(hl_moves_sync(transaction->warehouse, transaction->arena, moves, err));
    return hl_catalog_commit(transaction->warehouse->catalog, err);
}

HlStatus hl_transaction_commit(HlTransaction *transaction, HlError *err) {
    HlWarehouse *warehouse = transaction->warehouse;
    HL_TRY(sync_staged(transaction, err));
    /* A rename on its own is atomic already. */
    bool needs_intent = transaction->moves.count > !hl_catalog_has_changes(warehouse->catalog);
    if (needs_intent) {
        int64_t number = 0;
        HL_TRY(hl_catalog_advance_commit_number(warehouse->catalog, &number, err));
        HL_TRY(hl_intent_write(warehouse, transaction->arena, number, &transaction->moves, err));
    }
    HlStatus status = move_and_commit(transaction, err);
    hl_catalog_roll_back(warehouse->catalog);
    HlError ignored; /* An intent that stays is settled by whoever locks next. */
    if (needs_intent && hl_intent_settle(warehouse, transaction->arena, &ignored) != HL_OK) {
        transaction->has_discarded = true;
    }
    unlock_writing(transaction);
    transaction->moves.count = 0;
    return status;
}
