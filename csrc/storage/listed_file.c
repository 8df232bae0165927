/* Finding a file that a commit has moved away since a statement listed it. */
#include "storage/table_files.h"

enum { MAX_SEARCH_DEPTH = 80 };

static HlString key_of(const HlFileIdentity *identity) {
    return (HlString){(const char *)identity, sizeof *identity};
}

/* Commits go on meanwhile, so what cannot be examined is passed over. */
static void search(HlFileFinder *finder, const char *folder, size_t depth) {
    HlError ignored;
    HlFileList entries = {0};
    (void)hl_warehouse_list(finder->warehouse, finder->arena, folder, &entries, &ignored);
    for (size_t i = 0; i < entries.count && depth < MAX_SEARCH_DEPTH; i++) {
        HlFileInfo *entry = &entries.items[i];
        if (entry->is_folder) {
            search(finder, entry->path, depth + 1);
        } else {
            hl_map_put(&finder->paths, finder->arena, key_of(&entry->identity),
                       (void *)entry->path);
        }
    }
}

static bool open_where_found(const HlFileFinder *finder, HlArena *arena, const HlFileInfo *listed,
                             HlFile **file) {
    HlError ignored;
    const char *path = hl_map_get(&finder->paths, key_of(&listed->identity));
    return path && hl_file_open(arena, path, HL_OPEN_READ, file, &ignored) == HL_OK &&
           hl_file_is(*file, listed->identity);
}

static HlStatus open_moved(HlFileFinder *finder, HlArena *arena, const HlFileInfo *listed,
                           HlFile **file, HlError *err) {
    /* The likeliest first: it was replaced; or went to the trash; or its table was renamed. */
    const HlWarehouse *warehouse = finder->warehouse;
    const char *folders[] = {
        hl_warehouse_own_path(warehouse, arena, HL_WORK_FOLDER),
        hl_path_join(arena, hl_path_parent(arena, listed->path), HL_DISTANT_TRASH_FOLDER),
        warehouse->own_folder, warehouse->root};
    for (size_t i = 0; !open_where_found(finder, arena, listed, file); i++) {
        if (i == HL_COUNT_OF(folders)) {
            return hl_fail(err, HL_ERROR_IO, "%s was removed or replaced while the statement ran",
                           listed->path);
        }
        hl_arena_reset(finder->arena);
        finder->paths = (HlMap){0};
        search(finder, folders[i], 0);
    }
    return HL_OK;
}

static HlStatus open_download(const HlWarehouse *warehouse, HlArena *arena,
                              const HlFileInfo *listed, HlFile **file, HlError *err) {
    const char *folder = NULL;
    HlFileInfo copy;
    HL_TRY(hl_folder_create_temporary(arena, &folder, err));
    const char *path = hl_path_join(arena, folder, "download");
    HL_TRY(hl_warehouse_copy(warehouse, arena, listed, path, err));
    HL_TRY(hl_path_inspect(path, &copy, err));
    return copy.size == listed->size
               ? hl_file_open(arena, path, HL_OPEN_READ, file, err)
               : hl_fail(err, HL_ERROR_IO, "%s was replaced while the statement ran", listed->path);
}

HlStatus hl_open_listed_file(HlFileFinder *finder, HlArena *arena, const HlFileInfo *listed,
                             HlFile **file, HlError *err) {
    if (hl_path_is_remote(listed->path)) {
        HL_TRY(open_download(finder->warehouse, arena, listed, file, err));
    } else if (hl_file_open(arena, listed->path, HL_OPEN_READ, file, err) != HL_OK) {
        HlFileInfo now;
        HL_TRY(hl_path_inspect(listed->path, &now, err));
        if (now.exists && hl_file_identity_equals(now.identity, listed->identity)) {
            return HL_FAILED;
        }
        HL_TRY(open_moved(finder, arena, listed, file, err));
    } else if (!hl_file_is(*file, listed->identity)) {
        HL_TRY(open_moved(finder, arena, listed, file, err));
    }
    (*file)->path = listed->path;
    return HL_OK;
}
