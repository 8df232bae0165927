/* The arithmetic and bitwise operators. Integers wrap, and a division by zero is NULL. */
#include <math.h>

#include "functions/row.h"
#include "types/coercion.h"

typedef struct {
    HlKernel integers;
    HlKernel doubles;
    HlKernel decimals;
    const HlType *(*decimal_type)(HlArena *arena, const HlType *left, const HlType *right);
} Operation;

/* ---- Integers and floating point. These cannot trap, so they run over NULL rows too. ---- */

HL_INLINE HlStatus each_integer(HlCall *call, uint64_t (*operation)(uint64_t, uint64_t)) {
    const int64_t *left = call->arguments[0].integers;
    const int64_t *right = call->arguments[call->argument_count - 1].integers;
    int64_t *restrict out = call->result->integers;
    HlTypeKind kind = call->result->type->kind;
    for (size_t i = 0, count = call->row_count; i < count; i++) {
        out[i] = hl_integer_wrap((int64_t)operation((uint64_t)left[i], (uint64_t)right[i]), kind);
    }
    return HL_OK;
}

/* Rounding a double's exact-enough result to float gives what float arithmetic would. */
HL_INLINE HlStatus each_double(HlCall *call, double (*operation)(double, double)) {
    const double *left = call->arguments[0].doubles;
    const double *right = call->arguments[call->argument_count - 1].doubles;
    double *restrict out = call->result->doubles;
    bool as_float = call->result->type->kind == HL_FLOAT;
    for (size_t i = 0, count = call->row_count; i < count; i++) {
        out[i] = as_float ? (float)operation(left[i], right[i]) : operation(left[i], right[i]);
    }
    return HL_OK;
}

static uint64_t integer_sum(uint64_t left, uint64_t right) { return left + right; }
static uint64_t integer_difference(uint64_t left, uint64_t right) { return left - right; }
static uint64_t integer_product(uint64_t left, uint64_t right) { return left * right; }
static uint64_t integer_negation(uint64_t value, uint64_t) { return 0 - value; }
static uint64_t bits_and(uint64_t left, uint64_t right) { return left & right; }
static uint64_t bits_or(uint64_t left, uint64_t right) { return left | right; }
static uint64_t bits_xor(uint64_t left, uint64_t right) { return left ^ right; }
static uint64_t bits_not(uint64_t value, uint64_t) { return ~value; }
static double double_sum(double left, double right) { return left + right; }
static double double_difference(double left, double right) { return left - right; }
static double double_product(double left, double right) { return left * right; }
static double double_negation(double value, double) { return -value; }

static HlStatus add_integers(HlCall *call) { return each_integer(call, integer_sum); }
static HlStatus subtract_integers(HlCall *call) { return each_integer(call, integer_difference); }
static HlStatus multiply_integers(HlCall *call) { return each_integer(call, integer_product); }
static HlStatus negate_integers(HlCall *call) { return each_integer(call, integer_negation); }
static HlStatus and_batch(HlCall *call) { return each_integer(call, bits_and); }
static HlStatus or_batch(HlCall *call) { return each_integer(call, bits_or); }
static HlStatus xor_batch(HlCall *call) { return each_integer(call, bits_xor); }
static HlStatus complement_batch(HlCall *call) { return each_integer(call, bits_not); }
static HlStatus add_doubles(HlCall *call) { return each_double(call, double_sum); }
static HlStatus subtract_doubles(HlCall *call) { return each_double(call, double_difference); }
static HlStatus multiply_doubles(HlCall *call) { return each_double(call, double_product); }
static HlStatus negate_doubles(HlCall *call) { return each_double(call, double_negation); }

static HlStatus divide_doubles_row(HlRow *row) {
    return hl_arg_double(row, 1) == 0
               ? hl_return_null(row)
               : hl_return_double(row, hl_arg_double(row, 0) / hl_arg_double(row, 1));
}

static HlStatus divide_doubles(HlCall *call) { return hl_each_row(call, divide_doubles_row); }

static HlStatus remainder_doubles_row(HlRow *row) {
    return hl_arg_double(row, 1) == 0
               ? hl_return_null(row)
               : hl_return_double(row, fmod(hl_arg_double(row, 0), hl_arg_double(row, 1)));
}

static HlStatus remainder_doubles(HlCall *call) { return hl_each_row(call, remainder_doubles_row); }

/* The processor traps on INT64_MIN over -1, where Java wraps. */
static HlStatus remainder_integers_row(HlRow *row) {
    int64_t divisor = hl_arg_integer(row, 1);
    return divisor == 0
               ? hl_return_null(row)
               : hl_return_integer(row, divisor == -1 ? 0 : hl_arg_integer(row, 0) % divisor);
}

static HlStatus remainder_integers(HlCall *call) {
    return hl_each_row(call, remainder_integers_row);
}

/* pmod adds the divisor to the remainder, which may wrap, and takes the remainder again. */
static HlStatus pmod_integers_row(HlRow *row) {
    int64_t divisor = hl_arg_integer(row, 1);
    if (divisor == 0 || divisor == -1) {
        return divisor ? hl_return_integer(row, 0) : hl_return_null(row);
    }
    int64_t sum = (int64_t)((uint64_t)(hl_arg_integer(row, 0) % divisor) + (uint64_t)divisor);
    return hl_return_integer(row,
                             (hl_result_type(row)->kind == HL_INT ? (int32_t)sum : sum) % divisor);
}

static HlStatus pmod_integers(HlCall *call) { return hl_each_row(call, pmod_integers_row); }

static HlStatus pmod_doubles_row(HlRow *row) {
    double divisor = hl_arg_double(row, 1);
    double sum = fmod(hl_arg_double(row, 0), divisor) + divisor;
    return divisor == 0
               ? hl_return_null(row)
               : hl_return_double(
                     row, fmod(hl_result_type(row)->kind == HL_FLOAT ? (float)sum : sum, divisor));
}

static HlStatus pmod_doubles(HlCall *call) { return hl_each_row(call, pmod_doubles_row); }

static HlStatus div_row(HlRow *row) {
    int64_t dividend = hl_arg_integer(row, 0);
    int64_t divisor = hl_arg_integer(row, 1);
    if (divisor == 0) {
        return hl_call_fail(row->call, "division by zero"); /* UDFOPLongDivide throws. */
    }
    return hl_return_integer(row, divisor == -1 ? (int64_t)(0 - (uint64_t)dividend)
                                                : dividend / divisor);
}

static HlStatus div_batch(HlCall *call) { return hl_each_row(call, div_row); }

/* ---- Decimals ---- */

HL_INLINE HlStatus return_calculated(
    HlRow *row, bool (*calculate)(HlDecimal, HlDecimal, const HlType *, HlInt128 *), int sign) {
    HlDecimal right = hl_arg_decimal(row, 1);
    HlInt128 result = 0;
    right.unscaled *= sign;
    return calculate(hl_arg_decimal(row, 0), right, hl_result_type(row), &result)
               ? hl_return_decimal(row, result)
               : hl_return_null(row);
}

typedef struct {
    const void *values;
    bool is_narrow;
    int64_t factor; /* Brings a term of a sum to the result's scale. */
} Operand;

HL_INLINE HlInt128 operand_at(Operand operand, size_t row) {
    return operand.is_narrow ? ((const int64_t *)operand.values)[row]
                             : ((const HlInt128 *)operand.values)[row];
}

static Operand operand_of(const HlVector *vector, int shift) {
    bool is_simple = shift >= 0 && shift <= HL_MAX_NARROW_PRECISION;
    return (Operand){vector->values, vector->type->layout == HL_LAYOUT_INT64,
                     is_simple ? (int64_t)hl_power_of_ten(shift) : 0};
}

/* The usual case, in which the operands' values fit 64 bits and nothing is rounded, so that one
 * multiplication each will do. `sign` is that of a sum's second term, or 0 for a product. Returns
 * false if any row needs more. */
HL_INLINE bool calculate_simply(HlCall *call, int sign) {
    HlVector result = *call->result;
    const HlVector *arguments = call->arguments;
    int scale = result.type->scale;
    Operand left = operand_of(&arguments[0], scale - arguments[0].type->scale -
                                                 (sign ? 0 : arguments[1].type->scale));
    Operand right = operand_of(&arguments[1], scale - arguments[1].type->scale);
    if (left.factor == 0 || (sign && right.factor == 0)) {
        return false;
    }
    bool is_narrow = result.type->layout == HL_LAYOUT_INT64;
    for (size_t i = 0, count = call->row_count; i < count; i++) {
        HlInt128 a = operand_at(left, i);
        HlInt128 b = operand_at(right, i);
        if (HL_UNLIKELY(a != (int64_t)a || b != (int64_t)b) && hl_bit_get(call->live, i)) {
            return false;
        }
        /* This is below 2^126, so it has at most 38 digits, and a lower precision was made to fit.
         */
        HlInt128 value = sign ? ((HlInt128)(int64_t)a * left.factor) +
                                    ((HlInt128)(int64_t)b * (sign * right.factor))
                              : (HlInt128)(int64_t)a * (int64_t)b;
        if (is_narrow) {
            result.integers[i] = (int64_t)value;
        } else {
            result.wide_integers[i] = value;
        }
    }
    return true;
}

static HlStatus add_decimals_row(HlRow *row) { return return_calculated(row, hl_decimal_add, 1); }
static HlStatus subtract_decimals_row(HlRow *row) {
    return return_calculated(row, hl_decimal_add, -1);
}
static HlStatus multiply_decimals_row(HlRow *row) {
    return return_calculated(row, hl_decimal_multiply, 1);
}
static HlStatus divide_decimals_row(HlRow *row) {
    return return_calculated(row, hl_decimal_divide, 1);
}
static HlStatus remainder_decimals_row(HlRow *row) {
    return return_calculated(row, hl_decimal_remainder, 1);
}
static HlStatus pmod_decimals_row(HlRow *row) {
    return return_calculated(row, hl_decimal_modulo, 1);
}
static HlStatus negate_decimals_row(HlRow *row) {
    return hl_return_decimal(row, -hl_arg_decimal(row, 0).unscaled);
}

static HlStatus add_decimals(HlCall *call) {
    return calculate_simply(call, 1) ? HL_OK : hl_each_row(call, add_decimals_row);
}
static HlStatus subtract_decimals(HlCall *call) {
    return calculate_simply(call, -1) ? HL_OK : hl_each_row(call, subtract_decimals_row);
}
static HlStatus multiply_decimals(HlCall *call) {
    return calculate_simply(call, 0) ? HL_OK : hl_each_row(call, multiply_decimals_row);
}
static HlStatus divide_decimals(HlCall *call) { return hl_each_row(call, divide_decimals_row); }
static HlStatus remainder_decimals(HlCall *call) {
    return hl_each_row(call, remainder_decimals_row);
}
static HlStatus pmod_decimals(HlCall *call) { return hl_each_row(call, pmod_decimals_row); }
static HlStatus negate_decimals(HlCall *call) { return hl_each_row(call, negate_decimals_row); }

static int larger(int left, int right) { return left > right ? left : right; }

static int whole_digits(const HlType *type) { return type->precision - type->scale; }

static const HlType *sum_type(HlArena *arena, const HlType *left, const HlType *right) {
    int scale = larger(left->scale, right->scale);
    return hl_type_fit_decimal(arena, larger(whole_digits(left), whole_digits(right)) + scale + 1,
                               scale);
}

static const HlType *product_type(HlArena *arena, const HlType *left, const HlType *right) {
    return hl_type_fit_decimal(arena, left->precision + right->precision + 1,
                               left->scale + right->scale);
}

static const HlType *quotient_type(HlArena *arena, const HlType *left, const HlType *right) {
    int scale = larger(6, left->scale + right->precision + 1);
    return hl_type_fit_decimal(arena, whole_digits(left) + right->scale + scale, scale);
}

static const HlType *remainder_type(HlArena *arena, const HlType *left, const HlType *right) {
    int scale = larger(left->scale, right->scale);
    return hl_type_fit_decimal(arena, -larger(-whole_digits(left), -whole_digits(right)) + scale,
                               scale);
}

static const HlType *pmod_type(HlArena *arena, const HlType *left, const HlType *right) {
    int scale = larger(left->scale, right->scale);
    int precision = larger(whole_digits(left), whole_digits(right)) + scale;
    return hl_type_decimal(arena, (int)hl_min((size_t)precision, HL_MAX_DECIMAL_PRECISION), scale);
}

/* ---- Binding ---- */

/* An integer literal counts only the digits that it has. */
static const HlType *operand_as_decimal(const HlBinding *binding, size_t argument) {
    HlCell constant;
    if (hl_type_is_integer(binding->argument_types[argument]) &&
        hl_binding_constant(binding, argument, &constant) && binding->is_literal[argument]) {
        return hl_type_decimal(binding->arena, hl_decimal_digit_count(hl_cell_integer(constant)),
                               0);
    }
    return hl_type_as_decimal(binding->arena, binding->argument_types[argument]);
}

static bool divides_as_decimals(const HlBinding *binding) {
    const char *level = hl_properties_get(binding->environment->settings, "hive.compat", "0.12");
    return hl_text_equals(level, "latest") || hl_text_equals(level, "0.13");
}

static HlStatus bind_operation(HlBinding *binding, HlError *) {
    const Operation *operation = binding->data;
    const HlType **types = binding->argument_types;
    size_t last = binding->argument_count - 1;
    const HlType *common = hl_type_common_for_arithmetic(binding->arena, binding->given_types[0],
                                                         binding->given_types[last]);
    if (!operation->doubles && !hl_type_is_integer(common)) {
        common = hl_type(HL_BIGINT); /* Bits of NULL. */
    } else if (operation->integers && binding->given_types[0]->kind == HL_VOID &&
               binding->given_types[last]->kind == HL_VOID) {
        hl_bind_unchanged(binding);
        return HL_OK;
    } else if (!operation->integers && hl_type_is_integer(common) && divides_as_decimals(binding)) {
        common = hl_type(HL_DECIMAL);
    }
    if (common->kind == HL_DECIMAL) {
        /* Integers read as decimals as they are, so the operands need no conversion. */
        binding->result_type = last ? operation->decimal_type(binding->arena,
                                                              operand_as_decimal(binding, 0),
                                                              operand_as_decimal(binding, 1))
                                    : common;
        binding->run = operation->decimals;
        return HL_OK;
    }
    binding->result_type = types[0] = types[last] = operation->integers ? common
                                                                        : hl_type(HL_DOUBLE);
    binding->run = hl_type_is_integer(binding->result_type) ? operation->integers
                                                            : operation->doubles;
    return HL_OK;
}

/* Hive's planner drops the sign, so even text stays as it is. */
static HlStatus bind_positive(HlBinding *binding, HlError *) {
    hl_bind_unchanged(binding);
    return HL_OK;
}

const HlFunction hl_arithmetic_functions[] = {
    {
        .signature = "+(a number, b number) -> ?",
        .flags = HL_FUNCTION_ANY_SCALE,
        .bind = bind_operation,
        .data = &(const Operation){add_integers, add_doubles, add_decimals, sum_type},
        .summary = "The sum of a and b.",
        .example = {"2 + 0.5", "2.5"},
    },
    {
        .signature = "-(a number, b number) -> ?",
        .flags = HL_FUNCTION_ANY_SCALE,
        .bind = bind_operation,
        .data =
            &(const Operation){subtract_integers, subtract_doubles, subtract_decimals, sum_type},
        .summary = "a less b.",
        .example = {"2 - 5", "-3"},
    },
    {
        .signature = "*(a number, b number) -> ?",
        .flags = HL_FUNCTION_ANY_SCALE,
        .bind = bind_operation,
        .data = &(const Operation){multiply_integers, multiply_doubles, multiply_decimals,
                                   product_type},
        .summary = "The product of a and b.",
        .example = {"6 * 7", "42"},
    },
    {
        .signature = "/(a number, b number) -> ?",
        .flags = HL_FUNCTION_ANY_SCALE,
        .bind = bind_operation,
        .data = &(const Operation){NULL, divide_doubles, divide_decimals, quotient_type},
        .summary = "a divided by b, with its fraction; NULL if b is zero.",
        .example = {"7 / 2", "3.5"},
    },
    {
        .signature = "%(a number, b number) -> ?",
        .flags = HL_FUNCTION_ANY_SCALE,
        .aliases = "mod",
        .bind = bind_operation,
        .data = &(const Operation){remainder_integers, remainder_doubles, remainder_decimals,
                                   remainder_type},
        .summary = "The remainder of a divided by b, with the sign of a; NULL if b is zero.",
        .example = {"-7 % 3", "-1"},
    },
    {
        .signature = "pmod(a number, b number) -> ?",
        .flags = HL_FUNCTION_ANY_SCALE,
        .bind = bind_operation,
        .data = &(const Operation){pmod_integers, pmod_doubles, pmod_decimals, pmod_type},
        .summary = "The remainder of a divided by b, with the sign of b; NULL if b is zero.",
        .example = {"pmod(-7, 3)", "2"},
    },
    {
        .signature = "div(a bigint, b bigint) -> bigint",
        .run = div_batch,
        .summary = "a divided by b, rounded towards zero.",
        .example = {"-7 DIV 2", "-3"},
    },
    {
        .signature = "negative(a number) -> ?",
        .flags = HL_FUNCTION_SIGN,
        .bind = bind_operation,
        .data = &(const Operation){negate_integers, negate_doubles, negate_decimals, NULL},
        .summary = "a with the opposite sign.",
        .example = {"negative(4)", "-4"},
    },
    {
        .signature = "positive(a number) -> ?",
        .flags = HL_FUNCTION_SIGN,
        .bind = bind_positive,
        .summary = "a, unchanged.",
        .example = {"positive(-4)", "-4"},
    },
    {
        .signature = "&(a integral, b integral) -> ?",
        .bind = bind_operation,
        .data = &(const Operation){.integers = and_batch},
        .summary = "The bits that are set in both a and b.",
        .example = {"6 & 3", "2"},
    },
    {
        .signature = "|(a integral, b integral) -> ?",
        .bind = bind_operation,
        .data = &(const Operation){.integers = or_batch},
        .summary = "The bits that are set in a or b.",
        .example = {"6 | 3", "7"},
    },
    {
        .signature = "^(a integral, b integral) -> ?",
        .bind = bind_operation,
        .data = &(const Operation){.integers = xor_batch},
        .summary = "The bits that are set in just one of a and b.",
        .example = {"6 ^ 3", "5"},
    },
    {
        .signature = "~(a integral) -> ?",
        .bind = bind_operation,
        .data = &(const Operation){.integers = complement_batch},
        .summary = "a with every bit inverted.",
        .example = {"~5", "-6"},
    },
    {0},
};
