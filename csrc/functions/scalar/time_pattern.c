/* Writing and reading times by Java's patterns. */
#include <inttypes.h>

#include "functions/memo.h"
#include "functions/time_arguments.h"
#include "types/java_pattern.h"

/* Java's Instant ends about here. */
#define MAX_EPOCH_SECONDS ((int64_t)31556889832780799)

/* A thread's pattern, which is compiled again only when its text changes. */
typedef struct {
    HlMemo memo;
    bool is_valid;
    HlJavaPattern pattern;
    /* Neighbouring rows are often of one day. This is what it wrote last in the batch, and for
     * which. */
    HlString written;
    int64_t written_day;
} Recent;

static HlStatus bind_dialect(HlBinding *binding, HlError *err) {
    static const char *const styles[] = {
        [HL_JAVA_SMART] = "SMART", [HL_JAVA_STRICT] = "STRICT", [HL_JAVA_LENIENT] = "LENIENT"};
    const HlProperties *settings = binding->environment->settings;
    const char *formatter = hl_properties_get(settings, "hive.datetime.formatter", "DATETIME");
    const char *style =
        hl_properties_get(settings, "hive.datetime.formatter.resolver.style", "SMART");
    HlJavaDialect dialect = 0;
    while (dialect < HL_COUNT_OF(styles) &&
           !hl_string_equals_ignoring_case(hl_string(style), styles[dialect])) {
        dialect++;
    }
    if (dialect == HL_COUNT_OF(styles)) {
        return hl_binding_fail(
            binding, err,
            "hive.datetime.formatter.resolver.style must be SMART, STRICT or LENIENT, not '%s'",
            style);
    }
    if (hl_string_equals_ignoring_case(hl_string(formatter), "SIMPLE")) {
        dialect = HL_JAVA_SIMPLE_DATE_FORMAT;
    } else if (!hl_string_equals_ignoring_case(hl_string(formatter), "DATETIME")) {
        return hl_binding_fail(binding, err,
                               "hive.datetime.formatter must be DATETIME or SIMPLE, not '%s'",
                               formatter);
    }
    binding->data = hl_arena_copy(binding->arena, &dialect, sizeof dialect);
    return hl_bind_times_strictly(binding, err);
}

HL_INLINE HlJavaDialect dialect_of(const HlRow *row) {
    return *(const HlJavaDialect *)row->call->binding->data;
}

HL_INLINE const HlTimeZone *zone_of(const HlRow *row) {
    return row->call->binding->environment->zone;
}

/* The second argument, or the default. Null if it is not valid, which the first time sets the
 * error. */
HL_INLINE const HlJavaPattern *pattern_of(HlRow *row) {
    HlCall *call = row->call;
    Recent *recent = call->state;
    if (recent->is_valid && (hl_arg_count(row) == 1 || call->binding->constants[1])) {
        return &recent->pattern;
    }
    HlJavaDialect dialect = dialect_of(row);
    HlString fallback = dialect == HL_JAVA_SIMPLE_DATE_FORMAT ? HL_LITERAL("yyyy-MM-dd HH:mm:ss")
                                                              : HL_LITERAL("uuuu-MM-dd HH:mm:ss");
    HlString text = hl_arg_count(row) > 1 ? hl_arg_string(row, 1) : fallback;
    if (hl_memo_update(&recent->memo, call, text)) {
        recent->written.data = NULL;
        recent->is_valid = hl_java_pattern_compile(recent->memo.arena, recent->memo.key, dialect,
                                                   call->binding->environment->now,
                                                   &recent->pattern, call->err) == HL_OK;
    }
    return recent->is_valid ? &recent->pattern : NULL;
}

HL_INLINE HlStatus return_formatted(HlRow *row, const HlJavaPattern *pattern, HlTime instant,
                                    const HlTimeZone *zone) {
    char *room = NULL;
    HL_TRY(hl_row_reserve(row, pattern->max_length, &room));
    return hl_return_written(row, hl_java_pattern_format(pattern, instant, zone, room));
}

HL_INLINE HlStatus return_in_session_zone(HlRow *row, const HlJavaPattern *pattern,
                                          HlTime instant) {
    if (pattern->reads_clock || pattern->is_hybrid) {
        return return_formatted(row, pattern, instant, zone_of(row));
    }
    Recent *recent = row->call->state;
    int64_t day = hl_time_to_days(hl_zone_to_local(zone_of(row), instant));
    if (!recent->written.data || day != recent->written_day) {
        HL_TRY(return_formatted(row, pattern, instant, zone_of(row)));
        recent->written = row->call->result->strings[row->index];
        recent->written_day = day;
    }
    return hl_return_string(row, recent->written);
}

HL_INLINE HlStatus format_each_row(HlCall *call, HlStatus (*function)(HlRow *row)) {
    ((Recent *)call->state)->written.data = NULL;
    return hl_each_row(call, function);
}

static HlStatus from_seconds_row(HlRow *row) {
    const HlJavaPattern *pattern = pattern_of(row);
    int64_t seconds = hl_arg_integer(row, 0);
    if (seconds < -MAX_EPOCH_SECONDS || seconds > MAX_EPOCH_SECONDS) {
        return hl_call_fail(row->call, "%" PRId64 " seconds is past the calendar's last year",
                            seconds);
    }
    return pattern ? return_in_session_zone(row, pattern, (HlTime){.seconds = seconds}) : HL_FAILED;
}

static HlStatus from_seconds_batch(HlCall *call) { return format_each_row(call, from_seconds_row); }

static HlStatus bind_from_seconds(HlBinding *binding, HlError *err) {
    return binding->given_types[0]->kind < HL_INT
               ? hl_binding_refuse(binding, 0, "an int or a bigint", err)
               : bind_dialect(binding, err);
}

static HlStatus format_row(HlRow *row) {
    const HlJavaPattern *pattern = pattern_of(row);
    return pattern ? return_in_session_zone(row, pattern,
                                            hl_zone_to_instant(zone_of(row), hl_arg_time(row, 0)))
                   : hl_return_null(row);
}

static HlStatus format_batch(HlCall *call) { return format_each_row(call, format_row); }

/* ---- unix_timestamp ---- */

static HlStatus parse_row(HlRow *row) {
    const HlJavaPattern *pattern = pattern_of(row);
    HlTime instant;
    const HlTimeZone *zone = zone_of(row);
    if (!pattern || !hl_java_pattern_parse(pattern, hl_arg_string(row, 0), zone, &instant)) {
        return hl_return_null(row);
    }
    if (pattern->dialect != HL_JAVA_SIMPLE_DATE_FORMAT) {
        /* InstantDateTimeFormatter goes by the session's clocks, and so loses a repeated hour. */
        instant = hl_zone_to_instant(zone, hl_zone_to_local(zone, instant));
    }
    return hl_return_integer(row, instant.seconds);
}

static HlStatus parse_plainly_row(HlRow *row) {
    HlTime local;
    return hl_parse_timestamp(hl_arg_string(row, 0), &local)
               ? hl_return_integer(row, hl_zone_to_instant(zone_of(row), local).seconds)
               : hl_return_null(row);
}

static HlStatus seconds_row(HlRow *row) {
    return hl_return_integer(row, hl_arg_count(row) ? hl_arg_time(row, 0).seconds
                                                    : row->call->binding->environment->now.seconds);
}

static HlStatus parse_batch(HlCall *call) { return hl_each_row(call, parse_row); }
static HlStatus parse_plainly_batch(HlCall *call) { return hl_each_row(call, parse_plainly_row); }
static HlStatus seconds_batch(HlCall *call) { return hl_each_row(call, seconds_row); }

static HlStatus bind_to_seconds(HlBinding *binding, HlError *err) {
    const HlType *given = binding->given_types[0];
    if (hl_type_is_datetime(given)) {
        binding->argument_types[0] = hl_type(HL_TIMESTAMP_LOCAL);
        binding->evaluated_count = 1;
        binding->run = seconds_batch;
        return HL_OK;
    }
    if (!hl_type_is_text(given)) {
        return hl_binding_refuse(binding, 0, "a date, a timestamp or text", err);
    }
    HL_TRY(bind_dialect(binding, err));
    bool has_pattern = binding->argument_count > 1 ||
                       *(const HlJavaDialect *)binding->data == HL_JAVA_SIMPLE_DATE_FORMAT;
    binding->run = has_pattern ? parse_batch : parse_plainly_batch;
    return HL_OK;
}

/* ---- add_months, which always uses SimpleDateFormat, with the Gregorian calendar ---- */

static HlStatus bind_add_months(HlBinding *binding, HlError *err) {
    HlCell given;
    HlString text = hl_binding_constant(binding, 2, &given) ? hl_cell_string(given)
                                                            : HL_LITERAL("yyyy-MM-dd");
    HlJavaPattern *pattern = HL_NEW(binding->arena, HlJavaPattern);
    HL_TRY(hl_java_pattern_compile(binding->arena, text, HL_JAVA_SIMPLE_DATE_FORMAT,
                                   binding->environment->now, pattern, err));
    pattern->is_hybrid = false;
    binding->data = pattern;
    binding->evaluated_count = 2;
    return hl_bind_times(binding, err);
}

static HlStatus add_months_row(HlRow *row) {
    HlTime time = hl_arg_time(row, 0);
    HlTimeParts parts = hl_time_parts(time);
    int64_t months = hl_arg_integer(row, 1);
    int64_t days = parts.date.day == hl_days_in_month(parts.date.year, parts.date.month)
                       ? hl_days_add_months(parts.days + 1, months) - 1
                       : hl_days_add_months(parts.days, months);
    return return_formatted(row, row->call->binding->data,
                            hl_time_add(time, hl_time_from_days(days - parts.days)), &hl_zone_utc);
}

static HlStatus add_months_batch(HlCall *call) { return hl_each_row(call, add_months_row); }

const HlFunction hl_time_pattern_functions[] = {
    {
        .signature = "date_format(time ~timestamp, pattern const string) -> string",
        .bind = bind_dialect,
        .run = format_batch,
        .state_size = sizeof(Recent),
        .summary = "The time written by a Java pattern; NULL if the pattern is not valid.",
        .example = {"date_format('2024-04-05', 'EEE d MMM yyyy')", "Fri 5 Apr 2024"},
    },
    {
        .signature = "from_unixtime(seconds bigint, pattern string?) -> string",
        .bind = bind_from_seconds,
        .run = from_seconds_batch,
        .state_size = sizeof(Recent),
        .summary = "The time in the session's zone that many seconds after 1970 began in UTC, "
                   "written by a Java pattern or as yyyy-MM-dd HH:mm:ss.",
        .example = {"from_unixtime(1718000000, 'yyyy-MM')", "2024-06"},
    },
    {
        .signature = "unix_timestamp(time primitive, pattern string?) -> bigint",
        .aliases = "to_unix_timestamp",
        .bind = bind_to_seconds,
        .state_size = sizeof(Recent),
        .summary = "The seconds from the start of 1970 in UTC to a time in the session's zone, or "
                   "to now. Text is read by a Java pattern or as a timestamp, and gives NULL if it "
                   "does not match.",
        .example = {"unix_timestamp('02/Jan/1970:00:00:00 +0100', 'dd/MMM/yyyy:HH:mm:ss Z')",
                    "82800"},
    },
    {.signature = "unix_timestamp() -> bigint", .run = seconds_batch},
    {
        .signature = "add_months(time ~timestamp, months int, pattern const string?) -> string",
        .bind = bind_add_months,
        .run = add_months_batch,
        .summary = "The date that many months later, written by a Java pattern or as yyyy-MM-dd. "
                   "The last day of a month gives the last day of another.",
        .example = {"add_months('2024-02-29', 1)", "2024-03-31"},
    },
    {0},
};
