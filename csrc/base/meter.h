/* Rows and time, for EXPLAIN ANALYZE. Any thread may add to a meter. */
#pragma once

#include <stdatomic.h>

#include "base/string.h"

typedef struct HlMeter {
    const char *name; /* A function's; an operator's meter has none. */
    _Atomic uint64_t rows;
    _Atomic int64_t nanoseconds;
} HlMeter;

typedef HL_LIST(HlMeter *) HlMeterList;

/* The list's meter of that name, which is added if it is not there. Null if the list is. */
HlMeter *hl_meter_named(HlMeterList *meters, HlArena *arena, const char *name);

/* These do nothing if the meter is null. Readings nest, and a meter is not charged for the time
 * that those inside its own have taken. */
int64_t hl_meter_start(const HlMeter *meter);
void hl_meter_stop(HlMeter *meter, int64_t start, size_t rows);

/* "3 rows, 0.25 ms". */
const char *hl_meter_text(const HlMeter *meter, HlArena *arena);
