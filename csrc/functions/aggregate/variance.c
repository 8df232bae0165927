/* Variances and standard deviations. Hive's planner rewrites them as a sum and a sum of squares,
 * except over a window, where GenericUDAFVariance runs. The two round differently. */
#include <math.h>

#include "functions/row.h"
#include "functions/statistics.h"

typedef struct {
    bool is_sample;
    bool takes_root;
} Kind;

typedef struct {
    double count;
    double sum;
    double squares; /* Of the values; or over a window, of their distances from the mean. */
} Moments;

HL_INLINE HlStatus return_spread(HlRow *row, double count, double deviations) {
    const Kind *kind = row->call->binding->data;
    if (count <= kind->is_sample) {
        return hl_return_null(row);
    }
    double variance = deviations / (count - kind->is_sample);
    return hl_return_double(row, kind->takes_root ? sqrt(variance) : variance);
}

HL_INLINE HlStatus add_moments(Moments *moments, Moments added) {
    *moments = (Moments){moments->count + added.count, moments->sum + added.sum,
                         moments->squares + added.squares};
    return HL_OK;
}

HL_INLINE HlStatus update_row(HlRow *row) {
    double value = hl_arg_double(row, 0);
    return add_moments(hl_group_state(row), (Moments){1, value, value * value});
}

static HlStatus merge_row(HlRow *row) {
    return add_moments(hl_group_state(row), *(Moments *)hl_other_state(row));
}

static HlStatus finish_row(HlRow *row) {
    const Moments *moments = hl_group_state(row);
    double deviations = moments->squares - (moments->sum * moments->sum / moments->count);
    return return_spread(row, moments->count, deviations < 0 ? 0 : deviations);
}

/* Chan, Golub and LeVeque's update, which serves for one value as well as for many. */
HL_INLINE HlStatus add_deviations(Moments *moments, Moments added) {
    if (moments->count > 0 && added.count > 0) {
        double gap = (added.count * moments->sum) - (moments->count * added.sum);
        added.squares += gap * gap /
                         (moments->count * added.count * (moments->count + added.count));
    }
    return add_moments(moments, added);
}

static HlStatus update_window_row(HlRow *row) {
    return add_deviations(hl_group_state(row), (Moments){1, hl_arg_double(row, 0), 0});
}

static HlStatus merge_window_row(HlRow *row) {
    return add_deviations(hl_group_state(row), *(Moments *)hl_other_state(row));
}

static HlStatus finish_window_row(HlRow *row) {
    const Moments *moments = hl_group_state(row);
    return return_spread(row, moments->count, moments->squares);
}

static HlStatus update_batch(HlCall *call) {
    return hl_add_each_row(call, update_row, &(Moments){0}, sizeof(Moments));
}
static HlStatus merge_batch(HlCall *call) { return hl_each_row(call, merge_row); }
static HlStatus finish_batch(HlCall *call) { return hl_each_row(call, finish_row); }
static HlStatus update_window(HlCall *call) { return hl_each_row(call, update_window_row); }
static HlStatus merge_window(HlCall *call) { return hl_each_row(call, merge_window_row); }
static HlStatus finish_window(HlCall *call) { return hl_each_row(call, finish_window_row); }

static const HlAggregateDef over_window = {sizeof(Moments), update_window, merge_window,
                                           finish_window, .is_summary = true};
static const HlAggregateDef spread = {
    sizeof(Moments),          update_batch,   merge_batch, finish_batch,
    .windowed = &over_window, .is_flat = true};

static HlStatus bind_spread(HlBinding *binding, HlError *err) {
    return hl_binding_take_double(binding, 0, true, err);
}

const HlFunction hl_variance_functions[] = {
    {
        .signature = "var_pop(value primitive) -> double",
        .aliases = "variance",
        .bind = bind_spread,
        .aggregate = &spread,
        .data = &(const Kind){0},
        .summary = "The variance of the values, taken as a whole population.",
        .example = {"var_pop(x) FROM (VALUES (1), (5)) t(x)", "4.0"},
    },
    {
        .signature = "var_samp(value primitive) -> double",
        .bind = bind_spread,
        .aggregate = &spread,
        .data = &(const Kind){.is_sample = true},
        .summary = "The variance of the values, taken as a sample; NULL for fewer than two.",
        .example = {"var_samp(x) FROM (VALUES (1), (5)) t(x)", "8.0"},
    },
    {
        .signature = "stddev_pop(value primitive) -> double",
        .aliases = "std stddev",
        .bind = bind_spread,
        .aggregate = &spread,
        .data = &(const Kind){.takes_root = true},
        .summary = "The standard deviation of the values, taken as a whole population.",
        .example = {"stddev_pop(x) FROM (VALUES (1), (5)) t(x)", "2.0"},
    },
    {
        .signature = "stddev_samp(value primitive) -> double",
        .bind = bind_spread,
        .aggregate = &spread,
        .data = &(const Kind){.is_sample = true, .takes_root = true},
        .summary =
            "The standard deviation of the values, taken as a sample; NULL for fewer than two.",
        .example = {"stddev_samp(x) FROM (VALUES (1), (4), (7)) t(x)", "3.0"},
    },
    {0},
};
