/* The fields of dates, timestamps and intervals, and rounding a time down to one. */
#include "functions/time_arguments.h"
#include "types/zone.h"

/* These cannot trap, so they run over NULL rows too. */
HL_INLINE HlStatus each_date(HlCall *call, HlTimeField field) {
    const int64_t *days = call->arguments[0].integers;
    int64_t *restrict out = call->result->integers;
    for (size_t i = 0, count = call->row_count; i < count; i++) {
        out[i] = hl_date_field(&(HlTimeParts){(int32_t)days[i], hl_date_of_days((int32_t)days[i])},
                               field);
    }
    return HL_OK;
}

HL_INLINE HlStatus each_clock(HlCall *call, HlTimeField field) {
    const HlTime *times = call->arguments[0].times;
    int64_t *restrict out = call->result->integers;
    for (size_t i = 0, count = call->row_count; i < count; i++) {
        out[i] = hl_time_field(&(HlTimeParts){.second_of_day = (unsigned)hl_floor_modulo(
                                                  times[i].seconds, HL_SECONDS_PER_DAY)},
                               field);
    }
    return HL_OK;
}

static HlStatus year_batch(HlCall *call) { return each_date(call, HL_FIELD_YEAR_OF_ERA); }
static HlStatus quarter_batch(HlCall *call) { return each_date(call, HL_FIELD_QUARTER); }
static HlStatus month_batch(HlCall *call) { return each_date(call, HL_FIELD_MONTH); }
static HlStatus week_batch(HlCall *call) { return each_date(call, HL_FIELD_ISO_WEEK); }
static HlStatus day_batch(HlCall *call) { return each_date(call, HL_FIELD_DAY); }
HL_VECTORIZED static HlStatus weekday_batch(HlCall *call) {
    return each_date(call, HL_FIELD_WEEKDAY);
}
static HlStatus hour_batch(HlCall *call) { return each_clock(call, HL_FIELD_HOUR); }
static HlStatus minute_batch(HlCall *call) { return each_clock(call, HL_FIELD_MINUTE); }
static HlStatus second_batch(HlCall *call) { return each_clock(call, HL_FIELD_SECOND); }

/* ---- Intervals, whose fields have the interval's sign ---- */

typedef struct {
    int64_t size;  /* In months or seconds. */
    int64_t limit; /* How many make the next unit up. */
} Unit;

static HlStatus interval_field_row(HlRow *row) {
    const Unit *unit = row->call->binding->data;
    int64_t total = hl_arg_type(row, 0)->kind == HL_INTERVAL_MONTHS
                        ? hl_arg_integer(row, 0)
                        : hl_arg_time(row, 0).seconds + (hl_arg_time(row, 0).seconds < 0 &&
                                                         hl_arg_time(row, 0).nanoseconds > 0);
    return hl_return_integer(row, (int32_t)(total / unit->size % unit->limit));
}

static HlStatus interval_field_batch(HlCall *call) { return hl_each_row(call, interval_field_row); }

/* ---- FLOOR(time TO unit) ---- */

typedef struct {
    int months;
    int64_t seconds;
} Grain;

static HlStatus floor_row(HlRow *row) {
    const Grain *grain = row->call->binding->data;
    bool is_zoned = hl_arg_type(row, 0)->kind == HL_TIMESTAMP_LOCAL;
    const HlTimeZone *zone = row->call->binding->environment->zone;
    HlTime time = is_zoned ? hl_zone_to_local(zone, hl_arg_time(row, 0)) : hl_arg_time(row, 0);
    const int64_t monday = (int64_t)4 * HL_SECONDS_PER_DAY;
    time = grain->months
               ? hl_time_from_days(hl_days_floor_to_months(hl_time_to_days(time), grain->months))
               : (HlTime){.seconds = time.seconds -
                                     hl_floor_modulo(time.seconds - monday, grain->seconds)};
    return hl_return_time(row, is_zoned ? hl_zone_to_instant(zone, time) : time);
}

static HlStatus bind_floor(HlBinding *binding, HlError *err) {
    if (binding->given_types[0]->kind == HL_DATE) {
        return hl_binding_refuse(binding, 0, "a timestamp", err);
    }
    binding->result_type = binding->argument_types[0] =
        binding->given_types[0]->kind == HL_VOID ? hl_type(HL_TIMESTAMP) : binding->given_types[0];
    return HL_OK;
}

static HlStatus floor_batch(HlCall *call) { return hl_each_row(call, floor_row); }

static HlStatus window_row(HlRow *row) {
    /* GenericUDFTumbledWindow takes the microseconds of the width for milliseconds. */
    int64_t width = hl_time_to_milliseconds((HlTime){.seconds = hl_arg_time(row, 1).seconds}) +
                    (hl_arg_time(row, 1).nanoseconds / 1000);
    if (width <= 0) {
        return hl_call_fail(row->call, "the width must be positive");
    }
    uint64_t time = (uint64_t)hl_time_to_milliseconds(hl_arg_time(row, 0));
    uint64_t origin = hl_arg_count(row) > 2 ? (uint64_t)hl_time_to_milliseconds(hl_arg_time(row, 2))
                                            : 0;
    int64_t start = (int64_t)(time - (uint64_t)hl_floor_modulo((int64_t)(time - origin), width));
    return hl_return_time(
        row, (HlTime){hl_floor_modulo(start, 1000) * 1000000, hl_floor_divide(start, 1000)});
}

static HlStatus bind_window(HlBinding *binding, HlError *err) {
    for (size_t i = 0; i < binding->argument_count; i += 2) {
        binding->argument_types[i] = hl_type(HL_TIMESTAMP);
    }
    return hl_bind_times_strictly(binding, err);
}

static HlStatus window_batch(HlCall *call) { return hl_each_row(call, window_row); }

const HlFunction hl_time_field_functions[] = {
    {
        .signature = "year(day ~date) -> int",
        .run = year_batch,
        .summary = "The year of a date, or the whole years of an interval. EXTRACT(YEAR FROM day) "
                   "is the same, and so for the other fields.",
        .example = {"year('2024-01-05')", "2024"},
    },
    {.signature = "year(span interval_year_month) -> int",
     .run = interval_field_batch,
     .data = &(const Unit){12, INT64_MAX}},
    {
        .signature = "quarter(day ~date) -> int",
        .run = quarter_batch,
        .summary = "The quarter of the year, from 1 to 4.",
        .example = {"quarter('2024-04-05')", "2"},
    },
    {
        .signature = "month(day ~date) -> int",
        .run = month_batch,
        .summary =
            "The month of a date, from 1 to 12, or the months of an interval beyond its years.",
        .example = {"month('2024-04-05')", "4"},
    },
    {.signature = "month(span interval_year_month) -> int",
     .run = interval_field_batch,
     .data = &(const Unit){1, 12}},
    {
        .signature = "weekofyear(day ~date) -> int",
        .run = week_batch,
        .summary = "The ISO week, from 1 to 53: weeks begin on Monday, and the first has the "
                   "year's first Thursday.",
        .example = {"weekofyear('2023-01-01')", "52"},
    },
    {
        .signature = "day(day ~date) -> int",
        .aliases = "dayofmonth",
        .run = day_batch,
        .summary = "The day of the month, or the whole days of an interval.",
        .example = {"day('2024-04-05')", "5"},
    },
    {.signature = "day(span interval_day_time) -> int",
     .aliases = "dayofmonth",
     .run = interval_field_batch,
     .data = &(const Unit){HL_SECONDS_PER_DAY, INT64_MAX}},
    {
        .signature = "dayofweek(day ~date) -> int",
        .run = weekday_batch,
        .summary = "The day of the week, from 1 for Sunday to 7 for Saturday.",
        .example = {"dayofweek('2024-04-05')", "6"},
    },
    {
        .signature = "hour(time ~timestamp) -> int",
        .bind = hl_bind_times,
        .run = hour_batch,
        .summary = "The hour of a time, or the hours of an interval beyond its days.",
        .example = {"hour('2024-04-05 10:20:30')", "10"},
    },
    {.signature = "hour(span interval_day_time) -> int",
     .run = interval_field_batch,
     .data = &(const Unit){3600, 24}},
    {
        .signature = "minute(time ~timestamp) -> int",
        .bind = hl_bind_times,
        .run = minute_batch,
        .summary = "The minute of a time, or the minutes of an interval beyond its hours.",
        .example = {"minute('10:20:30')", "20"},
    },
    {.signature = "minute(span interval_day_time) -> int",
     .run = interval_field_batch,
     .data = &(const Unit){60, 60}},
    {
        .signature = "second(time ~timestamp) -> int",
        .bind = hl_bind_times,
        .run = second_batch,
        .summary = "The second of a time, or the whole seconds of an interval beyond its minutes.",
        .example = {"second('2024-04-05 10:20:30.9')", "30"},
    },
    {.signature = "second(span interval_day_time) -> int",
     .run = interval_field_batch,
     .data = &(const Unit){1, 60}},
    {
        .signature = "floor_year(time datetime) -> ?",
        .bind = bind_floor,
        .run = floor_batch,
        .data = &(const Grain){.months = 12},
        .summary = "The start of a timestamp's year, as FLOOR(time TO YEAR) gives.",
        .example = {"floor_year(TIMESTAMP '2024-05-17 10:20:30.5')", "2024-01-01 00:00:00"},
    },
    {
        .signature = "floor_quarter(time datetime) -> ?",
        .bind = bind_floor,
        .run = floor_batch,
        .data = &(const Grain){.months = 3},
        .summary = "The start of a timestamp's quarter, as FLOOR(time TO QUARTER) gives.",
        .example = {"floor_quarter(TIMESTAMP '2024-05-17 10:20:30.5')", "2024-04-01 00:00:00"},
    },
    {
        .signature = "floor_month(time datetime) -> ?",
        .bind = bind_floor,
        .run = floor_batch,
        .data = &(const Grain){.months = 1},
        .summary = "The start of a timestamp's month, as FLOOR(time TO MONTH) gives.",
        .example = {"floor_month(TIMESTAMP '2024-05-17 10:20:30.5')", "2024-05-01 00:00:00"},
    },
    {
        .signature = "floor_week(time datetime) -> ?",
        .bind = bind_floor,
        .run = floor_batch,
        .data = &(const Grain){.seconds = 7 * HL_SECONDS_PER_DAY},
        .summary = "The start of a timestamp's week, on Monday, as FLOOR(time TO WEEK) gives.",
        .example = {"floor_week(TIMESTAMP '2024-05-17 10:20:30.5')", "2024-05-13 00:00:00"},
    },
    {
        .signature = "floor_day(time datetime) -> ?",
        .bind = bind_floor,
        .run = floor_batch,
        .data = &(const Grain){.seconds = HL_SECONDS_PER_DAY},
        .summary = "The start of a timestamp's day, as FLOOR(time TO DAY) gives.",
        .example = {"floor_day(TIMESTAMP '2024-05-17 10:20:30.5')", "2024-05-17 00:00:00"},
    },
    {
        .signature = "floor_hour(time datetime) -> ?",
        .bind = bind_floor,
        .run = floor_batch,
        .data = &(const Grain){.seconds = 3600},
        .summary = "The start of a timestamp's hour, as FLOOR(time TO HOUR) gives.",
        .example = {"floor_hour(TIMESTAMP '2024-05-17 10:20:30.5')", "2024-05-17 10:00:00"},
    },
    {
        .signature = "floor_minute(time datetime) -> ?",
        .bind = bind_floor,
        .run = floor_batch,
        .data = &(const Grain){.seconds = 60},
        .summary = "The start of a timestamp's minute, as FLOOR(time TO MINUTE) gives.",
        .example = {"floor_minute(TIMESTAMP '2024-05-17 10:20:30.5')", "2024-05-17 10:20:00"},
    },
    {
        .signature = "floor_second(time datetime) -> ?",
        .bind = bind_floor,
        .run = floor_batch,
        .data = &(const Grain){.seconds = 1},
        .summary = "The start of a timestamp's second, as FLOOR(time TO SECOND) gives.",
        .example = {"floor_second(TIMESTAMP '2024-05-17 10:20:30.5')", "2024-05-17 10:20:30"},
    },
    {
        .signature = "tumbling_window(time datetime, width interval_day_time, origin datetime?) -> "
                     "timestamp",
        .bind = bind_window,
        .run = window_batch,
        .summary = "The start of the window that holds the time, where windows of that width begin "
                   "at the origin, or at 1970.",
        .example = {"tumbling_window(TIMESTAMP '2024-04-05 10:20:30', INTERVAL 15 MINUTES)",
                    "2024-04-05 10:15:00"},
    },
    {0},
};
