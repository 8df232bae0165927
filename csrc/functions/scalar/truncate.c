/* trunc for numbers. The entry for dates describes both. */
#include <math.h>

#include "functions/rescale.h"
#include "functions/time_arguments.h"

HL_INLINE int64_t places_of(const HlRow *row) {
    return hl_arg_count(row) > 1 ? (int32_t)hl_arg_integer(row, 1) : 0;
}

static HlStatus exact_row(HlRow *row) {
    HlDecimal value = hl_arg_decimal(row, 0);
    int64_t dropped = value.scale - places_of(row);
    if (dropped > 0) {
        value.unscaled = dropped > HL_MAX_DECIMAL_PRECISION
                             ? 0
                             : value.unscaled - (value.unscaled % hl_power_of_ten((int)dropped));
    }
    bool fits = hl_result_type(row)->kind != HL_DECIMAL ||
                hl_decimal_convert(value, hl_result_type(row), &value.unscaled);
    return fits ? hl_return_decimal(row, value.unscaled) : hl_return_null(row);
}

static HlStatus exact_batch(HlCall *call) {
    bool is_steady = call->argument_count == 1 || call->binding->constants[1];
    int32_t places = call->argument_count > 1 ? (int32_t)call->arguments[1].integers[0] : 0;
    return is_steady && hl_call_rescale(call, places, HL_ROUND_DOWN) ? HL_OK
                                                                     : hl_each_row(call, exact_row);
}

/* Hive cuts the exact binary value of a constant, so that 1.15D gives 1.14, but its vectorized code
 * cuts the digits that a value prints with. */
static double truncate_size(double size, int64_t places, bool is_exact) {
    uint64_t exponent = hl_magnitude(places);
    double power = exponent <= HL_MAX_NARROW_PRECISION
                       ? (double)(int64_t)hl_power_of_ten((int)exponent)
                       : pow(10, (double)exponent);
    double steps = floor(places < 0 ? size / power : size * power);
    if (!(steps < 0x1p53)) {
        return size;
    }
    if (places < 0) {
        return steps == 0 ? 0 : (steps - (fma(steps, power, -size) > 0)) * power;
    }
    if (is_exact) {
        return (steps - (fma(size, power, -steps) < 0)) / power;
    }
    return (steps + ((steps + 1) / power <= size) - (steps / power > size)) / power;
}

static HlStatus floating_row(HlRow *row) {
    double value = hl_arg_double(row, 0);
    double size =
        truncate_size(fabs(value), places_of(row), row->call->binding->constants[0] != NULL);
    value = value < 0 ? 0 - size : size;
    return hl_return_double(row, hl_result_type(row)->kind == HL_FLOAT ? (float)value : value);
}

static HlStatus floating_batch(HlCall *call) { return hl_each_row(call, floating_row); }

/* A decimal keeps as many places as a constant says, and otherwise none. */
static HlStatus bind_truncate(HlBinding *binding, HlError *err) {
    const HlType *type = binding->result_type = binding->argument_types[0];
    binding->run = hl_type_is_floating(type) ? floating_batch : exact_batch;
    if (type->kind == HL_DECIMAL) {
        HlCell places;
        int64_t scale = hl_binding_constant(binding, 1, &places) && hl_cell_integer(places) > 0
                            ? (int32_t)hl_cell_integer(places)
                            : 0;
        int64_t precision = type->precision - type->scale + scale;
        if (scale < 0 || precision < 1 || precision > HL_MAX_DECIMAL_PRECISION) {
            return hl_binding_fail(binding, err,
                                   "the result would be a decimal(%d,%d), which does not exist",
                                   (int)precision, (int)scale);
        }
        binding->result_type = hl_type_decimal(binding->arena, (int)precision, (int)scale);
    }
    return hl_bind_times_strictly(binding, err);
}

const HlFunction hl_truncate_functions[] = {
    {.signature = "trunc(value numeric, places integral?) -> ?", .bind = bind_truncate},
    {0},
};
