/* What a process shares with the children that it forks afterwards. The arena frees each. */
#pragma once

#include "base/arena.h"

/* Zeros, which cost nothing until they are touched. Null if the system refuses. */
void *hl_shared_memory_new(HlArena *arena, size_t size);

typedef struct HlSemaphore HlSemaphore;

/* Null if the system refuses. */
HlSemaphore *hl_semaphore_new(HlArena *arena);
void hl_semaphore_post(HlSemaphore *semaphore);
void hl_semaphore_wait(HlSemaphore *semaphore);
/* False after a few milliseconds without a post. */
bool hl_semaphore_wait_briefly(HlSemaphore *semaphore);
