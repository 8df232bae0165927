/* Users' aggregates. A group's state is the function's own bytes, and then one that says whether
 * `init` has seen them. */
#include "functions/foreign_state.h"
#include "functions/row.h"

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

static HlStatus measure_update(HlCall *call) { return hl_foreign_measure(call, update_foreign); }

static int take_partial(HlUdfCall *call, void *group, HlString *partial) {
    const HlUdf *udf = call->udf;
    *partial = (HlString){group, udf->group_size};
    return udf->terminate_partial ? udf->terminate_partial(call, group, partial) : HL_UDF_OK;
}

/* Even between threads a state travels as its partial, just as it would between machines. */
static HlStatus merge_foreign(HlCall *call) {
    HlUdfCall *shown = hl_foreign_enter(call);
    const HlUdf *udf = shown->udf;
    int code = start_groups(shown, call->groups);
    for (size_t row = 0; row < call->row_count && code == HL_UDF_OK; row++) {
        void *other = call->others[row];
        HlString partial;
        if (!*is_started(udf, other)) {
            continue;
        }
        code = take_partial(shown, other, &partial);
        code = code == HL_UDF_OK
                   ? udf->merge(shown, call->groups[row], partial.data, partial.length)
                   : code;
    }
    return hl_foreign_leave(call, code);
}

/* A group that has had no row is NULL. */
static HlStatus save_foreign(HlCall *call) {
    HlUdfCall *shown = hl_foreign_enter(call);
    for (size_t row = 0; row < call->row_count; row++) {
        HlString partial;
        if (*is_started(shown->udf, call->groups[row])) {
            HL_TRY(hl_foreign_leave(call, take_partial(shown, call->groups[row], &partial)));
            HL_TRY(hl_call_store_copy(call, call->result, row, partial));
        } else {
            hl_vector_set_null(call->result, row);
        }
    }
    return HL_OK;
}

static HlStatus restore_foreign(HlCall *call) {
    HlUdfCall *shown = hl_foreign_enter(call);
    int code = start_groups(shown, call->groups);
    for (size_t row = 0; row < call->row_count && code == HL_UDF_OK; row++) {
        HlCell saved = {&call->arguments[0], row};
        if (!hl_cell_is_null(saved)) {
            HlString partial = hl_cell_string(saved);
            void *aligned = hl_arena_try_allocate(call->arena, partial.length, call->err);
            code = aligned ? shown->udf->merge(shown, call->groups[row],
                                               memcpy(aligned, partial.data, partial.length),
                                               partial.length)
                           : HL_UDF_ERROR;
        }
    }
    return hl_foreign_leave(call, code);
}

static HlStatus finish_foreign(HlCall *call) {
    HlUdfCall *shown = hl_foreign_enter(call);
    int code = start_groups(shown, call->groups);
    for (size_t row = 0; row < call->row_count && code == HL_UDF_OK; row++) {
        code = shown->udf->terminate(shown, call->groups[row], row);
    }
    return hl_foreign_leave_result(call, code);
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
        .update = measure_update,
        .merge = udf->merge ? merge_foreign : NULL,
        .finish = finish_foreign,
        .destroy = udf->destroy ? destroy_foreign : NULL,
        .save = udf->merge ? save_foreign : NULL,
        .restore = restore_foreign,
    };
    function->aggregate = hl_arena_copy(arena, &aggregate, sizeof aggregate);
}
