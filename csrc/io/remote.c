#include "io/remote.h"

#include "hivelite_remote.h"

#define WRITABLE_SETTING "hivelite.fs.remote.writable"

static HlStatus send_request(HlRemote remote, HlRemoteRequest request, HlError *err) {
    if (!remote.host->reach_remote) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED,
                       "this host cannot reach remote stores, such as that of %s", request.path);
    }
    HlArena *arena = hl_arena_new(NULL);
    HlNameList settings = {0};
    for (size_t i = 0; i < remote.settings->count; i++) {
        HlProperty setting = remote.settings->items[i];
        if (hl_string_starts_with(hl_string(setting.key), HL_LITERAL("fs."))) {
            HL_APPEND(arena, &settings, setting.key);
            HL_APPEND(arena, &settings, setting.value);
        }
    }
    request.settings = settings.items;
    request.setting_count = settings.count;
    HlStatus status = remote.host->reach_remote(remote.host->context, &request, err);
    hl_arena_free(arena);
    return status;
}

typedef struct {
    HlArena *arena;
    HlFileList *files;
} Listing;

static void add_entry(void *receiver, const HlRemoteEntry *entry) {
    Listing *listing = receiver;
    HL_APPEND(listing->arena, listing->files,
              {.path = hl_string_to_text(listing->arena, hl_string(entry->uri)),
               .exists = true,
               .is_folder = entry->is_folder,
               .size = entry->size,
               .modified = entry->modified});
}

static HlStatus find(HlRemote remote, HlRemoteOperation operation, const char *path,
                     Listing listing, HlError *err) {
    return send_request(
        remote, (HlRemoteRequest){operation, path, .report = add_entry, .receiver = &listing}, err);
}

HlStatus hl_remote_inspect(HlRemote remote, HlArena *arena, const char *uri, HlFileInfo *info,
                           HlError *err) {
    HlFileList found = {0};
    HL_TRY(find(remote, HL_REMOTE_INSPECT, uri, (Listing){arena, &found}, err));
    *info = found.count > 0 ? found.items[0] : (HlFileInfo){0};
    info->path = uri;
    return HL_OK;
}

HlStatus hl_remote_list(HlRemote remote, HlArena *arena, const char *folder, HlFileList *entries,
                        HlError *err) {
    return find(remote, HL_REMOTE_LIST, folder, (Listing){arena, entries}, err);
}

HlStatus hl_remote_glob(HlRemote remote, HlArena *arena, const char *pattern, HlFileList *matches,
                        HlError *err) {
    return find(remote, HL_REMOTE_GLOB, pattern, (Listing){arena, matches}, err);
}

HlStatus hl_remote_check_writable(HlRemote remote, const char *uri, HlError *err) {
    return hl_properties_get_boolean(remote.settings, WRITABLE_SETTING, false)
               ? HL_OK
               : hl_fail(
                     err, HL_ERROR_SEMANTIC,
                     "cannot change %s: remote stores are read-only until you SET " WRITABLE_SETTING
                     "=true",
                     uri);
}

HlStatus hl_remote_copy(HlRemote remote, const char *from, const char *to, HlError *err) {
    if (hl_path_is_remote(to)) {
        HL_TRY(hl_remote_check_writable(remote, to, err));
    }
    return send_request(remote, (HlRemoteRequest){HL_REMOTE_COPY, from, .target = to}, err);
}

HlStatus hl_remote_remove(HlRemote remote, const char *uri, HlError *err) {
    HL_TRY(hl_remote_check_writable(remote, uri, err));
    return send_request(remote, (HlRemoteRequest){HL_REMOTE_REMOVE, .path = uri}, err);
}
