/* rank(v, ...) WITHIN GROUP (ORDER BY k, ...) and its kin: where a row of those values would stand.
 * The values come first among the arguments; then each key, `descending` and `nulls_first`. */
#include "functions/comparable.h"
#include "functions/pile.h"
#include "functions/row.h"
#include "rows/packed.h"
#include "vector/compare.h"

enum { ARGUMENTS_PER_KEY = 4 };

typedef enum { RANK, PERCENT_RANK, CUME_DIST } Measure;

typedef struct {
    int64_t before;
    int64_t tied;
    int64_t all;
} Counts;

HL_INLINE size_t key_argument(size_t key_count, size_t key) {
    return key_count + (key * (ARGUMENTS_PER_KEY - 1));
}

/* Negative if the row comes before the hypothetical one. GenericUDAFRank takes NULLS FIRST to mean
 * that NULL is least, so with DESC it comes last. */
static int compare_row(const HlRow *row) {
    size_t key_count = hl_arg_count(row) / ARGUMENTS_PER_KEY;
    for (size_t i = 0; i < key_count; i++) {
        size_t key = key_argument(key_count, i);
        int order = hl_cell_compare(hl_arg(row, key), hl_arg(row, i));
        bool has_null = hl_arg_is_null(row, key) || hl_arg_is_null(row, i);
        if (order != 0) {
            return hl_arg_boolean(row, key + 1) != (has_null && !hl_arg_boolean(row, key + 2))
                       ? -order
                       : order;
        }
    }
    return 0;
}

static HlStatus count_row(HlRow *row) {
    Counts *counts = hl_group_state(row);
    int order = compare_row(row);
    *counts = (Counts){counts->before + (order < 0), counts->tied + (order == 0), counts->all + 1};
    return HL_OK;
}

static HlStatus merge_row(HlRow *row) {
    Counts *counts = hl_group_state(row);
    const Counts *other = hl_other_state(row);
    *counts = (Counts){counts->before + other->before, counts->tied + other->tied,
                       counts->all + other->all};
    return HL_OK;
}

static HlStatus finish_row(HlRow *row) {
    const Counts *counts = hl_group_state(row);
    switch (*(const Measure *)row->call->binding->data) {
    case RANK:
        return hl_return_integer(row, counts->before + 1);
    case PERCENT_RANK:
        return hl_return_double(row, (double)counts->before / (double)counts->all);
    default:
        return hl_return_double(row, (double)(counts->before + counts->tied + 1) /
                                         (double)(counts->all + 1));
    }
}

static HlStatus collect_earlier_row(HlRow *row) {
    if (compare_row(row) >= 0) {
        return HL_OK;
    }
    size_t key_count = hl_arg_count(row) / ARGUMENTS_PER_KEY;
    HlBuffer *buffer = hl_row_buffer(row);
    for (size_t i = 0; i < key_count; i++) {
        hl_cell_pack(hl_arg(row, key_argument(key_count, i)), true, buffer);
    }
    HlString packed;
    size_t offset = 0;
    HL_TRY(hl_buffer_finish(buffer, &packed, row->call->err));
    return hl_pile_set_add(hl_group_state(row), packed, row->call, &offset);
}

static HlStatus finish_dense_row(HlRow *row) {
    return hl_return_integer(row, (int64_t)((const HlPileSet *)hl_group_state(row))->count + 1);
}

static HlStatus count_batch(HlCall *call) { return hl_each_row(call, count_row); }
static HlStatus merge_batch(HlCall *call) { return hl_each_row(call, merge_row); }
static HlStatus finish_batch(HlCall *call) { return hl_each_row(call, finish_row); }
static HlStatus collect_earlier(HlCall *call) { return hl_each_row(call, collect_earlier_row); }
static HlStatus finish_dense(HlCall *call) { return hl_each_row(call, finish_dense_row); }

static const HlAggregateDef of_counts = {sizeof(Counts), count_batch,        merge_batch,
                                         finish_batch,   .is_summary = true, .is_flat = true};

static bool is_flag(const HlBinding *binding, size_t argument) {
    HlCell flag;
    return hl_binding_constant(binding, argument, &flag) && flag.vector->type->kind == HL_BOOLEAN;
}

static HlStatus bind_hypothetical(HlBinding *binding, HlError *err) {
    size_t key_count = binding->argument_count / ARGUMENTS_PER_KEY;
    bool is_paired = binding->argument_count % ARGUMENTS_PER_KEY == 0;
    for (size_t i = 0; is_paired && i < key_count; i++) {
        is_paired = is_flag(binding, key_argument(key_count, i) + 1) &&
                    is_flag(binding, key_argument(key_count, i) + 2);
    }
    if (!is_paired) {
        return hl_binding_fail(
            binding, err, "it takes no arguments with OVER, and one for each key of WITHIN GROUP");
    }
    for (size_t i = 0; i < key_count; i++) {
        uint32_t pair[] = {(uint32_t)i, (uint32_t)key_argument(key_count, i)};
        HL_TRY(hl_binding_make_comparable(binding, (HlSelection){pair, 2}, err));
    }
    binding->flags |= HL_FUNCTION_SEES_NULLS;
    return HL_OK;
}

const HlFunction hl_within_group_functions[] = {
    {
        .signature = "rank(value any, others any...) -> bigint",
        .bind = bind_hypothetical,
        .aggregate = &of_counts,
        .data = &(const Measure){RANK},
    },
    {
        .signature = "dense_rank(value any, others any...) -> bigint",
        .bind = bind_hypothetical,
        .aggregate =
            &(const HlAggregateDef){sizeof(HlPileSet), collect_earlier, .finish = finish_dense},
    },
    {
        .signature = "percent_rank(value any, others any...) -> double",
        .bind = bind_hypothetical,
        .aggregate = &of_counts,
        .data = &(const Measure){PERCENT_RANK},
    },
    {
        .signature = "cume_dist(value any, others any...) -> double",
        .bind = bind_hypothetical,
        .aggregate = &of_counts,
        .data = &(const Measure){CUME_DIST},
    },
    {0},
};
