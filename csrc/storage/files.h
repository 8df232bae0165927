/* Reading paths that may be local or remote. Call these on the thread that called the engine. */
#pragma once

#include "storage/uri.h"

/* A missing path is no error. */
HlStatus hl_warehouse_inspect(const HlWarehouse *warehouse, HlArena *arena, const char *path,
                              HlFileInfo *info, HlError *err);
/* Appends what a folder holds, hidden names too, in load order. A missing folder holds nothing. */
HlStatus hl_warehouse_list(const HlWarehouse *warehouse, HlArena *arena, const char *folder,
                           HlFileList *entries, HlError *err);
/* Appends the files under a folder in load order, leaving out hidden and empty ones. */
HlStatus hl_warehouse_list_data(const HlWarehouse *warehouse, HlArena *arena, const char *folder,
                                HlFileList *files, HlError *err);
/* Appends what a pattern matches. A path that exists is taken as it is, wildcards and all. */
HlStatus hl_warehouse_glob(const HlWarehouse *warehouse, HlArena *arena, const char *pattern,
                           HlFileList *matches, HlError *err);

/* For each step down a tree of folders, which a link may have made endless. */
HlStatus hl_check_folder_depth(const char *folder, size_t depth, HlError *err);

/* Writes the whole of a local file to an open one. */
HlStatus hl_warehouse_append(const HlWarehouse *warehouse, HlArena *arena, const HlFileInfo *source,
                             HlFile *output, HlError *err);
/* Copies a file to a new local one. */
HlStatus hl_warehouse_copy(const HlWarehouse *warehouse, HlArena *arena, const HlFileInfo *source,
                           const char *to, HlError *err);
/* The local path of a jar, file or archive. With no scheme it is local; a remote one is
 * downloaded, to a file that lasts as long as the arena. */
HlStatus hl_warehouse_fetch(const HlWarehouse *warehouse, HlArena *arena, const char *uri,
                            const char **path, HlError *err);
