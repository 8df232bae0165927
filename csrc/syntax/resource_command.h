/* ADD, LIST and DELETE of jars, files and archives. */
#pragma once

#include "base/string.h"

typedef enum HlResourceKind {
    HL_RESOURCE_JAR,
    HL_RESOURCE_FILE,
    HL_RESOURCE_ARCHIVE
} HlResourceKind;

typedef enum HlResourceCommandKind {
    HL_COMMAND_ADD_RESOURCES,
    HL_COMMAND_LIST_RESOURCES,
    HL_COMMAND_DELETE_RESOURCES,
} HlResourceCommandKind;

typedef struct HlAstResourceCommand {
    HlResourceCommandKind kind;
    HlResourceKind resource;
    HlNameList uris; /* For LIST and DELETE, none means all. */
} HlAstResourceCommand;

/* `*command` is null if the text is some other statement. */
HlStatus hl_parse_resource_command(HlArena *arena, HlString text, HlAstResourceCommand **command,
                                   HlError *err);
