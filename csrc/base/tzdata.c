#include "base/tzdata.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/thread.h"

enum { MAX_FILE_SIZE = 16384 }; /* The largest zone takes about 4 KB. */

/* Every zone's name starts with a capital; the database's other files and folders do not. */
static bool is_zone_name(HlString name) {
    bool is_valid = name.length > 0 && name.length <= HL_MAX_ZONE_NAME && name.data[0] >= 'A' &&
                    name.data[0] <= 'Z';
    for (size_t i = 1; is_valid && i < name.length; i++) {
        char byte = name.data[i];
        is_valid = hl_is_letter(byte) || hl_is_digit(byte) || byte == '_' || byte == '+' ||
                   byte == '-' || (byte == '/' && name.data[i - 1] != '/');
    }
    return is_valid;
}

HlString hl_tzdata_read(HlArena *arena, HlString name) {
    const char *folder = getenv("TZDIR"); // NOLINT(concurrency-mt-unsafe)
    int descriptor =
        is_zone_name(name)
            ? open(hl_arena_printf(arena, "%s/%.*s", folder ? folder : "/usr/share/zoneinfo",
                                   HL_STRING_ARGS(name)),
                   O_RDONLY | O_CLOEXEC)
            : -1;
    if (descriptor < 0) {
        return HL_LITERAL("");
    }
    char *bytes = hl_arena_allocate(arena, MAX_FILE_SIZE);
    ssize_t size = read(descriptor, bytes, MAX_FILE_SIZE);
    close(descriptor);
    return (HlString){bytes, size < 0 ? 0 : (size_t)size};
}

static char system_link[PATH_MAX];

static void read_system_link(void) {
    if (readlink("/etc/localtime", system_link, sizeof system_link - 1) < 0) {
        system_link[0] = '\0';
    }
}

HlString hl_tzdata_process_zone(void) {
    static HlOnce once = HL_ONCE_INIT;
    const char *name = getenv("TZ"); // NOLINT(concurrency-mt-unsafe)
    name = name && *name == ':' ? name + 1 : name;
    if (!name || hl_text_equals(name, "/etc/localtime")) {
        hl_once(&once, read_system_link);
        name = system_link;
    }
    const char *folder = strstr(name, "zoneinfo/");
    return hl_string(folder ? folder + strlen("zoneinfo/") : name);
}
