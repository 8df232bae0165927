#include "storage/warehouse.h"

#include "storage/recovery.h"

#define OWN_FOLDER ".hivelite"

HlStatus hl_warehouse_open(HlArena *arena, const char *path, HlWarehouseClient client,
                           HlWarehouse **opened, HlError *err) {
    HlWarehouse *warehouse = *opened = HL_NEW(arena, HlWarehouse);
    *warehouse = (HlWarehouse){.client = client, .is_durable = path != NULL};
    if (path) {
        HL_TRY(hl_path_absolute(arena, path, &warehouse->root, err));
        HL_TRY(hl_folder_create(arena, warehouse->root, true, err));
    } else {
        HL_TRY(hl_folder_create_temporary(arena, &warehouse->root, err));
    }
    HlFileInfo own;
    warehouse->real_root = hl_path_real(arena, warehouse->root);
    warehouse->own_folder = hl_path_join(arena, warehouse->root, OWN_FOLDER);
    HL_TRY(hl_folder_create(arena, warehouse->own_folder, true, err));
    HL_TRY(hl_path_inspect(warehouse->own_folder, &own, err));
    warehouse->device = own.identity.device;
    warehouse->is_private = (own.permissions & 0077) == 0;
    HL_TRY(hl_folder_create(arena, hl_warehouse_own_path(warehouse, arena, HL_WORK_FOLDER), false,
                            err));
    HL_TRY(hl_catalog_open(arena, hl_warehouse_own_path(warehouse, arena, "metastore.db"),
                           warehouse->is_durable, &warehouse->catalog, err));
    if (path) {
        hl_recovery_sweep(warehouse);
    }
    return HL_OK;
}

const char *hl_warehouse_own_path(const HlWarehouse *warehouse, HlArena *arena, const char *name) {
    return hl_path_join(arena, warehouse->own_folder, name);
}

HlStatus hl_warehouse_check_foreign(const HlWarehouse *warehouse, const char *path, HlError *err) {
    const char *roots[] = {warehouse->root, warehouse->real_root};
    for (size_t i = 0; i < HL_COUNT_OF(roots); i++) {
        if (hl_path_is_within(roots[i], path) ||
            (hl_path_is_within(path, roots[i]) &&
             hl_path_is_within(path + strlen(roots[i]), "/" OWN_FOLDER))) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "cannot change %s, which holds the warehouse's own files", path);
        }
    }
    return HL_OK;
}

HlStatus hl_warehouse_poll(const HlWarehouse *warehouse, HlError *err) {
    const HlHost *host = warehouse->client.host;
    HL_TRY(hl_deadline_check(warehouse->deadline, err));
    return host->poll(host->context, true, err);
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
    if (location[0] == '/' || hl_path_is_remote(location)) {
        return location;
    }
    return location[0] ? hl_path_join(arena, warehouse->root, location) : warehouse->root;
}
