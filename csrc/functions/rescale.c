#include "functions/rescale.h"

#include <math.h>

typedef struct {
    uint64_t unit;       /* What is divided out. */
    uint64_t reciprocal; /* 2^64 over the unit, rounded down. */
    uint64_t biases[2];  /* Added first to the size of a positive number, and of a negative one. */
    bool ties_go_even;
} Rounding;

static Rounding rounding_of(int dropped, HlRounding mode) {
    uint64_t unit = (uint64_t)hl_power_of_ten(dropped);
    uint64_t half = mode == HL_ROUND_HALF_UP || mode == HL_ROUND_HALF_EVEN ? unit / 2 : 0;
    return (Rounding){
        unit,
        UINT64_MAX / unit,
        {mode == HL_ROUND_CEILING ? unit - 1 : half, mode == HL_ROUND_FLOOR ? unit - 1 : half},
        mode == HL_ROUND_HALF_EVEN};
}

HL_INLINE uint64_t round_size(const Rounding *rounding, uint64_t size, bool is_negative) {
    size += rounding->biases[is_negative];
    uint64_t kept =
        (uint64_t)(((HlUint128)size * rounding->reciprocal) >> 64); /* At most 1 short. */
    kept += size - (kept * rounding->unit) >= rounding->unit;
    return rounding->ties_go_even ? kept - (kept & (size == kept * rounding->unit)) : kept;
}

HL_INLINE bool rescale(HlCall *call, bool is_narrow, int dropped, HlRounding mode, int added) {
    const HlVector source = call->arguments[0];
    const HlVector result = *call->result;
    const Rounding rounding = rounding_of(dropped, mode);
    int64_t factor = (int64_t)hl_power_of_ten(added);
    HlInt128 limit = result.type->kind == HL_DECIMAL
                         ? hl_power_of_ten(result.type->precision)
                         : (HlInt128)1 << ((8 << (result.type->kind - HL_TINYINT)) - 1);
    uint64_t most = (limit - 1) / factor < INT64_MAX ? (uint64_t)((limit - 1) / factor) : INT64_MAX;
    bool is_source_narrow = is_narrow || source.type->layout == HL_LAYOUT_INT64;
    bool is_result_narrow = is_narrow || result.type->layout == HL_LAYOUT_INT64;
    for (size_t i = 0, count = call->row_count; i < count; i++) {
        HlInt128 value = is_source_narrow ? source.integers[i] : source.wide_integers[i];
        uint64_t sign = (uint64_t)((int64_t)value >> 63);
        uint64_t size = ((uint64_t)value ^ sign) - sign;
        size = dropped ? round_size(&rounding, size, sign & 1) : size;
        if (HL_UNLIKELY(size > most || value != (int64_t)value) && hl_bit_get(call->live, i)) {
            return false;
        }
        HlInt128 scaled = (HlInt128)(int64_t)((size ^ sign) - sign) * factor;
        if (is_result_narrow) {
            result.integers[i] = (int64_t)scaled;
        } else {
            result.wide_integers[i] = scaled;
        }
    }
    return true;
}

static bool rescale_doubles(HlCall *call, int64_t places, HlRounding mode) {
    HlVector result = *call->result;
    size_t count = call->row_count;
    double units[HL_BATCH_ROWS];
    if (count > HL_BATCH_ROWS ||
        !hl_doubles_round(call->arguments[0].doubles, call->live, count, places, mode, units)) {
        return false;
    }
    if (result.type->kind == HL_DECIMAL) {
        double limit = (double)hl_power_of_ten(result.type->precision);
        for (size_t i = 0; i < count; i++) {
            bool fits = fabs(units[i]) < limit && hl_bit_get(call->live, i);
            hl_vector_set_decimal(&result, i, fits ? (int64_t)units[i] : 0);
            if (!fits) {
                hl_vector_set_null(&result, i);
            }
        }
        return true;
    }
    double factor = (double)hl_power_of_ten((int)places);
    bool as_float = result.type->kind == HL_FLOAT;
    for (size_t i = 0; i < count; i++) {
        result.doubles[i] = as_float ? (float)(units[i] / factor) : units[i] / factor;
    }
    return true;
}

bool hl_call_rescale(HlCall *call, int64_t places, HlRounding mode) {
    const HlType *from = call->arguments[0].type;
    const HlType *to = call->result->type;
    if (hl_type_is_floating(from)) {
        return rescale_doubles(call, places, mode);
    }
    places = places < from->scale ? places : from->scale;
    if (places < from->scale - HL_MAX_NARROW_PRECISION || places > to->scale ||
        to->scale - places > HL_MAX_NARROW_PRECISION) {
        return false;
    }
    int dropped = from->scale - (int)places;
    int added = to->scale - (int)places;
    return from->layout == HL_LAYOUT_INT64 && to->layout == HL_LAYOUT_INT64
               ? rescale(call, true, dropped, mode, added)
               : rescale(call, false, dropped, mode, added);
}
