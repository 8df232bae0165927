/* Any aggregate over each row's frame in turn. */
#pragma once

#include "exec/window/segment.h"

typedef struct HlSlider HlSlider;

/* `columns` are the segment's. */
HlStatus hl_slider_new(const HlSegment *segment, const HlAggregateCall *node,
                       const HlSymbolList *columns, HlSlider **slider, HlError *err);
/* The results for the next rows, which last until the next call and borrow from `scratch`. */
HlStatus hl_slider_run(HlSlider *slider, const HlWindowPlace *places, size_t count,
                       HlArena *scratch, HlVector *results, HlError *err);
