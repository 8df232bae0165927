#include "types/calendar.h"

enum { FRACTION_DIGITS = 9 };

/* ---- Parsing: each step takes what it reads off the front of the text. ---- */

HL_INLINE bool take_byte(HlString *text, char byte) {
    if (text->length == 0 || text->data[0] != byte) {
        return false;
    }
    *text = hl_string_skip(*text, 1);
    return true;
}

HL_INLINE bool take_number(HlString *text, size_t max_digits, int *value) {
    size_t count = 0;
    int number = 0;
    for (; count < max_digits && count < text->length && hl_is_digit(text->data[count]); count++) {
        number = (number * 10) + (text->data[count] - '0');
    }
    *value = number;
    *text = hl_string_skip(*text, count);
    return count > 0;
}

HL_INLINE bool take_date(HlString *text, int64_t *days) {
    HlCivilDate date;
    if (!take_number(text, 4, &date.year) || !take_byte(text, '-') ||
        !take_number(text, 2, &date.month) || !take_byte(text, '-') ||
        !take_number(text, 2, &date.day)) {
        return false;
    }
    if (date.month < 1 || date.month > 12 || date.day < 1 ||
        date.day > hl_days_in_month(date.year, date.month)) {
        return false;
    }
    *days = hl_days_from_civil(date);
    return true;
}

HL_INLINE bool take_time_of_day(HlString *text, HlTime *time) {
    int hour = 0;
    int minute = 0;
    int second = 0;
    int fraction = 0;
    if (!take_number(text, 2, &hour) || !take_byte(text, ':') || !take_number(text, 2, &minute) ||
        !take_byte(text, ':') || !take_number(text, 2, &second)) {
        return false;
    }
    if (take_byte(text, '.')) {
        size_t before = text->length;
        if (!take_number(text, FRACTION_DIGITS, &fraction)) {
            return false;
        }
        fraction *= (int)hl_power_of_ten(FRACTION_DIGITS - (int)(before - text->length));
    }
    *time = (HlTime){.nanoseconds = fraction, .seconds = (hour * 3600) + (minute * 60) + second};
    return hour < 24 && minute < 60 && second < 60;
}

bool hl_parse_date(HlString text, int64_t *days) {
    text = hl_string_trim(text);
    return take_date(&text, days) && (text.length == 0 || !hl_is_digit(text.data[0]));
}

bool hl_parse_timestamp(HlString text, HlTime *time) {
    text = hl_string_trim(text);
    int64_t days = 0;
    *time = (HlTime){0};
    if (!take_date(&text, &days)) {
        return false;
    }
    if ((take_byte(&text, ' ') || take_byte(&text, 'T')) && !take_time_of_day(&text, time)) {
        return false;
    }
    time->seconds += days * HL_SECONDS_PER_DAY;
    return text.length == 0;
}

static bool take_minus(HlString *text) { return !take_byte(text, '+') && take_byte(text, '-'); }

bool hl_parse_interval_months(HlString text, int64_t *months) {
    bool negative = take_minus(&text);
    int years = 0;
    int month = 0;
    if (!take_number(&text, 8, &years) || !take_byte(&text, '-') ||
        !take_number(&text, 2, &month)) {
        return false;
    }
    *months = (negative ? -1 : 1) * (((int64_t)years * 12) + month);
    return text.length == 0 && month < 12;
}

bool hl_parse_interval_time(HlString text, HlTime *time) {
    bool negative = take_minus(&text);
    int days = 0;
    if (!take_number(&text, 9, &days) || !take_byte(&text, ' ') || !take_time_of_day(&text, time)) {
        return false;
    }
    time->seconds += (int64_t)days * HL_SECONDS_PER_DAY;
    *time = negative ? hl_time_negate(*time) : *time;
    return text.length == 0;
}

/* ---- Formatting: each step returns the end of what it wrote. ---- */

static char *write_padded(char *out, int64_t value, int width) {
    for (int place = width - 1; place >= 0; place--) {
        out[place] = (char)('0' + (value % 10));
        value /= 10;
    }
    return out + width;
}

static char *write_part(char *out, char separator, int64_t value) {
    *out = separator;
    return write_padded(out + 1, value, 2);
}

static char *write_time_of_day(char *out, HlTime time) {
    int64_t second = hl_floor_modulo(time.seconds, HL_SECONDS_PER_DAY);
    out = write_part(write_part(write_part(out, ' ', second / 3600), ':', second / 60 % 60), ':',
                     second % 60);
    *out = '.';
    return write_padded(out + 1, time.nanoseconds, FRACTION_DIGITS);
}

size_t hl_format_date(int64_t days, char *out) {
    HlCivilDate date = hl_civil_from_days(days);
    char *next = out;
    if (date.year < 0 || date.year > 9999) {
        *next++ = date.year < 0 ? '-' : '+';
    }
    int year = date.year < 0 ? -date.year : date.year;
    next = year > 9999 ? next + hl_format_integer(year, next) : write_padded(next, year, 4);
    return (size_t)(write_part(write_part(next, '-', date.month), '-', date.day) - out);
}

size_t hl_format_timestamp(HlTime time, char *out) {
    char *end = write_time_of_day(out + hl_format_date(hl_time_to_days(time), out), time);
    while (end[-1] == '0') {
        end--;
    }
    return (size_t)(end - out) - (end[-1] == '.');
}

size_t hl_format_interval_months(int64_t months, char *out) {
    char *next = out;
    if (months < 0) {
        *next++ = '-';
        months = -months;
    }
    next += hl_format_integer(months / 12, next);
    *next++ = '-';
    return (size_t)(next - out) + hl_format_integer(months % 12, next);
}

size_t hl_format_interval_time(HlTime time, char *out) {
    char *next = out;
    if (time.seconds < 0) {
        *next++ = '-';
        time = hl_time_negate(time);
    }
    next += hl_format_integer(hl_time_to_days(time), next);
    return (size_t)(write_time_of_day(next, time) - out);
}
