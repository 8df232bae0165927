/* Shares a deterministic function's rows with forked copies of this process, for languages whose
 * interpreter runs on one core.
 *
 * Workers start once the function has run long enough to repay them, and are killed with the
 * statement. The statement never depends on them: if one fails, dies or hangs, they are all stopped
 * and the caller runs the batch itself, so answers and errors are the same with or without them. */
#pragma once

#include "functions/function.h"

typedef struct HlWorkers HlWorkers;

/* For a call that is being opened. Null if the statement has one thread. `fork_host` is as fork(),
 * and may refuse with -1. */
HlWorkers *hl_workers_new(const HlCall *call, int (*fork_host)(HlCall *call));
/* Either does the work of `kernel(call)`, or leaves `*is_done` false and the call as it was. */
HlStatus hl_workers_try(HlWorkers *workers, HlCall *call, HlKernel kernel, bool *is_done);
