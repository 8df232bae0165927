#include "storage/uri.h"

#define CLUSTER_SETTING "hivelite.hdfs.cluster"
#define CLUSTER_WAREHOUSE "/user/hive/warehouse"

typedef struct {
    const char *scheme; /* In lower case; empty if there is none. */
    const char *authority;
    const char *path;
} Uri;

static Uri parse_uri(HlArena *arena, const char *text) {
    size_t length = hl_uri_scheme_length(text);
    Uri uri = {hl_string_to_lower_text(arena, (HlString){text, length}), "",
               text + length + (length > 0)};
    if (length > 0 && uri.path[1] == '/') {
        size_t authority_length = strcspn(uri.path + 2, "/");
        uri.authority = hl_string_to_text(arena, (HlString){uri.path + 2, authority_length});
        uri.path += 2 + authority_length;
    }
    return uri;
}

static const char *setting(const HlWarehouse *warehouse, const char *key, const char *fallback) {
    return hl_properties_get(warehouse->client.settings, key, fallback);
}

/* `path` is made clean first, so that it cannot climb out of the folder. */
static const char *place_under(HlArena *arena, const char *folder, const char *path) {
    path = hl_path_clean(arena, path);
    return path[1] ? hl_path_join(arena, folder, path + 1) : folder;
}

static const char *hdfs_folder(const HlWarehouse *warehouse, HlArena *arena) {
    return warehouse->sandbox ? hl_path_join(arena, warehouse->sandbox, "hdfs")
                              : hl_path_join(arena, warehouse->root, HL_HDFS_FOLDER);
}

/* The cluster's warehouse folder is ours, so that scripts find their tables' files. */
static const char *place_in_hdfs(const HlWarehouse *warehouse, HlArena *arena, const char *path) {
    path = hl_path_clean(arena, path);
    return hl_path_is_within(path, CLUSTER_WAREHOUSE)
               ? place_under(arena, warehouse->root, path + strlen(CLUSTER_WAREHOUSE))
               : place_under(arena, hdfs_folder(warehouse, arena), path);
}

static bool is_outside_sandbox(const HlWarehouse *warehouse, const char *path) {
    return warehouse->sandbox && !hl_path_is_within(path, warehouse->sandbox) &&
           !hl_path_is_within(path, warehouse->root);
}

static HlStatus resolve_file(const HlWarehouse *warehouse, HlArena *arena, Uri uri, HlAccess access,
                             const char **path, HlError *err) {
    if (uri.authority[0] && !hl_text_equals(uri.authority, "localhost")) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "file://%s%s names a host; a local path starts with file:///", uri.authority,
                       uri.path);
    }
    HL_TRY(hl_path_absolute(arena, uri.scheme[0] && !uri.path[0] ? "/" : uri.path, path, err));
    if (is_outside_sandbox(warehouse, *path)) {
        const char *inside =
            place_under(arena, hl_path_join(arena, warehouse->sandbox, "file"), *path);
        /* A script reads back what it wrote. */
        bool is_written = hl_path_exists(inside) && !hl_path_exists(*path);
        *path = access == HL_ACCESS_WRITE || is_written ? inside : *path;
    }
    return HL_OK;
}

static HlStatus resolve_remote(const HlWarehouse *warehouse, HlArena *arena, Uri uri,
                               const char **path, HlError *err) {
    if (uri.authority[0] == '\0') {
        return hl_fail(err, HL_ERROR_SEMANTIC, "%s:%s names no bucket or host", uri.scheme,
                       uri.path);
    }
    const char *root = hl_arena_printf(arena, "%s://%s", uri.scheme, uri.authority);
    if (warehouse->sandbox) {
        bool is_s3 = hl_text_equals(uri.scheme, "s3a") || hl_text_equals(uri.scheme, "s3n");
        root = place_under(arena,
                           hl_path_join(arena, warehouse->sandbox, is_s3 ? "s3" : uri.scheme),
                           uri.authority);
    }
    *path = place_under(arena, root, uri.path);
    return HL_OK;
}

static HlStatus parse_given_uri(HlArena *arena, const char *text, Uri *uri, HlError *err) {
    *uri = parse_uri(arena, text);
    return text[0] ? HL_OK : hl_fail(err, HL_ERROR_SEMANTIC, "the path is empty");
}

HlStatus hl_warehouse_resolve(const HlWarehouse *warehouse, HlArena *arena, const char *text,
                              const char **path, HlError *err) {
    Uri uri;
    HL_TRY(parse_given_uri(arena, text, &uri, err));
    if (!uri.scheme[0] && warehouse->sandbox) {
        HL_TRY(hl_path_absolute(arena, text, path, err));
        *path = is_outside_sandbox(warehouse, *path) ? place_in_hdfs(warehouse, arena, text)
                                                     : *path;
        return HL_OK;
    }
    if (!uri.scheme[0] && text[0] == '/' &&
        !hl_path_is_within(hl_path_clean(arena, text), warehouse->root)) {
        uri = parse_uri(
            arena, setting(warehouse, "fs.defaultFS", setting(warehouse, "fs.default.name", "")));
        uri.path = text;
    }
    if (!uri.scheme[0] || hl_text_equals(uri.scheme, "file")) {
        return resolve_file(warehouse, arena, uri, HL_ACCESS_WRITE, path, err);
    }
    if (hl_text_equals(uri.scheme, "hdfs") || hl_text_equals(uri.scheme, "viewfs")) {
        Uri cluster = parse_uri(arena, setting(warehouse, CLUSTER_SETTING, ""));
        if (!cluster.scheme[0] || warehouse->sandbox) {
            *path = place_in_hdfs(warehouse, arena, uri.path);
            return HL_OK;
        }
        uri = (Uri){cluster.scheme, cluster.authority, uri.path};
    }
    return resolve_remote(warehouse, arena, uri, path, err);
}

HlStatus hl_warehouse_resolve_local(const HlWarehouse *warehouse, HlArena *arena, const char *text,
                                    HlAccess access, const char **path, HlError *err) {
    Uri uri;
    HL_TRY(parse_given_uri(arena, text, &uri, err));
    if (uri.scheme[0] && !hl_text_equals(uri.scheme, "file")) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "%s is not a local path", text);
    }
    return resolve_file(warehouse, arena, uri, access, path, err);
}

const char *hl_warehouse_uri_of(const HlWarehouse *warehouse, HlArena *arena, const char *path) {
    const char *hdfs = hdfs_folder(warehouse, arena);
    if (hl_path_is_within(path, hdfs)) {
        return hl_arena_printf(arena, "hdfs://%s", hl_path_clean(arena, path + strlen(hdfs)));
    }
    return hl_path_is_remote(path) ? path : hl_arena_printf(arena, "file:%s", path);
}

bool hl_warehouse_emulates(const HlWarehouse *warehouse, HlArena *arena, const char *path) {
    return hl_path_is_within(path, hdfs_folder(warehouse, arena));
}

HlStatus hl_warehouse_confine(HlWarehouse *warehouse, HlArena *arena, const char *folder,
                              HlError *err) {
    if (folder[0] != '/') {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       HL_SANDBOX_SETTING " must be an absolute path, not '%s'", folder);
    }
    folder = hl_path_clean(arena, folder);
    if (warehouse->sandbox && !hl_text_equals(warehouse->sandbox, folder)) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       HL_SANDBOX_SETTING " cannot be changed once it is set");
    }
    warehouse->sandbox = folder;
    return HL_OK;
}
