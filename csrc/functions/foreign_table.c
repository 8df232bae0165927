/* Users' table functions, which are asked for one row at a time. */
#include "functions/foreign_state.h"

/* A part of a batch that a worker takes cannot be streamed, so it is given more room. */
enum { MAX_UNSTREAMED_ROWS = 32 * HL_BATCH_ROWS, FIRST_CAPACITY = 256 };

typedef int (*Next)(HlUdfCall *call, size_t row, size_t out);

const HlType *hl_foreign_table_type(HlArena *arena, const HlType *row) {
    return hl_type_array(arena,
                         row->kind == HL_STRUCT
                             ? row
                             : hl_type_nested(arena, HL_STRUCT, &row, (const char *[]){"col"}, 1));
}

static HlStatus make_room(HlCall *call, HlUdfCall *shown) {
    const HlForeignBinding *bound = call->binding->data;
    HlVector *rows = &call->result->children[0];
    size_t used = rows->capacity;
    HL_TRY(hl_vector_reserve(rows, hl_max(FIRST_CAPACITY, 4 * used), call->arena, call->err));
    hl_vector_clear(rows, used, rows->capacity - used);
    *shown->result = hl_column_export(
        bound->result_type->kind == HL_STRUCT ? rows : &rows->children[0], call->arena);
    return HL_OK;
}

/* A row that is NULL as a whole is NULL in each column. */
static void spread_nulls(HlVector *rows, size_t count) {
    for (size_t i = 0; i < rows->type->child_count; i++) {
        hl_bits_intersect(rows->children[i].validity, rows->validity, count);
    }
}

static HlStatus give_rows(HlCall *call, Next next, size_t limit) {
    HlForeignState *state = call->state;
    HlUdfCall *shown = hl_foreign_enter(call);
    HlVector *lists = call->result;
    size_t row = 0;
    size_t count = 0;
    for (; row < call->row_count; row++) {
        size_t first = count;
        int code = hl_bit_get(call->live, row) ? HL_UDF_OK : HL_UDF_DONE;
        shown->position = state->is_mid_row ? shown->position : 0;
        while (code == HL_UDF_OK && count < limit) {
            if (count == lists->children[0].capacity) {
                HL_TRY(make_room(call, shown));
            }
            code = next(shown, row, count);
            count += code == HL_UDF_OK;
        }
        lists->ranges[row] = (HlRange){(uint32_t)first, (uint32_t)(count - first)};
        state->is_mid_row = code == HL_UDF_OK;
        if (code != HL_UDF_DONE) {
            HL_TRY(hl_foreign_leave(call, code));
            break;
        }
    }
    call->rows_done = row;
    lists->child_length = count;
    spread_nulls(&lists->children[0], count);
    return hl_foreign_leave_result(call, HL_UDF_OK);
}

static HlStatus run_unstreamed(HlCall *call) {
    HlForeignState *state = call->state;
    HlStatus status = give_rows(call, hl_foreign_udf(call->binding)->next, MAX_UNSTREAMED_ROWS);
    state->is_mid_row = false;
    return status;
}

static HlStatus run_table(HlCall *call) {
    HlForeignState *state = call->state;
    bool is_done = false;
    if (state->workers && !state->is_mid_row) {
        HL_TRY(hl_workers_try(state->workers, call, run_unstreamed, &is_done));
    }
    return is_done ? HL_OK
                   : give_rows(call, hl_foreign_udf(call->binding)->next,
                               call->binding->environment->options.batch_rows);
}

static HlStatus measure_table(HlCall *call) { return hl_foreign_measure(call, run_table); }

static int next_closing(HlUdfCall *call, size_t, size_t out) {
    return call->udf->finish(call, out);
}

static HlStatus close_table(HlCall *call) {
    return give_rows(call, next_closing, call->binding->environment->options.batch_rows);
}

void hl_foreign_define_table(const HlUdf *udf, HlFunction *function) {
    function->flags |= HL_FUNCTION_TABLE;
    function->run = measure_table;
    function->close = udf->finish ? close_table : NULL;
}
