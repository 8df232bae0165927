#include "formats/file_times.h"

#include "types/hybrid_calendar.h"

#define START_OF_1900 (-2208988800LL)
#define JANUARY_2037 2115590400LL

static HlTime on_local_clock(const HlFileTimes *times, HlTime instant) {
    if (!times->has_legacy_zone || instant.seconds >= START_OF_1900) {
        return hl_zone_to_local(times->zone, instant);
    }
    /* Before 1900, those rules use today's standard offset. */
    int32_t january = hl_zone_period(times->zone, (HlTime){.seconds = JANUARY_2037})->offset;
    int32_t july = hl_zone_period(times->zone,
                                  (HlTime){.seconds = JANUARY_2037 + (181LL * HL_SECONDS_PER_DAY)})
                       ->offset;
    instant.seconds += january < july ? january : july;
    return instant;
}

static HlTime meant_time(const HlFileTimes *times, HlTime time) {
    if (times->zone) {
        time = on_local_clock(times, time);
    }
    if (times->has_hybrid_timestamps &&
        HL_UNLIKELY(time.seconds < (int64_t)HL_FIRST_GREGORIAN_DAY * HL_SECONDS_PER_DAY)) {
        int64_t days = hl_time_to_days(time);
        time.seconds += (hl_days_from_hybrid(days) - days) * HL_SECONDS_PER_DAY;
    }
    return time;
}

void hl_file_times_apply(const HlFileTimes *times, HlVector *values, size_t count) {
    const HlType *type = values->type;
    for (size_t i = 0; i < type->child_count; i++) {
        hl_file_times_apply(times, &values->children[i],
                            type->layout == HL_LAYOUT_LIST ? values->child_length : count);
    }
    if (type->kind == HL_DATE && times->has_hybrid_dates) {
        for (size_t i = 0; i < count; i++) {
            if (hl_bit_get(values->validity, i) && values->integers[i] < HL_FIRST_GREGORIAN_DAY) {
                values->integers[i] = hl_days_from_hybrid(values->integers[i]);
            }
        }
    } else if (type->kind == HL_TIMESTAMP && (times->zone || times->has_hybrid_timestamps)) {
        for (size_t i = 0; i < count; i++) {
            if (hl_bit_get(values->validity, i)) {
                values->times[i] = meant_time(times, values->times[i]);
            }
        }
    }
}
