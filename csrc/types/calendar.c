#include "types/calendar.h"

#include "types/time_scan.h"

int64_t hl_days_from_civil(HlCivilDate date) { return hl_days_of_date(date); }

HlCivilDate hl_civil_from_days(int64_t days) { return hl_date_of_days(days); }

int64_t hl_days_add_months(int64_t days, int64_t months) {
    HlCivilDate date = hl_date_of_days(days);
    months += ((int64_t)date.year * 12) + date.month - 1;
    date.year = (int)hl_floor_divide(months, 12);
    date.month = (int)hl_floor_modulo(months, 12) + 1;
    date.day = (int)hl_min((size_t)date.day, (size_t)hl_days_in_month(date.year, date.month));
    return hl_days_of_date(date);
}

/* ---- Names ---- */

enum { MAX_NAMED_VALUE = 12 };

static const char *const full_names[HL_FIELD_COUNT][MAX_NAMED_VALUE + 1] = {
    [HL_FIELD_ERA] = {"Before Christ", "Anno Domini"},
    [HL_FIELD_QUARTER] = {NULL, "1st quarter", "2nd quarter", "3rd quarter", "4th quarter"},
    [HL_FIELD_MONTH] = {NULL, "January", "February", "March", "April", "May", "June", "July",
                        "August", "September", "October", "November", "December"},
    [HL_FIELD_WEEKDAY] = {NULL, "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday",
                          "Saturday"},
    [HL_FIELD_HALF_DAY] = {"AM", "PM"},
};

HlString hl_time_field_name(HlTimeField field, int64_t value, HlNameStyle style) {
    const char *full = value >= 0 && value <= MAX_NAMED_VALUE ? full_names[field][value] : NULL;
    if (!full || style == HL_NAME_FULL) {
        return hl_string(full ? full : "");
    }
    if (style == HL_NAME_NARROW) {
        return (HlString){full, 1};
    }
    if (field == HL_FIELD_ERA) {
        return value ? HL_LITERAL("AD") : HL_LITERAL("BC");
    }
    if (field == HL_FIELD_QUARTER) {
        return (HlString){&"Q1Q2Q3Q4"[2 * (value - 1)], 2};
    }
    return (HlString){full, field == HL_FIELD_HALF_DAY ? 2 : 3};
}

bool hl_take_time_field_name(HlString *text, HlTimeField field, HlNameStyle style, int64_t *value) {
    for (*value = MAX_NAMED_VALUE; *value >= 0; (*value)--) {
        if (full_names[field][*value] &&
            hl_take_word(text, hl_time_field_name(field, *value, style))) {
            return true;
        }
    }
    return false;
}
