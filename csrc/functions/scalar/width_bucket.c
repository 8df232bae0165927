#include <math.h>

#include "functions/collection.h"
#include "functions/comparable.h"

enum { VALUE, START, END, COUNT };

/* Both count the whole buckets between the start and a value that is in the range. */

static int64_t buckets_before_exact(const HlRow *row) {
    return hl_decimal_interpolate(hl_arg_decimal(row, VALUE).unscaled,
                                  hl_arg_decimal(row, START).unscaled,
                                  hl_arg_decimal(row, END).unscaled, hl_arg_integer(row, COUNT));
}

HL_INLINE int64_t buckets_before_double(const HlRow *row) {
    double start = hl_arg_double(row, START);
    double distance = hl_arg_double(row, VALUE) - start;
    double range = hl_arg_double(row, END) - start;
    double count = (double)hl_arg_integer(row, COUNT);
    double bucket = hl_arg_type(row, VALUE)->kind == HL_FLOAT
                        ? ((float)count * (float)distance / (float)range) + 1
                        : (count * distance / range) + 1;
    return hl_double_to_integer(bucket, HL_INT) - 1;
}

HL_INLINE int compare(const HlRow *row, bool is_floating, size_t left, size_t right) {
    return is_floating ? hl_double_compare(hl_arg_double(row, left), hl_arg_double(row, right))
                       : hl_element_compare(hl_arg(row, left), hl_arg(row, right));
}

HL_INLINE HlStatus return_bucket(HlRow *row, bool is_floating) {
    int64_t count = hl_arg_integer(row, COUNT);
    int direction = compare(row, is_floating, END, START);
    if (count <= 0 || direction == 0) {
        return hl_call_fail(row->call, count <= 0 ? "the number of buckets must be above 0"
                                                  : "the start and the end must differ");
    }
    int64_t before = count;
    bool is_nan = is_floating && isnan(hl_arg_double(row, VALUE));
    if (is_nan || direction * compare(row, is_floating, VALUE, START) < 0) {
        before = -1;
    } else if (direction * compare(row, is_floating, VALUE, END) < 0) {
        before = is_floating ? buckets_before_double(row) : buckets_before_exact(row);
    }
    return hl_return_integer(row, hl_integer_wrap(before + 1, HL_INT));
}

static HlStatus floating_row(HlRow *row) { return return_bucket(row, true); }
static HlStatus exact_row(HlRow *row) { return return_bucket(row, false); }

static HlStatus width_bucket_batch(HlCall *call) {
    return hl_type_is_floating(call->arguments[VALUE].type) ? hl_each_row(call, floating_row)
                                                            : hl_each_row(call, exact_row);
}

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
