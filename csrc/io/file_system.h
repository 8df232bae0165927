/* Local files and folders, by path. Every error names the path. */
#pragma once

#include "io/file.h"
#include "io/path.h"

typedef struct HlFileInfo {
    const char *path;
    bool exists;
    bool is_folder;
    uint64_t size;
    HlFileIdentity identity;
    int64_t modified; /* In seconds since 1970. */
    unsigned permissions;
    bool is_special; /* Neither a file nor a folder. */
} HlFileInfo;

typedef HL_LIST(HlFileInfo) HlFileList;

static inline bool hl_file_is_unchanged(const HlFileInfo *then, const HlFileInfo *now) {
    return now->exists && hl_file_identity_equals(then->identity, now->identity) &&
           then->size == now->size && then->modified == now->modified &&
           hl_text_equals(then->path, now->path);
}

/* Follows symbolic links. A missing path is no error. */
HlStatus hl_path_inspect(const char *path, HlFileInfo *info, HlError *err);
/* The same, but a symbolic link stands for itself. */
HlStatus hl_link_inspect(const char *path, HlFileInfo *info, HlError *err);
/* True for a dangling link too, and false for a path that cannot be examined. */
bool hl_path_exists(const char *path);
/* With every link followed, or as it is if it does not exist. */
const char *hl_path_real(HlArena *arena, const char *path);
/* Null unless `path` is a symbolic link. */
const char *hl_link_target(HlArena *arena, const char *path);
HlStatus hl_link_create(const char *path, const char *target, HlError *err);

/* Appends a folder's names, hidden ones too, in order. A missing folder has none. */
HlStatus hl_folder_list(HlArena *arena, const char *folder, HlNameList *names, HlError *err);
/* With its missing parents. Only its owner can enter a private folder. */
HlStatus hl_folder_create(HlArena *arena, const char *path, bool is_private, HlError *err);
/* A private folder, whose path is `prefix` and some random letters. */
HlStatus hl_folder_create_unique(HlArena *arena, const char *prefix, const char **path,
                                 HlError *err);
/* A private folder among the temporary files, which the arena removes. */
HlStatus hl_folder_create_temporary(HlArena *arena, const char **path, HlError *err);
const char *hl_temporary_folder(void);

/* Appends the paths that match a shell pattern, in order. */
void hl_path_glob(HlArena *arena, const char *pattern, HlNameList *paths);

/* Within one file system. Fails if `to` exists. */
HlStatus hl_path_move(const char *from, const char *to, HlError *err);
/* A file, or a folder with all that is in it. Links are not followed, and a missing path is fine.
 */
HlStatus hl_path_remove(const char *path, HlError *err);
/* Makes a file's contents, or a folder's names, survive a power cut. */
HlStatus hl_path_sync(HlArena *arena, const char *path, HlError *err);
/* The same for those of some paths that exist. */
HlStatus hl_paths_sync(HlArena *arena, const HlNameList *paths, HlError *err);

/* The whole of a small file. */
HlStatus hl_path_read(HlArena *arena, const char *path, HlString *contents, HlError *err);
