/* Child processes. The arena that has one kills it if it still runs, and reaps it. */
#pragma once

#include <sys/types.h>

#include "base/string.h"

typedef struct HlProcess HlProcess;

/* Takes charge of a child that was forked. */
HlProcess *hl_process_adopt(HlArena *arena, pid_t id);
/* Does not wait. */
bool hl_process_has_ended(HlProcess *process);

/* For a forked child that will only compute: it dies with its parent, takes no signals, and lets go
 * of all files but the standard three, so that it holds no lock or pipe open. */
void hl_process_isolate(pid_t parent);
