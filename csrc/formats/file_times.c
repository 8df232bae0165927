#include "formats/file_times.h"

#include "types/hybrid_calendar.h"

HlStatus hl_file_times_set_zone(HlFileTimes *times, const char *id, const HlTimeZone *of_session,
                                HlError *err) {
    const HlTimeZone *zone = id[0] ? hl_zone_find_any(hl_string(id)) : of_session;
    if (!zone) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED, "its writer's time zone, %s, is unknown", id);
    }
    times->zone = zone->period_count == 1 && zone->periods[0].offset == 0 ? NULL : zone;
    return HL_OK;
}

static HlTime meant_time(const HlFileTimes *times, HlTime time) {
    const HlTimeZone *zone = times->zone;
    if (times->has_orc_timestamps) {
        time = hl_time_from_orc(
            time, zone ? hl_zone_period(zone, (HlTime){.seconds = HL_ORC_EPOCH})->offset : 0);
    }
    if (zone) {
        time.seconds += (times->has_legacy_zone ? hl_zone_legacy_period(zone, time)
                                                : hl_zone_period(zone, time))
                            ->offset;
    }
    if (times->has_hybrid_timestamps &&
        HL_UNLIKELY(time.seconds < (int64_t)HL_FIRST_GREGORIAN_DAY * HL_SECONDS_PER_DAY)) {
        int64_t days = hl_time_to_days(time);
        time.seconds += (hl_days_from_hybrid(days) - days) * HL_SECONDS_PER_DAY;
    }
    return time;
}

HL_VECTORIZED static bool has_early_day(const int64_t *days, size_t count) {
    int64_t least = 0;
    for (size_t i = 0; i < count; i++) {
        least = days[i] < least ? days[i] : least;
    }
    return least < HL_FIRST_GREGORIAN_DAY;
}

void hl_file_times_apply(const HlFileTimes *times, HlVector *values, size_t count) {
    const HlType *type = values->type;
    for (size_t i = 0; i < type->child_count; i++) {
        hl_file_times_apply(times, &values->children[i],
                            type->layout == HL_LAYOUT_LIST ? values->child_length : count);
    }
    if (type->kind == HL_DATE && times->has_hybrid_dates &&
        has_early_day(values->integers, count)) {
        for (size_t i = 0; i < count; i++) {
            if (hl_bit_get(values->validity, i) && values->integers[i] < HL_FIRST_GREGORIAN_DAY) {
                values->integers[i] = hl_days_from_hybrid(values->integers[i]);
            }
        }
    } else if (type->kind == HL_TIMESTAMP &&
               (times->zone || times->has_hybrid_timestamps || times->has_orc_timestamps)) {
        for (size_t i = 0; i < count; i++) {
            if (hl_bit_get(values->validity, i)) {
                values->times[i] = meant_time(times, values->times[i]);
            }
        }
    }
}
