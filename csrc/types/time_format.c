/* Dates, timestamps and intervals as Hive prints them. Each step returns the end of what it wrote.
 */
#include "types/calendar.h"
#include "types/time_scan.h"
#include "types/zone.h"

HL_INLINE char *write_part(char *out, char separator, unsigned value) {
    *out = separator;
    return hl_write_digits(out + 1, value, 2);
}

HL_INLINE char *write_clock(char *out, HlTime time) {
    unsigned second = (unsigned)hl_floor_modulo(time.seconds, HL_SECONDS_PER_DAY);
    return write_part(write_part(write_part(out, ' ', second / 3600), ':', second / 60 % 60), ':',
                      second % 60);
}

/* Without the zeros at its end, but with at least `least` digits. */
static char *write_fraction(char *out, int64_t nanoseconds, size_t least) {
    *out++ = '.';
    char *end = hl_write_digits(out, (uint64_t)nanoseconds, HL_FRACTION_DIGITS);
    while (end > out + least && end[-1] == '0') {
        end--;
    }
    return end;
}

size_t hl_format_date(int64_t days, char *out) {
    HlCivilDate date = hl_date_of_days(days);
    char *next = out;
    if (HL_UNLIKELY(date.year < 0 || date.year > 9999)) {
        *next = date.year < 0 ? '-' : '+';
        next = hl_write_padded(next + 1,
                               (uint64_t)(date.year < 0 ? -(int64_t)date.year : date.year), 4);
    } else {
        next = hl_write_digits(hl_write_digits(next, (unsigned)date.year / 100, 2),
                               (unsigned)date.year % 100, 2);
    }
    return (
        size_t)(write_part(write_part(next, '-', (unsigned)date.month), '-', (unsigned)date.day) -
                out);
}

size_t hl_format_timestamp(HlTime time, char *out) {
    char *end = write_clock(out + hl_format_date(hl_time_to_days(time), out), time);
    return (size_t)((time.nanoseconds ? write_fraction(end, time.nanoseconds, 1) : end) - out);
}

size_t hl_format_zoned_timestamp(HlTime instant, const HlTimeZone *zone, char *out) {
    HlTime local = hl_zone_to_local(zone, instant);
    char *end =
        write_fraction(write_clock(out + hl_format_date(hl_time_to_days(local), out), local),
                       local.nanoseconds, 1);
    *end = ' ';
    return (size_t)(hl_write_string(end + 1, hl_string(zone->id)) - out);
}

size_t hl_format_interval_months(int64_t months, char *out) {
    char *next = hl_write_string(out, (HlString){"-", months < 0});
    uint64_t size = (uint64_t)(months < 0 ? -months : months);
    next = hl_write_padded(next, size / 12, 1);
    *next = '-';
    return (size_t)(hl_write_padded(next + 1, size % 12, 1) - out);
}

size_t hl_format_interval_time(HlTime time, char *out) {
    char *next = hl_write_string(out, (HlString){"-", time.seconds < 0});
    time = time.seconds < 0 ? hl_time_negate(time) : time;
    next = write_clock(hl_write_padded(next, (uint64_t)hl_time_to_days(time), 1), time);
    return (size_t)(write_fraction(next, time.nanoseconds, HL_FRACTION_DIGITS) - out);
}
