/* Child processes. The arena that has one kills it if it still runs, and reaps it. */
#pragma once

#include <sys/types.h>

#include "base/string.h"

typedef struct HlProcess HlProcess;

/* Takes charge of a child that was forked. */
HlProcess *hl_process_adopt(HlArena *arena, pid_t id);

typedef struct HlProgram {
    const char *path;
    HlNameList arguments; /* With its name first. */
    HlNameList variables; /* Each "name=value", on top of this process's. */
    const char *folder;
    int descriptors[3]; /* Its standard input, output and error. */
} HlProgram;

/* In a process group of its own, all of which the arena kills. Null, with `errno` set, on failure.
 */
HlProcess *hl_process_spawn(HlArena *arena, const HlProgram *program);

/* Does not wait. */
bool hl_process_has_ended(HlProcess *process);

typedef struct HlExit {
    int status; /* As a shell shows it. */
    int signal; /* That killed it, or 0. */
} HlExit;

/* Once it has ended. */
HlExit hl_process_exit(const HlProcess *process);

/* For a forked child that will only compute: it dies with its parent, takes no signals, and lets go
 * of all files but the standard three, so that it holds no lock or pipe open. */
void hl_process_isolate(pid_t parent);
