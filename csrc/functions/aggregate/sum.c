/* count, sum and avg, and their forms for the pairs of a regression. */
#include "functions/row.h"
#include "functions/statistics.h"

/* ---- count ---- */

HL_INLINE HlStatus count_row(HlRow *row) {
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

static HlStatus count_batch(HlCall *call) {
    return hl_add_each_row(call, count_row, &(int64_t){0}, sizeof(int64_t));
}
static HlStatus merge_counts(HlCall *call) { return hl_each_row(call, merge_count_row); }
static HlStatus finish_counts(HlCall *call) { return hl_each_row(call, finish_count_row); }

/* ---- Integers and doubles ---- */

/* Which argument is added up: the first, unless the function's data names another. */
HL_INLINE size_t added_argument(const HlBinding *binding) {
    return binding->data ? *(const size_t *)binding->data : 0;
}

static HlCall *with_added_argument(HlCall *call) {
    call->arguments += added_argument(call->binding);
    call->argument_count = 1;
    return call;
}

typedef struct {
    union {
        uint64_t integer; /* Unsigned, since Hive's sum wraps. */
        double real;
    };
    int64_t count;
} Sum;

HL_INLINE HlStatus add_integer_row(HlRow *row) {
    Sum *sum = hl_group_state(row);
    sum->integer += (uint64_t)hl_arg_integer(row, 0);
    sum->count++;
    return HL_OK;
}

HL_INLINE HlStatus add_double_row(HlRow *row) {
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

static HlStatus add_integers(HlCall *call) {
    return hl_add_each_row(call, add_integer_row, &(Sum){0}, sizeof(Sum));
}
static HlStatus add_doubles(HlCall *call) {
    return hl_add_each_row(with_added_argument(call), add_double_row, &(Sum){0}, sizeof(Sum));
}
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

HL_INLINE HlStatus add_decimal_row(HlRow *row) {
    return accumulate(hl_group_state(row), hl_arg_decimal(row, 0).unscaled, 1);
}

static HlStatus merge_decimal_row(HlRow *row) {
    DecimalSum *sum = hl_group_state(row);
    const DecimalSum *other = hl_other_state(row);
    sum->wraps += other->wraps;
    return accumulate(sum, other->unscaled, other->count);
}

/* False if there is none, or it overflowed. */
HL_INLINE bool find_total(const HlRow *row, HlDecimal *total) {
    const DecimalSum *sum = hl_group_state(row);
    const HlBinding *binding = row->call->binding;
    *total = (HlDecimal){sum->unscaled, binding->argument_types[added_argument(binding)]->scale};
    return sum->count > 0 && sum->wraps == 0;
}

static HlStatus finish_decimal_sum_row(HlRow *row) {
    HlDecimal total;
    HlInt128 result = 0;
    return find_total(row, &total) && hl_decimal_convert(total, hl_result_type(row), &result)
               ? hl_return_decimal(row, result)
               : hl_return_null(row);
}

static HlStatus finish_decimal_average_row(HlRow *row) {
    HlDecimal count = {((const DecimalSum *)hl_group_state(row))->count, 0};
    HlDecimal total;
    HlInt128 result = 0;
    return find_total(row, &total) && hl_decimal_divide(total, count, hl_result_type(row), &result)
               ? hl_return_decimal(row, result)
               : hl_return_null(row);
}

static HlStatus add_decimals(HlCall *call) {
    return hl_add_each_row(with_added_argument(call), add_decimal_row, &(DecimalSum){0},
                           sizeof(DecimalSum));
}
static HlStatus merge_decimals(HlCall *call) { return hl_each_row(call, merge_decimal_row); }
static HlStatus finish_decimal_sums(HlCall *call) {
    return hl_each_row(call, finish_decimal_sum_row);
}
static HlStatus finish_decimal_averages(HlCall *call) {
    return hl_each_row(call, finish_decimal_average_row);
}

/* ---- Binding ---- */

static const HlAggregateDef counting = {sizeof(int64_t), count_batch,        merge_counts,
                                        finish_counts,   .is_summary = true, .is_flat = true};
static const HlAggregateDef integer_sum = {sizeof(Sum), add_integers,       merge_sums,
                                           finish_sums, .is_summary = true, .is_flat = true};
static const HlAggregateDef double_sum = {sizeof(Sum), add_doubles,        merge_sums,
                                          finish_sums, .is_summary = true, .is_flat = true};
static const HlAggregateDef double_average = {sizeof(Sum),     add_doubles,        merge_sums,
                                              finish_averages, .is_summary = true, .is_flat = true};
static const HlAggregateDef decimal_sum = {sizeof(DecimalSum), add_decimals,
                                           merge_decimals,     finish_decimal_sums,
                                           .is_summary = true, .is_flat = true};
static const HlAggregateDef decimal_average = {sizeof(DecimalSum), add_decimals,
                                               merge_decimals,     finish_decimal_averages,
                                               .is_summary = true, .is_flat = true};

static HlStatus bind_sum(HlBinding *binding, HlError *err) {
    const HlType *type = binding->argument_types[0];
    if (hl_type_is_integer(type)) {
        binding->result_type = hl_type(HL_BIGINT);
        binding->aggregate = &integer_sum;
    } else if (type->kind == HL_DECIMAL) {
        binding->result_type = hl_type_decimal(
            binding->arena, (int)hl_min((size_t)type->precision + 10, HL_MAX_DECIMAL_PRECISION),
            type->scale);
        binding->aggregate = &decimal_sum;
    } else {
        binding->result_type = hl_type(HL_DOUBLE);
        return hl_binding_take_double(binding, 0, true, err);
    }
    return HL_OK;
}

static HlStatus bind_average(HlBinding *binding, HlError *err) {
    const HlType *type = binding->argument_types[added_argument(binding)];
    for (size_t i = 0; i < binding->argument_count; i++) {
        if (binding->argument_types[i]->kind != HL_DECIMAL) {
            HL_TRY(hl_binding_take_double(binding, i, binding->argument_count == 1, err));
        }
    }
    binding->result_type = hl_type(HL_DOUBLE);
    if (type->kind == HL_DECIMAL) {
        int extra = (int)hl_min(4, (size_t)(HL_MAX_DECIMAL_PRECISION - type->precision));
        binding->result_type =
            hl_type_decimal(binding->arena, type->precision + extra, type->scale + extra);
        binding->aggregate = &decimal_average;
    }
    return HL_OK;
}

const HlFunction hl_sum_functions[] = {
    {
        .signature = "count(values any...) -> bigint",
        .flags = HL_FUNCTION_STAR_IS_EMPTY,
        .aggregate = &counting,
        .summary = "The rows in which no argument is NULL; count(*) counts every row.",
        .example = {"count(x) FROM (VALUES (1), (NULL), (3)) t(x)", "2"},
    },
    {
        .signature = "sum(value primitive) -> ?",
        .bind = bind_sum,
        .aggregate = &double_sum,
        .summary = "The total of the values that are not NULL: a BIGINT for integers, a DECIMAL of "
                   "ten more digits for decimals, and otherwise a DOUBLE.",
        .example = {"sum(x) FROM (VALUES (1), (NULL), (3)) t(x)", "4"},
    },
    {
        .signature = "avg(value primitive) -> ?",
        .bind = bind_average,
        .aggregate = &double_average,
        .summary = "The mean of the values that are not NULL: a DECIMAL of four more places for "
                   "decimals, and otherwise a DOUBLE.",
        .example = {"avg(x) FROM (VALUES (1), (NULL), (4)) t(x)", "2.5"},
    },
    {
        .signature = "regr_count(y primitive, x primitive) -> bigint",
        .bind = hl_binding_take_pair,
        .aggregate = &counting,
        .summary = "The number of pairs in which neither value is NULL.",
        .example = {"regr_count(y, x) FROM (VALUES (3, 1), (NULL, 3)) t(y, x)", "1"},
    },
    {
        .signature = "regr_avgx(y primitive, x primitive) -> ?",
        .bind = bind_average,
        .aggregate = &double_average,
        .data = &(const size_t){1},
        .summary = "The mean of x over the pairs in which neither value is NULL.",
        .example = {"regr_avgx(y, x) FROM (VALUES (3, 1), (NULL, 3)) t(y, x)", "1.0"},
    },
    {
        .signature = "regr_avgy(y primitive, x primitive) -> ?",
        .bind = bind_average,
        .aggregate = &double_average,
        .summary = "The mean of y over the pairs in which neither value is NULL.",
        .example = {"regr_avgy(y, x) FROM (VALUES (3, 1), (7, NULL)) t(y, x)", "3.0"},
    },
    {0},
};
