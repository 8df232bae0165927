/* count, sum and avg. */
#include "functions/row.h"
#include "types/coercion.h"

/* ---- count ---- */

static HlStatus count_row(HlRow *row) {
    ++*(int64_t *)hl_group_state(row);
    return HL_OK;
}

static HlStatus merge_count_row(HlRow *row) {
    *(int64_t *)hl_group_state(row) += *(int64_t *)hl_other_state(row);
    return HL_OK;
}

static HlStatus finish_count_row(HlRow *row) {
    return hl_return_integer(row, *(int64_t *)hl_group_state(row));
}

static HlStatus count_batch(HlCall *call) { return hl_each_row(call, count_row); }
static HlStatus merge_counts(HlCall *call) { return hl_each_row(call, merge_count_row); }
static HlStatus finish_counts(HlCall *call) { return hl_each_row(call, finish_count_row); }

/* ---- Integers and doubles ---- */

typedef struct {
    union {
        uint64_t integer; /* Unsigned, since Hive's sum wraps. */
        double real;
    };
    int64_t count;
} Sum;

static HlStatus add_integer_row(HlRow *row) {
    Sum *sum = hl_group_state(row);
    sum->integer += (uint64_t)hl_arg_integer(row, 0);
    sum->count++;
    return HL_OK;
}

static HlStatus add_double_row(HlRow *row) {
    Sum *sum = hl_group_state(row);
    sum->real += hl_arg_double(row, 0);
    sum->count++;
    return HL_OK;
}

static HlStatus merge_sum_row(HlRow *row) {
    Sum *sum = hl_group_state(row);
    const Sum *other = hl_other_state(row);
    if (row->call->binding->result_type->kind == HL_BIGINT) {
        sum->integer += other->integer;
    } else {
        sum->real += other->real;
    }
    sum->count += other->count;
    return HL_OK;
}

static HlStatus finish_sum_row(HlRow *row) {
    const Sum *sum = hl_group_state(row);
    if (sum->count == 0) {
        return hl_return_null(row);
    }
    return hl_result_type(row)->kind == HL_BIGINT ? hl_return_integer(row, (int64_t)sum->integer)
                                                  : hl_return_double(row, sum->real);
}

static HlStatus finish_average_row(HlRow *row) {
    const Sum *sum = hl_group_state(row);
    return sum->count ? hl_return_double(row, sum->real / (double)sum->count) : hl_return_null(row);
}

static HlStatus add_integers(HlCall *call) { return hl_each_row(call, add_integer_row); }
static HlStatus add_doubles(HlCall *call) { return hl_each_row(call, add_double_row); }
static HlStatus merge_sums(HlCall *call) { return hl_each_row(call, merge_sum_row); }
static HlStatus finish_sums(HlCall *call) { return hl_each_row(call, finish_sum_row); }
static HlStatus finish_averages(HlCall *call) { return hl_each_row(call, finish_average_row); }

/* ---- Decimals ---- */

typedef struct {
    HlInt128 unscaled;
    int64_t count;
    int64_t wraps; /* Counted, so that an overflow that is later undone does not depend on order. */
} DecimalSum;

HL_INLINE HlStatus accumulate(DecimalSum *sum, HlInt128 addend, int64_t count) {
    if (HL_UNLIKELY(__builtin_add_overflow(sum->unscaled, addend, &sum->unscaled))) {
        sum->wraps += addend < 0 ? -1 : 1;
    }
    sum->count += count;
    return HL_OK;
}

static HlStatus add_decimal_row(HlRow *row) {
    return accumulate(hl_group_state(row), hl_arg_decimal(row, 0).unscaled, 1);
}

static HlStatus merge_decimal_row(HlRow *row) {
    DecimalSum *sum = hl_group_state(row);
    const DecimalSum *other = hl_other_state(row);
    sum->wraps += other->wraps;
    return accumulate(sum, other->unscaled, other->count);
}

HL_INLINE HlStatus return_quotient(HlRow *row, const DecimalSum *sum, int64_t divisor) {
    HlDecimal total = {sum->unscaled, row->call->binding->argument_types[0]->scale};
    HlInt128 result = 0;
    bool exists = sum->count > 0 && sum->wraps == 0 &&
                  hl_decimal_divide(total, (HlDecimal){divisor, 0}, hl_result_type(row), &result);
    return exists ? hl_return_decimal(row, result) : hl_return_null(row);
}

static HlStatus finish_decimal_sum_row(HlRow *row) {
    return return_quotient(row, hl_group_state(row), 1);
}

static HlStatus finish_decimal_average_row(HlRow *row) {
    const DecimalSum *sum = hl_group_state(row);
    return return_quotient(row, sum, sum->count);
}

static HlStatus add_decimals(HlCall *call) { return hl_each_row(call, add_decimal_row); }
static HlStatus merge_decimals(HlCall *call) { return hl_each_row(call, merge_decimal_row); }
static HlStatus finish_decimal_sums(HlCall *call) {
    return hl_each_row(call, finish_decimal_sum_row);
}
static HlStatus finish_decimal_averages(HlCall *call) {
    return hl_each_row(call, finish_decimal_average_row);
}

static HlStatus bind_decimal_sum(HlBinding *binding, HlError *) {
    const HlType *type = binding->argument_types[0];
    binding->result_type = hl_type_decimal(
        binding->arena, (int)hl_min((size_t)type->precision + 10, HL_MAX_DECIMAL_PRECISION),
        type->scale);
    return HL_OK;
}

/* Only a true decimal averages as one: the signature would also take integers. */
static HlStatus bind_average(HlBinding *binding, HlError *) {
    static const HlAggregateDef of_decimals = {sizeof(DecimalSum), add_decimals, merge_decimals,
                                               finish_decimal_averages, NULL};
    const HlType *type = binding->argument_types[0];
    if (type->kind == HL_DECIMAL) {
        int extra = (int)hl_min(4, (size_t)(HL_MAX_DECIMAL_PRECISION - type->precision));
        binding->result_type =
            hl_type_decimal(binding->arena, type->precision + extra, type->scale + extra);
        binding->aggregate = &of_decimals;
    } else {
        binding->result_type = binding->argument_types[0] = hl_type(HL_DOUBLE);
    }
    return HL_OK;
}

const HlFunction hl_sum_functions[] = {
    {
        .signature = "count(values any...) -> bigint",
        .flags = HL_FUNCTION_STAR_IS_EMPTY,
        .aggregate = &(const HlAggregateDef){sizeof(int64_t), count_batch, merge_counts,
                                             finish_counts, NULL},
        .summary = "The rows in which no argument is NULL; count(*) counts every row.",
        .example = {"count(x) FROM (VALUES (1), (NULL), (3)) t(x)", "2"},
    },
    {
        .signature = "sum(value ~double) -> double",
        .aggregate =
            &(const HlAggregateDef){sizeof(Sum), add_doubles, merge_sums, finish_sums, NULL},
        .summary = "The total of the values that are not NULL.",
        .example = {"sum(x) FROM (VALUES (1), (NULL), (3)) t(x)", "4"},
    },
    {
        .signature = "sum(value integral) -> bigint",
        .aggregate =
            &(const HlAggregateDef){sizeof(Sum), add_integers, merge_sums, finish_sums, NULL},
    },
    {
        .signature = "sum(value decimal) -> ?",
        .bind = bind_decimal_sum,
        .aggregate = &(const HlAggregateDef){sizeof(DecimalSum), add_decimals, merge_decimals,
                                             finish_decimal_sums, NULL},
    },
    {
        .signature = "avg(value number) -> ?",
        .bind = bind_average,
        .aggregate =
            &(const HlAggregateDef){sizeof(Sum), add_doubles, merge_sums, finish_averages, NULL},
        .summary = "The mean of the values that are not NULL.",
        .example = {"avg(x) FROM (VALUES (1), (NULL), (4)) t(x)", "2.5"},
    },
    {
        .signature = "avg(value ~double) -> double",
        .aggregate =
            &(const HlAggregateDef){sizeof(Sum), add_doubles, merge_sums, finish_averages, NULL},
    },
    {0},
};
