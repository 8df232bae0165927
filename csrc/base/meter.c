#include "base/meter.h"

#include "base/thread.h"

/* A clock that does not count the time that this thread has charged to some meter. */
static _Thread_local int64_t charged;

static int64_t uncharged_time(void) { return hl_monotonic_nanoseconds() - charged; }

HlMeter *hl_meter_named(HlMeterList *meters, HlArena *arena, const char *name) {
    if (!meters) {
        return NULL;
    }
    for (size_t i = 0; i < meters->count; i++) {
        if (hl_text_equals(meters->items[i]->name, name)) {
            return meters->items[i];
        }
    }
    HlMeter *meter = HL_NEW(arena, HlMeter);
    meter->name = name;
    HL_APPEND(arena, meters, meter);
    return meter;
}

int64_t hl_meter_start(const HlMeter *meter) { return meter ? uncharged_time() : 0; }

void hl_meter_stop(HlMeter *meter, int64_t start, size_t rows) {
    if (meter) {
        int64_t taken = uncharged_time() - start;
        charged += taken;
        meter->nanoseconds += taken;
        meter->rows += rows;
    }
}

const char *hl_meter_text(const HlMeter *meter, HlArena *arena) {
    size_t hundredths = (size_t)meter->nanoseconds / 10000;
    return hl_arena_printf(arena, "%zu row%s, %zu.%02zu ms", (size_t)meter->rows,
                           meter->rows == 1 ? "" : "s", hundredths / 100, hundredths % 100);
}
