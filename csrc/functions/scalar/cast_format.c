/* What stands behind CAST(value AS type FORMAT pattern). */
#include "functions/row.h"
#include "types/sql_pattern.h"
#include "types/zone.h"
#include "vector/text.h"

static HlStatus format_row(HlRow *row) {
    const HlSqlPattern *pattern = row->call->binding->data;
    char *room = NULL;
    HL_TRY(hl_row_reserve(row, pattern->max_length, &room));
    HlString text = {room, hl_sql_pattern_format(pattern, hl_arg_time(row, 0), room)};
    return hl_return_written(row, hl_text_fit(text, hl_result_type(row)).length);
}

static HlStatus parse_row(HlRow *row) {
    HlTime time;
    if (!hl_sql_pattern_parse(row->call->binding->data, hl_arg_string(row, 0), &time)) {
        return hl_return_null(row);
    }
    return hl_result_type(row)->kind == HL_DATE ? hl_return_integer(row, hl_time_to_days(time))
                                                : hl_return_time(row, time);
}

static HlStatus format_batch(HlCall *call) { return hl_each_row(call, format_row); }
static HlStatus parse_batch(HlCall *call) { return hl_each_row(call, parse_row); }

static bool is_unzoned_time(const HlType *type) {
    return type->kind == HL_DATE || type->kind == HL_TIMESTAMP;
}

static HlStatus bind_cast(HlBinding *binding, HlError *err) {
    const HlType *from = binding->given_types[0];
    const HlType *to = binding->result_type = binding->given_types[2];
    bool is_parsing = is_unzoned_time(to);
    HlCell text;
    if (!(is_parsing || hl_type_is_text(to)) ||
        !(from->kind == HL_VOID || (is_parsing ? hl_type_is_text(from) : is_unzoned_time(from))) ||
        !hl_binding_constant(binding, 1, &text)) {
        return hl_fail(
            err, HL_ERROR_SEMANTIC,
            "CAST with a FORMAT converts between text and a date or a timestamp, not from %s to %s",
            hl_type_name(binding->arena, from), hl_type_name(binding->arena, to));
    }
    HlSqlPattern *pattern = HL_NEW(binding->arena, HlSqlPattern);
    binding->argument_types[0] = hl_type(is_parsing ? HL_STRING : HL_TIMESTAMP);
    binding->evaluated_count = 1;
    binding->run = is_parsing ? parse_batch : format_batch;
    binding->data = pattern;
    return hl_sql_pattern_compile(
        binding->arena, hl_cell_string(text), is_parsing,
        hl_zone_to_local(binding->environment->zone, binding->environment->now), pattern, err);
}

const HlFunction hl_cast_format_functions[] = {
    {
        .signature =
            "cast_format(value primitive, pattern const string, example_of_type primitive) -> ?",
        .bind = bind_cast,
        .summary = "What CAST(value AS type FORMAT pattern) gives: a date or a timestamp as text, "
                   "or the reverse, by a pattern of SQL:2016. NULL if the text does not match.",
        .example = {"CAST('5.4.24 3pm' AS TIMESTAMP FORMAT 'DD.MM.RR HH12AM')",
                    "2024-04-05 15:00:00"},
    },
    {0},
};
