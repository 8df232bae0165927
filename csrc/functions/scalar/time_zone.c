/* The clock, and moving between zones. */
#include "functions/time_arguments.h"
#include "types/zone.h"

HL_INLINE HlTime local_now(const HlRow *row) {
    const HlEnvironment *environment = row->call->binding->environment;
    return hl_zone_to_local(environment->zone, environment->now);
}

static HlStatus today_row(HlRow *row) {
    return hl_return_integer(row, hl_time_to_days(local_now(row)));
}
static HlStatus now_row(HlRow *row) { return hl_return_time(row, local_now(row)); }
static HlStatus today_batch(HlCall *call) { return hl_each_row(call, today_row); }
static HlStatus now_batch(HlCall *call) { return hl_each_row(call, now_row); }

typedef struct {
    const HlTimeZone *zone; /* The last one that was named, and how. */
    char name[HL_SCALAR_TEXT_SIZE];
    size_t name_length;
} Recent;

static HlStatus look_up_zone(HlCall *call, HlString name) {
    Recent *recent = call->state;
    recent->zone = name.length <= sizeof recent->name ? hl_zone_find_any(name) : NULL;
    if (!recent->zone) {
        return hl_call_fail(call, "there is no time zone '%.*s'", HL_STRING_ARGS(name));
    }
    memcpy(recent->name, name.data, recent->name_length = name.length);
    return HL_OK;
}

HL_INLINE HlStatus return_shifted(HlRow *row, HlTime (*shift)(const HlTimeZone *, HlTime)) {
    const Recent *recent = row->call->state;
    HlString name = hl_arg_string(row, 1);
    if (HL_UNLIKELY(!recent->zone ||
                    !hl_string_equals(name, (HlString){recent->name, recent->name_length}))) {
        HL_TRY(look_up_zone(row->call, name));
    }
    return hl_return_time(row, shift(recent->zone, hl_arg_time(row, 0)));
}

static HlStatus from_utc_row(HlRow *row) { return return_shifted(row, hl_zone_to_local); }
static HlStatus to_utc_row(HlRow *row) { return return_shifted(row, hl_zone_to_instant); }
static HlStatus from_utc_batch(HlCall *call) { return hl_each_row(call, from_utc_row); }
static HlStatus to_utc_batch(HlCall *call) { return hl_each_row(call, to_utc_row); }

static HlStatus milliseconds_row(HlRow *row) {
    return hl_return_integer(row, hl_time_to_milliseconds(hl_arg_time(row, 0)));
}

static HlStatus milliseconds_batch(HlCall *call) { return hl_each_row(call, milliseconds_row); }

static HlStatus bind_milliseconds(HlBinding *binding, HlError *err) {
    return binding->argument_types[0]->kind == HL_DATE
               ? hl_binding_refuse(binding, 0, "a timestamp", err)
               : HL_OK;
}

const HlFunction hl_time_zone_functions[] = {
    {
        .signature = "current_date() -> date",
        .run = today_batch,
        .summary = "The date in the session's zone when the statement began.",
        .example = {"current_date = to_date(current_timestamp)", "true"},
    },
    {
        .signature = "current_timestamp() -> timestamp",
        .run = now_batch,
        .summary = "The time in the session's zone when the statement began.",
        .example = {"current_timestamp > TIMESTAMP '2024-01-01 00:00:00'", "true"},
    },
    {
        .signature = "from_utc_timestamp(time ~timestamp, zone ~string) -> timestamp",
        .run = from_utc_batch,
        .state_size = sizeof(Recent),
        .summary = "What clocks in the zone read when those in UTC read this time. An integer "
                   "counts milliseconds, and a fraction seconds.",
        .example = {"from_utc_timestamp('2024-07-01 12:00:00', 'Europe/Paris')",
                    "2024-07-01 14:00:00"},
    },
    {
        .signature = "to_utc_timestamp(time ~timestamp, zone ~string) -> timestamp",
        .run = to_utc_batch,
        .state_size = sizeof(Recent),
        .summary = "What clocks in UTC read when those in the zone read this time.",
        .example = {"to_utc_timestamp('2024-01-01 12:00:00', 'PST')", "2024-01-01 20:00:00"},
    },
    {
        .signature = "to_epoch_milli(time datetime) -> bigint",
        .bind = bind_milliseconds,
        .run = milliseconds_batch,
        .summary = "The milliseconds since 1970 of a timestamp, which is taken to be in UTC unless "
                   "it has a zone.",
        .example = {"to_epoch_milli(TIMESTAMP '1970-01-01 00:00:01.5')", "1500"},
    },
    {0},
};
