/* Powers, logarithms, trigonometry and signs. */
#include <float.h>
#include <math.h>

#include "functions/row.h"

/* ---- Functions of one double, which are NULL outside their domain ---- */

typedef struct {
    double (*apply)(double);
    double lowest;
    double highest;
} Curve;

static HlStatus curve_row(HlRow *row) {
    const Curve *curve = row->call->binding->data;
    double x = hl_arg_double(row, 0);
    return x < curve->lowest || x > curve->highest ? hl_return_null(row)
                                                   : hl_return_double(row, curve->apply(x));
}

static HlStatus curve_batch(HlCall *call) { return hl_each_row(call, curve_row); }

/* These round as Hive's formulas do. */
static double binary_logarithm(double x) { return log(x) / M_LN2; }
static double to_degrees(double x) { return x * (180 / M_PI); }
static double to_radians(double x) { return x * (M_PI / 180); }
static double double_sign(double x) { return x > 0 ? 1 : -(x != 0); }

/* The C library's root of 27 is not quite 3. One step of Newton's method mends that. */
static double cube_root(double x) {
    long double root = cbrt(x);
    return isnormal(root) ? (double)(root - ((root - (x / (root * root))) / 3)) : x;
}

/* ---- The rest ---- */

static HlStatus constant_row(HlRow *row) {
    return hl_return_double(row, *(const double *)row->call->binding->data);
}

static HlStatus constant_batch(HlCall *call) { return hl_each_row(call, constant_row); }

static HlStatus log_row(HlRow *row) {
    double base = hl_arg_double(row, 0);
    double x = hl_arg_double(row, 1);
    return base <= 1 || x <= 0 ? hl_return_null(row) : hl_return_double(row, log(x) / log(base));
}

static HlStatus log_batch(HlCall *call) { return hl_each_row(call, log_row); }

static HlStatus power_row(HlRow *row) {
    double base = hl_arg_double(row, 0);
    double exponent = hl_arg_double(row, 1);
    bool is_undefined = fabs(base) == 1 && !isfinite(exponent); /* In Java; C makes it 1. */
    return hl_return_double(row, is_undefined ? NAN : pow(base, exponent));
}

static HlStatus power_batch(HlCall *call) { return hl_each_row(call, power_row); }

enum { MAX_FACTORIAL_INPUT = 20 }; /* 21! does not fit in a BIGINT. */

static HlStatus factorial_row(HlRow *row) {
    int64_t n = hl_arg_integer(row, 0);
    if (n < 0 || n > MAX_FACTORIAL_INPUT) {
        return hl_return_null(row);
    }
    int64_t product = 1;
    for (int64_t factor = 2; factor <= n; factor++) {
        product *= factor;
    }
    return hl_return_integer(row, product);
}

static HlStatus factorial_batch(HlCall *call) { return hl_each_row(call, factorial_row); }

static HlStatus decimal_sign_row(HlRow *row) {
    HlInt128 value = hl_arg_decimal(row, 0).unscaled;
    return hl_return_integer(row, (value > 0) - (value < 0));
}

static HlStatus decimal_sign_batch(HlCall *call) { return hl_each_row(call, decimal_sign_row); }

/* The least integer of a type has no opposite, and stays as it is. */
static HlStatus abs_row(HlRow *row) {
    const HlType *type = hl_result_type(row);
    if (type->kind == HL_DOUBLE) {
        return hl_return_double(row, fabs(hl_arg_double(row, 0)));
    }
    HlInt128 value = hl_arg_decimal(row, 0).unscaled;
    value = value < 0 ? -value : value;
    return type->kind == HL_DECIMAL
               ? hl_return_decimal(row, value)
               : hl_return_integer(row, hl_integer_wrap((int64_t)value, type->kind));
}

static HlStatus abs_batch(HlCall *call) { return hl_each_row(call, abs_row); }

static HlStatus bind_abs(HlBinding *binding, HlError *err) {
    const HlType *type = binding->argument_types[0];
    if (type->kind == HL_STRING || type->kind == HL_FLOAT) {
        type = hl_type(HL_DOUBLE);
    } else if (!hl_type_is_numeric(type)) {
        return hl_binding_fail(binding, err, "takes a number or a string, not %s",
                               hl_type_name(binding->arena, type));
    }
    binding->result_type = binding->argument_types[0] = type->kind < HL_INT ? hl_type(HL_INT)
                                                                            : type;
    return HL_OK;
}

static HlStatus bind_as_double(HlBinding *binding, HlError *) {
    binding->argument_types[0] = hl_type(HL_DOUBLE);
    return HL_OK;
}

const HlFunction hl_math_functions[] = {
    {
        .signature = "abs(a primitive) -> ?",
        .bind = bind_abs,
        .run = abs_batch,
        .summary = "The number a without its sign.",
        .example = {"abs(-2.5)", "2.5"},
    },
    {
        .signature = "sign(a decimal) -> int",
        .run = decimal_sign_batch,
        .summary = "-1, 0 or 1, as a is negative, zero or positive.",
        .example = {"sign(-40)", "-1.0"},
    },
    {
        .signature = "sign(a number) -> double",
        .bind = bind_as_double,
        .run = curve_batch,
        .data = &(const Curve){double_sign, -INFINITY, INFINITY},
    },
    {
        .signature = "factorial(n int) -> bigint",
        .run = factorial_batch,
        .summary = "The product of 1 to n, or NULL unless n is between 0 and 20.",
        .example = {"factorial(4)", "24"},
    },
    {
        .signature = "pi() -> double",
        .run = constant_batch,
        .data = &(const double){M_PI},
        .summary = "The ratio of a circle's circumference to its diameter.",
        .example = {"pi()", "3.141592653589793"},
    },
    {
        .signature = "e() -> double",
        .run = constant_batch,
        .data = &(const double){M_E},
        .summary = "The base of natural logarithms.",
        .example = {"e()", "2.718281828459045"},
    },
    {
        .signature = "power(a double, b double) -> double",
        .aliases = "pow",
        .run = power_batch,
        .summary = "a raised to the power b.",
        .example = {"power(2, 10)", "1024.0"},
    },
    {
        .signature = "cbrt(a numeric) -> double",
        .bind = bind_as_double,
        .run = curve_batch,
        .data = &(const Curve){cube_root, -INFINITY, INFINITY},
        .summary = "The cube root of a.",
        .example = {"cbrt(-27)", "-3.0"},
    },
    {
        .signature = "log(base double, a double) -> double",
        .run = log_batch,
        .summary =
            "The logarithm of a, to base e unless one is given; NULL unless a > 0 and base > 1.",
        .example = {"log(2, 32)", "5.0"},
    },
    {
        .signature = "log(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){log, DBL_TRUE_MIN, INFINITY},
    },
    {
        .signature = "sqrt(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){sqrt, 0, INFINITY},
        .summary = "The square root of a; NULL if a is negative.",
        .example = {"sqrt(2.25)", "1.5"},
    },
    {
        .signature = "exp(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){exp, -INFINITY, INFINITY},
        .summary = "e raised to the power a.",
        .example = {"exp(0)", "1.0"},
    },
    {
        .signature = "ln(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){log, DBL_TRUE_MIN, INFINITY},
        .summary = "The natural logarithm of a; NULL unless a is positive.",
        .example = {"ln(e())", "1.0"},
    },
    {
        .signature = "log2(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){binary_logarithm, DBL_TRUE_MIN, INFINITY},
        .summary = "The logarithm of a to base 2; NULL unless a is positive.",
        .example = {"log2(8)", "3.0"},
    },
    {
        .signature = "log10(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){log10, DBL_TRUE_MIN, INFINITY},
        .summary = "The logarithm of a to base 10; NULL unless a is positive.",
        .example = {"log10(1000)", "3.0"},
    },
    {
        .signature = "sin(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){sin, -INFINITY, INFINITY},
        .summary = "The sine of a radians.",
        .example = {"sin(pi() / 2)", "1.0"},
    },
    {
        .signature = "cos(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){cos, -INFINITY, INFINITY},
        .summary = "The cosine of a radians.",
        .example = {"cos(pi())", "-1.0"},
    },
    {
        .signature = "tan(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){tan, -INFINITY, INFINITY},
        .summary = "The tangent of a radians.",
        .example = {"tan(0)", "0.0"},
    },
    {
        .signature = "asin(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){asin, -1, 1},
        .summary = "The angle whose sine is a; NULL unless a is from -1 to 1.",
        .example = {"asin(1)", "1.5707963267948966"},
    },
    {
        .signature = "acos(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){acos, -1, 1},
        .summary = "The angle whose cosine is a; NULL unless a is from -1 to 1.",
        .example = {"acos(1)", "0.0"},
    },
    {
        .signature = "atan(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){atan, -INFINITY, INFINITY},
        .summary = "The angle whose tangent is a.",
        .example = {"atan(1)", "0.7853981633974483"},
    },
    {
        .signature = "sinh(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){sinh, -INFINITY, INFINITY},
        .summary = "The hyperbolic sine of a.",
        .example = {"sinh(0)", "0.0"},
    },
    {
        .signature = "cosh(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){cosh, -INFINITY, INFINITY},
        .summary = "The hyperbolic cosine of a.",
        .example = {"cosh(0)", "1.0"},
    },
    {
        .signature = "tanh(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){tanh, -INFINITY, INFINITY},
        .summary = "The hyperbolic tangent of a.",
        .example = {"tanh(100)", "1.0"},
    },
    {
        .signature = "degrees(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){to_degrees, -INFINITY, INFINITY},
        .summary = "a radians, in degrees.",
        .example = {"degrees(pi())", "180.0"},
    },
    {
        .signature = "radians(a double) -> double",
        .run = curve_batch,
        .data = &(const Curve){to_radians, -INFINITY, INFINITY},
        .summary = "a degrees, in radians.",
        .example = {"radians(180)", "3.141592653589793"},
    },
    {0},
};
