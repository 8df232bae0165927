/* The host may fork on any thread at any time, and the child may then open connections of its own.
 */
#pragma once

#include "base/arena.h"

/* Forks wait from the one to the other, for code that has global locks. Do not call the host in
 * between. Any number of threads may do this at once, and it nests. */
void hl_forks_delay(void);
void hl_forks_allow(void);

/* Until the arena is rewound, a forked child starts by letting go of the resource. */
void hl_forks_disown(HlArena *arena, HlCleanup disown, void *resource);
