/* Where the files of databases and tables go. */
#include "commands/ddl/ddl.h"

#define TEMPORARY_FOLDER ".temporary"

/* As Hive's MetaStoreUtils.encodeTableName. */
const char *hl_folder_name_for(HlArena *arena, const char *name) {
    HlBuffer encoded = {.arena = arena};
    for (; *name; name++) {
        if (hl_is_letter(*name) || hl_is_digit(*name) || *name == '_') {
            hl_buffer_append_byte(&encoded, *name);
        } else {
            hl_buffer_printf(&encoded, "-%d-", *name);
        }
    }
    return hl_buffer_text(&encoded);
}

HlStatus hl_location_resolve(HlStatement *statement, const char *uri, const char **location,
                             HlError *err) {
    const HlWarehouse *warehouse = statement->session->warehouse;
    const char *path = NULL;
    HL_TRY(hl_warehouse_resolve(warehouse, statement->arena, uri, &path, err));
    if (hl_path_is_within(path, warehouse->own_folder)) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "%s holds the warehouse's own files", path);
    }
    *location = hl_warehouse_location_of(warehouse, path);
    return HL_OK;
}

HlStatus hl_location_create(HlStatement *statement, const char *location, HlError *err) {
    return hl_transaction_create_folder(statement->transaction,
                                        hl_location_path(statement, location), err);
}

HlStatus hl_location_move(HlStatement *statement, const char *from, const char *to, HlError *err) {
    HlFileInfo source;
    HlFileInfo target;
    from = hl_location_path(statement, from);
    to = hl_location_path(statement, to);
    HL_TRY(hl_transaction_inspect(statement->transaction, from, &source, err));
    HL_TRY(hl_transaction_inspect(statement->transaction, to, &target, err));
    if (target.exists) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "cannot move the files to %s, which exists already",
                       to);
    }
    if (source.exists) {
        HL_TRY(hl_transaction_create_folder(statement->transaction,
                                            hl_path_parent(statement->arena, to), err));
        hl_transaction_move(statement->transaction, from, to);
    }
    return HL_OK;
}

/* ---- Temporary tables ---- */

static void remove_folder(void *path) {
    HlError ignored;
    (void)hl_path_remove(path, &ignored);
}

/* A connection keeps its folder locked, so one that is not locked was left by a crash. */
static HlStatus remove_abandoned(HlArena *arena, const char *parent, HlError *err) {
    HlNameList names = {0};
    HL_TRY(hl_folder_list(arena, parent, &names, err));
    for (size_t i = 0; i < names.count; i++) {
        const char *path = hl_path_join(arena, parent, names.items[i]);
        HlFile *folder = NULL;
        HlError ignored;
        bool is_abandoned = false;
        if (hl_file_open_lock(arena, path, &folder, &ignored) == HL_OK) {
            HL_TRY(hl_file_try_lock(folder, true, arena, &is_abandoned, err));
        }
        if (is_abandoned) {
            remove_folder((void *)path);
        }
    }
    return HL_OK;
}

static HlStatus create_session_folder(HlSession *session, HlArena *scratch, HlError *err) {
    const char *parent = hl_path_join(scratch, session->warehouse->root, TEMPORARY_FOLDER);
    const char *path = NULL;
    HlFile *folder = NULL;
    bool is_locked = false;
    HL_TRY(hl_lock_commits(session->warehouse, scratch, true,
                           err)); /* Nobody may see the new folder unlocked. */
    HL_TRY(hl_folder_create(scratch, parent, true, err));
    HL_TRY(remove_abandoned(scratch, parent, err));
    HL_TRY(hl_folder_create_unique(session->arena, hl_path_join(scratch, parent, ""), &path, err));
    HL_TRY(hl_file_open_lock(session->arena, path, &folder, err));
    HL_TRY(hl_file_try_lock(folder, false, session->arena, &is_locked, err));
    hl_arena_defer(session->arena, remove_folder, (void *)path);
    session->temporary_folder = path;
    return HL_OK;
}

static HlStatus new_temporary_path(HlStatement *statement, const char **path, HlError *err) {
    HlSession *session = statement->session;
    if (!session->temporary_folder) {
        HlArenaMark mark = hl_arena_mark(statement->arena);
        HL_TRY(create_session_folder(session, statement->arena, err));
        hl_arena_rewind(statement->arena, mark);
    }
    *path = hl_arena_printf(statement->arena, "%s/%zu", session->temporary_folder,
                            session->temporary_table_count++);
    return HL_OK;
}

/* ---- Tables ---- */

HlStatus hl_location_default(HlStatement *statement, const HlTable *table, const char **location,
                             HlError *err) {
    HlArena *arena = statement->arena;
    const char *path = NULL;
    if (table->is_temporary) {
        HL_TRY(new_temporary_path(statement, &path, err));
    } else {
        HlDatabase *database = NULL;
        HL_TRY(hl_catalog_get_database(statement->binder.catalog, arena, table->database, &database,
                                       err));
        bool is_apart = table->kind == HL_TABLE_MANAGED && database->managed_location;
        path = hl_path_join(
            arena,
            hl_location_path(statement, is_apart ? database->managed_location : database->location),
            hl_folder_name_for(arena, table->name));
    }
    *location = hl_warehouse_location_of(statement->session->warehouse, path);
    return HL_OK;
}

bool hl_table_owns_files(const HlTable *table) {
    return table->kind == HL_TABLE_MANAGED ||
           (table->kind == HL_TABLE_EXTERNAL &&
            hl_properties_get_boolean(&table->properties, "external.table.purge", false));
}

bool hl_table_purges(const HlTable *table) {
    return hl_properties_get_boolean(&table->properties, "auto.purge", false) ||
           hl_properties_get_boolean(&table->properties, "skip.trash", false);
}
