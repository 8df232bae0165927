/* Counting in days and months. */
#include "functions/time_arguments.h"
#include "types/hybrid_calendar.h"
#include "types/time_scan.h"

/* Some functions read text with DateParser, which unlike CAST takes only a date at its front. */
static HlStatus bind_plain_date(HlBinding *binding, HlError *err) {
    const HlType *given = binding->given_types[0];
    binding->argument_types[0] = hl_type_is_text(given) ? given : hl_type(HL_DATE);
    return given->kind == HL_TIMESTAMP_LOCAL
               ? hl_binding_refuse(binding, 0, "a date, a plain timestamp or text", err)
               : hl_bind_times_strictly(binding, err);
}

HL_INLINE bool read_plain_date(const HlRow *row, int64_t *days) {
    if (hl_arg_type(row, 0)->kind != HL_DATE) {
        return hl_parse_date(hl_arg_string(row, 0), days);
    }
    *days = hl_arg_integer(row, 0);
    return true;
}

/* Days wrap as Java's int does. */
HL_INLINE HlStatus return_moved(HlRow *row, int64_t step) {
    int64_t days = 0;
    return read_plain_date(row, &days) ? hl_return_integer(row, (int32_t)(days + step))
                                       : hl_return_null(row);
}

static HlStatus add_row(HlRow *row) { return return_moved(row, hl_arg_integer(row, 1)); }
static HlStatus subtract_row(HlRow *row) { return return_moved(row, -hl_arg_integer(row, 1)); }
static HlStatus add_batch(HlCall *call) { return hl_each_row(call, add_row); }
static HlStatus subtract_batch(HlCall *call) { return hl_each_row(call, subtract_row); }

static HlStatus bind_operator(HlBinding *binding, HlError *err) {
    return binding->given_types[1]->kind == HL_INT
               ? hl_bind_times_strictly(binding, err)
               : hl_binding_refuse(binding, 1, "an int or an interval", err);
}

static HlStatus difference_row(HlRow *row) {
    return hl_return_integer(row, (int32_t)(hl_arg_integer(row, 0) - hl_arg_integer(row, 1)));
}

static HlStatus difference_batch(HlCall *call) { return hl_each_row(call, difference_row); }

static bool is_month_end(HlCivilDate date) {
    return date.day == hl_days_in_month(date.year, date.month);
}

static HlStatus months_between_row(HlRow *row) {
    HlTimeParts end = hl_time_parts(hl_arg_time(row, 0));
    HlTimeParts start = hl_time_parts(hl_arg_time(row, 1));
    int64_t months = (int32_t)(((hl_date_field(&end, HL_FIELD_YEAR_OF_ERA) -
                                 hl_date_field(&start, HL_FIELD_YEAR_OF_ERA)) *
                                12) +
                               end.date.month - start.date.month);
    if (end.date.day == start.date.day || (is_month_end(end.date) && is_month_end(start.date))) {
        return hl_return_double(row, (double)months);
    }
    const int64_t month = (int64_t)31 * HL_SECONDS_PER_DAY;
    const int64_t scale = 100000000;
    int64_t seconds = ((int64_t)(end.date.day - start.date.day) * HL_SECONDS_PER_DAY) +
                      end.second_of_day - start.second_of_day;
    if (hl_arg_count(row) > 2 && !hl_arg_boolean(row, 2)) {
        return hl_return_double(row, (double)months + ((double)seconds / (double)month));
    }
    /* No number of seconds falls halfway between two of the places. */
    int64_t rounded = (months * scale) + hl_floor_divide((seconds * scale) + (month / 2), month);
    return hl_return_double(row, (double)rounded / (double)scale);
}

static HlStatus months_between_batch(HlCall *call) { return hl_each_row(call, months_between_row); }

static HlStatus last_day_row(HlRow *row) {
    HlCivilDate date = hl_date_of_days(hl_arg_integer(row, 0));
    return hl_return_date_text(row, hl_arg_integer(row, 0) - date.day +
                                        hl_days_in_month(date.year, date.month));
}

static HlStatus last_day_batch(HlCall *call) { return hl_each_row(call, last_day_row); }

static HlStatus next_day_row(HlRow *row) {
    for (int weekday = 1; weekday <= 7; weekday++) {
        HlString given = hl_arg_string(row, 1);
        HlString name = hl_time_field_name(HL_FIELD_WEEKDAY, weekday,
                                           given.length > 3 ? HL_NAME_FULL : HL_NAME_SHORT);
        name.length -= given.length == 2;
        if (hl_take_word(&given, name) && given.length == 0) {
            int64_t days = hl_arg_integer(row, 0);
            return hl_return_date_text(row, hl_week_start(days, (HlWeekRule){weekday - 1}) + 7);
        }
    }
    return hl_return_null(row);
}

static HlStatus next_day_batch(HlCall *call) { return hl_each_row(call, next_day_row); }

static HlStatus truncate_row(HlRow *row) {
    static const struct {
        HlString name;
        int months;
    } units[] = {{{"MM", 2}, 1},      {{"MON", 3}, 1}, {{"MONTH", 5}, 1}, {{"Q", 1}, 3},
                 {{"QUARTER", 7}, 3}, {{"YY", 2}, 12}, {{"YYYY", 4}, 12}, {{"YEAR", 4}, 12}};
    int64_t days = 0;
    for (size_t i = 0; i < HL_COUNT_OF(units); i++) {
        if (hl_string_equals(hl_arg_string(row, 1), units[i].name) && read_plain_date(row, &days)) {
            return hl_return_date_text(row, hl_days_floor_to_months(days, units[i].months));
        }
    }
    return hl_return_null(row);
}

static HlStatus truncate_batch(HlCall *call) { return hl_each_row(call, truncate_row); }

static HlStatus hybrid_date_row(HlRow *row) {
    return hl_return_integer(row, hl_days_from_hybrid(hl_arg_integer(row, 0)));
}

static HlStatus hybrid_time_row(HlRow *row) {
    int64_t days = hl_time_to_days(hl_arg_time(row, 0));
    return hl_return_time(
        row, hl_time_add(hl_arg_time(row, 0), hl_time_from_days(hl_days_from_hybrid(days) - days)));
}

static HlStatus hybrid_date_batch(HlCall *call) { return hl_each_row(call, hybrid_date_row); }
static HlStatus hybrid_time_batch(HlCall *call) { return hl_each_row(call, hybrid_time_row); }

const HlFunction hl_date_functions[] = {
    {
        .signature = "to_date(time ~date) -> date",
        .run = hl_call_return_argument,
        .summary = "The date of a timestamp, or the date that some text begins with.",
        .example = {"to_date('2024-04-05 10:20:30')", "2024-04-05"},
    },
    {
        .signature = "date_add(day ~date, days int) -> date",
        .bind = bind_plain_date,
        .run = add_batch,
        .summary = "The date that many days later.",
        .example = {"date_add('2024-02-28', 2)", "2024-03-01"},
    },
    {
        .signature = "date_sub(day ~date, days int) -> date",
        .bind = bind_plain_date,
        .run = subtract_batch,
        .summary = "The date that many days earlier.",
        .example = {"date_sub('2024-03-01', 1)", "2024-02-29"},
    },
    {.signature = "+(day date, days int) -> date", .bind = bind_operator, .run = add_batch},
    {.signature = "-(day date, days int) -> date", .bind = bind_operator, .run = subtract_batch},
    {
        .signature = "datediff(end ~date, start ~date) -> int",
        .bind = hl_bind_times_strictly,
        .run = difference_batch,
        .summary = "The days from start to end, whatever the times of day.",
        .example = {"datediff('2024-03-01', '2024-02-01')", "29"},
    },
    {
        .signature = "months_between(end ~timestamp, start ~timestamp, rounded boolean?) -> double",
        .bind = hl_bind_times_strictly,
        .run = months_between_batch,
        .summary = "The months from start to end: whole if both are the same day of a month or its "
                   "last, else with a fraction of 31 days, to 8 places unless rounded is false.",
        .example = {"months_between('2024-03-16', '2024-01-15')", "2.03225806"},
    },
    {
        .signature = "last_day(day ~date) -> string",
        .run = last_day_batch,
        .summary = "The last day of the date's month.",
        .example = {"last_day('2024-02-10')", "2024-02-29"},
    },
    {
        .signature = "next_day(day ~date, weekday string) -> string",
        .bind = hl_bind_times,
        .run = next_day_batch,
        .summary = "The first later date on that weekday, which is named in full or by two or "
                   "three letters; NULL for any other name.",
        .example = {"next_day('2024-04-05', 'FR')", "2024-04-12"},
    },
    {
        .signature = "trunc(day ~date, unit string) -> string",
        .bind = bind_plain_date,
        .run = truncate_batch,
        .summary = "The first day of the MONTH (MON, MM), QUARTER (Q) or YEAR (YYYY, YY); NULL for "
                   "any other unit. Or a number without its digits past that many places.",
        .example = {"trunc('2024-05-17', 'Q')", "2024-04-01"},
    },
    {
        .signature = "datetime_legacy_hybrid_calendar(day date) -> date",
        .bind = hl_bind_times_strictly,
        .run = hybrid_date_batch,
        .summary = "The same day as the Julian calendar names it, if it is before 1582-10-15. This "
                   "mends old dates that Hive 2 wrote.",
        .example = {"datetime_legacy_hybrid_calendar(DATE '1500-01-10')", "1500-01-01"},
    },
    {.signature = "datetime_legacy_hybrid_calendar(time timestamp) -> timestamp",
     .run = hybrid_time_batch},
    {0},
};
