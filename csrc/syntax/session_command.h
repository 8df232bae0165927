/* SET, RESET and ADD. Hive hands these to processors that read raw text, not tokens. */
#pragma once

#include "base/string.h"

typedef enum HlSessionCommandKind {
    HL_COMMAND_SET,
    HL_COMMAND_RESET,
    HL_COMMAND_ADD
} HlSessionCommandKind;

typedef enum HlResourceKind {
    HL_RESOURCE_JAR,
    HL_RESOURCE_FILE,
    HL_RESOURCE_ARCHIVE
} HlResourceKind;

typedef struct HlAstSessionCommand {
    HlSessionCommandKind kind;
    const char *key;   /* SET: null to list every setting. */
    const char *value; /* SET: null to read the setting. */
    HlResourceKind resource;
    HlNameList arguments; /* RESET's keys; ADD's paths. */
} HlAstSessionCommand;

/* `*command` is null if the text is some other statement. */
HlStatus hl_parse_session_command(HlArena *arena, HlString text, HlAstSessionCommand **command,
                                  HlError *err);
