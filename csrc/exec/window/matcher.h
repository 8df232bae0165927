/* The path that a pattern matches from each row in turn. */
#pragma once

#include "exec/window/segment.h"

typedef struct HlMatcher HlMatcher;

/* `columns` are the segment's. */
HlMatcher *hl_matcher_new(const HlSegment *segment, const HlAggregateCall *node,
                          const HlSymbolList *columns);
/* The paths of the next rows, as arrays that are NULL where there is no match. */
HlStatus hl_matcher_run(HlMatcher *matcher, const HlWindowPlace *places, size_t count,
                        HlArena *scratch, HlVector *paths, HlError *err);
