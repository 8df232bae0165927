/* A program that filters bytes, as TRANSFORM's do. One thread pumps all three of its pipes, so none
 * can fill up and block the others. The arena kills it, with whatever it has started. */
#pragma once

#include "io/byte_stream.h"

typedef struct HlScript {
    const char *command;     /* Split at spaces and quotes, as Hive does. There is no shell. */
    const char *folder;      /* Where it runs, and where its program is first looked for. */
    const char *last_folder; /* Optional: where the program is looked for after PATH. */
    HlNameList variables;    /* Each "name=value", on top of this process's. */
    bool may_leave_input;    /* Otherwise it is an error if it ends long before its input does. */

    void *context;
    /* The next bytes of its input, borrowed until the next call. None means the end. */
    HlStatus (*feed)(void *context, HlString *bytes, HlError *err);
    /* Before each wait. Failing stops the script. */
    HlStatus (*poll)(void *context, HlError *err);
} HlScript;

/* Its standard output, which ends in an error if the script fails. With no input it is not run. */
HlStatus hl_script_start(HlArena *arena, const HlScript *script, HlByteSource *output,
                         HlError *err);
