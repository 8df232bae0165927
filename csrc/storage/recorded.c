#include "storage/recorded.h"

#include "storage/table_files.h"

void hl_warehouse_record(HlWarehouse *warehouse, HlRecording *recording) {
    const HlCatalog *catalog = warehouse->catalog;
    warehouse->recording = recording;
    hl_store_record(catalog->store, recording, "lasting");
    if (catalog->temporary_store) {
        hl_store_record(catalog->temporary_store, recording, "temporary");
    }
}

HlStatus hl_warehouse_list_recorded(const HlWarehouse *warehouse, HlArena *arena,
                                    const char *folder, HlFileList *files, HlError *err) {
    enum { PATH, SIZE, INODE, FIELD_COUNT };
    HlRecording *recording = warehouse->recording;
    if (!recording) {
        return hl_warehouse_list_data(warehouse, arena, folder, files, err);
    }
    const char *question = hl_arena_printf(arena, "files %s", folder);
    HlNameList fields = {0};
    if (recording->is_replayed) {
        fields = hl_recording_get(recording, question);
        for (size_t i = 0; i < fields.count; i += FIELD_COUNT) {
            HL_APPEND(arena, files,
                      {.path = fields.items[i + PATH],
                       .exists = true,
                       .size = (uint64_t)hl_recorded_number(fields.items[i + SIZE]),
                       .identity.inode = (uint64_t)hl_recorded_number(fields.items[i + INODE])});
        }
        return HL_OK;
    }
    HL_TRY(hl_warehouse_list_data(warehouse, arena, folder, files, err));
    for (size_t i = 0; i < files->count; i++) {
        HL_APPEND(arena, &fields, files->items[i].path);
        hl_names_append_number(arena, &fields, (int64_t)files->items[i].size);
        hl_names_append_number(arena, &fields, (int64_t)files->items[i].identity.inode);
    }
    hl_recording_put(recording, question, &fields);
    return HL_OK;
}

/* Each machine has its own number for a shared file system. A commit may have moved the file. */
static HlStatus find_device(HlArena *arena, HlFileInfo *listed, HlError *err) {
    HlFileInfo here;
    HL_TRY(hl_path_inspect(listed->path, &here, err));
    if (!here.exists) {
        HL_TRY(hl_path_inspect(hl_path_parent(arena, listed->path), &here, err));
    }
    listed->identity.device = here.identity.device;
    return here.exists ? HL_OK
                       : hl_fail(err, HL_ERROR_IO,
                                 "an executor cannot see %s; tables must be on storage that every "
                                 "node has at the same path",
                                 listed->path);
}

/* A remote file is read through a copy, so one task takes all of it. */
static size_t first_part_of_share(const HlTableFiles *files, size_t index, size_t count) {
    size_t morsel = files->morsel_ends.count * index / count;
    size_t part = morsel > 0 ? files->morsel_ends.items[morsel - 1] : 0;
    while (part < files->parts.count && files->parts.items[part].start > 0 &&
           hl_path_is_remote(files->parts.items[part].file->info.path)) {
        part++;
    }
    return part;
}

HlStatus hl_scan_take_share(HlPlanner *planner, HlScan *scan, size_t index, size_t count,
                            HlError *err) {
    const HlTableFiles *all = scan->files;
    size_t first = first_part_of_share(all, index, count);
    size_t end = first_part_of_share(all, index + 1, count);
    HlTableFiles *share = HL_NEW(planner->arena, HlTableFiles);
    *share = *all;
    share->parts = (__typeof__(all->parts)){0};
    share->morsel_ends = (__typeof__(all->morsel_ends)){0};
    share->size = 0;
    for (size_t i = first; i < end; i++) {
        HlFilePart part = all->parts.items[i];
        HlFileInfo *info = &all->files.items[part.file - all->files.items].info;
        if ((i == first || part.start == 0) && !hl_path_is_remote(info->path)) {
            HL_TRY(find_device(planner->arena, info, err));
        }
        hl_table_files_add_part(share, planner, part);
    }
    scan->files = share;
    return HL_OK;
}
