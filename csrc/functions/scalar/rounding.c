/* Rounding to a number of places. A double is rounded as the decimal that it prints as. */
#include <math.h>

#include "functions/rescale.h"
#include "functions/row.h"

static HlRounding mode_of(const HlRow *row) {
    return *(const HlRounding *)row->call->binding->data;
}

static int64_t places_of(const HlRow *row) {
    return hl_arg_count(row) > 1 ? hl_arg_integer(row, 1) : 0;
}

static HlStatus round_decimal_row(HlRow *row) {
    HlDecimal rounded = hl_decimal_round(hl_arg_decimal(row, 0), places_of(row), mode_of(row));
    HlInt128 unscaled = 0;
    return hl_decimal_convert(rounded, hl_result_type(row), &unscaled)
               ? hl_return_decimal(row, unscaled)
               : hl_return_null(row);
}

/* An integer that rounds past the end of its type wraps. */
static HlStatus round_integer_row(HlRow *row) {
    HlDecimal rounded = hl_decimal_round(hl_arg_decimal(row, 0), places_of(row), mode_of(row));
    HlInt128 value = rounded.unscaled ? rounded.unscaled * hl_power_of_ten(-rounded.scale) : 0;
    return hl_return_integer(row, hl_integer_wrap((int64_t)value, hl_result_type(row)->kind));
}

static HlStatus round_double_row(HlRow *row) {
    double rounded = hl_double_round(hl_arg_double(row, 0), places_of(row), mode_of(row));
    return hl_return_double(row, hl_result_type(row)->kind == HL_FLOAT ? (float)rounded : rounded);
}

static HlStatus round_batch(HlCall *call) {
    const HlType *type = call->result->type;
    if (call->argument_count == 1 || call->binding->constants[1]) {
        int64_t places = call->argument_count > 1 ? call->arguments[1].integers[0] : 0;
        if (hl_call_rescale(call, places, *(const HlRounding *)call->binding->data)) {
            return HL_OK;
        }
    }
    if (type->kind == HL_DECIMAL) {
        return hl_each_row(call, round_decimal_row);
    }
    return hl_type_is_integer(type) ? hl_each_row(call, round_integer_row)
                                    : hl_each_row(call, round_double_row);
}

static HlStatus bind_round(HlBinding *binding, HlError *err) {
    const HlType *type = binding->result_type = binding->argument_types[0];
    HlCell constant;
    int64_t places = hl_binding_constant(binding, 1, &constant) ? hl_cell_integer(constant) : 0;
    if (places != (int32_t)places) {
        return hl_binding_fail(binding, err, "the number of places must fit in an int");
    }
    if (binding->given_types[0]->kind == HL_VOID) {
        hl_bind_unchanged(binding);
    }
    if (type->kind != HL_DECIMAL) {
        return HL_OK;
    }
    if (binding->argument_count > 1 && !binding->constants[1]) {
        return hl_binding_fail(binding, err,
                               "for a decimal, the number of places must be a constant");
    }
    size_t whole_digits = (size_t)(type->precision - type->scale) + (places < type->scale);
    size_t scale = places < 0 ? 0 : hl_min((size_t)places, HL_MAX_DECIMAL_PRECISION);
    binding->result_type = hl_type_decimal(
        binding->arena, (int)hl_min(whole_digits + scale, HL_MAX_DECIMAL_PRECISION), (int)scale);
    return HL_OK;
}

static HlStatus to_whole_row(HlRow *row) {
    double value = hl_arg_double(row, 0);
    double whole = mode_of(row) == HL_ROUND_FLOOR ? floor(value) : ceil(value);
    return hl_return_integer(row, hl_double_to_integer(whole, HL_BIGINT));
}

static HlStatus to_whole_batch(HlCall *call) { return hl_each_row(call, to_whole_row); }

/* All but decimals go through a double, as in GenericUDFFloorCeilBase: even a BIGINT. */
static HlStatus bind_to_whole(HlBinding *binding, HlError *err) {
    const HlType *type = binding->argument_types[0];
    if (type->kind != HL_DECIMAL) {
        binding->argument_types[0] = hl_type(HL_DOUBLE);
        binding->result_type = hl_type(HL_BIGINT);
        return HL_OK;
    }
    int precision = type->precision - type->scale + 1;
    if (precision > HL_MAX_DECIMAL_PRECISION) {
        return hl_binding_fail(binding, err, "the result for a decimal(38,0) would need 39 digits");
    }
    binding->result_type = hl_type_decimal(binding->arena, precision, 0);
    binding->run = round_batch;
    return HL_OK;
}

const HlFunction hl_rounding_functions[] = {
    {
        .signature = "round(a number, places integral?) -> ?",
        .bind = bind_round,
        .run = round_batch,
        .data = &(const HlRounding){HL_ROUND_HALF_UP},
        .summary =
            "a rounded to so many places after the point, or none. Halves go away from zero.",
        .example = {"round(2.345, 2)", "2.35"},
    },
    {
        .signature = "bround(a number, places integral?) -> ?",
        .bind = bind_round,
        .run = round_batch,
        .data = &(const HlRounding){HL_ROUND_HALF_EVEN},
        .summary = "The same as round, but halves go to the even digit.",
        .example = {"bround(2.345, 2)", "2.34"},
    },
    {
        .signature = "floor(a number) -> ?",
        .bind = bind_to_whole,
        .run = to_whole_batch,
        .data = &(const HlRounding){HL_ROUND_FLOOR},
        .summary = "The greatest whole number that is at most a.",
        .example = {"floor(-1.5)", "-2"},
    },
    {
        .signature = "ceil(a number) -> ?",
        .aliases = "ceiling",
        .bind = bind_to_whole,
        .run = to_whole_batch,
        .data = &(const HlRounding){HL_ROUND_CEILING},
        .summary = "The least whole number that is at least a.",
        .example = {"ceil(1.2)", "2"},
    },
    {0},
};
