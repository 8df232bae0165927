/* histogram_numeric and percentile_approx: the streaming histogram of Ben-Haim and Tom-Tov, in
 * which each value gets a bin, and the two closest bins are joined while there are too many.
 *
 * The outcome depends on the order of the rows, so there is no `merge`. With few bins it is the one
 * that NumericHistogram reaches. With many, values are taken in bulk, which differs from that only
 * once there are more distinct values than bins. */
#include "base/random.h"
#include "functions/pile.h"
#include "functions/row.h"
#include "functions/statistics.h"

enum { MAX_FEW_BINS = 1000, DEFAULT_BIN_COUNT = 10000, HIVE_SEED = 31183 };

typedef struct {
    double center;
    double height;
} Bin;

typedef struct {
    HlPile bins;
    HlPile waiting; /* Ordinals. */
    size_t limit;   /* Zero until the first value. */
    HlRandom random;
} Histogram;

HL_INLINE Bin *bins_of(const Histogram *histogram) { return (Bin *)histogram->bins.data; }
HL_INLINE size_t bin_count(const Histogram *histogram) {
    return histogram->bins.size / sizeof(Bin);
}

HL_INLINE Bin join_bins(Bin left, Bin right) {
    double height = left.height + right.height;
    return (Bin){(left.center * (left.height / height)) + (right.center / height * right.height),
                 height};
}

/* ---- One value at a time ---- */

static void join_closest(Histogram *histogram) {
    Bin *bins = bins_of(histogram);
    size_t count = bin_count(histogram);
    size_t closest = 0;
    double tie_count = 1;
    double least = bins[1].center - bins[0].center;
    for (size_t i = 1; i + 1 < count; i++) {
        double gap = bins[i + 1].center - bins[i].center;
        if (gap < least) {
            least = gap;
            closest = i;
            tie_count = 1;
        } else if (gap == least && hl_random_double(&histogram->random) <= 1 / ++tie_count) {
            closest = i;
        }
    }
    bins[closest] = join_bins(bins[closest], bins[closest + 1]);
    memmove(bins + closest + 1, bins + closest + 2, (count - closest - 2) * sizeof *bins);
    histogram->bins.size -= sizeof *bins;
}

static HlStatus add_value(Histogram *histogram, double value, const HlCall *call) {
    size_t count = bin_count(histogram);
    size_t place = 0;
    for (size_t end = count; place < end;) {
        size_t middle = (place + end) / 2;
        if (bins_of(histogram)[middle].center < value) {
            place = middle + 1;
        } else {
            end = middle;
        }
    }
    if (place < count && bins_of(histogram)[place].center == value) {
        bins_of(histogram)[place].height++;
        return HL_OK;
    }
    HL_TRY(hl_pile_append(&histogram->bins, &(Bin){0}, sizeof(Bin), call));
    Bin *bins = bins_of(histogram);
    memmove(bins + place + 1, bins + place, (count - place) * sizeof *bins);
    bins[place] = (Bin){value, 1};
    if (count == histogram->limit) {
        join_closest(histogram);
    }
    return HL_OK;
}

/* ---- In bulk ---- */

/* Gives the number of bins in `merged`. */
static size_t merge_waiting(const Histogram *histogram, Bin *merged) {
    const Bin *bins = bins_of(histogram);
    int64_t *values = (int64_t *)histogram->waiting.data;
    size_t value_count = histogram->waiting.size / sizeof *values;
    hl_ordinals_sort(values, value_count);
    size_t count = 0;
    for (size_t bin = 0, value = 0; bin < bin_count(histogram) || value < value_count;) {
        bool takes_bin = value == value_count || (bin < bin_count(histogram) &&
                                                  hl_ordinal_of(bins[bin].center) < values[value]);
        Bin next = takes_bin ? bins[bin++] : (Bin){hl_ordinal_value(values[value++]), 1};
        if (count > 0 && merged[count - 1].center == next.center) {
            merged[count - 1].height += next.height;
        } else {
            merged[count++] = next;
        }
    }
    return count;
}

/* Joins across at most `excess` of the narrowest gaps, and gives the number of bins left. */
static size_t join_close(Bin *bins, size_t count, size_t excess, int64_t *gaps) {
    for (size_t i = 1; i < count; i++) {
        gaps[i - 1] = hl_ordinal_of(bins[i].center - bins[i - 1].center);
    }
    int64_t widest = hl_ordinals_select(gaps, count - 1, excess - 1);
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (i - last <= excess && hl_ordinal_of(bins[i].center - bins[last].center) <= widest) {
            bins[last] = join_bins(bins[last], bins[i]);
        } else {
            bins[++last] = bins[i];
        }
    }
    return last + 1;
}

static HlStatus settle(Histogram *histogram, const HlCall *call) {
    size_t count = bin_count(histogram) + (histogram->waiting.size / sizeof(int64_t));
    HlArena *arena = hl_arena_new(hl_arena_budget(call->arena));
    Bin *bins = hl_arena_try_allocate(arena, count * (sizeof(Bin) + sizeof(int64_t)), call->err);
    HlStatus status = HL_FAILED;
    if (bins) {
        int64_t *gaps = (int64_t *)(bins + count);
        for (count = merge_waiting(histogram, bins); count > histogram->limit;) {
            count = join_close(bins, count, count - histogram->limit, gaps);
        }
        histogram->bins.size = histogram->waiting.size = 0;
        status = hl_pile_append(&histogram->bins, bins, count * sizeof *bins, call);
    }
    hl_arena_free(arena);
    return status;
}

/* ---- The functions ---- */

/* The number of bins is the last argument, if that is an integer. */
static HlStatus start(Histogram *histogram, const HlRow *row) {
    size_t last = hl_arg_count(row) - 1;
    int64_t limit = hl_type_is_integer(hl_arg_type(row, last)) ? hl_arg_integer(row, last)
                                                               : DEFAULT_BIN_COUNT;
    bool gives_bins = row->call->binding->data != NULL;
    if (limit < 1 + gives_bins) {
        return hl_call_fail(row->call, "the number of bins must be at least %d", 1 + gives_bins);
    }
    histogram->limit = (size_t)limit;
    histogram->random = hl_random_seeded(HIVE_SEED);
    return HL_OK;
}

static HlStatus update_row(HlRow *row) {
    Histogram *histogram = hl_group_state(row);
    if (histogram->limit == 0) {
        HL_TRY(start(histogram, row));
    }
    if (histogram->limit <= MAX_FEW_BINS) {
        return add_value(histogram, hl_arg_double(row, 0), row->call);
    }
    if (histogram->waiting.size / sizeof(int64_t) >= 2 * histogram->limit) {
        HL_TRY(settle(histogram, row->call));
    }
    return hl_pile_append(&histogram->waiting, &(int64_t){hl_ordinal_of(hl_arg_double(row, 0))},
                          sizeof(int64_t), row->call);
}

static HlStatus return_bins(HlRow *row, const Histogram *histogram) {
    size_t first = 0;
    HL_TRY(hl_return_list(row, bin_count(histogram), &first));
    HlVector *fields = row->call->result->children[0].children;
    for (size_t i = 0; i < bin_count(histogram); i++) {
        fields[0].doubles[first + i] = bins_of(histogram)[i].center;
        fields[1].doubles[first + i] = bins_of(histogram)[i].height;
    }
    return HL_OK;
}

/* A bin's values are taken to be spread evenly from the center of the bin before it. */
static double quantile(const Histogram *histogram, double fraction) {
    const Bin *bins = bins_of(histogram);
    double total = 0;
    for (size_t i = 0; i < bin_count(histogram); i++) {
        total += bins[i].height;
    }
    size_t bin = 0;
    double before = 0;
    while ((before + bins[bin].height) / total < fraction) {
        before += bins[bin++].height;
    }
    return bin == 0 ? bins[0].center
                    : bins[bin - 1].center +
                          (((fraction * total) - before) *
                           (bins[bin].center - bins[bin - 1].center) / bins[bin].height);
}

static HlStatus return_quantiles(HlRow *row, const Histogram *histogram) {
    HlCell fractions = {row->call->binding->constants[1], 0};
    if (hl_result_type(row)->kind != HL_ARRAY) {
        return hl_return_double(row, quantile(histogram, hl_cell_double(fractions)));
    }
    size_t first = 0;
    HL_TRY(hl_return_list(row, hl_cell_length(fractions), &first));
    for (size_t i = 0; i < hl_cell_length(fractions); i++) {
        row->call->result->children[0].doubles[first + i] =
            quantile(histogram, hl_cell_double(hl_cell_element(fractions, i)));
    }
    return HL_OK;
}

static HlStatus finish_row(HlRow *row) {
    Histogram *histogram = hl_group_state(row);
    if (histogram->limit == 0) {
        return hl_return_null(row);
    }
    if (histogram->waiting.size > 0) {
        HL_TRY(settle(histogram, row->call));
    }
    return row->call->binding->data ? return_bins(row, histogram)
                                    : return_quantiles(row, histogram);
}

static HlStatus update_batch(HlCall *call) { return hl_each_row(call, update_row); }
static HlStatus finish_batch(HlCall *call) { return hl_each_row(call, finish_row); }

static const HlAggregateDef of_histogram = {sizeof(Histogram), update_batch,
                                            .finish = finish_batch};

static HlStatus bind_histogram(HlBinding *binding, HlError *err) {
    return hl_binding_take_double(binding, 0, false, err);
}

static HlStatus bind_quantiles(HlBinding *binding, HlError *err) {
    HlCell fractions;
    bool is_array = hl_binding_constant(binding, 1, &fractions) &&
                    fractions.vector->type->kind == HL_ARRAY;
    for (size_t i = 0; i < (is_array ? hl_cell_length(fractions) : 1); i++) {
        HlCell fraction = is_array ? hl_cell_element(fractions, i) : fractions;
        if (hl_cell_is_null(fraction) ||
            !(hl_cell_double(fraction) > 0 && hl_cell_double(fraction) < 1)) {
            return hl_binding_fail(binding, err, "a percentile must lie strictly between 0 and 1");
        }
    }
    return bind_histogram(binding, err);
}

const HlFunction hl_histogram_functions[] = {
    {
        .signature =
            "histogram_numeric(value primitive, bins int) -> array<struct<x:double,y:double>>",
        .bind = bind_histogram,
        .aggregate = &of_histogram,
        .data = "bins",
        .summary = "A histogram of at most so many bins of uneven width: the center and the height "
                   "of each.",
        .example = {"histogram_numeric(x, 2) FROM (VALUES (1), (2), (9)) t(x)",
                    "[{\"x\":1.5,\"y\":2.0},{\"x\":9.0,\"y\":1.0}]"},
    },
    {
        .signature = "percentile_approx(value primitive, fraction const double, bins const "
                     "bigint?) -> double",
        .bind = bind_quantiles,
        .aggregate = &of_histogram,
        .summary = "A percentile, or an array of them, estimated from a histogram of 10,000 bins "
                   "or as many as are given.",
        .example = {"percentile_approx(x, 0.5) FROM (VALUES (1), (2), (4), (8)) t(x)", "2.0"},
    },
    {
        .signature = "percentile_approx(value primitive, fractions const array<double>, bins const "
                     "bigint?) -> array<double>",
        .bind = bind_quantiles,
        .aggregate = &of_histogram,
    },
    {0},
};
