#include "storage/warehouse.h"

#include "storage/recovery.h"

static void remove_folder(void *path) {
    HlError ignored;
    (void)hl_path_remove(path, &ignored);
}

HlStatus hl_warehouse_open(HlArena *arena, const char *path, HlWarehouse **opened, HlError *err) {
    HlWarehouse *warehouse = *opened = HL_NEW(arena, HlWarehouse);
    warehouse->is_durable = path != NULL;
    if (path) {
        HL_TRY(hl_path_absolute(arena, path, &warehouse->root, err));
        HL_TRY(hl_folder_create(arena, warehouse->root, true, err));
    } else {
        HL_TRY(hl_path_absolute(arena, hl_path_join(arena, hl_temporary_folder(), "hivelite-"),
                                &warehouse->root, err));
        HL_TRY(hl_folder_create_unique(arena, warehouse->root, &warehouse->root, err));
        hl_arena_defer(arena, remove_folder, (void *)warehouse->root);
    }
    warehouse->own_folder = hl_path_join(arena, warehouse->root, ".hivelite");
    HL_TRY(hl_folder_create(arena, hl_warehouse_own_path(warehouse, arena, HL_WORK_FOLDER), false,
                            err));
    HL_TRY(hl_catalog_open(arena,
                           path ? hl_warehouse_own_path(warehouse, arena, "metastore.db") : NULL,
                           &warehouse->catalog, err));
    if (path) {
        hl_recovery_sweep(warehouse);
    }
    return HL_OK;
}

const char *hl_warehouse_own_path(const HlWarehouse *warehouse, HlArena *arena, const char *name) {
    return hl_path_join(arena, warehouse->own_folder, name);
}

HlStatus hl_warehouse_resolve(const HlWarehouse *, HlArena *arena, const char *uri,
                              const char **path, HlError *err) {
    if (uri[0] == '\0') {
        return hl_fail(err, HL_ERROR_SEMANTIC, "the path is empty");
    }
    if (hl_string_starts_with(hl_string(uri), HL_LITERAL("file:"))) {
        uri += strlen("file:");
    } else if (strstr(uri, "://")) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED, "hivelite does not support the file system of %s",
                       uri);
    }
    return hl_path_absolute(arena, uri, path, err);
}

const char *hl_warehouse_location_of(const HlWarehouse *warehouse, const char *path) {
    if (!hl_path_is_within(path, warehouse->root)) {
        return path;
    }
    const char *relative = path + strlen(warehouse->root);
    return relative + (relative[0] == '/');
}

const char *hl_warehouse_path_of(const HlWarehouse *warehouse, HlArena *arena,
                                 const char *location) {
    if (location[0] == '/') {
        return location;
    }
    return location[0] ? hl_path_join(arena, warehouse->root, location) : warehouse->root;
}
