#include "storage/transaction.h"

/* Renames cannot cross file systems, so there is one of these for each that is written to. */
typedef struct {
    uint64_t device;
    const char *path;
    const char *entry; /* In the work folder: the folder itself, or one with a link to it. */
} WorkFolder;

struct HlTransaction {
    HlArena *arena;
    HlWarehouse *warehouse;
    HlArena *activity; /* Each of these holds a lock, or is null. */
    HlArena *writing;
    HlSnapshot snapshot;
    HL_LIST(WorkFolder) work_folders;
    size_t name_count;
    HlNameList staged;
    HlMoves moves;
    HlMap emptied;
    HlNameList remote_leftovers; /* What is purged from a remote store waits for the commit. */
    bool has_discarded;
    /* Files that were moved out of a table may have readers, or be needed to undo the commit. */
    bool keeps_work;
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
    HlError ignored;
    for (size_t i = 0; !transaction->keeps_work && i < transaction->work_folders.count; i++) {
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

HlSnapshot *hl_transaction_snapshot(HlTransaction *transaction) { return &transaction->snapshot; }

HlStatus hl_transaction_retain_files(HlTransaction *transaction, HlError *err) {
    if (transaction->activity) {
        return HL_OK;
    }
    transaction->activity = hl_arena_new(NULL);
    return hl_lock_activity(transaction->warehouse, transaction->activity, err);
}

/* ---- Staging ---- */

/* The nearest folder above `path` that exists. What is bound for a remote store waits at home. */
static HlStatus find_ancestor(HlTransaction *transaction, const char *path, HlFileInfo *ancestor,
                              HlError *err) {
    if (hl_path_is_remote(path)) {
        HL_TRY(hl_remote_check_writable(hl_warehouse_remote(transaction->warehouse), path, err));
        return hl_path_inspect(transaction->warehouse->own_folder, ancestor, err);
    }
    do {
        path = hl_path_parent(transaction->arena, path);
        HL_TRY(hl_path_inspect(path, ancestor, err));
    } while (!ancestor->exists);
    return HL_OK;
}

/* A distant folder is made after the link to it, so that no crash leaves it unaccounted for. */
static HlStatus create_work_folder(HlTransaction *transaction, const HlFileInfo *near,
                                   HlError *err) {
    HlArena *arena = transaction->arena;
    HlFileInfo home;
    WorkFolder folder = {.device = near->identity.device};
    HL_TRY(hl_path_inspect(hl_warehouse_own_path(transaction->warehouse, arena, HL_WORK_FOLDER),
                           &home, err));
    HL_TRY(hl_folder_create_unique(arena, hl_path_join(arena, home.path, ""), &folder.entry, err));
    bool is_distant = home.identity.device != folder.device;
    folder.path = is_distant ? hl_arena_printf(arena, "%s/" HL_DISTANT_WORK_PREFIX "%s", near->path,
                                               hl_path_name(folder.entry))
                             : folder.entry;
    HL_APPEND(arena, &transaction->work_folders, folder);
    if (!is_distant) {
        return HL_OK;
    }
    HL_TRY(
        hl_link_create(hl_path_join(arena, folder.entry, HL_DISTANT_WORK_LINK), folder.path, err));
    return hl_folder_create(arena, folder.path, true, err);
}

/* Unless it `may_be_loose`, it is in a folder whose name no other transaction has. */
static HlStatus new_work_path(HlTransaction *transaction, const char *neighbour, bool may_be_loose,
                              const char **path, HlError *err) {
    HlFileInfo near;
    HL_TRY(hl_transaction_retain_files(transaction, err));
    HL_TRY(find_ancestor(transaction, neighbour, &near, err));
    /* A folder's making and removal are much of a small test's time. The sweep tidies up anyway. */
    HlWarehouse *warehouse = transaction->warehouse;
    if (may_be_loose && !warehouse->is_durable && near.identity.device == warehouse->device) {
        *path = hl_arena_printf(transaction->arena, "%s/" HL_WORK_FOLDER "/loose-%zu",
                                warehouse->own_folder, warehouse->loose_count++);
        return HL_OK;
    }
    size_t index = 0;
    while (index < transaction->work_folders.count &&
           transaction->work_folders.items[index].device != near.identity.device) {
        index++;
    }
    if (index == transaction->work_folders.count) {
        HL_TRY(create_work_folder(transaction, &near, err));
    }
    *path = hl_arena_printf(transaction->arena, "%s/%zu",
                            transaction->work_folders.items[index].path, transaction->name_count++);
    return HL_OK;
}

HlStatus hl_transaction_stage(HlTransaction *transaction, const char *destination,
                              const char **path, HlError *err) {
    HL_TRY(new_work_path(transaction, destination, true, path, err));
    HL_APPEND(transaction->arena, &transaction->staged, *path);
    return HL_OK;
}

HlStatus hl_transaction_can_move(HlTransaction *transaction, const HlFileInfo *source,
                                 const char *destination, bool *can_move, HlError *err) {
    HlFileInfo near;
    HL_TRY(find_ancestor(transaction, destination, &near, err));
    *can_move = !hl_path_is_remote(source->path) && !hl_path_is_remote(destination) &&
                near.identity.device == source->identity.device &&
                !hl_link_target(transaction->arena, source->path);
    return HL_OK;
}

static HlStatus sync_staged(HlTransaction *transaction, HlError *err) {
    if (transaction->warehouse->is_durable) {
        HL_TRY(hl_paths_sync(transaction->arena, &transaction->staged, err));
    }
    transaction->staged.count = 0;
    return HL_OK;
}

/* ---- Planning the commit ---- */

HlStatus hl_transaction_lock(HlTransaction *transaction, HlError *err) {
    if (transaction->writing) {
        return HL_OK;
    }
    HL_TRY(hl_warehouse_poll(transaction->warehouse, err));
    HL_TRY(sync_staged(transaction, err)); /* The slow part, so it comes before the lock. */
    HL_TRY(hl_transaction_retain_files(transaction, err));
    transaction->writing = hl_arena_new(NULL);
    HL_TRY(hl_lock_commits(transaction->warehouse, transaction->writing, true, err));
    return hl_catalog_begin(transaction->warehouse->catalog, err);
}

HlStatus hl_transaction_conflict(const HlTable *table, HlError *err) {
    return hl_fail(err, HL_ERROR_REBIND, "other statements keep changing table %s", table->name);
}

HlStatus hl_transaction_check_table(HlTransaction *transaction, const HlTable *table,
                                    HlError *err) {
    bool is_current = false;
    HL_TRY(hl_catalog_table_is_current(transaction->warehouse->catalog, table, &is_current, err));
    return is_current ? HL_OK : hl_transaction_conflict(table, err);
}

void hl_transaction_move(HlTransaction *transaction, const char *from, const char *to) {
    hl_moves_add(&transaction->moves, transaction->arena, from, to);
}

HlStatus hl_transaction_inspect(HlTransaction *transaction, const char *path, HlFileInfo *info,
                                HlError *err) {
    const char *origin = hl_moves_origin(&transaction->moves, transaction->arena, path);
    *info = (HlFileInfo){0};
    if (origin) {
        HL_TRY(hl_warehouse_inspect(transaction->warehouse, transaction->arena, origin, info, err));
    }
    info->exists |= origin && hl_link_target(transaction->arena, origin);
    info->path = path;
    return HL_OK;
}

HlStatus hl_transaction_create_folder(HlTransaction *transaction, const char *path, HlError *err) {
    const HlWarehouse *warehouse = transaction->warehouse;
    if (hl_path_is_remote(path)) {
        return HL_OK; /* It appears with its first file. */
    }
    HlFileInfo info;
    HL_TRY(hl_transaction_inspect(transaction, path, &info, err));
    if (info.exists) {
        return info.is_folder ? HL_OK
                              : hl_fail(err, HL_ERROR_SEMANTIC,
                                        "%s is a file, where a folder is needed", path);
    }
    HL_TRY(hl_warehouse_check_foreign(warehouse, path, err));
    const char *staged = NULL;
    HL_TRY(
        hl_transaction_create_folder(transaction, hl_path_parent(transaction->arena, path), err));
    HL_TRY(new_work_path(transaction, path, true, &staged, err));
    HL_TRY(hl_folder_create(transaction->arena, staged,
                            warehouse->is_private && hl_path_is_within(path, warehouse->root),
                            err));
    hl_transaction_move(transaction, staged, path);
    return HL_OK;
}

/* `work_path` is where a purge would put it. The trash keeps the old path, under a unique name. */
static const char *place_in_trash(const HlTransaction *transaction, const char *path,
                                  const char *work_path) {
    HlArena *arena = transaction->arena;
    const HlWarehouse *warehouse = transaction->warehouse;
    const char *work_folder = hl_path_parent(arena, work_path);
    const char *name = hl_path_name(work_folder);
    if (hl_string_starts_with(hl_string(name), HL_LITERAL(HL_DISTANT_WORK_PREFIX))) {
        name += strlen(HL_DISTANT_WORK_PREFIX);
    } else if (warehouse->is_durable && !hl_path_is_remote(path)) {
        return hl_arena_printf(arena, "%s/" HL_TRASH_FOLDER "/%s%s", warehouse->own_folder, name,
                               path);
    }
    return hl_arena_printf(arena, "%s/" HL_DISTANT_TRASH_FOLDER "/%s/%s",
                           hl_path_parent(arena, path), name, hl_path_name(path));
}

HlStatus hl_transaction_discard(HlTransaction *transaction, const char *path, bool purge,
                                HlError *err) {
    HlArena *arena = transaction->arena;
    const HlWarehouse *warehouse = transaction->warehouse;
    HlFileInfo info;
    HL_TRY(hl_transaction_inspect(transaction, path, &info, err));
    if (!info.exists) {
        return HL_OK;
    }
    /* A link inside the warehouse may lead out of it, and one outside may lead in. */
    const char *real =
        hl_path_join(arena, hl_path_real(arena, hl_path_parent(arena, path)), hl_path_name(path));
    const char *place = NULL;
    HL_TRY(hl_warehouse_check_foreign(warehouse, real, err));
    bool is_trashed = hl_path_is_remote(path) ||
                      (!purge && !hl_path_is_within(real, warehouse->real_root));
    HL_TRY(new_work_path(transaction, path, !is_trashed, &place, err));
    if (hl_path_is_remote(path)) {
        place = place_in_trash(transaction, path, place);
        if (purge) {
            HL_APPEND(arena, &transaction->remote_leftovers, place);
        }
    } else if (is_trashed) {
        place = place_in_trash(transaction, path, place);
        HL_TRY(hl_folder_create(arena, hl_path_parent(arena, place), true, err));
    }
    transaction->has_discarded = true;
    hl_transaction_move(transaction, path, place);
    return HL_OK;
}

HlStatus hl_transaction_empty_folder(HlTransaction *transaction, const char *folder, bool purge,
                                     HlError *err) {
    HlArena *arena = transaction->arena;
    if (hl_map_get(&transaction->emptied, hl_string(folder))) {
        return HL_OK;
    }
    hl_map_put(&transaction->emptied, arena, hl_string(folder), transaction);
    HlFileList entries = {0};
    HL_TRY(hl_warehouse_list(transaction->warehouse, arena, folder, &entries, err));
    if (entries.count > 0) {
        HL_TRY(
            hl_warehouse_check_foreign(transaction->warehouse, hl_path_real(arena, folder), err));
    }
    for (size_t i = 0; i < entries.count; i++) {
        if (!hl_name_is_hidden(hl_path_name(entries.items[i].path))) {
            HL_TRY(hl_transaction_discard(transaction, entries.items[i].path, purge, err));
        }
    }
    return HL_OK;
}

/* ---- Committing ---- */

static HlStatus move_and_commit(HlTransaction *transaction, HlError *err) {
    HL_TRY(hl_moves_make(transaction->warehouse, transaction->arena, &transaction->moves, err));
    return hl_catalog_commit(transaction->warehouse->catalog, err);
}

HlStatus hl_transaction_commit(HlTransaction *transaction, HlError *err) {
    HlWarehouse *warehouse = transaction->warehouse;
    HlArena *arena = transaction->arena;
    HL_TRY(sync_staged(transaction, err));
    HL_TRY(hl_budget_check(hl_arena_budget(arena), err));
    HL_TRY(hl_moves_identify(&transaction->moves, err));
    /* A rename on its own is atomic already. */
    bool needs_intent = transaction->moves.local.count >
                        !hl_catalog_has_changes(warehouse->catalog);
    HlStatus status =
        needs_intent ? hl_intent_write(warehouse, arena, &transaction->moves.local, err) : HL_OK;
    if (status == HL_OK) {
        status = move_and_commit(transaction, err);
    }
    hl_catalog_roll_back(warehouse->catalog);

    HlError ignored; /* An intent that stays is settled by whoever locks next. */
    HlStatus settled = needs_intent ? hl_intent_settle(warehouse, arena, &ignored) : HL_OK;
    if (status != HL_OK) {
        hl_moves_undo_remote(warehouse, &transaction->moves);
        if (!needs_intent &&
            hl_moves_undo(warehouse, arena, &transaction->moves.local, &ignored) != HL_OK) {
            settled = hl_error_append(err, HL_OUTCOME_IN_DOUBT);
        }
    }
    transaction->keeps_work |= transaction->has_discarded || settled != HL_OK;
    unlock_writing(transaction);
    for (size_t i = 0; status == HL_OK && i < transaction->remote_leftovers.count; i++) {
        (void)hl_remote_remove(hl_warehouse_remote(warehouse),
                               transaction->remote_leftovers.items[i], &ignored);
    }
    transaction->moves = (HlMoves){0};
    transaction->emptied = (HlMap){0};
    transaction->remote_leftovers.count = 0;
    return status;
}
