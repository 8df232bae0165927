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
    return dividend - (hl_floor_divide(dividend, divisor) * divisor);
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
HlTime hl_time_add(HlTime left, HlTime right);
HlTime hl_time_negate(HlTime time);

bool hl_parse_date(HlString text, int64_t *days);
bool hl_parse_timestamp(HlString text, HlTime *time);
/* "1-2" and "1 02:03:04.5". */
bool hl_parse_interval_months(HlString text, int64_t *months);
bool hl_parse_interval_time(HlString text, HlTime *time);

size_t hl_format_date(int64_t days, char *out);
size_t hl_format_timestamp(HlTime time, char *out);
size_t hl_format_interval_months(int64_t months, char *out);
size_t hl_format_interval_time(HlTime time, char *out);
