/* Room to recurse. The host's thread may have a far smaller stack than the engine's own threads. */
#pragma once

#include "base/error.h"

enum { HL_WORKER_STACK_SIZE = 8 << 20 };

/* The bytes that recursion may still take. A reserve is left for what the innermost level calls. */
size_t hl_stack_spare(void);
/* Fails unless there are `size` such bytes. */
HlStatus hl_stack_check(size_t size, HlError *err);
