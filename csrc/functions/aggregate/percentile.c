/* Exact percentiles. A group keeps all its values, and selects among them in place. */
#include <math.h>

#include "functions/pile.h"
#include "functions/row.h"
#include "functions/statistics.h"

typedef struct {
    bool is_discrete;
    bool is_descending;
    size_t value_argument; /* The other of the first two is the fraction, or an array of them. */
} Method;

typedef struct {
    HlPile ordinals;
    HlPile fractions; /* From the group's first row, for they need not be constant. */
} Sample;

static HlStatus keep_fraction(Sample *sample, HlCell fraction, const HlCall *call) {
    if (hl_cell_is_null(fraction) ||
        !(hl_cell_double(fraction) >= 0 && hl_cell_double(fraction) <= 1)) {
        return hl_call_fail(call, "a percentile must be from 0 to 1");
    }
    return hl_pile_append(&sample->fractions, &(double){hl_cell_double(fraction)}, sizeof(double),
                          call);
}

static HlStatus keep_fractions(Sample *sample, HlCell fractions, const HlCall *call) {
    if (fractions.vector->type->kind != HL_ARRAY) {
        return keep_fraction(sample, fractions, call);
    }
    for (size_t i = 0; !hl_cell_is_null(fractions) && i < hl_cell_length(fractions); i++) {
        HL_TRY(keep_fraction(sample, hl_cell_element(fractions, i), call));
    }
    return HL_OK;
}

static HlStatus update_row(HlRow *row) {
    const Method *method = row->call->binding->data;
    Sample *sample = hl_group_state(row);
    HlCell value = hl_arg(row, method->value_argument);
    if (hl_cell_is_null(value)) {
        return HL_OK;
    }
    if (sample->ordinals.size == 0) {
        HL_TRY(keep_fractions(sample, hl_arg(row, !method->value_argument), row->call));
    }
    return hl_pile_append(&sample->ordinals, &(int64_t){hl_ordinal_of(hl_cell_double(value))},
                          sizeof(int64_t), row->call);
}

static HlStatus merge_row(HlRow *row) {
    Sample *sample = hl_group_state(row);
    const Sample *other = hl_other_state(row);
    if (sample->ordinals.size == 0) {
        sample->fractions = other->fractions;
    }
    return other->ordinals.size > 0 ? hl_pile_append(&sample->ordinals, other->ordinals.data,
                                                     other->ordinals.size, row->call)
                                    : HL_OK;
}

static double value_at(const Sample *sample, const Method *method, double position) {
    size_t count = sample->ordinals.size / sizeof(int64_t);
    size_t index = method->is_descending ? count - 1 - (size_t)position : (size_t)position;
    return hl_ordinal_value(hl_ordinals_select((int64_t *)sample->ordinals.data, count, index));
}

static double percentile(const Sample *sample, const Method *method, size_t which) {
    size_t last = (sample->ordinals.size / sizeof(int64_t)) - 1;
    double position = (double)last * ((const double *)sample->fractions.data)[which];
    double later = value_at(sample, method, ceil(position));
    if (method->is_discrete || position == ceil(position)) {
        return later;
    }
    double earlier = value_at(sample, method, floor(position));
    return earlier == later
               ? later
               : ((ceil(position) - position) * earlier) + ((position - floor(position)) * later);
}

static HlStatus finish_row(HlRow *row) {
    const Method *method = row->call->binding->data;
    const Sample *sample = hl_group_state(row);
    if (sample->ordinals.size == 0) {
        return hl_return_null(row);
    }
    if (hl_result_type(row)->kind != HL_ARRAY) {
        return hl_return_double(row, percentile(sample, method, 0));
    }
    size_t count = sample->fractions.size / sizeof(double);
    size_t first = 0;
    HL_TRY(hl_return_list(row, count, &first));
    for (size_t i = 0; i < count; i++) {
        row->call->result->children[0].doubles[first + i] = percentile(sample, method, i);
    }
    return HL_OK;
}

static HlStatus update_batch(HlCall *call) { return hl_each_row(call, update_row); }
static HlStatus merge_batch(HlCall *call) { return hl_each_row(call, merge_row); }
static HlStatus finish_batch(HlCall *call) { return hl_each_row(call, finish_row); }

static const HlAggregateDef of_sample = {sizeof(Sample), update_batch, merge_batch, finish_batch};

/* WITHIN GROUP puts the fraction first, and adds the key, `descending` and `nulls_first`. */
static HlStatus bind_percentile(HlBinding *binding, HlError *err) {
    Method *method = hl_arena_copy(binding->arena, binding->data, sizeof *method);
    HlCell descending;
    method->value_argument = binding->argument_count > 2;
    method->is_descending = hl_binding_constant(binding, 2, &descending) &&
                            hl_cell_boolean(descending);
    binding->data = method;
    binding->evaluated_count = 2;
    binding->flags |= HL_FUNCTION_SEES_NULLS;
    const HlType **type = &binding->argument_types[method->value_argument];
    *type = (*type)->kind == HL_VOID ? hl_type(HL_DOUBLE) : *type;
    return hl_binding_take_double(binding, method->value_argument, false, err);
}

static const Method continuous = {0};
static const Method discrete = {.is_discrete = true};

const HlFunction hl_percentile_functions[] = {
    {
        .signature = "percentile(value bigint, fractions array<double>) -> array<double>",
        .bind = bind_percentile,
        .aggregate = &of_sample,
        .data = &continuous,
        .summary = "The exact percentile of some integers, or an array of them, interpolated "
                   "between the two nearest.",
        .example = {"percentile(x, 0.5) FROM (VALUES (1), (2), (4), (8)) t(x)", "3.0"},
    },
    {
        .signature = "percentile(value bigint, fraction double) -> double",
        .bind = bind_percentile,
        .aggregate = &of_sample,
        .data = &continuous,
    },
    {
        .signature = "percentile_cont(value primitive, fraction double) -> double",
        .bind = bind_percentile,
        .aggregate = &of_sample,
        .data = &continuous,
        .summary = "The exact percentile, or an array of them, interpolated between the two "
                   "nearest values.",
        .example =
            {"percentile_cont(0.5) WITHIN GROUP (ORDER BY x) FROM (VALUES (1), (2), (4), (8)) t(x)",
             "3.0"},
    },
    {
        .signature = "percentile_cont(value primitive, fractions array<double>) -> array<double>",
        .bind = bind_percentile,
        .aggregate = &of_sample,
        .data = &continuous,
    },
    {
        .signature = "percentile_cont(fraction double, key primitive, descending const boolean, "
                     "nulls_first const boolean) -> double",
        .bind = bind_percentile,
        .aggregate = &of_sample,
        .data = &continuous,
    },
    {
        .signature = "percentile_cont(fractions array<double>, key primitive, descending const "
                     "boolean, nulls_first const boolean) -> array<double>",
        .bind = bind_percentile,
        .aggregate = &of_sample,
        .data = &continuous,
    },
    {
        .signature = "percentile_disc(value primitive, fraction double) -> double",
        .bind = bind_percentile,
        .aggregate = &of_sample,
        .data = &discrete,
        .summary =
            "The exact percentile, or an array of them, as the later of the two nearest values.",
        .example =
            {"percentile_disc(0.5) WITHIN GROUP (ORDER BY x) FROM (VALUES (1), (2), (4), (8)) t(x)",
             "4.0"},
    },
    {
        .signature = "percentile_disc(value primitive, fractions array<double>) -> array<double>",
        .bind = bind_percentile,
        .aggregate = &of_sample,
        .data = &discrete,
    },
    {
        .signature = "percentile_disc(fraction double, key primitive, descending const boolean, "
                     "nulls_first const boolean) -> double",
        .bind = bind_percentile,
        .aggregate = &of_sample,
        .data = &discrete,
    },
    {
        .signature = "percentile_disc(fractions array<double>, key primitive, descending const "
                     "boolean, nulls_first const boolean) -> array<double>",
        .bind = bind_percentile,
        .aggregate = &of_sample,
        .data = &discrete,
    },
    {0},
};
