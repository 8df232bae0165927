#include "io/file_system.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OPEN_FOLDERS = 16, MAX_SINGLE_SYNCS = 64 };

static bool is_missing(void) { return errno == ENOENT || errno == ENOTDIR; }

static HlStatus inspect(int (*examine)(const char *, struct stat *), const char *path,
                        HlFileInfo *info, HlError *err) {
    struct stat status;
    *info = (HlFileInfo){.path = path};
    if (examine(path, &status) != 0) {
        return is_missing() ? HL_OK : hl_fail_errno(err, "cannot examine %s", path);
    }
    *info = (HlFileInfo){path,
                         true,
                         S_ISDIR(status.st_mode),
                         (uint64_t)status.st_size,
                         {status.st_dev, status.st_ino},
                         status.st_mtime,
                         status.st_mode & 0777,
                         !S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode)};
    return HL_OK;
}

HlStatus hl_path_inspect(const char *path, HlFileInfo *info, HlError *err) {
    return inspect(stat, path, info, err);
}

HlStatus hl_link_inspect(const char *path, HlFileInfo *info, HlError *err) {
    return inspect(lstat, path, info, err);
}

bool hl_path_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

const char *hl_path_real(HlArena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? hl_string_to_text(arena, hl_string(real)) : path;
}

const char *hl_link_target(HlArena *arena, const char *path) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length < 0 ? NULL : hl_string_to_text(arena, (HlString){target, (size_t)length});
}

HlStatus hl_link_create(const char *path, const char *target, HlError *err) {
    return symlink(target, path) == 0 ? HL_OK
                                      : hl_fail_errno(err, "cannot create the link %s", path);
}

HlStatus hl_folder_list(HlArena *arena, const char *folder, HlNameList *names, HlError *err) {
    DIR *stream = opendir(folder);
    if (!stream) {
        return errno == ENOENT ? HL_OK : hl_fail_errno(err, "cannot list %s", folder);
    }
    errno = 0;
    for (const struct dirent *entry = readdir(stream); entry; entry = readdir(stream)) {
        if (!hl_text_equals(entry->d_name, ".") && !hl_text_equals(entry->d_name, "..")) {
            HL_APPEND(arena, names, hl_string_to_text(arena, hl_string(entry->d_name)));
        }
        errno = 0;
    }
    HlStatus status = errno ? hl_fail_errno(err, "cannot list %s", folder) : HL_OK;
    closedir(stream);
    hl_names_sort(names);
    return status;
}

HlStatus hl_folder_create(HlArena *arena, const char *path, bool is_private, HlError *err) {
    mode_t mode = is_private ? 0700 : 0777;
    int failed = mkdir(path, mode);
    if (failed && errno == ENOENT) {
        HL_TRY(hl_folder_create(arena, hl_path_parent(arena, path), false, err));
        failed = mkdir(path, mode);
    }
    if (!failed) {
        return HL_OK;
    }
    (void)hl_fail_errno(err, "cannot create the folder %s", path);
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) ? HL_OK : HL_FAILED;
}

HlStatus hl_folder_create_unique(HlArena *arena, const char *prefix, const char **path,
                                 HlError *err) {
    *path = mkdtemp(hl_arena_printf(arena, "%sXXXXXX", prefix));
    return *path
               ? HL_OK
               : hl_fail_errno(err, "cannot create a folder in %s", hl_path_parent(arena, prefix));
}

static void remove_folder(void *path) {
    HlError ignored;
    (void)hl_path_remove(path, &ignored);
}

HlStatus hl_folder_create_temporary(HlArena *arena, const char **path, HlError *err) {
    const char *prefix =
        hl_path_clean(arena, hl_path_join(arena, hl_temporary_folder(), "hivelite-"));
    HL_TRY(hl_folder_create_unique(arena, prefix, path, err));
    hl_arena_defer(arena, remove_folder, (void *)*path);
    return HL_OK;
}

const char *hl_temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] == '/' ? folder : "/tmp";
}

void hl_path_glob(HlArena *arena, const char *pattern, HlNameList *paths) {
    glob_t matches;
    if (glob(pattern, GLOB_BRACE | GLOB_NOSORT, NULL, &matches) == 0) {
        for (size_t i = 0; i < matches.gl_pathc; i++) {
            HL_APPEND(arena, paths, hl_string_to_text(arena, hl_string(matches.gl_pathv[i])));
        }
        hl_names_sort(paths);
    }
    globfree(&matches);
}

HlStatus hl_path_move(const char *from, const char *to, HlError *err) {
    HlFileInfo destination;
    HL_TRY(hl_link_inspect(to, &destination, err));
    if (destination.exists) {
        return hl_fail(err, HL_ERROR_IO, "cannot move %s to %s, which exists", from, to);
    }
    return rename(from, to) == 0 ? HL_OK : hl_fail_errno(err, "cannot move %s to %s", from, to);
}

static int remove_entry(const char *path, const struct stat *status, int kind,
                        struct FTW *position) {
    (void)status;
    (void)kind;
    (void)position;
    return remove(path) != 0 && !is_missing();
}

HlStatus hl_path_remove(const char *path, HlError *err) {
    if (remove(path) == 0 || is_missing() ||
        ((errno == ENOTEMPTY || errno == EEXIST) &&
         nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0)) {
        return HL_OK;
    }
    return hl_fail_errno(err, "cannot remove %s", path);
}

static HlStatus sync_path(HlArena *arena, const char *path, HlStatus (*sync)(HlFile *, HlError *),
                          HlError *err) {
    HlArenaMark mark = hl_arena_mark(arena);
    HlFile *file = NULL;
    HL_TRY(hl_file_open(arena, path, HL_OPEN_READ, &file, err));
    HL_TRY(sync(file, err));
    hl_arena_rewind(arena, mark);
    return HL_OK;
}

HlStatus hl_path_sync(HlArena *arena, const char *path, HlError *err) {
    return sync_path(arena, path, hl_file_sync, err);
}

/* Each sync waits for the disk, so for many paths it is quicker to sync their file system. */
HlStatus hl_paths_sync(HlArena *arena, const HlNameList *paths, HlError *err) {
    HlFileInfo synced = {0};
    for (size_t i = 0; i < paths->count; i++) {
        HlFileInfo info;
        HL_TRY(hl_path_inspect(paths->items[i], &info, err));
        if (info.exists && paths->count <= MAX_SINGLE_SYNCS) {
            HL_TRY(hl_path_sync(arena, info.path, err));
        } else if (info.exists &&
                   (!synced.exists || info.identity.device != synced.identity.device)) {
            HL_TRY(sync_path(arena, info.path, hl_file_sync_file_system, err));
            synced = info;
        }
    }
    return HL_OK;
}

HlStatus hl_path_read(HlArena *arena, const char *path, HlString *contents, HlError *err) {
    HlFileInfo info;
    HlFile *file = NULL;
    HL_TRY(hl_path_inspect(path, &info, err));
    HL_TRY(hl_file_open(arena, path, HL_OPEN_READ, &file, err));
    char *bytes = hl_arena_try_allocate(arena, info.size, err);
    *contents = (HlString){bytes, info.size};
    return bytes ? hl_file_read(file, 0, bytes, info.size, err) : HL_FAILED;
}
