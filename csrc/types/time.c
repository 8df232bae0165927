#include "types/time.h"

/* The calendar repeats every era of 400 years. Years are counted from March, which puts the leap
 * day last and makes the months' lengths follow the line 153 / 5. */
enum { DAYS_PER_ERA = 146097, DAYS_FROM_MARCH_0000_TO_1970 = 719468 };

int64_t hl_days_from_civil(HlCivilDate date) {
    int64_t year = date.year - (date.month <= 2);
    int64_t year_of_era = hl_floor_modulo(year, 400);
    int64_t day_of_year = (((153 * ((date.month + 9) % 12)) + 2) / 5) + date.day - 1;
    int64_t day_of_era = (year_of_era * 365) + (year_of_era / 4) - (year_of_era / 100) +
                         day_of_year;
    return (hl_floor_divide(year, 400) * DAYS_PER_ERA) + day_of_era - DAYS_FROM_MARCH_0000_TO_1970;
}

HlCivilDate hl_civil_from_days(int64_t days) {
    int64_t quarter_days = (4 * (days + DAYS_FROM_MARCH_0000_TO_1970)) + 3;
    int64_t century = hl_floor_divide(quarter_days, DAYS_PER_ERA);
    int in_century = (int)(quarter_days - (century * DAYS_PER_ERA)) | 3;
    int day_of_year = in_century % 1461 / 4;
    int month_from_march = ((5 * day_of_year) + 2) / 153;
    int month = ((month_from_march + 2) % 12) + 1;
    return (HlCivilDate){
        .year = (int)((century * 100) + (in_century / 1461) + (month <= 2)),
        .month = month,
        .day = day_of_year - (((153 * month_from_march) + 2) / 5) + 1,
    };
}

int hl_days_in_month(int year, int month) {
    static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return lengths[month - 1] +
           (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

int64_t hl_days_add_months(int64_t days, int64_t months) {
    HlCivilDate date = hl_civil_from_days(days);
    months += ((int64_t)date.year * 12) + date.month - 1;
    date.year = (int)hl_floor_divide(months, 12);
    date.month = (int)hl_floor_modulo(months, 12) + 1;
    date.day = (int)hl_min((size_t)date.day, (size_t)hl_days_in_month(date.year, date.month));
    return hl_days_from_civil(date);
}

HlTime hl_time_from_nanoseconds(HlInt128 nanoseconds) {
    HlTime whole = {.seconds = (int64_t)(nanoseconds / HL_NANOSECONDS_PER_SECOND)};
    return hl_time_add(whole,
                       (HlTime){.nanoseconds = (int64_t)(nanoseconds % HL_NANOSECONDS_PER_SECOND)});
}

HlTime hl_time_add(HlTime left, HlTime right) {
    int64_t nanoseconds = left.nanoseconds + right.nanoseconds;
    return (HlTime){
        .nanoseconds = hl_floor_modulo(nanoseconds, HL_NANOSECONDS_PER_SECOND),
        .seconds = left.seconds + right.seconds +
                   hl_floor_divide(nanoseconds, HL_NANOSECONDS_PER_SECOND),
    };
}

HlTime hl_time_negate(HlTime time) {
    return hl_time_add((HlTime){0}, (HlTime){-time.nanoseconds, -time.seconds});
}
