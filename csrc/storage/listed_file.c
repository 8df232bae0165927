/* Finding a file that a commit has moved away since a statement listed it. */
#include "storage/transaction.h"

static HlStatus search(HlArena *arena, const char *folder, HlFileIdentity identity,
                       const char **found, HlError *err) {
    HlNameList names = {0};
    HL_TRY(hl_folder_list(arena, folder, &names, err));
    for (size_t i = 0; i < names.count && !*found; i++) {
        HlFileInfo info;
        HL_TRY(hl_path_inspect(hl_path_join(arena, folder, names.items[i]), &info, err));
        if (info.is_folder) {
            HL_TRY(search(arena, info.path, identity, found, err));
        } else if (info.exists && info.identity.device == identity.device &&
                   info.identity.inode == identity.inode) {
            *found = info.path;
        }
    }
    return HL_OK;
}

HlStatus hl_open_listed_file(const HlWarehouse *warehouse, HlArena *arena, const HlFileInfo *listed,
                             HlFile **file, HlError *err) {
    HlStatus status = hl_file_open(arena, listed->path, HL_OPEN_READ, file, err);
    if (status == HL_OK && hl_file_is(*file, listed->identity)) {
        return HL_OK;
    }
    const char *found = NULL;
    HL_TRY(search(arena, warehouse->own_folder, listed->identity, &found, err));
    if (!found) {
        return status == HL_OK ? hl_fail(err, HL_ERROR_IO,
                                         "%s was replaced while it was being read", listed->path)
                               : HL_FAILED;
    }
    HL_TRY(hl_file_open(arena, found, HL_OPEN_READ, file, err));
    (*file)->path = listed->path;
    return HL_OK;
}
