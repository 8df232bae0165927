#include <math.h>

#include "functions/java_methods.h"
#include "functions/row.h"
#include "types/hex.h"

typedef struct {
    double (*of_one)(double);
    double (*of_two)(double, double);
} RealFunction;

static double maximum(double a, double b) {
    return isnan(a) || a > b || (a == b && !signbit(a)) ? a : b;
}
static double minimum(double a, double b) { return -maximum(-a, -b); }
static double signum(double a) { return a == 0 || isnan(a) ? a : copysign(1, a); }
static double to_radians(double a) { return a * (M_PI / 180); }
static double to_degrees(double a) { return a * (180 / M_PI); }

static HlStatus real_row(HlRow *row) {
    const RealFunction *function = row->call->binding->data;
    double a = hl_arg_double(row, 0);
    return hl_return_double(row, function->of_one ? function->of_one(a)
                                                  : function->of_two(a, hl_arg_double(row, 1)));
}

static HlStatus real_batch(HlCall *call) { return hl_each_row(call, real_row); }

/* False where Java throws. */
typedef struct {
    bool (*apply)(int64_t a, int64_t b, int64_t *result);
} IntegerFunction;

static bool larger(int64_t a, int64_t b, int64_t *result) {
    *result = a > b ? a : b;
    return true;
}

static bool smaller(int64_t a, int64_t b, int64_t *result) {
    *result = a < b ? a : b;
    return true;
}

static bool floor_modulo(int64_t a, int64_t b, int64_t *result) {
    int64_t remainder = b == 0 || b == -1 ? 0 : a % b;
    *result = remainder && (remainder < 0) != (b < 0) ? remainder + b : remainder;
    return b != 0;
}

static bool floor_divide(int64_t a, int64_t b, int64_t *result) {
    int64_t remainder = 0;
    if (!floor_modulo(a, b, &remainder)) {
        return false;
    }
    *result = (int64_t)(((HlInt128)a - remainder) / b);
    return true;
}

static HlStatus integer_row(HlRow *row) {
    const IntegerFunction *function = row->call->binding->data;
    int64_t result = 0;
    return function->apply(hl_arg_integer(row, 0), hl_arg_integer(row, 1), &result)
               ? hl_return_integer(row, hl_integer_wrap(result, hl_result_type(row)->kind))
               : hl_return_null(row);
}

static HlStatus integer_batch(HlCall *call) { return hl_each_row(call, integer_row); }

static HlStatus round_row(HlRow *row) {
    double below = floor(hl_arg_double(row, 0));
    return hl_return_integer(row,
                             hl_double_to_integer(below + (hl_arg_double(row, 0) - below >= 0.5),
                                                  hl_result_type(row)->kind));
}

static HlStatus round_batch(HlCall *call) { return hl_each_row(call, round_row); }

/* Java's cast from one numeric type to another. */
static HlStatus convert_row(HlRow *row) {
    HlTypeKind kind = hl_result_type(row)->kind;
    bool is_floating = hl_type_is_floating(hl_arg_type(row, 0));
    HlDecimal exact = is_floating ? (HlDecimal){0} : hl_arg_decimal(row, 0);
    if (kind == HL_FLOAT || kind == HL_DOUBLE) {
        double value = is_floating ? hl_arg_double(row, 0)
                                   : hl_decimal_to_double(exact, kind == HL_FLOAT);
        return hl_return_double(row, kind == HL_FLOAT ? (float)value : value);
    }
    return hl_return_integer(
        row, is_floating
                 ? hl_double_to_integer(hl_arg_double(row, 0), kind)
                 : hl_integer_wrap((int64_t)(exact.unscaled / hl_power_of_ten(exact.scale)), kind));
}

static HlStatus convert_batch(HlCall *call) { return hl_each_row(call, convert_row); }

static HlStatus parse_integer_row(HlRow *row) {
    HlString text = hl_arg_string(row, 0);
    int64_t radix = hl_arg_count(row) > 1 ? hl_arg_integer(row, 1) : 10;
    bool is_negative = hl_string_starts_with(text, HL_LITERAL("-"));
    text = hl_string_skip(text, is_negative || hl_string_starts_with(text, HL_LITERAL("+")));
    HlInt128 value = 0;
    for (size_t i = 0; i < text.length; i++) {
        char byte = hl_to_lower(text.data[i]);
        int digit = hl_is_digit(byte) ? byte - '0' : byte - 'a' + 10;
        value = (value * radix) + (is_negative ? -digit : digit);
        if (!(hl_is_digit(byte) || hl_is_letter(byte)) || digit >= radix ||
            value != hl_integer_wrap((int64_t)value, hl_result_type(row)->kind)) {
            return hl_return_null(row);
        }
    }
    return text.length && radix >= 2 && radix <= 36 ? hl_return_integer(row, (int64_t)value)
                                                    : hl_return_null(row);
}

static HlStatus parse_integer_batch(HlCall *call) { return hl_each_row(call, parse_integer_row); }

static HlStatus parse_double_row(HlRow *row) {
    double value = 0;
    return hl_parse_double(hl_arg_string(row, 0), false, &value) ? hl_return_double(row, value)
                                                                 : hl_return_null(row);
}

static HlStatus parse_double_batch(HlCall *call) { return hl_each_row(call, parse_double_row); }

/* The data is the bits of one digit. */
static HlStatus bits_row(HlRow *row) {
    char digits[64];
    uint64_t bits = (uint64_t)hl_arg_integer(row, 0) &
                    (hl_arg_type(row, 0)->kind == HL_INT ? UINT32_MAX : UINT64_MAX);
    return hl_return_copy(row, hl_format_bits(bits, *(const int *)row->call->binding->data, 'a',
                                              digits + sizeof digits));
}

static HlStatus bits_batch(HlCall *call) { return hl_each_row(call, bits_row); }

/* The data is the units in a second. */
static HlStatus epoch_row(HlRow *row) {
    int units = *(const int *)row->call->binding->data;
    HlTime time = hl_arg_time(row, 0);
    return hl_return_integer(row, (time.seconds * units) +
                                      (time.nanoseconds * units / HL_NANOSECONDS_PER_SECOND));
}

static HlStatus epoch_batch(HlCall *call) { return hl_each_row(call, epoch_row); }

static HlStatus now_row(HlRow *row) {
    return hl_return_integer(
        row, (int64_t)(hl_time_to_nanoseconds(row->call->binding->environment->now) / 1000000));
}

static HlStatus now_batch(HlCall *call) { return hl_each_row(call, now_row); }

const HlJavaMethod hl_java_number_methods[] = {
    {"java.lang.Math.floor(double) -> double", real_batch, &(const RealFunction){floor}},
    {"java.lang.Math.ceil(double) -> double", real_batch, &(const RealFunction){ceil}},
    {"java.lang.Math.rint(double) -> double", real_batch, &(const RealFunction){rint}},
    {"java.lang.Math.signum(double) -> double", real_batch, &(const RealFunction){signum}},
    {"java.lang.Math.sqrt(double) -> double", real_batch, &(const RealFunction){sqrt}},
    {"java.lang.Math.cbrt(double) -> double", real_batch, &(const RealFunction){cbrt}},
    {"java.lang.Math.exp(double) -> double", real_batch, &(const RealFunction){exp}},
    {"java.lang.Math.expm1(double) -> double", real_batch, &(const RealFunction){expm1}},
    {"java.lang.Math.log(double) -> double", real_batch, &(const RealFunction){log}},
    {"java.lang.Math.log10(double) -> double", real_batch, &(const RealFunction){log10}},
    {"java.lang.Math.log1p(double) -> double", real_batch, &(const RealFunction){log1p}},
    {"java.lang.Math.sin(double) -> double", real_batch, &(const RealFunction){sin}},
    {"java.lang.Math.cos(double) -> double", real_batch, &(const RealFunction){cos}},
    {"java.lang.Math.tan(double) -> double", real_batch, &(const RealFunction){tan}},
    {"java.lang.Math.asin(double) -> double", real_batch, &(const RealFunction){asin}},
    {"java.lang.Math.acos(double) -> double", real_batch, &(const RealFunction){acos}},
    {"java.lang.Math.atan(double) -> double", real_batch, &(const RealFunction){atan}},
    {"java.lang.Math.sinh(double) -> double", real_batch, &(const RealFunction){sinh}},
    {"java.lang.Math.cosh(double) -> double", real_batch, &(const RealFunction){cosh}},
    {"java.lang.Math.tanh(double) -> double", real_batch, &(const RealFunction){tanh}},
    {"java.lang.Math.toRadians(double) -> double", real_batch, &(const RealFunction){to_radians}},
    {"java.lang.Math.toDegrees(double) -> double", real_batch, &(const RealFunction){to_degrees}},
    {"java.lang.Math.pow(double, double) -> double", real_batch,
     &(const RealFunction){.of_two = pow}},
    {"java.lang.Math.atan2(double, double) -> double", real_batch,
     &(const RealFunction){.of_two = atan2}},
    {"java.lang.Math.hypot(double, double) -> double", real_batch,
     &(const RealFunction){.of_two = hypot}},
    {"java.lang.Math.max(double, double) -> double", real_batch,
     &(const RealFunction){.of_two = maximum}},
    {"java.lang.Math.min(double, double) -> double", real_batch,
     &(const RealFunction){.of_two = minimum}},
    {"java.lang.Math.max(int, int) -> int", integer_batch, &(const IntegerFunction){larger}},
    {"java.lang.Math.max(bigint, bigint) -> bigint", integer_batch,
     &(const IntegerFunction){larger}},
    {"java.lang.Math.min(int, int) -> int", integer_batch, &(const IntegerFunction){smaller}},
    {"java.lang.Math.min(bigint, bigint) -> bigint", integer_batch,
     &(const IntegerFunction){smaller}},
    {"java.lang.Math.floorDiv(int, int) -> int", integer_batch,
     &(const IntegerFunction){floor_divide}},
    {"java.lang.Math.floorDiv(bigint, bigint) -> bigint", integer_batch,
     &(const IntegerFunction){floor_divide}},
    {"java.lang.Math.floorMod(int, int) -> int", integer_batch,
     &(const IntegerFunction){floor_modulo}},
    {"java.lang.Math.floorMod(bigint, bigint) -> bigint", integer_batch,
     &(const IntegerFunction){floor_modulo}},
    {"java.lang.Math.abs(int) -> int", .builtin = "abs"},
    {"java.lang.Math.abs(bigint) -> bigint", .builtin = "abs"},
    {"java.lang.Math.abs(double) -> double", .builtin = "abs"},
    {"java.lang.Math.round(double) -> bigint", round_batch},
    {"java.lang.Math.round(float) -> int", round_batch},
    {"java.lang.Math.random() -> double", .builtin = "rand"},

    {"java.lang.Integer.parseInt(string, int?) -> int", parse_integer_batch},
    {"java.lang.Integer.valueOf(string, int?) -> int", parse_integer_batch},
    {"java.lang.Integer.valueOf(int) -> string", hl_java_to_string},
    {"java.lang.Integer.toString(int) -> string", hl_java_to_string},
    {"java.lang.Integer.toBinaryString(int) -> string", bits_batch, &(const int){1}},
    {"java.lang.Integer.toOctalString(int) -> string", bits_batch, &(const int){3}},
    {"java.lang.Integer.toHexString(int) -> string", bits_batch, &(const int){4}},
    {"java.lang.Long.parseLong(string, int?) -> bigint", parse_integer_batch},
    {"java.lang.Long.valueOf(string, int?) -> bigint", parse_integer_batch},
    {"java.lang.Long.valueOf(bigint) -> string", hl_java_to_string},
    {"java.lang.Long.toString(bigint) -> string", hl_java_to_string},
    {"java.lang.Long.toBinaryString(bigint) -> string", bits_batch, &(const int){1}},
    {"java.lang.Long.toOctalString(bigint) -> string", bits_batch, &(const int){3}},
    {"java.lang.Long.toHexString(bigint) -> string", bits_batch, &(const int){4}},
    {"java.lang.Double.parseDouble(string) -> double", parse_double_batch},
    {"java.lang.Double.valueOf(string) -> double", parse_double_batch},
    {"java.lang.Double.toString(double) -> string", hl_java_to_string},
    {"java.lang.System.currentTimeMillis() -> bigint", now_batch},

    {"byteValue(number) -> tinyint", convert_batch},
    {"shortValue(number) -> smallint", convert_batch},
    {"intValue(number) -> int", convert_batch},
    {"longValue(number) -> bigint", convert_batch},
    {"floatValue(number) -> float", convert_batch},
    {"doubleValue(number) -> double", convert_batch},
    {"getYear(timestamp) -> int", .builtin = "year"},
    {"getMonth(timestamp) -> int", .builtin = "month"},
    {"getDay(timestamp) -> int", .builtin = "day"},
    {"getHours(timestamp) -> int", .builtin = "hour"},
    {"getMinutes(timestamp) -> int", .builtin = "minute"},
    {"getSeconds(timestamp) -> int", .builtin = "second"},
    {"toEpochSecond(timestamp) -> bigint", epoch_batch, &(const int){1}},
    {"toEpochMilli(timestamp) -> bigint", epoch_batch, &(const int){1000}},
    {0},
};
