/* A warehouse folder: Hive's layout of tables, and a hidden folder for hivelite's own files. */
#pragma once

#include "base/deadline.h"
#include "catalog/table.h"
#include "io/remote.h"

/* The connection that has it open. */
typedef struct HlWarehouseClient {
    const HlHost *host;
    const HlProperties *settings;
} HlWarehouseClient;

typedef struct HlWarehouse {
    HlWarehouseClient client;
    const HlDeadline *deadline; /* Of the statement that is being executed, or null. */
    const char *root;
    const char *real_root; /* With every link followed. */
    const char *sandbox;   /* Or null; see storage/uri.h. */
    const char *own_folder;
    HlCatalog *catalog;
    HlRecording *recording; /* Optional: of what a statement learns from it; see cluster/job.h. */
    bool is_durable;        /* A temporary warehouse syncs nothing. */
    bool is_private;        /* New folders in it are, for as long as its own folder is. */
    uint64_t device;
    size_t loose_count; /* The files that a temporary one has staged with no folder around them. */
} HlWarehouse;

/* A null `path` makes a temporary warehouse. The arena closes it, and removes a temporary one. */
HlStatus hl_warehouse_open(HlArena *arena, const char *path, HlWarehouseClient client,
                           HlWarehouse **warehouse, HlError *err);

static inline HlRemote hl_warehouse_remote(const HlWarehouse *warehouse) {
    return (HlRemote){warehouse->client.host, warehouse->client.settings};
}

/* One of hivelite's own files. */
const char *hl_warehouse_own_path(const HlWarehouse *warehouse, HlArena *arena, const char *name);

/* Fails if a path holds hivelite's own folder, or is in it. */
HlStatus hl_warehouse_check_foreign(const HlWarehouse *warehouse, const char *path, HlError *err);

/* Before or during a wait: fails if the statement has been cancelled. */
HlStatus hl_warehouse_poll(const HlWarehouse *warehouse, HlError *err);

/* Between an absolute path, and a location as the catalog keeps it. */
const char *hl_warehouse_location_of(const HlWarehouse *warehouse, const char *path);
const char *hl_warehouse_path_of(const HlWarehouse *warehouse, HlArena *arena,
                                 const char *location);
