#include "functions/cast.h"

#include <math.h>

#include "functions/cast_zoned.h"
#include "functions/rescale.h"
#include "functions/row.h"
#include "types/zone.h"
#include "vector/text.h"

static bool is_number_like(const HlType *type) {
    return hl_type_is_numeric(type) || type->kind == HL_BOOLEAN;
}

bool hl_cast_exists(const HlType *from, const HlType *to) {
    if (from->kind == HL_VOID) {
        return true;
    }
    if (hl_type_is_nested(from) || hl_type_is_nested(to)) {
        bool exists = from->kind == to->kind && from->child_count == to->child_count;
        for (size_t i = 0; exists && i < from->child_count; i++) {
            exists = hl_cast_exists(from->children[i], to->children[i]);
        }
        return exists;
    }
    if (from->kind == to->kind || hl_type_is_text(from) || hl_type_is_text(to)) {
        return to->kind != HL_VOID;
    }
    if (is_number_like(from)) {
        return is_number_like(to) || to->kind == HL_TIMESTAMP;
    }
    if (from->kind == HL_DATE && to->kind == HL_DECIMAL) {
        return false;
    }
    return hl_type_is_datetime(from) &&
           (hl_type_is_datetime(to) || (is_number_like(to) && from->kind != HL_TIMESTAMP_LOCAL));
}

HlStatus hl_cast_check_strictness(const HlEnvironment *environment, const HlType *from,
                                  const HlType *to, HlError *err) {
    /* Hive overlooks two of them: from BOOLEAN, and to DECIMAL. */
    bool is_checked = hl_type_is_datetime(from)
                          ? is_number_like(to) && to->kind != HL_DECIMAL
                          : hl_type_is_numeric(from) && to->kind == HL_TIMESTAMP;
    if (is_checked && hl_properties_get_boolean(environment->settings,
                                                "hive.strict.timestamp.conversion", true)) {
        return hl_fail(
            err, HL_ERROR_SEMANTIC,
            "Casting %s to %s is prohibited. Use unix_timestamp or from_unixtime, or SET "
            "hive.strict.timestamp.conversion=false",
            hl_type_kind_name(from->kind), hl_type_kind_name(to->kind));
    }
    return HL_OK;
}

/* ---- Primitive values, a row at a time ---- */

/* A timestamp counts as UTC, except that UDFToLong and its kin read it in the session's zone. */
static HlTime instant_of(const HlRow *row) {
    HlTime time = hl_arg_time(row, 0);
    return *(const HlCastRules *)row->call->binding->data == HL_CAST_EXPLICIT &&
                   hl_result_type(row)->kind != HL_DECIMAL
               ? hl_zone_to_instant(row->call->binding->environment->zone, time)
               : time;
}

/* Booleans, integers, decimals and timestamps all read exactly as decimals. */
HL_INLINE HlDecimal exact_value(const HlRow *row) {
    const HlType *from = hl_arg_type(row, 0);
    if (from->kind == HL_BOOLEAN) {
        return (HlDecimal){hl_arg_boolean(row, 0), 0};
    }
    return hl_type_is_datetime(from) ? (HlDecimal){hl_time_to_nanoseconds(instant_of(row)), 9}
                                     : hl_arg_decimal(row, 0);
}

static HlStatus to_boolean_row(HlRow *row) {
    return hl_return_boolean(row, hl_type_is_floating(hl_arg_type(row, 0))
                                      ? hl_arg_double(row, 0) != 0
                                      : exact_value(row).unscaled != 0);
}

static HlStatus to_integer_row(HlRow *row) {
    HlTypeKind to = hl_result_type(row)->kind;
    const HlType *from = hl_arg_type(row, 0);
    if (hl_type_is_integer(from)) {
        return hl_return_integer(row, hl_integer_wrap(hl_arg_integer(row, 0), to));
    }
    if (hl_type_is_floating(from)) {
        return hl_return_integer(row, hl_double_to_integer(hl_arg_double(row, 0), to));
    }
    HlDecimal value = exact_value(row);
    HlInt128 whole = hl_type_is_datetime(from) ? instant_of(row).seconds
                                               : hl_decimal_round(value, 0, HL_ROUND_DOWN).unscaled;
    return whole == hl_integer_wrap((int64_t)whole, to) ? hl_return_integer(row, (int64_t)whole)
                                                        : hl_return_null(row);
}

static HlStatus to_floating_row(HlRow *row) {
    bool as_float = hl_result_type(row)->kind == HL_FLOAT;
    const HlType *from = hl_arg_type(row, 0);
    if (hl_type_is_integer(from)) {
        return hl_return_double(row, as_float ? (float)hl_arg_integer(row, 0)
                                              : (double)hl_arg_integer(row, 0));
    }
    if (hl_type_is_floating(from)) {
        return hl_return_double(row, (float)hl_arg_double(row, 0));
    }
    return hl_return_double(row, hl_decimal_to_double(exact_value(row), as_float));
}

HL_INLINE bool to_decimal(const HlRow *row, const HlType *to, HlInt128 *unscaled) {
    const HlType *from = hl_arg_type(row, 0);
    return hl_type_is_floating(from)
               ? hl_decimal_from_double(hl_arg_double(row, 0), from->kind == HL_FLOAT, to, unscaled)
               : hl_decimal_convert(exact_value(row), to, unscaled);
}

static HlStatus to_decimal_row(HlRow *row) {
    HlInt128 unscaled = 0;
    return to_decimal(row, hl_result_type(row), &unscaled) ? hl_return_decimal(row, unscaled)
                                                           : hl_return_null(row);
}

/* `scale` is the power of ten that turns the number into nanoseconds. */
HL_INLINE HlStatus return_timestamp(HlRow *row, int scale) {
    HlInt128 nanoseconds = 0;
    return to_decimal(row, &(HlType){.precision = 25, .scale = scale}, &nanoseconds)
               ? hl_return_time(row, hl_time_from_nanoseconds(nanoseconds))
               : hl_return_null(row);
}

static HlStatus from_seconds_row(HlRow *row) { return return_timestamp(row, 9); }
static HlStatus from_milliseconds_row(HlRow *row) { return return_timestamp(row, 6); }
static HlStatus from_date_row(HlRow *row) {
    return hl_return_time(row, hl_time_from_days(hl_arg_integer(row, 0)));
}

/* Fractional types count seconds, and integers milliseconds unless a setting says otherwise. */
static HlStatus cast_to_timestamp(HlCall *call) {
    const HlType *from = call->arguments[0].type;
    if (from->kind == HL_DATE) {
        return hl_each_row(call, from_date_row);
    }
    bool is_whole = hl_type_is_integer(from) || from->kind == HL_BOOLEAN;
    return is_whole && !hl_properties_get_boolean(call->binding->environment->settings,
                                                  "hive.int.timestamp.conversion.in.seconds", false)
               ? hl_each_row(call, from_milliseconds_row)
               : hl_each_row(call, from_seconds_row);
}

static HlStatus to_date_row(HlRow *row) {
    return hl_return_integer(row, hl_time_to_days(hl_arg_time(row, 0)));
}

static HlStatus to_text_row(HlRow *row) {
    const HlType *from = hl_arg_type(row, 0);
    if (from->kind == HL_BOOLEAN) {
        HL_TRY(hl_return_string(row,
                                hl_arg_boolean(row, 0) ? HL_LITERAL("TRUE") : HL_LITERAL("FALSE")));
    } else {
        hl_cell_write_text(hl_arg(row, 0), hl_row_buffer(row));
        HL_TRY(hl_return_buffer(row));
    }
    return hl_return_string(
        row, hl_text_fit(row->call->result->strings[row->index], hl_result_type(row)));
}

static HlStatus scalar_to_string_row(HlRow *row) {
    char *room = NULL;
    HL_TRY(hl_row_reserve(row, HL_SCALAR_TEXT_SIZE, &room));
    return hl_return_written(row, hl_cell_format_scalar(hl_arg(row, 0), room));
}

static HlStatus cast_to_text(HlCall *call) {
    const HlType *from = call->arguments[0].type;
    return call->result->type->kind == HL_STRING && from->kind != HL_BOOLEAN &&
                   !hl_type_is_nested(from)
               ? hl_each_row(call, scalar_to_string_row)
               : hl_each_row(call, to_text_row);
}

/* Converts to or from a decimal a batch at a time, if it can. A FLOAT has digits of its own. */
static bool rescale(HlCall *call) {
    const HlType *from = call->arguments[0].type;
    const HlType *to = call->result->type;
    if (to->kind == HL_DECIMAL) {
        return hl_type_is_numeric(from) && from->kind != HL_FLOAT &&
               hl_call_rescale(call, to->scale, HL_ROUND_HALF_UP);
    }
    return from->kind == HL_DECIMAL && hl_type_is_integer(to) &&
           hl_call_rescale(call, 0, HL_ROUND_DOWN);
}

static HlStatus cast_primitive(HlCall *call) {
    const HlVector *source = &call->arguments[0];
    const HlType *to = call->result->type;
    if (source->type->kind == HL_CHAR && to->kind == HL_BINARY) {
        return hl_each_row(call, to_text_row); /* With its padding. */
    }
    if (source->type->layout == HL_LAYOUT_STRING) {
        hl_vector_parse(call->result, source->strings, call->row_count, HL_TEXT_CAST);
        return HL_OK;
    }
    if (to->kind == HL_TIMESTAMP_LOCAL ||
        (source->type->kind == HL_TIMESTAMP_LOCAL && hl_type_is_datetime(to))) {
        return hl_cast_zoned(call);
    }
    if (source->type->kind == HL_DATE && is_number_like(to)) {
        memset(call->result->validity, 0, hl_bits_size(call->row_count));
        return HL_OK;
    }
    if (rescale(call)) {
        return HL_OK;
    }
    if (hl_type_is_integer(to)) {
        return hl_each_row(call, to_integer_row);
    }
    if (hl_type_is_floating(to)) {
        return hl_each_row(call, to_floating_row);
    }
    switch (to->kind) {
    case HL_BOOLEAN:
        return hl_each_row(call, to_boolean_row);
    case HL_DECIMAL:
        return hl_each_row(call, to_decimal_row);
    case HL_DATE:
        return hl_each_row(call, to_date_row);
    case HL_TIMESTAMP:
        return cast_to_timestamp(call);
    default:
        return cast_to_text(call);
    }
}

/* ---- Whole vectors ---- */

/* Whether every value already is what it would be converted to. */
static bool shares_values(const HlType *from, const HlType *to) {
    if (hl_type_is_nested(from)) {
        return false;
    }
    if (from->layout == HL_LAYOUT_STRING && (to->kind == HL_STRING || to->kind == HL_BINARY)) {
        return from->kind != HL_CHAR || to->kind == HL_STRING;
    }
    bool widens = (hl_type_is_integer(from) && hl_type_is_integer(to)) ||
                  (hl_type_is_floating(from) && hl_type_is_floating(to));
    if (widens) {
        return from->kind <= to->kind;
    }
    return from->kind == to->kind && from->layout == to->layout && from->scale == to->scale &&
           from->precision <= to->precision;
}

static HlStatus cast_children(const HlVector *source, size_t count, HlCastRules rules,
                              const HlEnvironment *environment, HlArena *arena, HlVector *result,
                              HlError *err) {
    const HlType *to = result->type;
    result->children = HL_NEW_ARRAY(arena, HlVector, to->child_count);
    for (size_t i = 0; i < to->child_count; i++) {
        HlVector child = source->children[i];
        if (to->layout != HL_LAYOUT_LIST) {
            /* Under a NULL, or another alternative, a field may hold anything. */
            child.validity = hl_arena_copy(arena, child.validity, hl_bits_size(count));
            for (size_t row = 0; row < count; row++) {
                if (!hl_bit_get(source->validity, row) ||
                    (to->kind == HL_UNION && source->integers[row] != (int64_t)i)) {
                    hl_vector_set_null(&child, row);
                }
            }
        }
        HL_TRY(hl_cast_vector(&child, to->layout == HL_LAYOUT_LIST ? source->child_length : count,
                              to->children[i], rules, environment, arena, &result->children[i],
                              err));
    }
    return HL_OK;
}

HlStatus hl_cast_vector(const HlVector *source, size_t count, const HlType *to, HlCastRules rules,
                        const HlEnvironment *environment, HlArena *arena, HlVector *result,
                        HlError *err) {
    HlVector flat = hl_vector_flatten(source, count, arena);
    to = hl_type_in_zone(arena, to, environment->zone);
    if (shares_values(flat.type, to) || (hl_type_is_nested(flat.type) && hl_type_is_nested(to))) {
        *result = flat;
        result->type = to;
        return hl_type_is_nested(to)
                   ? cast_children(&flat, count, rules, environment, arena, result, err)
                   : HL_OK;
    }
    *result = hl_vector_new(arena, to, hl_min(count, HL_BATCH_ROWS));
    HL_TRY(hl_vector_reserve(result, count, arena, err));
    hl_bits_intersect(result->validity, flat.validity, count);
    if (flat.type->kind == HL_VOID) {
        return HL_OK;
    }
    HlBinding binding = {.environment = environment, .data = &rules};
    HlCall call = {.binding = &binding,
                   .row_count = count,
                   .arguments = &flat,
                   .argument_count = 1,
                   .live = flat.validity,
                   .result = result,
                   .arena = arena,
                   .buffer = {.arena = arena},
                   .err = err};
    return cast_primitive(&call);
}

/* ---- As a function ---- */

static HlStatus cast_batch(HlCall *call) {
    const HlBinding *binding = call->binding;
    const HlCastRules *rules = binding->data;
    return hl_cast_vector(&call->arguments[0], call->row_count, binding->result_type, *rules,
                          binding->environment, call->arena, call->result, call->err);
}

bool hl_cast_only_widens(const HlBinding *binding) {
    return binding->run == cast_batch && hl_type_is_integer(binding->argument_types[0]) &&
           hl_type_is_integer(binding->result_type) &&
           binding->argument_types[0]->kind <= binding->result_type->kind;
}

bool hl_cast_is_exact(const HlBinding *binding) {
    if (binding->run != cast_batch) {
        return false;
    }
    const HlType *from = binding->argument_types[0];
    const HlType *to = binding->result_type;
    if (to->kind == HL_DECIMAL) {
        return hl_type_is_integer(from) || (from->kind == HL_DECIMAL && from->scale <= to->scale);
    }
    return (from->kind == HL_VARCHAR && to->kind == HL_STRING) || hl_cast_only_widens(binding);
}

HlStatus hl_cast_bind(HlArena *arena, const HlEnvironment *environment, const HlType *from,
                      const HlType *to, HlCastRules rules, const HlBinding **binding,
                      HlError *err) {
    static const HlCastRules all_rules[] = {HL_CAST_EXPLICIT, HL_CAST_IMPLICIT, HL_CAST_OPERAND};
    static const HlFunction functions[] = {{.signature = "cast(value any) -> ?"},
                                           {.signature = "convert(value any) -> ?"},
                                           {.signature = "coerce(value any) -> ?"}};
    if (!hl_cast_exists(from, to) && !(rules != HL_CAST_IMPLICIT && to->kind == HL_STRING)) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "cannot convert %s to %s", hl_type_name(arena, from),
                       hl_type_name(arena, to));
    }
    if (rules != HL_CAST_IMPLICIT) {
        HL_TRY(hl_cast_check_strictness(environment, from, to, err));
    }
    HlBinding cast = {
        .function = &functions[rules],
        .name = "cast",
        .arena = arena,
        .environment = environment,
        .argument_count = 1,
        .argument_types = hl_arena_copy(arena, &from, sizeof from),
        .evaluated_count = 1,
        .result_type = hl_type_in_zone(arena, to, environment->zone),
        .run = cast_batch,
        .data = &all_rules[rules],
    };
    *binding = hl_arena_copy(arena, &cast, sizeof cast);
    return HL_OK;
}
