/* What the paths and URIs in statements stand for. The result is a path: absolute and local, or
 * the URI of something in a remote store. storage/files.h works on both. */
#pragma once

#include "storage/warehouse.h"

/* Where hdfs:// is, inside the warehouse. */
#define HL_HDFS_FOLDER ".hdfs"
/* Names a folder that every path stays inside, but for those that LOCAL reads. */
#define HL_SANDBOX_SETTING "hivelite.fs.sandbox"

/* A path with no scheme is on the default file system. */
HlStatus hl_warehouse_resolve(const HlWarehouse *warehouse, HlArena *arena, const char *uri,
                              const char **path, HlError *err);

typedef enum HlAccess { HL_ACCESS_READ, HL_ACCESS_WRITE } HlAccess;

/* For a path after the word LOCAL, which may have no scheme but file:. */
HlStatus hl_warehouse_resolve_local(const HlWarehouse *warehouse, HlArena *arena, const char *uri,
                                    HlAccess access, const char **path, HlError *err);

/* A path as it is shown to users. */
const char *hl_warehouse_uri_of(const HlWarehouse *warehouse, HlArena *arena, const char *path);
/* Whether a path stands for a folder of a cluster's, so that the user's own files are not in it. */
bool hl_warehouse_emulates(const HlWarehouse *warehouse, HlArena *arena, const char *path);

/* Sets the sandbox, for good: a script's RESET or SET must not lead out of it. */
HlStatus hl_warehouse_confine(HlWarehouse *warehouse, HlArena *arena, const char *folder,
                              HlError *err);
