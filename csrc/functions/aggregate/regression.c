/* Covariance, correlation and linear regression, over the pairs in which neither value is NULL.
 * regr_count, regr_avgx and regr_avgy are with count and avg. */
#include <math.h>

#include "functions/row.h"
#include "functions/statistics.h"

/* The last three are sums of products of distances from the means. */
typedef struct {
    double count;
    double mean_x;
    double mean_y;
    double xx;
    double yy;
    double xy;
} Pairs;

typedef enum { COVAR_POP, COVAR_SAMP, CORR, SLOPE, INTERCEPT, R2, SXX, SYY, SXY } Measure;

static HlStatus update_row(HlRow *row) {
    Pairs *pairs = hl_group_state(row);
    double y = hl_arg_double(row, 0);
    double x = hl_arg_double(row, 1);
    double delta_x = x - pairs->mean_x;
    double delta_y = y - pairs->mean_y;
    pairs->count++;
    pairs->mean_x += delta_x / pairs->count;
    pairs->mean_y += delta_y / pairs->count;
    if (pairs->count > 1) {
        /* GenericUDAFCovariance calls its first argument x, which changes the rounding. */
        bool is_covariance = *(const Measure *)row->call->binding->data <= COVAR_SAMP;
        pairs->xy += is_covariance ? delta_y * (x - pairs->mean_x) : delta_x * (y - pairs->mean_y);
        pairs->xx += delta_x * (x - pairs->mean_x);
        pairs->yy += delta_y * (y - pairs->mean_y);
    }
    return HL_OK;
}

static HlStatus merge_row(HlRow *row) {
    Pairs *pairs = hl_group_state(row);
    const Pairs *other = hl_other_state(row);
    if (pairs->count == 0) {
        *pairs = *other;
    } else if (other->count > 0) {
        double count = pairs->count + other->count;
        double weight = pairs->count * other->count / count;
        double delta_x = other->mean_x - pairs->mean_x;
        double delta_y = other->mean_y - pairs->mean_y;
        *pairs = (Pairs){count,
                         pairs->mean_x + (delta_x * other->count / count),
                         pairs->mean_y + (delta_y * other->count / count),
                         pairs->xx + other->xx + (delta_x * delta_x * weight),
                         pairs->yy + other->yy + (delta_y * delta_y * weight),
                         pairs->xy + other->xy + (delta_x * delta_y * weight)};
    }
    return HL_OK;
}

/* False if it is undefined. There is at least one pair. */
static bool measure(Measure which, Pairs pairs, double *result) {
    switch (which) {
    case COVAR_POP:
        *result = pairs.xy / pairs.count;
        return true;
    case COVAR_SAMP:
        *result = pairs.xy / (pairs.count - 1);
        return pairs.count > 1;
    case CORR:
        *result = pairs.xy / sqrt(pairs.yy) / sqrt(pairs.xx);
        return pairs.xx != 0 && pairs.yy != 0;
    case SLOPE:
        *result = pairs.xy / pairs.xx;
        return pairs.xx != 0;
    case INTERCEPT:
        *result = pairs.mean_y - (pairs.xy / pairs.xx * pairs.mean_x);
        return pairs.xx != 0;
    case R2:
        *result = pairs.yy == 0 ? 1 : pairs.xy * pairs.xy / pairs.yy / pairs.xx;
        return pairs.xx != 0;
    case SXX:
        *result = pairs.xx;
        return true;
    case SYY:
        *result = pairs.yy;
        return true;
    default:
        *result = pairs.xy;
        return true;
    }
}

static HlStatus finish_row(HlRow *row) {
    const Pairs *pairs = hl_group_state(row);
    double result = 0;
    return pairs->count > 0 && measure(*(const Measure *)row->call->binding->data, *pairs, &result)
               ? hl_return_double(row, result)
               : hl_return_null(row);
}

static HlStatus update_batch(HlCall *call) { return hl_each_row(call, update_row); }
static HlStatus merge_batch(HlCall *call) { return hl_each_row(call, merge_row); }
static HlStatus finish_batch(HlCall *call) { return hl_each_row(call, finish_row); }

static const HlAggregateDef of_pairs = {sizeof(Pairs), update_batch,       merge_batch,
                                        finish_batch,  .is_summary = true, .is_flat = true};

const HlFunction hl_regression_functions[] = {
    {
        .signature = "covar_pop(y primitive, x primitive) -> double",
        .bind = hl_binding_take_pair,
        .aggregate = &of_pairs,
        .data = &(const Measure){COVAR_POP},
        .summary = "The covariance of the pairs, taken as a whole population.",
        .example = {"covar_pop(y, x) FROM (VALUES (3, 1), (7, 3)) t(y, x)", "2.0"},
    },
    {
        .signature = "covar_samp(y primitive, x primitive) -> double",
        .bind = hl_binding_take_pair,
        .aggregate = &of_pairs,
        .data = &(const Measure){COVAR_SAMP},
        .summary = "The covariance of the pairs, taken as a sample; NULL for fewer than two.",
        .example = {"covar_samp(y, x) FROM (VALUES (3, 1), (7, 3)) t(y, x)", "4.0"},
    },
    {
        .signature = "corr(y primitive, x primitive) -> double",
        .bind = hl_binding_take_pair,
        .aggregate = &of_pairs,
        .data = &(const Measure){CORR},
        .summary = "Pearson's correlation coefficient; NULL if either value never varies.",
        .example = {"corr(y, x) FROM (VALUES (1, 1), (1, 1), (3, 3), (3, 3)) t(y, x)", "1.0"},
    },
    {
        .signature = "regr_slope(y primitive, x primitive) -> double",
        .bind = hl_binding_take_pair,
        .aggregate = &of_pairs,
        .data = &(const Measure){SLOPE},
        .summary = "The slope of the least-squares line through the pairs.",
        .example = {"regr_slope(y, x) FROM (VALUES (3, 1), (7, 3)) t(y, x)", "2.0"},
    },
    {
        .signature = "regr_intercept(y primitive, x primitive) -> double",
        .bind = hl_binding_take_pair,
        .aggregate = &of_pairs,
        .data = &(const Measure){INTERCEPT},
        .summary = "The y at which the least-squares line has an x of 0.",
        .example = {"regr_intercept(y, x) FROM (VALUES (3, 1), (7, 3)) t(y, x)", "1.0"},
    },
    {
        .signature = "regr_r2(y primitive, x primitive) -> double",
        .bind = hl_binding_take_pair,
        .aggregate = &of_pairs,
        .data = &(const Measure){R2},
        .summary = "The share of the variance of y that the least-squares line explains.",
        .example = {"regr_r2(y, x) FROM (VALUES (3, 1), (7, 3)) t(y, x)", "1.0"},
    },
    {
        .signature = "regr_sxx(y primitive, x primitive) -> double",
        .bind = hl_binding_take_pair,
        .aggregate = &of_pairs,
        .data = &(const Measure){SXX},
        .summary = "The sum of the squared distances of x from its mean.",
        .example = {"regr_sxx(y, x) FROM (VALUES (3, 1), (7, 3)) t(y, x)", "2.0"},
    },
    {
        .signature = "regr_syy(y primitive, x primitive) -> double",
        .bind = hl_binding_take_pair,
        .aggregate = &of_pairs,
        .data = &(const Measure){SYY},
        .summary = "The sum of the squared distances of y from its mean.",
        .example = {"regr_syy(y, x) FROM (VALUES (3, 1), (7, 3)) t(y, x)", "8.0"},
    },
    {
        .signature = "regr_sxy(y primitive, x primitive) -> double",
        .bind = hl_binding_take_pair,
        .aggregate = &of_pairs,
        .data = &(const Measure){SXY},
        .summary = "The sum of the products of the distances of x and y from their means.",
        .example = {"regr_sxy(y, x) FROM (VALUES (3, 1), (7, 3)) t(y, x)", "4.0"},
    },
    {0},
};
