/* Users' scalar functions. */
#include "functions/foreign_state.h"

static int run_rows(HlUdfCall *call) {
    int (*run_row)(HlUdfCall *, size_t) = call->udf->row;
    const uint64_t *live = call->live;
    size_t count = call->row_count;
    int code = HL_UDF_OK;
    for (size_t row = 0; row < count && code == HL_UDF_OK; row++) {
        code = hl_bit_get(live, row) ? run_row(call, row) : HL_UDF_OK;
    }
    return code;
}

static HlStatus run_here(HlCall *call) {
    HlUdfCall *shown = hl_foreign_enter(call);
    return hl_foreign_leave_result(call,
                                   shown->udf->batch ? shown->udf->batch(shown) : run_rows(shown));
}

static HlStatus run_anywhere(HlCall *call) {
    HlForeignState *state = call->state;
    bool is_done = false;
    if (state->workers) {
        HL_TRY(hl_workers_try(state->workers, call, run_here, &is_done));
    }
    return is_done ? HL_OK : run_here(call);
}

static HlStatus run_scalar(HlCall *call) {
    HlForeignState *state = call->state;
    return state->cache ? hl_result_cache_run(state->cache, call, run_anywhere)
                        : run_anywhere(call);
}

static HlStatus measure_scalar(HlCall *call) { return hl_foreign_measure(call, run_scalar); }

void hl_foreign_define_scalar(HlFunction *function) { function->run = measure_scalar; }
