/* Hive's rules for reading dates, timestamps and intervals. */
#include <time.h>

#include "base/hash.h"
#include "types/time_scan.h"
#include "types/zone_names.h"

enum {
    MAX_DATE_YEAR_DIGITS = 4,
    MAX_YEAR_DIGITS = 9,
    DATE_LENGTH = sizeof "2024-01-05" - 1,
    CLOCK_LENGTH = sizeof "10:20:30" - 1
};

/* Reads eight bytes of the shape 12:34:56 at once, which is how nearly all text has them. */
HL_INLINE bool read_three_pairs(const char *text, char separator, int pairs[3]) {
    const char shape[] = {'0', '0', separator, '0', '0', separator, '0', '0'};
    uint64_t digits = hl_load_word(text) ^ hl_load_word(shape);
    /* Adding the slack takes a byte past 15 unless it is a digit, or the separator. */
    if ((digits | (digits + hl_load_word("\6\6\17\6\6\17\6\6"))) & 0xF0F0F0F0F0F0F0F0) {
        return false;
    }
    digits = (digits * 10) + (digits >> 8);
    for (int i = 0; i < 3; i++) {
        pairs[i] = (uint8_t)(digits >> (24 * i));
    }
    return true;
}

/* 2024-01-05, with every digit. */
HL_INLINE bool take_full_date(HlString *text, HlCivilDate *date) {
    int pairs[3];
    const char *bytes = text->data;
    if (text->length < DATE_LENGTH || !hl_is_digit(bytes[0]) || !hl_is_digit(bytes[1]) ||
        !read_three_pairs(bytes + 2, '-', pairs)) {
        return false;
    }
    *date = (HlCivilDate){((bytes[0] - '0') * 1000) + ((bytes[1] - '0') * 100) + pairs[0], pairs[1],
                          pairs[2]};
    *text = hl_string_skip(*text, DATE_LENGTH);
    return true;
}

HL_INLINE bool take_full_clock(HlString *text, int clock[3]) {
    bool is_valid = text->length >= CLOCK_LENGTH && read_three_pairs(text->data, ':', clock);
    *text = hl_string_skip(*text, is_valid ? CLOCK_LENGTH : 0);
    return is_valid;
}

/* Three numbers, of which the last two have one or two digits. */
static bool take_three_numbers(HlString *text, size_t first_digits, char separator,
                               int numbers[3]) {
    for (size_t i = 0; i < 3; i++) {
        int64_t value = 0;
        if ((i > 0 && !hl_take_byte(text, separator)) ||
            !hl_take_digits(text, i ? 2 : first_digits, &value)) {
            return false;
        }
        numbers[i] = (int)value;
    }
    return true;
}

HL_INLINE bool count_days(HlCivilDate date, int64_t *days) {
    *days = hl_days_of_date(date);
    return hl_date_is_valid(date);
}

HL_INLINE bool add_clock(const int clock[3], HlTime *time) {
    time->seconds += (clock[0] * 3600) + (clock[1] * 60) + clock[2];
    return clock[0] < 24 && clock[1] < 60 && clock[2] < 60;
}

HL_INLINE bool take_date(HlString *text, size_t year_digits, int64_t *days) {
    HlCivilDate date;
    if (HL_UNLIKELY(!take_full_date(text, &date))) {
        HlString rest = *text;
        bool is_negative = hl_take_byte(&rest, '-');
        int numbers[3];
        if (!take_three_numbers(&rest, year_digits, '-', numbers) || (is_negative && !numbers[0])) {
            return false;
        }
        date = (HlCivilDate){is_negative ? -numbers[0] : numbers[0], numbers[1], numbers[2]};
        *text = rest;
    }
    return count_days(date, days);
}

/* A point and its digits, if they are there. CAST drops those past the ninth. */
HL_INLINE bool take_fraction(HlString *text, bool is_cast, size_t least, HlTime *time) {
    if (!hl_take_byte(text, '.')) {
        return true;
    }
    size_t count = hl_take_fraction(text, HL_FRACTION_DIGITS, &time->nanoseconds);
    while (is_cast && count == HL_FRACTION_DIGITS && text->length > 0 && text->data[0] != ' ' &&
           text->data[0] != '+') {
        *text = hl_string_skip(*text, 1);
    }
    return count >= least;
}

/* ISO 8601's time of day: 10:20, 10:20:30 or 10:20:30.5. */
static bool parse_iso_clock(HlString text, bool is_cast, HlTime *time) {
    int clock[3];
    if (text.length == strlen("10:20")) {
        char padded[] = "hh:mm:00";
        memcpy(padded, text.data, text.length);
        return read_three_pairs(padded, ':', clock) && add_clock(clock, time);
    }
    return take_full_clock(&text, clock) && add_clock(clock, time) &&
           take_fraction(&text, is_cast, 0, time) && text.length == 0;
}

/* ---- As Date.valueOf, Timestamp.valueOf and TimestampTZUtil.parse ---- */

bool hl_parse_date(HlString text, int64_t *days) {
    text = hl_string_trim(text);
    return take_date(&text, MAX_DATE_YEAR_DIGITS, days) && !hl_starts_with_digit(text);
}

static bool parse_any_shape(HlString text, bool is_cast, HlTime *time) {
    HlString rest = text;
    int64_t days = 0;
    int clock[3];
    if (!take_date(&rest, MAX_YEAR_DIGITS, &days)) {
        return false;
    }
    *time = hl_time_from_days(days);
    if (hl_take_byte(&rest, ' ')) {
        return take_three_numbers(&rest, 2, ':', clock) && add_clock(clock, time) &&
               take_fraction(&rest, is_cast, 1, time) && rest.length == 0;
    }
    return text.length - rest.length == DATE_LENGTH && hl_take_word(&rest, HL_LITERAL("T")) &&
           parse_iso_clock(rest, is_cast, time);
}

/* Nearly all text has every digit, and this reads it with nothing kept in memory. */
HL_INLINE bool parse_timestamp(HlString text, bool is_cast, HlTime *time) {
    HlString rest = text;
    HlCivilDate date;
    int64_t days = 0;
    int clock[3];
    if (!take_full_date(&rest, &date) || !hl_take_byte(&rest, ' ') ||
        !take_full_clock(&rest, clock)) {
        return parse_any_shape(text, is_cast, time);
    }
    bool is_valid = count_days(date, &days);
    *time = hl_time_from_days(days);
    return is_valid && add_clock(clock, time) && take_fraction(&rest, is_cast, 1, time) &&
           rest.length == 0;
}

bool hl_parse_timestamp(HlString text, HlTime *time) {
    return parse_timestamp(hl_string_trim(text), false, time);
}

/* This one alone resolves smartly: February 30 is the month's last day, and 24:00:00 is valid. */
static bool take_local_part(HlString *text, bool is_cast, HlTime *time) {
    HlCivilDate date;
    int64_t days = 0;
    if (!take_full_date(text, &date) || date.day > 31 || date.month < 1 || date.month > 12) {
        return false;
    }
    date.day = (int)hl_min((size_t)date.day, (size_t)hl_days_in_month(date.year, date.month));
    bool is_valid = count_days(date, &days);
    *time = hl_time_from_days(days);
    int clock[3];
    if (hl_take_byte(text, ' ') && take_full_clock(text, clock)) {
        is_valid &= take_fraction(text, is_cast, 1, time);
        is_valid &= add_clock(clock, time) ||
                    (clock[0] == 24 && !clock[1] && !clock[2] && !time->nanoseconds);
        hl_take_byte(text, ' ');
    }
    return is_valid;
}

bool hl_parse_zoned_timestamp(HlString text, bool is_cast, const HlTimeZone *zone,
                              HlTime *instant) {
    text = is_cast ? hl_string_trim(text) : text;
    HlZoneMention mention = {zone};
    HlTime local;
    if (!take_local_part(&text, is_cast, &local) ||
        !(text.length ? hl_take_zone_id(&text, &mention) : zone != NULL)) {
        return false;
    }
    *instant = hl_zone_mention_to_instant(mention, local);
    return text.length == 0;
}

/* ---- As TimestampUtils.stringToTimestamp, which tries one reading after another ---- */

static bool parse_ignoring_zone(HlString text, HlTime *time) {
    HlZoneMention ignored;
    return take_local_part(&text, true, time) && hl_take_zone_id(&text, &ignored) &&
           text.length == 0;
}

static bool parse_as_today(HlString text, HlTime *today) {
    *today = (HlTime){0};
    if (!parse_iso_clock(text, true, today)) {
        return false;
    }
    HlTime now = hl_zone_to_local(hl_zone_of_process(), (HlTime){.seconds = time(NULL)});
    today->seconds += hl_time_to_days(now) * HL_SECONDS_PER_DAY;
    return true;
}

bool hl_parse_any_timestamp(HlString text, HlTime *time) {
    text = hl_string_trim(text);
    if (text.length != DATE_LENGTH &&
        (parse_timestamp(text, true, time) || parse_ignoring_zone(text, time) ||
         parse_as_today(text, time))) {
        return true;
    }
    int64_t days = 0;
    bool is_valid = hl_parse_date(text, &days);
    *time = hl_time_from_days(days);
    return is_valid;
}

bool hl_parse_any_date(HlString text, int64_t *days) {
    HlTime time;
    if (hl_parse_date(text, days)) {
        return true;
    }
    if (!hl_parse_any_timestamp(text, &time)) {
        return false;
    }
    *days = (int32_t)hl_time_to_days(time);
    return true;
}

/* ---- Intervals ---- */

static bool take_part(HlString *text, int64_t most, int64_t *value) {
    return hl_take_digits(text, HL_MAX_NARROW_PRECISION, value) && *value <= most;
}

bool hl_parse_interval_months(HlString text, int64_t *months) {
    text = hl_string_trim(text);
    int sign = hl_take_sign(&text) < 0 ? -1 : 1;
    int64_t years = 0;
    if (!take_part(&text, INT32_MAX, &years) || !hl_take_byte(&text, '-') ||
        !take_part(&text, 11, months)) {
        return false;
    }
    *months = (int32_t)(sign * ((years * 12) + *months));
    return text.length == 0;
}

bool hl_parse_interval_time(HlString text, HlTime *time) {
    text = hl_string_trim(text);
    bool is_negative = hl_take_sign(&text) < 0;
    int64_t days = 0;
    int64_t hours = 0;
    int64_t minutes = 0;
    *time = (HlTime){0};
    if (!take_part(&text, INT32_MAX, &days) || !hl_take_byte(&text, ' ') ||
        !take_part(&text, 23, &hours) || !hl_take_byte(&text, ':') ||
        !take_part(&text, 59, &minutes) || !hl_take_byte(&text, ':') ||
        !take_part(&text, INT32_MAX, &time->seconds) || !take_fraction(&text, true, 1, time)) {
        return false;
    }
    time->seconds += (days * HL_SECONDS_PER_DAY) + (hours * 3600) + (minutes * 60);
    *time = is_negative ? hl_time_negate(*time) : *time;
    return text.length == 0;
}
