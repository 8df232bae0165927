#include <math.h>

#include "functions/comparable.h"
#include "functions/row.h"
#include "vector/compare.h"

enum { VALUE, START, END, COUNT };

/* Both count the whole buckets between the start and a value that is in the range. */

static int64_t buckets_before_exact(const HlRow *row) {
    return hl_decimal_interpolate(hl_arg_decimal(row, VALUE).unscaled,
                                  hl_arg_decimal(row, START).unscaled,
                                  hl_arg_decimal(row, END).unscaled, hl_arg_integer(row, COUNT));
}

static int64_t buckets_before_double(const HlRow *row) {
    double start = hl_arg_double(row, START);
    double distance = hl_arg_double(row, VALUE) - start;
    double range = hl_arg_double(row, END) - start;
    double count = (double)hl_arg_integer(row, COUNT);
    double bucket = hl_arg_type(row, VALUE)->kind == HL_FLOAT
                        ? ((float)count * (float)distance / (float)range) + 1
                        : (count * distance / range) + 1;
    return hl_double_to_integer(floor(bucket), HL_INT) - 1;
}

static HlStatus width_bucket_row(HlRow *row) {
    int64_t count = hl_arg_integer(row, COUNT);
    int direction = hl_cell_compare(hl_arg(row, END), hl_arg(row, START));
    if (count <= 0 || direction == 0) {
        return hl_call_fail(row->call, count <= 0 ? "the number of buckets must be above 0"
                                                  : "the start and the end must differ");
    }
    const HlType *type = hl_arg_type(row, VALUE);
    int64_t before = count;
    bool is_nan = hl_type_is_floating(type) && isnan(hl_arg_double(row, VALUE));
    if (is_nan || direction * hl_cell_compare(hl_arg(row, VALUE), hl_arg(row, START)) < 0) {
        before = -1;
    } else if (direction * hl_cell_compare(hl_arg(row, VALUE), hl_arg(row, END)) < 0) {
        before = hl_type_is_floating(type) ? buckets_before_double(row) : buckets_before_exact(row);
    }
    return hl_return_integer(row, hl_integer_wrap(before + 1, HL_INT));
}

static HlStatus width_bucket_batch(HlCall *call) { return hl_each_row(call, width_bucket_row); }

static HlStatus bind_width_bucket(HlBinding *binding, HlError *err) {
    binding->argument_types[COUNT] = hl_type(HL_INT);
    return hl_binding_make_comparable(binding, hl_select_all(COUNT), err);
}

const HlFunction hl_width_bucket_functions[] = {
    {
        .signature = "width_bucket(a numeric, start numeric, end numeric, count numeric) -> int",
        .bind = bind_width_bucket,
        .run = width_bucket_batch,
        .summary =
            "Which of so many equal buckets holds a, from 1; 0 before the start, and count + 1 "
            "from the end on.",
        .example = {"width_bucket(35, 0, 100, 10)", "4"},
    },
    {0},
};
