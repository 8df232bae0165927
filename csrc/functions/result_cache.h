/* Calls a costly, deterministic function once for each distinct row of arguments, for as long as
 * that saves more time than it takes. One thread uses a memo. */
#pragma once

#include "functions/function.h"

typedef struct HlMemo HlMemo;

/* For a call that is being opened. */
HlMemo *hl_memo_new(const HlCall *call);
/* In place of `kernel(call)`. */
HlStatus hl_memo_run(HlMemo *memo, HlCall *call, HlKernel kernel);
