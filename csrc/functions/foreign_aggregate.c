/* Users' aggregates. A group's state is the function's own bytes, and then one that says whether
 * `init` has seen them. */
#include "functions/foreign_state.h"

static bool *is_started(const HlUdf *udf, void *group) { return (bool *)group + udf->group_size; }

static int start_groups(HlUdfCall *call, void *const *groups) {
    const HlUdf *udf = call->udf;
    int code = HL_UDF_OK;
    for (size_t row = 0; row < call->row_count && code == HL_UDF_OK; row++) {
        if (HL_UNLIKELY(!*is_started(udf, groups[row]))) {
            code = udf->init ? udf->init(call, groups[row]) : HL_UDF_OK;
            *is_started(udf, groups[row]) = code == HL_UDF_OK;
        }
    }
    return code;
}

static HlStatus update_foreign(HlCall *call) {
    HlUdfCall *shown = hl_foreign_enter(call);
    const HlUdf *udf = shown->udf;
    int code = start_groups(shown, call->groups);
    if (udf->batch) {
        return hl_foreign_leave(call, code == HL_UDF_OK ? udf->batch(shown) : code);
    }
    for (size_t row = 0; row < call->row_count && code == HL_UDF_OK; row++) {
        code = hl_bit_get(call->live, row) ? udf->iterate(shown, call->groups[row], row)
                                           : HL_UDF_OK;
    }
    return hl_foreign_leave(call, code);
}

/* Even between threads a state travels as its partial, just as it would between machines. */
static HlStatus merge_foreign(HlCall *call) {
    HlUdfCall *shown = hl_foreign_enter(call);
    const HlUdf *udf = shown->udf;
    int code = start_groups(shown, call->groups);
    for (size_t row = 0; row < call->row_count && code == HL_UDF_OK; row++) {
        void *other = call->others[row];
        HlString partial = {other, udf->group_size};
        if (!*is_started(udf, other)) {
            continue;
        }
        code = udf->terminate_partial ? udf->terminate_partial(shown, other, &partial) : HL_UDF_OK;
        code = code == HL_UDF_OK
                   ? udf->merge(shown, call->groups[row], partial.data, partial.length)
                   : code;
    }
    return hl_foreign_leave(call, code);
}

static HlStatus finish_foreign(HlCall *call) {
    HlUdfCall *shown = hl_foreign_enter(call);
    int code = start_groups(shown, call->groups);
    for (size_t row = 0; row < call->row_count && code == HL_UDF_OK; row++) {
        code = shown->udf->terminate(shown, call->groups[row], row);
    }
    return hl_foreign_leave(call, code);
}

static void destroy_foreign(const HlBinding *binding, void *group) {
    const HlUdf *udf = hl_foreign_udf(binding);
    if (*is_started(udf, group)) {
        udf->destroy(udf, group);
    }
}

void hl_foreign_define_aggregate(HlArena *arena, const HlUdf *udf, HlFunction *function) {
    HlAggregateDef aggregate = {
        .state_size = udf->group_size + sizeof(bool),
        .update = update_foreign,
        .merge = udf->merge ? merge_foreign : NULL,
        .finish = finish_foreign,
        .destroy = udf->destroy ? destroy_foreign : NULL,
    };
    function->aggregate = hl_arena_copy(arena, &aggregate, sizeof aggregate);
}
