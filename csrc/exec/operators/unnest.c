/* Runs a table function, and puts each row that it gives beside the row that it came from. */
#include "eval/evaluator.h"
#include "exec/operators/operators.h"

/* Row numbers are written so many at a time, needed or not: lists' lengths defeat prediction. */
enum { STRIDE = 16 };

typedef struct {
    const HlPlan *plan;
    size_t batch_rows;
    const size_t *positions; /* Of the output, among the input's columns and then the results. */
    HlEvaluatorList evaluators;
    HlCall call;

    HlArena *input_arena; /* Holds the arguments for one batch. */
    HlBatch arguments;
    size_t next_row;    /* The first that the function has not finished with. */
    bool has_given;     /* Whether the row being passed on has given anything yet. */
    HlBatch last_input; /* Hive's LateralViewJoinOperator puts closing rows beside the last one. */

    HlArena *result_arena; /* Holds what one call returned. */
    HlVector lists;
    size_t first_row; /* Of the input, for the first list. */
    size_t list_count;
    size_t next_list;
    size_t next_entry;
} UnnestState;

static HlStatus unnest_open(const HlOperator *self, HlTask *task, void *state, HlError *err) {
    UnnestState *unnest = state;
    const HlPlan *plan = self->plan;
    const HlExpression *call = plan->unnest.call;
    const HlSymbolList *input = &hl_plan_input(plan)->output;
    HlSymbolList all = hl_symbols_join(task->arena, input, &plan->unnest.results);
    *unnest = (UnnestState){.plan = plan,
                            .batch_rows = task->execution->environment->options.batch_rows,
                            .positions = hl_symbols_positions(task->arena, &plan->output, &all),
                            .input_arena = hl_arena_new_child(task->arena),
                            .result_arena = hl_arena_new_child(task->arena),
                            .last_input = hl_batch_new(task->arena, input->count, 1)};
    for (size_t i = 0; i < input->count; i++) {
        unnest->last_input.columns[i] = hl_vector_null(task->arena, input->items[i]->type);
    }
    HlExpressionList arguments = {.items = call->arguments.items,
                                  .count = call->binding->evaluated_count};
    HL_TRY(hl_evaluators_new(task->arena, &arguments, input, &unnest->evaluators, err));
    return hl_call_open(&unnest->call, call->binding, task->arena, err);
}

static HlStatus run(UnnestState *unnest, HlKernel kernel, HlError *err) {
    HlCall *call = &unnest->call;
    size_t count = unnest->arguments.row_count - unnest->next_row;
    hl_arena_reset(unnest->result_arena);
    HlBatch rest = hl_batch_slice(&unnest->arguments,
                                  hl_select_range(unnest->next_row, count, unnest->result_arena),
                                  unnest->result_arena);
    hl_call_set_arguments(call, rest.columns, rest.column_count, count, unnest->result_arena, err);
    HL_TRY(hl_call_run(call, kernel, &unnest->lists));
    unnest->first_row = unnest->next_row;
    unnest->next_row += call->rows_done;
    unnest->list_count = hl_min(call->rows_done + 1, count);
    unnest->next_list = unnest->next_entry = 0;
    return HL_OK;
}

/* Lists the next output rows. An outer view's made-up rows have their bit in `is_real` cleared. */
static size_t take_rows(UnnestState *unnest, uint32_t *restrict parents, uint32_t *restrict entries,
                        uint64_t *is_real) {
    size_t count = 0;
    while (unnest->next_list < unnest->list_count && count < unnest->batch_rows) {
        HlCell list = hl_vector_cell(&unnest->lists, unnest->next_list);
        HlRange range = hl_cell_is_null(list) ? (HlRange){0} : list.vector->ranges[list.slot];
        size_t parent = unnest->first_row + unnest->next_list;
        size_t taken = hl_min(range.length - unnest->next_entry, unnest->batch_rows - count);
        for (size_t done = 0; done < taken; done += STRIDE) {
            uint32_t first = (uint32_t)(range.offset + unnest->next_entry + done);
            for (uint32_t i = 0; i < STRIDE; i++) {
                parents[count + done + i] = (uint32_t)parent;
                entries[count + done + i] = first + i;
            }
        }
        count += taken;
        unnest->has_given |= taken > 0;
        unnest->next_entry += taken;
        if (unnest->next_entry < range.length) {
            break;
        }
        if (parent < unnest->next_row) {
            if (!unnest->has_given && unnest->plan->unnest.is_outer) {
                hl_bit_clear(is_real, count);
                parents[count++] = (uint32_t)parent;
            }
            unnest->has_given = false;
        }
        unnest->next_list++;
        unnest->next_entry = 0;
    }
    return count;
}

HL_VECTORIZED static bool are_consecutive(HlSelection entries) {
    uint32_t differences = 0;
    for (uint32_t i = 0; i < (uint32_t)entries.count; i++) {
        differences |= entries.rows[i] ^ (entries.rows[0] + i);
    }
    return !differences;
}

static HlStatus gather_field(const HlVector *field, HlSelection entries, const uint64_t *is_real,
                             HlArena *scratch, HlVector *values, HlError *err) {
    if (hl_bits_all_set(is_real, entries.count)) {
        *values = entries.rows[0] % 64 == 0 && are_consecutive(entries)
                      ? hl_vector_skip(field, entries.rows[0], scratch)
                      : hl_vector_slice(field, entries, scratch);
        return HL_OK;
    }
    *values = hl_vector_new(scratch, field->type, entries.count);
    for (size_t i = 0; i < entries.count; i++) {
        if (hl_bit_get(is_real, i)) {
            HL_TRY(hl_vector_set(values, i, (HlCell){field, entries.rows[i]}, scratch, err));
        } else {
            hl_vector_set_null(values, i);
        }
    }
    return HL_OK;
}

static HlStatus give_rows(UnnestState *unnest, const HlBatch *input, HlKernel kernel, HlStep *step,
                          HlError *err) {
    if (unnest->next_list == unnest->list_count) {
        HL_TRY(run(unnest, kernel, err));
    }
    uint32_t *parents =
        hl_arena_allocate(step->scratch, (unnest->batch_rows + STRIDE) * sizeof *parents);
    uint32_t *entries =
        hl_arena_allocate(step->scratch, (unnest->batch_rows + STRIDE) * sizeof *entries);
    uint64_t is_real[HL_BATCH_ROWS / 64];
    size_t count = take_rows(unnest, parents, entries, memset(is_real, 0xFF, sizeof is_real));
    step->has_more = unnest->next_list < unnest->list_count ||
                     unnest->next_row < unnest->arguments.row_count;
    step->output = hl_batch_new(step->scratch, unnest->plan->output.count, count);
    for (size_t i = 0; count > 0 && i < step->output.column_count; i++) {
        size_t position = unnest->positions[i];
        if (position < input->column_count) {
            step->output.columns[i] = hl_vector_slice(&input->columns[position],
                                                      (HlSelection){parents, count}, step->scratch);
        } else {
            HL_TRY(gather_field(&unnest->lists.children[0].children[position - input->column_count],
                                (HlSelection){entries, count}, is_real, step->scratch,
                                &step->output.columns[i], err));
        }
    }
    return HL_OK;
}

static HlStatus unnest_process(void *state, HlStep *step, HlError *err) {
    UnnestState *unnest = state;
    const HlBinding *binding = unnest->call.binding;
    if (!step->is_resumed) {
        hl_arena_reset(unnest->input_arena);
        unnest->next_row = 0;
        HL_TRY(hl_evaluate_all(&unnest->evaluators, step->input, unnest->input_arena,
                               &unnest->arguments, err));
        if (binding->function->close) {
            HlBatch last = hl_batch_slice(
                step->input, hl_select_range(step->input->row_count - 1, 1, step->scratch),
                step->scratch);
            HL_TRY(hl_batch_copy(&last, unnest->input_arena, &unnest->last_input, err));
        }
    }
    return give_rows(unnest, step->input, binding->run, step, err);
}

static HlStatus unnest_finish(void *state, HlStep *step, HlError *err) {
    UnnestState *unnest = state;
    HlKernel kernel = unnest->call.binding->function->close;
    if (!step->is_resumed) {
        unnest->arguments = (HlBatch){.row_count = 1};
        unnest->next_row = 0;
        unnest->has_given = true;
    }
    return kernel ? give_rows(unnest, &unnest->last_input, kernel, step, err) : HL_OK;
}

const HlOperatorDef hl_unnest_operator = {
    .state_size = sizeof(UnnestState),
    .open = unnest_open,
    .process = unnest_process,
    .finish = unnest_finish,
};
