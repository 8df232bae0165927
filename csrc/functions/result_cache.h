/* Calls a costly, deterministic function once for each distinct row of arguments, for as long as
 * that saves more time than it takes. One thread uses a cache. */
#pragma once

#include "functions/function.h"

typedef struct HlResultCache HlResultCache;

/* For a call that is being opened. */
HlResultCache *hl_result_cache_new(const HlCall *call);
/* In place of `kernel(call)`. */
HlStatus hl_result_cache_run(HlResultCache *cache, HlCall *call, HlKernel kernel);
