#include "types/hybrid_calendar.h"

enum {
    JULIAN_DAY_OF_1970 = 2440588,
    MARCH_OF_YEAR_0 =
        -719470, /* In the Julian calendar. Years that start there end in their leap day. */
    DAYS_IN_FOUR_YEARS = 1461,
};

int64_t hl_days_from_hybrid(int64_t days) {
    if (days >= HL_FIRST_GREGORIAN_DAY) {
        return days;
    }
    int64_t quarters = (4 * (days - MARCH_OF_YEAR_0)) + 3;
    int day_of_year = (int)(hl_floor_modulo(quarters, DAYS_IN_FOUR_YEARS) / 4);
    int year = (int)hl_floor_divide(quarters, DAYS_IN_FOUR_YEARS);
    return hl_days_from_civil((HlCivilDate){year, 3, 1}) + day_of_year;
}

int64_t hl_days_to_hybrid(int64_t days) {
    if (days >= HL_FIRST_GREGORIAN_DAY) {
        return days;
    }
    HlCivilDate date = hl_civil_from_days(days);
    int year = date.year - (date.month < 3);
    int64_t day_of_year = days - hl_days_from_civil((HlCivilDate){year, 3, 1});
    return MARCH_OF_YEAR_0 + hl_floor_divide((int64_t)year * DAYS_IN_FOUR_YEARS, 4) + day_of_year;
}

HlTime hl_time_from_int96(const char *bytes) {
    int64_t nanoseconds = 0;
    int32_t julian_day = 0;
    memcpy(&nanoseconds, bytes, sizeof nanoseconds);
    memcpy(&julian_day, bytes + sizeof nanoseconds, sizeof julian_day);
    int64_t days = (int64_t)julian_day - JULIAN_DAY_OF_1970;
    days = HL_UNLIKELY(days < HL_FIRST_GREGORIAN_DAY) ? hl_days_from_hybrid(days) : days;
    return (HlTime){.seconds = (days * HL_SECONDS_PER_DAY) +
                               hl_floor_divide(nanoseconds, HL_NANOSECONDS_PER_SECOND),
                    .nanoseconds = hl_floor_modulo(nanoseconds, HL_NANOSECONDS_PER_SECOND)};
}

void hl_time_to_int96(HlTime time, char *bytes) {
    int64_t nanoseconds =
        (hl_floor_modulo(time.seconds, HL_SECONDS_PER_DAY) * HL_NANOSECONDS_PER_SECOND) +
        time.nanoseconds;
    int32_t julian_day = (int32_t)(hl_days_to_hybrid(hl_time_to_days(time)) + JULIAN_DAY_OF_1970);
    memcpy(bytes, &nanoseconds, sizeof nanoseconds);
    memcpy(bytes + sizeof nanoseconds, &julian_day, sizeof julian_day);
}

/* Java's writer rounds a time before 1970 towards zero, if it has any milliseconds. */
static bool is_rounded_up(HlTime time) { return time.seconds < 0 && time.nanoseconds > 999999; }

HlTime hl_time_from_orc(HlTime stored, int32_t offset) {
    HlInt128 seconds = (HlInt128)stored.seconds + HL_ORC_EPOCH - offset;
    seconds -= is_rounded_up((HlTime){stored.nanoseconds, (int64_t)seconds});
    return hl_time_from_nanoseconds((seconds * HL_NANOSECONDS_PER_SECOND) + stored.nanoseconds);
}

HlTime hl_time_to_orc(HlTime time) {
    /* That would take the last second of 1969 for the first of 1970, as Java's own files do. */
    if (is_rounded_up(time) && ++time.seconds == 0) {
        time.nanoseconds -= HL_NANOSECONDS_PER_SECOND;
    }
    time.seconds -= HL_ORC_EPOCH;
    return time;
}
