/* The numbers that files mostly hold: up to sixteen bytes of digits, perhaps with a minus sign and
 * a point. They are read many at a time, and whatever else a text is, the general parsers judge. */
#pragma once

#include "base/string.h"

enum {
    HL_SHORT_NUMBER_PADDING = 8, /* How far past its end a text may be read. */
    HL_SHORT_NUMBER_COUNT = 64,
};

typedef struct HlShortNumbers {
    int64_t unscaled[HL_SHORT_NUMBER_COUNT];
    int64_t scales[HL_SHORT_NUMBER_COUNT]; /* At most 15. */
} HlShortNumbers;

/* Gives a bit for each text that is such a number, with at most `most_scale` digits after its point
 * and `most_whole` before it. A negative zero is not one. */
uint64_t hl_read_short_numbers(const HlString *texts, size_t count, size_t most_whole,
                               size_t most_scale, HlShortNumbers *numbers);
