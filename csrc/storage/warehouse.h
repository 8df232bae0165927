/* A warehouse folder: Hive's layout of tables, and a hidden folder for hivelite's own files. */
#pragma once

#include "catalog/table.h"
#include "io/file_system.h"

typedef struct HlWarehouse {
    const char *root;
    const char *own_folder;
    HlCatalog *catalog;
    bool is_durable; /* A temporary warehouse syncs nothing. */
} HlWarehouse;

/* A null `path` makes a temporary warehouse. The arena closes it, and removes a temporary one. */
HlStatus hl_warehouse_open(HlArena *arena, const char *path, HlWarehouse **warehouse, HlError *err);

/* One of hivelite's own files. */
const char *hl_warehouse_own_path(const HlWarehouse *warehouse, HlArena *arena, const char *name);

/* The absolute local path of a path or URI in a statement. */
HlStatus hl_warehouse_resolve(const HlWarehouse *warehouse, HlArena *arena, const char *uri,
                              const char **path, HlError *err);

/* Between an absolute path, and a location as the catalog keeps it. */
const char *hl_warehouse_location_of(const HlWarehouse *warehouse, const char *path);
const char *hl_warehouse_path_of(const HlWarehouse *warehouse, HlArena *arena,
                                 const char *location);
