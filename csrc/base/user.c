#include "base/user.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "base/buffer.h"

enum { ENTRY_SIZE = 16384 };

static const char *name_or_number(HlArena *arena, const char *name, unsigned number) {
    HlBuffer text = {.arena = arena};
    if (name) {
        hl_buffer_append_text(&text, name);
    } else {
        hl_buffer_printf(&text, "%u", number);
    }
    return hl_buffer_text(&text);
}

const char *hl_user_name(HlArena *arena) {
    char strings[ENTRY_SIZE];
    struct passwd entry;
    struct passwd *found = NULL;
    getpwuid_r(geteuid(), &entry, strings, sizeof strings, &found);
    return name_or_number(arena, found ? found->pw_name : NULL, geteuid());
}

static const char *group_name(HlArena *arena, gid_t group) {
    char strings[ENTRY_SIZE];
    struct group entry;
    struct group *found = NULL;
    getgrgid_r(group, &entry, strings, sizeof strings, &found);
    return name_or_number(arena, found ? found->gr_name : NULL, group);
}

HlNameList hl_user_groups(HlArena *arena) {
    HlNameList names = {0};
    HL_APPEND(arena, &names, group_name(arena, getegid()));
    int count = getgroups(0, NULL);
    gid_t *groups = HL_NEW_ARRAY(arena, gid_t, (size_t)count);
    count = count ? getgroups(count, groups) : 0;
    for (int i = 0; i < count; i++) {
        if (groups[i] != getegid()) {
            HL_APPEND(arena, &names, group_name(arena, groups[i]));
        }
    }
    return names;
}
