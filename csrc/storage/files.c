#include "storage/files.h"

#include <stdlib.h>

enum { MAX_FOLDER_DEPTH = 64 };

HlStatus hl_warehouse_inspect(const HlWarehouse *warehouse, HlArena *arena, const char *path,
                              HlFileInfo *info, HlError *err) {
    return hl_path_is_remote(path)
               ? hl_remote_inspect(hl_warehouse_remote(warehouse), arena, path, info, err)
               : hl_path_inspect(path, info, err);
}

static size_t digits_at(const char *text) { return strspn(text, "0123456789"); }

/* Name order, except that x_copy_10 follows x_copy_9. */
static int compare_in_load_order(const void *left_file, const void *right_file) {
    const char *left = ((const HlFileInfo *)left_file)->path;
    const char *right = ((const HlFileInfo *)right_file)->path;
    const char *start = left;
    for (; *left && *left == *right; left++, right++) {
    }
    const char *number = left;
    while (number > start && hl_is_digit(number[-1])) {
        number--;
    }
    bool in_copy_number =
        hl_string_ends_with((HlString){start, (size_t)(number - start)}, HL_LITERAL("_copy_"));
    if (in_copy_number && digits_at(left) != digits_at(right)) {
        return digits_at(left) < digits_at(right) ? -1 : 1;
    }
    return strcmp(left, right);
}

static HlStatus inspect_all(HlArena *arena, const char *folder, const HlNameList *names,
                            HlFileList *files, HlError *err) {
    for (size_t i = 0; i < names->count; i++) {
        HlFileInfo info;
        HL_TRY(hl_path_inspect(
            folder ? hl_path_join(arena, folder, names->items[i]) : names->items[i], &info, err));
        HL_APPEND(arena, files, info);
    }
    return HL_OK;
}

HlStatus hl_warehouse_list(const HlWarehouse *warehouse, HlArena *arena, const char *folder,
                           HlFileList *entries, HlError *err) {
    size_t first = entries->count;
    if (hl_path_is_remote(folder)) {
        HL_TRY(hl_remote_list(hl_warehouse_remote(warehouse), arena, folder, entries, err));
    } else {
        HlNameList names = {0};
        HL_TRY(hl_folder_list(arena, folder, &names, err));
        HL_TRY(inspect_all(arena, folder, &names, entries, err));
    }
    if (entries->count > first) {
        qsort(entries->items + first, entries->count - first, sizeof *entries->items,
              compare_in_load_order);
    }
    return HL_OK;
}

HlStatus hl_check_folder_depth(const char *folder, size_t depth, HlError *err) {
    return depth <= MAX_FOLDER_DEPTH
               ? HL_OK
               : hl_fail(err, HL_ERROR_IO,
                         "%s is more than %d folders deep; is there a loop of links?", folder,
                         MAX_FOLDER_DEPTH);
}

/* The folders that AcidUtils reads: base_0000001, delta_0000002_0000002_0000 and the like. */
static bool is_acid_folder(const char *name) {
    static const char *const prefixes[] = {"base_", "delta_", "delete_delta_"};
    for (size_t i = 0; i < HL_COUNT_OF(prefixes); i++) {
        if (hl_string_starts_with(hl_string(name), hl_string(prefixes[i])) &&
            digits_at(name + strlen(prefixes[i])) >= strlen("0000001")) {
            return true;
        }
    }
    return false;
}

static HlStatus list_data(const HlWarehouse *warehouse, HlArena *arena, const char *folder,
                          size_t depth, HlFileList *files, HlError *err) {
    HL_TRY(hl_check_folder_depth(folder, depth, err));
    HlFileList entries = {0};
    HL_TRY(hl_warehouse_list(warehouse, arena, folder, &entries, err));
    for (size_t i = 0; i < entries.count; i++) {
        const HlFileInfo *entry = &entries.items[i];
        if (hl_name_is_hidden(hl_path_name(entry->path))) {
            continue;
        }
        if (entry->is_folder && is_acid_folder(hl_path_name(entry->path))) {
            return hl_fail(err, HL_ERROR_UNSUPPORTED,
                           "hivelite does not read Hive's ACID folders, such as %s; in Hive, copy "
                           "the rows to an external table first",
                           entry->path);
        }
        if (entry->is_folder) {
            HL_TRY(list_data(warehouse, arena, entry->path, depth + 1, files, err));
        } else if (entry->size > 0) {
            HL_APPEND(arena, files, *entry);
        }
    }
    return HL_OK;
}

HlStatus hl_warehouse_list_data(const HlWarehouse *warehouse, HlArena *arena, const char *folder,
                                HlFileList *files, HlError *err) {
    return list_data(warehouse, arena, folder, 0, files, err);
}

HlStatus hl_warehouse_glob(const HlWarehouse *warehouse, HlArena *arena, const char *pattern,
                           HlFileList *matches, HlError *err) {
    HlFileInfo info;
    HL_TRY(hl_warehouse_inspect(warehouse, arena, pattern, &info, err));
    if (info.exists) {
        HL_APPEND(arena, matches, info);
        return HL_OK;
    }
    if (hl_path_is_remote(pattern)) {
        return hl_remote_glob(hl_warehouse_remote(warehouse), arena, pattern, matches, err);
    }
    HlNameList paths = {0};
    hl_path_glob(arena, pattern, &paths);
    return inspect_all(arena, NULL, &paths, matches, err);
}

HlStatus hl_warehouse_append(const HlWarehouse *warehouse, HlArena *arena, const HlFileInfo *source,
                             HlFile *output, HlError *err) {
    enum { BLOCK_SIZE = 1 << 20 };
    if (source->is_special) {
        return hl_fail(err, HL_ERROR_IO, "cannot copy %s, which is a pipe or a device",
                       source->path);
    }
    HlArenaMark mark = hl_arena_mark(arena);
    HlFile *input = NULL;
    HL_TRY(hl_file_open(arena, source->path, HL_OPEN_READ, &input, err));
    char *block = hl_arena_allocate(arena, hl_min(source->size, BLOCK_SIZE));
    for (uint64_t offset = 0; offset < source->size; offset += BLOCK_SIZE) {
        size_t size = hl_min(source->size - offset, BLOCK_SIZE);
        HL_TRY(hl_warehouse_poll(warehouse, err));
        HL_TRY(hl_file_read(input, offset, block, size, err));
        HL_TRY(hl_file_write(output, (HlString){block, size}, err));
    }
    hl_arena_rewind(arena, mark);
    return HL_OK;
}

HlStatus hl_warehouse_copy(const HlWarehouse *warehouse, HlArena *arena, const HlFileInfo *source,
                           const char *to, HlError *err) {
    if (hl_path_is_remote(source->path)) {
        return hl_remote_copy(hl_warehouse_remote(warehouse), source->path, to, err);
    }
    HlArenaMark mark = hl_arena_mark(arena);
    HlFile *output = NULL;
    HL_TRY(hl_file_open(arena, to, HL_OPEN_NEW, &output, err));
    HL_TRY(hl_warehouse_append(warehouse, arena, source, output, err));
    hl_arena_rewind(arena, mark);
    return HL_OK;
}

HlStatus hl_warehouse_fetch(const HlWarehouse *warehouse, HlArena *arena, const char *uri,
                            const char **path, HlError *err) {
    if (hl_uri_scheme_length(uri) == 0 ||
        hl_string_starts_with(hl_string(uri), HL_LITERAL("file:"))) {
        return hl_warehouse_resolve_local(warehouse, arena, uri, HL_ACCESS_READ, path, err);
    }
    HL_TRY(hl_warehouse_resolve(warehouse, arena, uri, path, err));
    if (!hl_path_is_remote(*path)) {
        return HL_OK;
    }
    HlFileInfo source;
    const char *folder = NULL;
    HL_TRY(hl_warehouse_inspect(warehouse, arena, *path, &source, err));
    HL_TRY(hl_folder_create_temporary(arena, &folder, err));
    *path = hl_path_join(arena, folder, hl_path_name(source.path));
    return source.exists ? hl_warehouse_copy(warehouse, arena, &source, *path, err) : HL_OK;
}
