/* The fields of a date or a time, by the proleptic Gregorian calendar.
 * Most of this is inline, so that a caller pays only for the fields that it reads. */
#pragma once

#include "types/time.h"

/* The calendar repeats every era of 400 years. Years are counted here from March, which puts the
 * leap day last and makes the months' lengths follow a line. Counting from an era long ago keeps
 * every division unsigned. */
enum { HL_DAYS_PER_ERA = 146097, HL_DAYS_FROM_MARCH_0000_TO_1970 = 719468 };
#define HL_ERAS_BEFORE_0000 ((uint64_t)1 << 32)

HL_INLINE int64_t hl_days_of_date(HlCivilDate date) {
    uint64_t year = (uint64_t)date.year + (400 * HL_ERAS_BEFORE_0000) - (date.month <= 2);
    unsigned month = (unsigned)(date.month <= 2 ? date.month + 9 : date.month - 3);
    uint64_t days = (year * 1461 / 4) - (year / 100) + (year / 400) + (((153 * month) + 2) / 5);
    return (int64_t)(days - (HL_DAYS_PER_ERA * HL_ERAS_BEFORE_0000)) + date.day - 1 -
           HL_DAYS_FROM_MARCH_0000_TO_1970;
}

HL_INLINE HlCivilDate hl_date_of_days(int64_t days) {
    uint64_t quarter_days = (4 * ((uint64_t)days + HL_DAYS_FROM_MARCH_0000_TO_1970 +
                                  (HL_DAYS_PER_ERA * HL_ERAS_BEFORE_0000))) +
                            3;
    uint64_t century = quarter_days / HL_DAYS_PER_ERA;
    unsigned in_century = (unsigned)(quarter_days % HL_DAYS_PER_ERA) | 3;
    unsigned day_of_year = in_century % 1461 / 4;
    unsigned month = ((5 * day_of_year) + 2) / 153;
    bool is_next_year = month >= 10;
    return (HlCivilDate){
        .year = (int)((century * 100) + (in_century / 1461) + is_next_year -
                      (400 * HL_ERAS_BEFORE_0000)),
        .month = (int)(is_next_year ? month - 9 : month + 3),
        .day = (int)(day_of_year - (((153 * month) + 2) / 5) + 1),
    };
}

HL_INLINE int hl_days_in_month(int year, int month) {
    static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return lengths[month - 1] +
           (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

/* From 0 for Sunday to 6 for Saturday. */
HL_INLINE int hl_weekday(int64_t days) { return (int)hl_floor_modulo(days + 4, 7); }

HL_INLINE bool hl_date_is_valid(HlCivilDate date) {
    return date.month >= 1 && date.month <= 12 && date.day >= 1 &&
           (date.day <= 28 || date.day <= hl_days_in_month(date.year, date.month));
}

/* The same day of another month, or that month's last. */
int64_t hl_days_add_months(int64_t days, int64_t months);

/* ---- Weeks ---- */

typedef struct HlWeekRule {
    int first_weekday; /* As hl_weekday counts. */
    int least_days;    /* Of a year or a month that its first week must have. */
} HlWeekRule;

#define HL_ISO_WEEKS ((HlWeekRule){1, 4})
#define HL_AMERICAN_WEEKS ((HlWeekRule){0, 1})

HL_INLINE int64_t hl_week_start(int64_t days, HlWeekRule rule) {
    return days - hl_weekday(days - rule.first_weekday);
}

/* The day on which week 1 begins, of the year or month that begins on `first_day`. */
HL_INLINE int64_t hl_first_week_start(int64_t first_day, HlWeekRule rule) {
    return hl_week_start(first_day + rule.least_days - 1, rule);
}

typedef struct HlWeek {
    int year; /* Differs from the calendar's for a few days round New Year. */
    int number;
} HlWeek;

HL_INLINE HlWeek hl_week_of_days(int64_t days, HlWeekRule rule) {
    int64_t deciding_day = hl_week_start(days, rule) + 7 - rule.least_days;
    int year = hl_date_of_days(deciding_day).year;
    return (HlWeek){year,
                    (int)((deciding_day - hl_days_of_date((HlCivilDate){year, 1, 1})) / 7) + 1};
}

/* ---- Fields ---- */

typedef enum HlTimeField {
    HL_FIELD_ERA, /* 1 from the year 1 on, and 0 before. */
    HL_FIELD_YEAR,
    HL_FIELD_YEAR_OF_ERA,
    HL_FIELD_QUARTER,
    HL_FIELD_MONTH,
    HL_FIELD_DAY,
    HL_FIELD_DAY_OF_YEAR,
    HL_FIELD_WEEKDAY, /* From 1 for Sunday. This and the next three go by American weeks. */
    HL_FIELD_WEEK_YEAR,
    HL_FIELD_WEEK,
    HL_FIELD_WEEK_OF_MONTH,
    HL_FIELD_ISO_WEEKDAY, /* From 1 for Monday. */
    HL_FIELD_ISO_WEEK_YEAR,
    HL_FIELD_ISO_WEEK,
    HL_FIELD_ALIGNED_WEEK, /* This and the next two go by weeks that begin on the 1st. */
    HL_FIELD_ALIGNED_WEEK_OF_MONTH,
    HL_FIELD_ALIGNED_WEEKDAY,
    HL_FIELD_MODIFIED_JULIAN_DAY,
    HL_FIELD_HALF_DAY, /* The first of the fields of a time of day. 0 before noon, and 1 after. */
    HL_FIELD_HOUR,
    HL_FIELD_HOUR_FROM_1,
    HL_FIELD_HOUR_OF_HALF,
    HL_FIELD_HOUR_OF_HALF_FROM_1,
    HL_FIELD_MINUTE,
    HL_FIELD_SECOND,
    HL_FIELD_MILLISECOND,
    HL_FIELD_NANOSECOND,
    HL_FIELD_SECOND_OF_DAY,
    HL_FIELD_MILLISECOND_OF_DAY,
    HL_FIELD_NANOSECOND_OF_DAY,
    HL_FIELD_COUNT,
} HlTimeField;

enum { HL_MODIFIED_JULIAN_DAY_OF_1970 = 40587 };

typedef struct HlTimeParts {
    int64_t days;
    HlCivilDate date;
    unsigned second_of_day;
    unsigned nanosecond;
} HlTimeParts;

HL_INLINE HlTimeParts hl_time_parts(HlTime time) {
    int64_t days = hl_time_to_days(time);
    return (HlTimeParts){days, hl_date_of_days(days),
                         (unsigned)hl_floor_modulo(time.seconds, HL_SECONDS_PER_DAY),
                         (unsigned)time.nanoseconds};
}

HL_INLINE int64_t hl_day_of_year(const HlTimeParts *parts) {
    return parts->days - hl_days_of_date((HlCivilDate){parts->date.year, 1, 1}) + 1;
}

HL_INLINE int64_t hl_date_field(const HlTimeParts *parts, HlTimeField field) {
    int64_t days = parts->days;
    HlCivilDate date = parts->date;
    switch (field) {
    case HL_FIELD_ERA:
        return date.year > 0;
    case HL_FIELD_YEAR:
        return date.year;
    case HL_FIELD_YEAR_OF_ERA:
        return date.year > 0 ? date.year : 1 - (int64_t)date.year;
    case HL_FIELD_QUARTER:
        return (date.month + 2) / 3;
    case HL_FIELD_MONTH:
        return date.month;
    case HL_FIELD_DAY:
        return date.day;
    case HL_FIELD_DAY_OF_YEAR:
        return hl_day_of_year(parts);
    case HL_FIELD_WEEKDAY:
        return hl_weekday(days) + 1;
    case HL_FIELD_WEEK_YEAR:
        return hl_week_of_days(days, HL_AMERICAN_WEEKS).year;
    case HL_FIELD_WEEK:
        return hl_week_of_days(days, HL_AMERICAN_WEEKS).number;
    case HL_FIELD_WEEK_OF_MONTH:
        return ((days - hl_first_week_start(days - date.day + 1, HL_AMERICAN_WEEKS)) / 7) + 1;
    case HL_FIELD_ISO_WEEKDAY:
        return hl_weekday(days - 1) + 1;
    case HL_FIELD_ISO_WEEK_YEAR:
        return hl_week_of_days(days, HL_ISO_WEEKS).year;
    case HL_FIELD_ISO_WEEK:
        return hl_week_of_days(days, HL_ISO_WEEKS).number;
    case HL_FIELD_ALIGNED_WEEK:
        return (hl_day_of_year(parts) + 6) / 7;
    case HL_FIELD_ALIGNED_WEEK_OF_MONTH:
        return (date.day + 6) / 7;
    case HL_FIELD_ALIGNED_WEEKDAY:
        return ((date.day - 1) % 7) + 1;
    default:
        return days + HL_MODIFIED_JULIAN_DAY_OF_1970;
    }
}

HL_INLINE int64_t hl_time_field(const HlTimeParts *parts, HlTimeField field) {
    unsigned second = parts->second_of_day;
    switch (field) {
    case HL_FIELD_HALF_DAY:
        return second / 3600 / 12;
    case HL_FIELD_HOUR:
        return second / 3600;
    case HL_FIELD_HOUR_FROM_1:
        return (((second / 3600) + 23) % 24) + 1;
    case HL_FIELD_HOUR_OF_HALF:
        return second / 3600 % 12;
    case HL_FIELD_HOUR_OF_HALF_FROM_1:
        return (((second / 3600) + 11) % 12) + 1;
    case HL_FIELD_MINUTE:
        return second / 60 % 60;
    case HL_FIELD_SECOND:
        return second % 60;
    case HL_FIELD_MILLISECOND:
        return parts->nanosecond / 1000000;
    case HL_FIELD_NANOSECOND:
        return parts->nanosecond;
    case HL_FIELD_SECOND_OF_DAY:
        return second;
    case HL_FIELD_MILLISECOND_OF_DAY:
        return (second * 1000) + (parts->nanosecond / 1000000);
    case HL_FIELD_NANOSECOND_OF_DAY:
        return ((int64_t)second * HL_NANOSECONDS_PER_SECOND) + parts->nanosecond;
    default:
        return hl_date_field(parts, field);
    }
}

/* ---- Names, in English ---- */

typedef enum HlNameStyle { HL_NAME_SHORT, HL_NAME_FULL, HL_NAME_NARROW } HlNameStyle;

/* Of an era, a quarter, a month, a WEEKDAY or a half day. Empty if it has no such value. */
HlString hl_time_field_name(HlTimeField field, int64_t value, HlNameStyle style);
/* Takes such a name, in any case, off the front of the text. */
bool hl_take_time_field_name(HlString *text, HlTimeField field, HlNameStyle style, int64_t *value);
