#include "types/java_fields.h"
#include "types/hybrid_calendar.h"

enum { MAX_YEAR = 999999999 };

/* Removes a field, so that those left at the end are the ones to check against the result. */
HL_INLINE int64_t take(HlJavaFields *fields, HlTimeField field, int64_t fallback) {
    int64_t value = hl_fields_have(fields, field) ? fields->values[field] : fallback;
    fields->present &= ~((uint64_t)1 << field);
    return value;
}

HL_INLINE bool is_within(int64_t value, int64_t least, int64_t most) {
    return value >= least && value <= most;
}

/* The month may lie outside the year. */
static int64_t month_start(int64_t year, int64_t month) {
    return hl_days_of_date((HlCivilDate){(int)(year + hl_floor_divide(month - 1, 12)),
                                         (int)hl_floor_modulo(month - 1, 12) + 1, 1});
}

static int64_t day_in_week(int64_t first_day, int64_t week, int64_t weekday) {
    return hl_first_week_start(first_day, HL_AMERICAN_WEEKS) + (7 * (week - 1)) + weekday - 1;
}

/* ---- java.time ---- */

static bool resolve_year(HlJavaFields *fields, HlJavaDialect dialect, int64_t *year) {
    if (hl_fields_have(fields, HL_FIELD_YEAR)) {
        *year = take(fields, HL_FIELD_YEAR, 0);
        return true;
    }
    if (!hl_fields_have(fields, HL_FIELD_YEAR_OF_ERA) ||
        (dialect == HL_JAVA_STRICT && !hl_fields_have(fields, HL_FIELD_ERA))) {
        return false;
    }
    int64_t of_era = take(fields, HL_FIELD_YEAR_OF_ERA, 0);
    *year = take(fields, HL_FIELD_ERA, 1) ? of_era : 1 - of_era;
    return of_era > 0 || dialect == HL_JAVA_LENIENT;
}

static bool resolve_day_of_month(HlJavaFields *fields, HlJavaDialect dialect, int64_t year,
                                 int64_t *days) {
    int64_t month = take(fields, HL_FIELD_MONTH, 0);
    int64_t day = take(fields, HL_FIELD_DAY, 0);
    if (dialect != HL_JAVA_LENIENT) {
        if (!is_within(month, 1, 12) || !is_within(day, 1, 31)) {
            return false;
        }
        int length = hl_days_in_month((int)year, (int)month);
        if (day > length && dialect == HL_JAVA_STRICT) {
            return false;
        }
        day = day > length ? length : day;
    }
    *days = month_start(year, month) + day - 1;
    return true;
}

/* Fields that may overflow their range stay, to be checked against the result. */
static bool resolve_date(HlJavaFields *fields, HlJavaDialect dialect, int64_t *days) {
    const int64_t *values = fields->values;
    bool is_lenient = dialect == HL_JAVA_LENIENT;
    if (hl_fields_have(fields, HL_FIELD_MODIFIED_JULIAN_DAY)) {
        *days = take(fields, HL_FIELD_MODIFIED_JULIAN_DAY, 0) - HL_MODIFIED_JULIAN_DAY_OF_1970;
        return true;
    }
    bool has_weekday = hl_fields_have(fields, HL_FIELD_WEEKDAY);
    if (has_weekday && hl_fields_have(fields, HL_FIELD_WEEK_YEAR) &&
        hl_fields_have(fields, HL_FIELD_WEEK)) {
        int64_t week_year = take(fields, HL_FIELD_WEEK_YEAR, 0);
        int64_t week = take(fields, HL_FIELD_WEEK, 0);
        *days = day_in_week(month_start(week_year, 1), week, values[HL_FIELD_WEEKDAY]);
        bool is_past_end = !is_lenient &&
                           hl_week_of_days(*days, HL_AMERICAN_WEEKS).year != week_year;
        *days -= is_past_end ? 7 : 0;
        return is_lenient ||
               (is_within(week, 1, 53) && !(is_past_end && dialect == HL_JAVA_STRICT));
    }
    int64_t year = 0;
    if (!resolve_year(fields, dialect, &year)) {
        return false;
    }
    bool has_month = hl_fields_have(fields, HL_FIELD_MONTH);
    if (has_month && hl_fields_have(fields, HL_FIELD_DAY)) {
        return resolve_day_of_month(fields, dialect, year, days);
    }
    if (hl_fields_have(fields, HL_FIELD_DAY_OF_YEAR)) {
        int64_t day = take(fields, HL_FIELD_DAY_OF_YEAR, 0);
        *days = month_start(year, 1) + day - 1;
        return is_lenient || (day > 0 && *days < month_start(year + 1, 1));
    }
    if (has_month && has_weekday && hl_fields_have(fields, HL_FIELD_WEEK_OF_MONTH)) {
        int64_t month = take(fields, HL_FIELD_MONTH, 0);
        int64_t week = take(fields, HL_FIELD_WEEK_OF_MONTH, 0);
        *days = day_in_week(month_start(year, month), week, values[HL_FIELD_WEEKDAY]);
        return is_lenient || (is_within(month, 1, 12) && is_within(week, 1, 6));
    }
    return false;
}

/* Sets the hour of the day from its other forms. One of a half day is lost without its half. */
static bool resolve_hour(HlJavaFields *fields, HlJavaDialect dialect) {
    int64_t least = dialect == HL_JAVA_STRICT;
    bool is_valid = true;
    if (hl_fields_have(fields, HL_FIELD_HOUR_FROM_1) && !hl_fields_have(fields, HL_FIELD_HOUR)) {
        int64_t hour = take(fields, HL_FIELD_HOUR_FROM_1, 0);
        is_valid &= is_within(hour, least, 24);
        hl_fields_set(fields, HL_FIELD_HOUR, hour == 24 ? 0 : hour);
    }
    if (hl_fields_have(fields, HL_FIELD_HOUR_OF_HALF_FROM_1)) {
        int64_t hour = take(fields, HL_FIELD_HOUR_OF_HALF_FROM_1, 0);
        is_valid &= is_within(hour, least, 12);
        hl_fields_set(fields, HL_FIELD_HOUR_OF_HALF, hour == 12 ? 0 : hour);
    }
    if (hl_fields_have(fields, HL_FIELD_HALF_DAY) &&
        hl_fields_have(fields, HL_FIELD_HOUR_OF_HALF) && !hl_fields_have(fields, HL_FIELD_HOUR)) {
        int64_t hour = take(fields, HL_FIELD_HOUR_OF_HALF, 0);
        is_valid &= is_within(hour, 0, 11);
        hl_fields_set(fields, HL_FIELD_HOUR, (12 * take(fields, HL_FIELD_HALF_DAY, 0)) + hour);
    }
    return is_valid || dialect == HL_JAVA_LENIENT;
}

static bool resolve_time(HlJavaFields *fields, HlJavaDialect dialect, HlTime *time) {
    bool is_lenient = dialect == HL_JAVA_LENIENT;
    if (hl_fields_have(fields, HL_FIELD_NANOSECOND_OF_DAY) ||
        hl_fields_have(fields, HL_FIELD_MILLISECOND_OF_DAY)) {
        *time =
            hl_time_from_nanoseconds(take(fields, HL_FIELD_NANOSECOND_OF_DAY,
                                          take(fields, HL_FIELD_MILLISECOND_OF_DAY, 0) * 1000000));
        return is_lenient || time->seconds < HL_SECONDS_PER_DAY;
    }
    if (!resolve_hour(fields, dialect)) {
        return false;
    }
    bool has_minute = hl_fields_have(fields, HL_FIELD_MINUTE);
    bool has_second = hl_fields_have(fields, HL_FIELD_SECOND);
    if (!hl_fields_have(fields, HL_FIELD_HOUR) || (has_second && !has_minute) ||
        (hl_fields_have(fields, HL_FIELD_NANOSECOND) && !has_second)) {
        *time = (HlTime){0};
        fields->zone.region = fields->default_zone;
        fields->present &= ((uint64_t)1 << HL_FIELD_HALF_DAY) - 1;
        return true;
    }
    int64_t hour = take(fields, HL_FIELD_HOUR, 0);
    int64_t minute = take(fields, HL_FIELD_MINUTE, 0);
    int64_t second = take(fields, HL_FIELD_SECOND, 0);
    *time = (HlTime){take(fields, HL_FIELD_NANOSECOND, 0), (hour * 3600) + (minute * 60) + second};
    if (is_lenient) {
        *time = hl_time_add(*time, (HlTime){0});
        return true;
    }
    bool is_end_of_day = dialect == HL_JAVA_SMART && hour == 24 && !minute && !second &&
                         !time->nanoseconds;
    return is_end_of_day ||
           (is_within(hour, 0, 23) && is_within(minute, 0, 59) && is_within(second, 0, 59) &&
            time->nanoseconds < HL_NANOSECONDS_PER_SECOND);
}

bool hl_java_fields_resolve(HlJavaFields *fields, HlJavaDialect dialect, HlTime *local) {
    for (uint64_t left = fields->present & ~((uint64_t)1 << HL_FIELD_NANOSECOND_OF_DAY); left;
         left &= left - 1) {
        if (!is_within(fields->values[__builtin_ctzll(left)], -MAX_YEAR, MAX_YEAR)) {
            return false;
        }
    }
    int64_t days = 0;
    if (!resolve_date(fields, dialect, &days) || !resolve_time(fields, dialect, local)) {
        return false;
    }
    for (uint64_t left = fields->present; left; left &= left - 1) {
        HlTimeField field = (HlTimeField)__builtin_ctzll(left);
        HlTimeParts parts =
            hl_time_parts(field < HL_FIELD_HALF_DAY ? hl_time_from_days(days) : *local);
        if (hl_time_field(&parts, field) != fields->values[field]) {
            return false;
        }
    }
    local->seconds += days * HL_SECONDS_PER_DAY;
    return true;
}

/* ---- GregorianCalendar ---- */

static int64_t simple_date(HlJavaFields *fields) {
    bool has_week_year = hl_fields_have(fields, HL_FIELD_WEEK_YEAR) &&
                         !hl_fields_have(fields, HL_FIELD_YEAR_OF_ERA);
    int64_t year = take(fields, has_week_year ? HL_FIELD_WEEK_YEAR : HL_FIELD_YEAR_OF_ERA, 1970);
    year = take(fields, HL_FIELD_ERA, 1) ? year : 1 - year;
    bool has_weekday = hl_fields_have(fields, HL_FIELD_WEEKDAY) ||
                       hl_fields_have(fields, HL_FIELD_ISO_WEEKDAY);
    int64_t weekday = take(fields, HL_FIELD_WEEKDAY,
                           hl_floor_modulo(take(fields, HL_FIELD_ISO_WEEKDAY, 0), 7) + 1);
    if (has_week_year ||
        (hl_fields_have(fields, HL_FIELD_WEEK) && !hl_fields_have(fields, HL_FIELD_DAY))) {
        return day_in_week(month_start(year, 1), take(fields, HL_FIELD_WEEK, 1), weekday);
    }
    if (hl_fields_have(fields, HL_FIELD_DAY_OF_YEAR)) {
        return hl_days_to_hybrid(month_start(year, 1)) + take(fields, HL_FIELD_DAY_OF_YEAR, 1) - 1;
    }
    int64_t first = month_start(year, take(fields, HL_FIELD_MONTH, 1));
    if (hl_fields_have(fields, HL_FIELD_DAY)) {
        return hl_days_to_hybrid(first + take(fields, HL_FIELD_DAY, 1) - 1);
    }
    first = hl_days_to_hybrid(first);
    if (hl_fields_have(fields, HL_FIELD_WEEK_OF_MONTH)) {
        return day_in_week(first, take(fields, HL_FIELD_WEEK_OF_MONTH, 1), weekday);
    }
    if (has_weekday || hl_fields_have(fields, HL_FIELD_ALIGNED_WEEK_OF_MONTH)) {
        return first + hl_floor_modulo(weekday - 1 - hl_weekday(first), 7) +
               (7 * (take(fields, HL_FIELD_ALIGNED_WEEK_OF_MONTH, 1) - 1));
    }
    return first;
}

HlTime hl_java_fields_resolve_simply(HlJavaFields *fields) {
    int64_t hour = take(fields, HL_FIELD_HOUR_OF_HALF_FROM_1, 0);
    hour = take(fields, HL_FIELD_HOUR_OF_HALF, hour == 12 ? 0 : hour) +
           (12 * take(fields, HL_FIELD_HALF_DAY, 0));
    hour = take(fields, HL_FIELD_HOUR_FROM_1, hour);
    hour = take(fields, HL_FIELD_HOUR, hour == 24 ? 0 : hour);
    HlTime time = {take(fields, HL_FIELD_MILLISECOND, 0) * 1000000,
                   (hour * 3600) + (take(fields, HL_FIELD_MINUTE, 0) * 60) +
                       take(fields, HL_FIELD_SECOND, 0)};
    time = hl_time_add(hl_time_from_days(simple_date(fields)), time);
    return fields->zone.region ? hl_zone_to_legacy_instant(fields->zone.region, time)
                               : hl_zone_mention_to_instant(fields->zone, time);
}
