/* A jar, file or archive that a session has added. */
#pragma once

#include "syntax/resource_command.h"

typedef struct HlResource {
    HlResourceKind kind;
    const char *uri;  /* What finds it again from any folder. */
    const char *path; /* Local. */
    const char
        *name; /* In a script's folder: what follows a # in the URI, or else the file's own. */
} HlResource;

typedef HL_LIST(HlResource) HlResourceList;
