/* Sorts the rows by partition and then by the window's order. The sort's morsels hold whole
 * partitions, so each task works through its own, a segment at a time. */
#include "exec/operators/operators.h"
#include "exec/sorter.h"
#include "exec/window/framer.h"
#include "exec/window/matcher.h"
#include "exec/window/slider.h"

typedef struct {
    const HlSorter *sorter;
    HlSymbolList columns;           /* Those that are sorted. */
    const size_t *output_positions; /* Among those and then the calls' results. */
} Window;

typedef struct {
    const HlAggregateCall *node;
    const size_t *positions;
    HlFramer *framer;       /* Null if it needs no frames. */
    HlSlider *slider;       /* For an aggregate. */
    HlMatcher *matcher;     /* For a function that follows a path. */
    HlSegmentCursor picked; /* For a function that picks a row. */
    HlCall call;            /* For one that computes its result. */
} Call;

typedef struct {
    const HlPlan *plan;
    const Window *window;
    Call *calls;
    HlArena *morsel_arena;
    HlMerge *merge;
    HlSegment segment;
    HlSegmentCursor current;
    HlWindowPlace last_place;
} WindowState;

/* ---- Preparing ---- */

static HlSymbolList columns_to_sort(HlArena *arena, const HlPlan *plan) {
    const HlWindow *window = &plan->window;
    HlSymbolList columns = {0};
    for (size_t i = 0; i < plan->output.count; i++) {
        if (hl_symbols_find(&hl_plan_input(plan)->output, plan->output.items[i]) != HL_NOT_FOUND) {
            HL_APPEND(arena, &columns, plan->output.items[i]);
        }
    }
    for (size_t i = 0; i < window->calls.count; i++) {
        hl_symbols_add_all(arena, &columns, &window->calls.items[i].call.arguments);
        if (hl_frame_reads_key(window->calls.items[i].frame) && window->order.count > 0) {
            hl_symbols_add_all(arena, &columns, &(HlSymbolList){&window->order.items[0].symbol, 1});
        }
    }
    return columns;
}

/* No ranking gives a row a lower number than the ones that come before it in HlRanking. */
static HlSortRules sort_rules(const HlWindow *window) {
    HlSortRules rules = {.group_key_count = window->partition.count, .limit = window->rank_limit};
    for (size_t i = 0; window->rank_limit != HL_NO_LIMIT && i < window->calls.count; i++) {
        rules.ranking = (HlRanking)hl_max(
            rules.ranking, window->calls.items[i].call.binding->function->window->ranking);
    }
    return rules;
}

static HlStatus window_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    HlArena *arena = pipeline->execution->arena;
    const HlPlan *plan = self->plan;
    Window *window = self->shared;
    window->columns = columns_to_sort(arena, plan);
    HlSymbolList available = hl_symbols_join(arena, &window->columns, NULL);
    for (size_t i = 0; i < plan->window.calls.count; i++) {
        HL_APPEND(arena, &available, plan->window.calls.items[i].call.result);
    }
    window->output_positions = hl_symbols_positions(arena, &plan->output, &available);

    HlSortKeyList keys = {0};
    for (size_t i = 0; i < plan->window.partition.count; i++) {
        HL_APPEND(arena, &keys, {plan->window.partition.items[i], {.nulls_first = true}});
    }
    for (size_t i = 0; i < plan->window.order.count; i++) {
        HL_APPEND(arena, &keys, plan->window.order.items[i]);
    }
    hl_pipeline_accommodate(pipeline, hl_plan_flags(plan));
    return hl_sorter_run(
        (HlSortRequest){hl_plan_input(plan), keys, window->columns, sort_rules(&plan->window)},
        pipeline, &window->sorter, err);
}

static HlStatus open_call(WindowState *state, const HlWindowCall *node, Call *call, HlError *err) {
    HlArena *arena = state->segment.task->arena;
    const HlSymbolList *columns = &state->window->columns;
    const HlWindowDef *def = node->call.binding->function->window;
    *call = (Call){.node = &node->call,
                   .positions = hl_symbols_positions(arena, &node->call.arguments, columns)};
    if (!def || def->reads_frame) {
        call->framer = hl_framer_new(&state->segment, &state->plan->window, node, columns);
    }
    if (!def) {
        return hl_slider_new(&state->segment, &node->call, columns, &call->slider, err);
    }
    if (def->follows_path) {
        call->matcher = hl_matcher_new(&state->segment, &node->call, columns);
        return HL_OK;
    }
    if (!def->pick) {
        return hl_call_open(&call->call, node->call.binding, arena, err);
    }
    call->picked = hl_segment_cursor_new(&state->segment);
    return HL_OK;
}

static HlStatus window_open(const HlOperator *self, HlTask *task, void *opened, HlError *err) {
    const Window *window = self->shared;
    size_t call_count = self->plan->window.calls.count;
    WindowState *state = opened;
    *state = (WindowState){.plan = self->plan,
                           .window = window,
                           .calls = HL_NEW_ARRAY(task->arena, Call, call_count),
                           .morsel_arena = hl_arena_new_child(task->arena),
                           .segment = hl_segment_new(task, hl_sorter_layout(window->sorter))};
    state->current = hl_segment_cursor_new(&state->segment);
    for (size_t i = 0; i < call_count; i++) {
        HL_TRY(open_call(state, &self->plan->window.calls.items[i], &state->calls[i], err));
    }
    return HL_OK;
}

/* ---- Running ---- */

static HlStatus pick_values(Call *call, const HlBatch *page, const HlWindowPlace *places,
                            HlArena *scratch, HlVector *result, HlError *err) {
    const HlBinding *binding = call->node->binding;
    HlVector fallbacks = call->node->arguments.count > 2
                             ? page->columns[call->positions[2]]
                             : hl_vector_null(scratch, binding->result_type);
    *result = hl_vector_new(scratch, binding->result_type, page->row_count);
    for (size_t i = 0; i < page->row_count; i++) {
        size_t row = binding->function->window->pick(binding, &places[i]);
        HlCell value = hl_vector_cell(&fallbacks, i);
        if (row != HL_NOT_FOUND) {
            HL_TRY(hl_segment_cursor_read(&call->picked, row, call->positions[0], &value, err));
        }
        HL_TRY(hl_segment_cursor_keep(&call->picked, value, result, i, scratch, err));
    }
    return HL_OK;
}

static HlStatus run_call(Call *call, const HlBatch *page, HlWindowPlace *places, HlArena *scratch,
                         HlVector *result, HlError *err) {
    size_t count = page->row_count;
    if (call->framer) {
        HL_TRY(hl_framer_fill(call->framer, places, count, err));
    }
    if (call->slider) {
        return hl_slider_run(call->slider, places, count, scratch, result, err);
    }
    if (call->matcher) {
        return hl_matcher_run(call->matcher, places, count, scratch, result, err);
    }
    if (call->node->binding->function->window->pick) {
        return pick_values(call, page, places, scratch, result, err);
    }
    HlBatch arguments = hl_batch_pick(page, call->positions, call->node->arguments.count,
                                      hl_select_all(count), scratch);
    hl_call_set_arguments(&call->call, arguments.columns, arguments.column_count, count, scratch,
                          err);
    call->call.places = places;
    return hl_call_run(&call->call, call->node->binding->run, result);
}

static HlStatus give_next_page(WindowState *state, HlStep *step, HlError *err) {
    HL_TRY(hl_segment_cursor_move(&state->current, state->current.rows.end, err));
    const HlBatch *page = &state->current.page;
    HlWindowPlace *places = hl_arena_allocate(step->scratch, page->row_count * sizeof *places);
    hl_segment_place_rows(&state->segment, state->current.rows, &state->last_place, places);
    HlBatch all = hl_batch_new(step->scratch, page->column_count + state->plan->window.calls.count,
                               page->row_count);
    memcpy(all.columns, page->columns, page->column_count * sizeof *all.columns);
    for (size_t i = 0; i < state->plan->window.calls.count; i++) {
        HL_TRY(run_call(&state->calls[i], page, places, step->scratch,
                        &all.columns[page->column_count + i], err));
    }
    step->output = hl_batch_pick(&all, state->window->output_positions, state->plan->output.count,
                                 hl_select_all(all.row_count), step->scratch);
    step->has_more = true;
    return HL_OK;
}

static HlStatus window_process(void *opened, HlStep *step, HlError *err) {
    WindowState *state = opened;
    if (!step->is_resumed) {
        hl_arena_reset(state->morsel_arena);
        HL_TRY(hl_sorter_read(state->window->sorter, step->morsel, state->morsel_arena,
                              &state->merge, err));
    }
    if (state->current.rows.end == state->segment.rows.end) {
        if (hl_merge_is_done(state->merge)) {
            return HL_OK;
        }
        HL_TRY(hl_segment_load(&state->segment, state->merge, err));
    }
    return give_next_page(state, step, err);
}

const HlOperatorDef hl_window_operator = {
    .shared_size = sizeof(Window),
    .state_size = sizeof(WindowState),
    .prepare = window_prepare,
    .open = window_open,
    .process = window_process,
};
