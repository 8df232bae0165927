/* SET and RESET. */
#pragma once

#include "base/string.h"

typedef enum HlSessionCommandKind { HL_COMMAND_SET, HL_COMMAND_RESET } HlSessionCommandKind;

typedef struct HlAstSessionCommand {
    HlSessionCommandKind kind;
    const char *key;      /* SET: null to list every setting. */
    const char *value;    /* SET: null to read the setting. */
    HlNameList arguments; /* RESET's keys. */
} HlAstSessionCommand;

/* `*command` is null if the text is some other statement. */
HlStatus hl_parse_session_command(HlArena *arena, HlString text, HlAstSessionCommand **command,
                                  HlError *err);
