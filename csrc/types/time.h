/* Dates, timestamps and intervals, and their text. Their fields are in calendar.h. */
#pragma once

#include "types/decimal.h"

enum {
    HL_SECONDS_PER_DAY = 86400,
    HL_NANOSECONDS_PER_SECOND = 1000000000,
};

HL_INLINE int64_t hl_floor_divide(int64_t dividend, int64_t divisor) {
    return (dividend / divisor) - (dividend % divisor < 0);
}

HL_INLINE int64_t hl_floor_modulo(int64_t dividend, int64_t divisor) {
    return (dividend % divisor) + (divisor & ((dividend % divisor) >> 63));
}

HL_INLINE HlTime hl_time_from_days(int64_t days) {
    return (HlTime){.seconds = days * HL_SECONDS_PER_DAY};
}
HL_INLINE int64_t hl_time_to_days(HlTime time) {
    return hl_floor_divide(time.seconds, HL_SECONDS_PER_DAY);
}

HL_INLINE HlInt128 hl_time_to_nanoseconds(HlTime time) {
    return ((HlInt128)time.seconds * HL_NANOSECONDS_PER_SECOND) + time.nanoseconds;
}
HlTime hl_time_from_nanoseconds(HlInt128 nanoseconds);

/* Rounded down. This and the next two wrap where they overflow. */
HL_INLINE int64_t hl_time_to_milliseconds(HlTime time) {
    return (int64_t)(((uint64_t)time.seconds * 1000) + ((uint64_t)time.nanoseconds / 1000000));
}

/* The nanoseconds may be out of range; those of the sum are not. */
HL_INLINE HlTime hl_time_add(HlTime left, HlTime right) {
    int64_t nanoseconds = left.nanoseconds + right.nanoseconds;
    uint64_t carry = (uint64_t)hl_floor_divide(nanoseconds, HL_NANOSECONDS_PER_SECOND);
    return (HlTime){hl_floor_modulo(nanoseconds, HL_NANOSECONDS_PER_SECOND),
                    (int64_t)((uint64_t)left.seconds + (uint64_t)right.seconds + carry)};
}

HL_INLINE HlTime hl_time_negate(HlTime time) {
    return hl_time_add((HlTime){0},
                       (HlTime){-time.nanoseconds, (int64_t)(0 - (uint64_t)time.seconds)});
}

/* As literals and files are read: a date and then anything but a digit; a date and a time. */
bool hl_parse_date(HlString text, int64_t *days);
bool hl_parse_timestamp(HlString text, HlTime *time);
/* As CAST reads them, which makes what it can of a date, a time of day, or both and a zone. */
bool hl_parse_any_date(HlString text, int64_t *days);
bool hl_parse_any_timestamp(HlString text, HlTime *time);
/* A date, perhaps a time, and a zone. Without one it is in `zone`, or if that is null, not valid.
 */
bool hl_parse_zoned_timestamp(HlString text, bool is_cast, const HlTimeZone *zone, HlTime *instant);
/* "1-2" and "1 02:03:04.5". */
bool hl_parse_interval_months(HlString text, int64_t *months);
bool hl_parse_interval_time(HlString text, HlTime *time);

size_t hl_format_date(int64_t days, char *out);
size_t hl_format_timestamp(HlTime time, char *out);
size_t hl_format_zoned_timestamp(HlTime instant, const HlTimeZone *zone, char *out);
size_t hl_format_interval_months(int64_t months, char *out);
size_t hl_format_interval_time(HlTime time, char *out);
