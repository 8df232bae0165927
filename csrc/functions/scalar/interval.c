/* Intervals: their literals, and the arithmetic that takes or gives one. */
#include "functions/time_arguments.h"
#include "types/hybrid_calendar.h"
#include "vector/text.h"

/* ---- INTERVAL amount unit ---- */

typedef struct {
    const char *name;
    HlTypeKind kind;
    int64_t size; /* In months or seconds. None where the amount has several fields. */
} Unit;

static const Unit units[] = {
    {"YEAR", HL_INTERVAL_MONTHS, 12},      {"MONTH", HL_INTERVAL_MONTHS, 1},
    {"YEAR TO MONTH", HL_INTERVAL_MONTHS}, {"DAY", HL_INTERVAL_TIME, HL_SECONDS_PER_DAY},
    {"HOUR", HL_INTERVAL_TIME, 3600},      {"MINUTE", HL_INTERVAL_TIME, 60},
    {"SECOND", HL_INTERVAL_TIME, 1},       {"DAY TO SECOND", HL_INTERVAL_TIME},
};

/* Only seconds may have a fraction. */
static bool parse_amount(HlString text, const Unit *unit, HlTime *amount) {
    HlDecimal value;
    bool is_seconds = unit->kind == HL_INTERVAL_TIME && unit->size == 1;
    if (hl_string_trim(text).length < text.length || !hl_parse_exact_decimal(text, &value) ||
        (!is_seconds &&
         (memchr(text.data, '.', text.length) || !hl_parse_integer(text, &(int64_t){0})))) {
        return false;
    }
    HlInt128 whole = value.unscaled / hl_power_of_ten(value.scale);
    if (whole != (int32_t)whole) {
        return false;
    }
    *amount = hl_time_from_nanoseconds(value.scale > 9
                                           ? value.unscaled / hl_power_of_ten(value.scale - 9)
                                           : value.unscaled * hl_power_of_ten(9 - value.scale));
    return true;
}

static HlStatus return_amount(HlRow *row, const Unit *unit, HlTime amount) {
    amount.seconds *= unit->size;
    return unit->kind == HL_INTERVAL_MONTHS ? hl_return_integer(row, (int32_t)amount.seconds)
                                            : hl_return_time(row, amount);
}

static HlStatus literal_row(HlRow *row) {
    const Unit *unit = row->call->binding->data;
    if (hl_arg_type(row, 0)->kind == HL_INT) {
        return return_amount(row, unit, (HlTime){.seconds = hl_arg_integer(row, 0)});
    }
    HlString text = hl_arg_string(row, 0);
    HlTime amount;
    if (unit->size ? parse_amount(text, unit, &amount)
                   : hl_vector_parse_slot(row->call->result, row->index, text, HL_TEXT_LITERAL)) {
        return unit->size ? return_amount(row, unit, amount) : HL_OK;
    }
    return hl_fail(row->call->err, HL_ERROR_RUNTIME,
                   "'%.*s' is not a valid amount for INTERVAL ... %s", HL_STRING_ARGS(text),
                   unit->name);
}

static HlStatus literal_batch(HlCall *call) { return hl_each_row(call, literal_row); }

static HlStatus bind_literal(HlBinding *binding, HlError *err) {
    const HlType *given = binding->given_types[0];
    if (!hl_type_is_text(given) && !hl_type_is_integer(given) && given->kind != HL_DECIMAL) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "an interval's amount must be text, an integer or a decimal, not %s",
                       hl_type_name(binding->arena, given));
    }
    HlCell name;
    for (const Unit *unit = units;
         hl_binding_constant(binding, 1, &name) && unit < units + HL_COUNT_OF(units); unit++) {
        if (hl_string_equals_ignoring_case(hl_cell_string(name), unit->name)) {
            binding->argument_types[0] =
                hl_type(given->kind <= HL_INT && unit->size ? HL_INT : HL_STRING);
            binding->evaluated_count = 1;
            binding->result_type = hl_type(unit->kind);
            binding->data = unit;
            return HL_OK;
        }
    }
    return hl_binding_fail(binding, err, "the unit must be one such as DAY");
}

/* ---- Arithmetic. Months wrap as Java's int does. ---- */

typedef struct {
    int sign;
    size_t interval; /* Which argument is added to the other, or subtracted from it. */
} Operation;

HL_INLINE int64_t months_to_add(const HlRow *row, const Operation *operation) {
    return operation->sign * hl_arg_integer(row, operation->interval);
}

static HlStatus add_months_row(HlRow *row) {
    const Operation *operation = row->call->binding->data;
    return hl_return_integer(
        row, (int32_t)(hl_arg_integer(row, !operation->interval) + months_to_add(row, operation)));
}

/* DateTimeMath counts months in Java's old calendar. */
static int64_t move_by_months(int64_t days, int64_t months) {
    return hl_days_to_hybrid(hl_days_add_months(hl_days_from_hybrid(days), months));
}

static HlStatus add_months_to_date_row(HlRow *row) {
    const Operation *operation = row->call->binding->data;
    return hl_return_integer(row, (int32_t)move_by_months(hl_arg_integer(row, !operation->interval),
                                                          months_to_add(row, operation)));
}

static HlStatus add_months_to_time_row(HlRow *row) {
    const Operation *operation = row->call->binding->data;
    HlTime time = hl_arg_time(row, !operation->interval);
    int64_t days = hl_time_to_days(time);
    return hl_return_time(
        row, hl_time_add(time, hl_time_from_days(
                                   move_by_months(days, months_to_add(row, operation)) - days)));
}

static HlStatus add_time_row(HlRow *row) {
    const Operation *operation = row->call->binding->data;
    return hl_return_time(row, hl_time_add(hl_arg_time(row, 0),
                                           operation->sign < 0 ? hl_time_negate(hl_arg_time(row, 1))
                                                               : hl_arg_time(row, 1)));
}

/* DateTimeMath rounds milliseconds towards zero, which gains a second before 1970. */
HL_INLINE HlTime as_subtracted(HlTime time) {
    time.seconds += time.seconds < 0 && time.nanoseconds >= 1000000;
    return time;
}

static HlStatus difference_row(HlRow *row) {
    return hl_return_time(row, hl_time_add(as_subtracted(hl_arg_time(row, 0)),
                                           hl_time_negate(as_subtracted(hl_arg_time(row, 1)))));
}

static HlStatus add_months_batch(HlCall *call) { return hl_each_row(call, add_months_row); }
static HlStatus add_months_to_date_batch(HlCall *call) {
    return hl_each_row(call, add_months_to_date_row);
}
static HlStatus add_months_to_time_batch(HlCall *call) {
    return hl_each_row(call, add_months_to_time_row);
}
static HlStatus add_time_batch(HlCall *call) { return hl_each_row(call, add_time_row); }
static HlStatus difference_batch(HlCall *call) { return hl_each_row(call, difference_row); }

/* Either way round for a sum. A date counts as a timestamp, unless it has a line of its own. */
static const struct {
    HlTypeKind base;
    HlTypeKind other;
    HlTypeKind result;
    HlKernel run;
} combinations[] = {
    {HL_INTERVAL_MONTHS, HL_INTERVAL_MONTHS, HL_INTERVAL_MONTHS, add_months_batch},
    {HL_DATE, HL_INTERVAL_MONTHS, HL_DATE, add_months_to_date_batch},
    {HL_TIMESTAMP, HL_INTERVAL_MONTHS, HL_TIMESTAMP, add_months_to_time_batch},
    {HL_INTERVAL_TIME, HL_INTERVAL_TIME, HL_INTERVAL_TIME, add_time_batch},
    {HL_TIMESTAMP, HL_INTERVAL_TIME, HL_TIMESTAMP, add_time_batch},
    {HL_TIMESTAMP, HL_TIMESTAMP, HL_INTERVAL_TIME, difference_batch},
};

static bool counts_as(const HlType *type, HlTypeKind kind) {
    return type->kind == kind || (type->kind == HL_DATE && kind == HL_TIMESTAMP);
}

static HlStatus bind_operation(HlBinding *binding, HlError *err) {
    Operation operation = *(const Operation *)binding->data;
    const HlType *const *given = binding->given_types;
    operation.interval = operation.sign < 0 || !hl_type_is_datetime(given[1]);
    for (size_t i = 0; i < HL_COUNT_OF(combinations); i++) {
        if (counts_as(given[!operation.interval], combinations[i].base) &&
            counts_as(given[operation.interval], combinations[i].other) &&
            (operation.sign < 0 || combinations[i].run != difference_batch)) {
            binding->argument_types[!operation.interval] = hl_type(combinations[i].base);
            binding->argument_types[operation.interval] = hl_type(combinations[i].other);
            binding->result_type = hl_type(combinations[i].result);
            binding->run = combinations[i].run;
            binding->data = hl_arena_copy(binding->arena, &operation, sizeof operation);
            return HL_OK;
        }
    }
    return hl_fail(err, HL_ERROR_SEMANTIC, "No matching method for %s %s %s",
                   hl_type_name(binding->arena, given[0]), binding->name,
                   hl_type_name(binding->arena, given[1]));
}

static HlStatus negate_months_row(HlRow *row) {
    return hl_return_integer(row, (int32_t)-hl_arg_integer(row, 0));
}
static HlStatus negate_time_row(HlRow *row) {
    return hl_return_time(row, hl_time_negate(hl_arg_time(row, 0)));
}
static HlStatus negate_months_batch(HlCall *call) { return hl_each_row(call, negate_months_row); }
static HlStatus negate_time_batch(HlCall *call) { return hl_each_row(call, negate_time_row); }

const HlFunction hl_interval_functions[] = {
    {.signature = "internal_interval(amount primitive, unit const string) -> ?",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_literal,
     .run = literal_batch},
    {.signature = "+(a temporal, b temporal) -> ?",
     .bind = bind_operation,
     .data = &(const Operation){1}},
    {.signature = "-(a temporal, b temporal) -> ?",
     .bind = bind_operation,
     .data = &(const Operation){-1}},
    {.signature = "negative(a interval_year_month) -> interval_year_month",
     .run = negate_months_batch},
    {.signature = "negative(a interval_day_time) -> interval_day_time", .run = negate_time_batch},
    {.signature = "positive(a interval_year_month) -> interval_year_month",
     .run = hl_call_return_argument},
    {.signature = "positive(a interval_day_time) -> interval_day_time",
     .run = hl_call_return_argument},
    {0},
};
