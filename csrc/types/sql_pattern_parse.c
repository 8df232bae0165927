/* Reading a time by a pattern. */
#include "types/sql_pattern.h"
#include "types/time_scan.h"

enum { MAX_ZONE_HOUR = 15 };

/* The leading digits come from this year, or for RR from whichever century is nearest. */
static int64_t complete_year(const HlSqlPattern *pattern, const HlSqlStep *step, int64_t value,
                             size_t digits) {
    int64_t current = hl_date_field(&pattern->today, step->field);
    int64_t unit = (int64_t)hl_power_of_ten((int)digits);
    int64_t centuries = step->kind == HL_SQL_ROUNDED_YEAR && digits == 2
                            ? (current % 100 >= 50) - (value >= 50)
                            : 0;
    return current - (current % unit) + value + (100 * centuries);
}

static bool take_number(const HlSqlPattern *pattern, const HlSqlStep *step, HlString *text,
                        int64_t *value) {
    size_t digits = hl_take_digits(text, step->width, value);
    if (pattern->is_exact && !step->is_unpadded && digits < step->width) {
        return false;
    }
    if (step->field == HL_FIELD_YEAR || step->field == HL_FIELD_ISO_WEEK_YEAR) {
        *value = complete_year(pattern, step, *value, digits);
        return true;
    }
    /* Hive refuses the hour 0 for HH12, but not 00. */
    return digits > 0 && (step->field != HL_FIELD_HOUR_OF_HALF_FROM_1 || *value > 0 || digits > 1);
}

static bool take_name(const HlSqlStep *step, HlString *text, int64_t *value) {
    HlNameStyle style = step->width == 3 ? HL_NAME_SHORT : HL_NAME_FULL;
    if (step->field == HL_FIELD_MONTH) {
        return hl_take_time_field_name(text, HL_FIELD_MONTH, style, value);
    }
    bool is_valid = hl_take_time_field_name(text, HL_FIELD_WEEKDAY, style, value);
    *value = ((*value + 5) % 7) + 1;
    return is_valid;
}

/* Whatever does not begin with an A is after noon. */
static bool take_half_day(const HlSqlPattern *pattern, const HlSqlStep *step, HlString *text,
                          int64_t *value) {
    if (text->length < 2) {
        return false;
    }
    size_t length = hl_to_lower(text->data[1]) == 'm' ? 2 : hl_min(text->length, 4);
    *value = hl_to_lower(text->data[0]) != 'a';
    *text = hl_string_skip(*text, length);
    return !pattern->is_exact || step->is_unpadded || length == step->width;
}

/* Without FX, any run of separators matches any other. */
static bool take_separators(const HlSqlPattern *pattern, const HlSqlStep *step, HlString *text) {
    HlString found = {text->data, 0};
    while (found.length < text->length && hl_sql_is_separator(text->data[found.length])) {
        found.length++;
    }
    *text = hl_string_skip(*text, found.length);
    bool precedes_zone = step + 1 < pattern->steps.items + pattern->steps.count &&
                         step[1].kind == HL_SQL_ZONE_HOUR;
    found.length -= precedes_zone && found.length > 1 && found.data[found.length - 1] == '-';
    return found.length > 0 && (!pattern->is_exact || hl_string_equals(found, step->text));
}

static bool take_step(const HlSqlPattern *pattern, const HlSqlStep *step, HlString *text,
                      int64_t *values) {
    int64_t ignored = 0;
    switch (step->kind) {
    case HL_SQL_FRACTION:
        hl_take_fraction(text, step->width, &values[step->field]);
        return true;
    case HL_SQL_NAME:
        return take_name(step, text, &values[step->field]);
    case HL_SQL_HALF_DAY:
        return take_half_day(pattern, step, text, &values[step->field]);
    case HL_SQL_ZONE_HOUR:
        hl_take_sign(text);
        return hl_take_digits(text, step->width, &ignored) && ignored <= MAX_ZONE_HOUR;
    case HL_SQL_ZONE_MINUTE:
        return hl_take_digits(text, step->width, &ignored) && ignored < 60;
    case HL_SQL_SEPARATOR:
        return take_separators(pattern, step, text);
    case HL_SQL_TEXT:
        return hl_take_word(text, step->text);
    default:
        return take_number(pattern, step, text, &values[step->field]);
    }
}

/* Counts on past the end of a month or a year, which the caller then notices. */
static int64_t count_days(uint64_t fields, const int64_t *values) {
    if ((fields >> HL_FIELD_ISO_WEEK) & 1) {
        int64_t new_year =
            hl_days_of_date((HlCivilDate){(int)values[HL_FIELD_ISO_WEEK_YEAR], 1, 1});
        return hl_first_week_start(new_year, HL_ISO_WEEKS) + (7 * (values[HL_FIELD_ISO_WEEK] - 1)) +
               values[HL_FIELD_ISO_WEEKDAY] - 1;
    }
    return hl_days_of_date(
        (HlCivilDate){(int)values[HL_FIELD_YEAR], (int)hl_max((size_t)values[HL_FIELD_MONTH], 1),
                      (int)(values[HL_FIELD_DAY] + values[HL_FIELD_DAY_OF_YEAR])});
}

bool hl_sql_pattern_parse(const HlSqlPattern *pattern, HlString text, HlTime *time) {
    if (pattern->layout && hl_time_layout_read(pattern->layout, text, time)) {
        return true;
    }
    int64_t values[HL_FIELD_COUNT] = {0};
    for (size_t i = 0; i < pattern->steps.count; i++) {
        if (!take_step(pattern, &pattern->steps.items[i], &text, values)) {
            return false;
        }
    }
    int64_t *half_hour = &values[HL_FIELD_HOUR_OF_HALF_FROM_1];
    *half_hour = *half_hour == 0 ? 12 : *half_hour;
    int64_t hour = values[HL_FIELD_HOUR] + (*half_hour % 12) + (12 * values[HL_FIELD_HALF_DAY]);
    *time = hl_time_from_days(count_days(pattern->fields, values));
    time->seconds += (hour * 3600) + (values[HL_FIELD_MINUTE] * 60) + values[HL_FIELD_SECOND] +
                     values[HL_FIELD_SECOND_OF_DAY];
    time->nanoseconds = values[HL_FIELD_NANOSECOND];

    /* A field that is out of range does not read back as it was given. */
    HlTimeParts parts = hl_time_parts(*time);
    for (uint64_t left = pattern->fields; left; left &= left - 1) {
        if (hl_time_field(&parts, (HlTimeField)__builtin_ctzll(left)) !=
            values[__builtin_ctzll(left)]) {
            return false;
        }
    }
    return text.length == 0;
}
