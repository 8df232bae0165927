/* For a join that bounds a value from both sides, as `ip BETWEEN r.first AND r.last` does, and has
 * many right rows to a key. Those are sorted by one bound, and a left row is paired only with the
 * band of them that it might match. The conditions are still tried on each pair. */
#pragma once

#include "exec/join/join.h"

typedef struct HlBandFinder HlBandFinder;

/* Sets the linked join's `bands`, if they would help. */
HlStatus hl_join_sort_bands(HlHashJoin *join, HlExecution *execution, HlError *err);

/* For one task. */
HlStatus hl_band_finder_new(const HlHashJoin *join, HlArena *arena, HlBandFinder **finder,
                            HlError *err);
/* Narrows each left row's candidates, which are all of its key's rows. */
HlStatus hl_band_finder_narrow(const HlBandFinder *finder, const HlBatch *left, HlArena *scratch,
                               HlJoinCandidates *candidates, HlError *err);
