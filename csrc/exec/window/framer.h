/* Finds one call's frame for each row in turn. Frames move forward, so that takes linear time. */
#pragma once

#include "exec/window/segment.h"

typedef struct HlFramer HlFramer;

/* `columns` are the segment's. They include the order key if hl_frame_reads_key says so. */
HlFramer *hl_framer_new(const HlSegment *segment, const HlWindow *window, const HlWindowCall *call,
                        const HlSymbolList *columns);
/* Sets the frames of the next rows. */
HlStatus hl_framer_fill(HlFramer *framer, HlWindowPlace *places, size_t count, HlError *err);

/* Whether it is a RANGE with a bound at some distance from the current row's key. */
bool hl_frame_reads_key(HlFrame frame);
