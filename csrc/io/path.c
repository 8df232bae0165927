#include "io/path.h"

#include <limits.h>
#include <unistd.h>

const char *hl_path_join(HlArena *arena, const char *folder, const char *name) {
    return hl_arena_printf(arena, "%s/%s", hl_text_equals(folder, "/") ? "" : folder, name);
}

const char *hl_path_clean(HlArena *arena, const char *path) {
    HlString rest = hl_string(path);
    char *clean = hl_arena_allocate(arena, rest.length + 2);
    size_t length = 0;
    for (HlString part; hl_string_split(&rest, '/', &part);) {
        if (hl_string_equals(part, HL_LITERAL(".."))) {
            while (length > 0 && clean[--length] != '/') {
            }
        } else if (part.length > 0 && !hl_string_equals(part, HL_LITERAL("."))) {
            clean[length++] = '/';
            memcpy(clean + length, part.data, part.length);
            length += part.length;
        }
    }
    clean[length] = '\0';
    return length ? clean : "/";
}

HlStatus hl_path_absolute(HlArena *arena, const char *path, const char **absolute, HlError *err) {
    if (path[0] != '/') {
        char working[PATH_MAX];
        if (!getcwd(working, sizeof working)) {
            return hl_fail_errno(err, "cannot resolve %s against the working directory", path);
        }
        path = hl_path_join(arena, working, path);
    }
    *absolute = hl_path_clean(arena, path);
    return HL_OK;
}

size_t hl_uri_scheme_length(const char *text) {
    size_t length = 0;
    while (hl_is_letter(text[length]) || (length > 0 && hl_is_digit(text[length]))) {
        length++;
    }
    return text[length] == ':' && text[length + 1] == '/' ? length : 0;
}

const char *hl_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *hl_path_parent(HlArena *arena, const char *path) {
    size_t length = (size_t)(hl_path_name(path) - path);
    return hl_string_to_text(arena, (HlString){path, length > 1 ? length - 1 : length});
}

bool hl_path_is_within(const char *path, const char *folder) {
    size_t length = hl_text_equals(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '\0' || path[length] == '/');
}
