/* A frame of a summary is cut at a pivot. Each row before the pivot has a state for the rows from
 * it to there, and one running state has the rest, so a frame costs a few merges however long it
 * is. When a frame's start passes the pivot, its end becomes the new one.
 *
 * Any other aggregate has just the running state, which starts again when the frame's start moves.
 */
#include "exec/window/slider.h"

#include "exec/window/accumulator.h"

struct HlSlider {
    HlAccumulator *accumulator;
    size_t state_size;
    HlArena *arena; /* Of the states. */
    HlArena *spare;
    HlRowSpan frame; /* The last. */
    size_t pivot;
    char *suffixes_end; /* The states of the rows before the pivot end here. */
    void *running;      /* Null while it has no rows. */
    size_t rows_since_move;
};

static void destroy_running(void *resource) {
    const HlSlider *slider = resource;
    slider->accumulator->def->destroy(slider->accumulator->call.binding, slider->running);
}

HlStatus hl_slider_new(const HlSegment *segment, const HlAggregateCall *node,
                       const HlSymbolList *columns, HlSlider **created, HlError *err) {
    HlArena *arena = segment->task->arena;
    HlSlider *slider = *created = HL_NEW(arena, HlSlider);
    HL_TRY(hl_accumulator_new(segment, node, columns, &slider->accumulator, err));
    slider->state_size = hl_round_up(slider->accumulator->def->state_size, sizeof(HlInt128));
    slider->arena = hl_arena_new_child(arena);
    slider->spare = hl_arena_new_child(arena);
    return HL_OK;
}

HL_INLINE bool are_same(HlRowSpan left, HlRowSpan right) {
    return left.start == right.start && left.end == right.end;
}

/* Whether a frame overlaps the last, and has not moved back. */
HL_INLINE bool follows_on(const HlSlider *slider, HlRowSpan frame) {
    return frame.start >= slider->frame.start && frame.start < slider->frame.end &&
           frame.end >= slider->frame.end;
}

static void start_at(HlSlider *slider, size_t row) {
    slider->frame = (HlRowSpan){row, row};
    slider->pivot = row;
    slider->running = NULL;
}

/* ---- Summaries ---- */

static HlStatus build_suffixes(HlSlider *slider, size_t start, HlError *err) {
    size_t size = (slider->pivot - start) * slider->state_size;
    char *first = hl_arena_try_allocate(slider->arena, size, err);
    if (!first) {
        return HL_FAILED;
    }
    char *state = memset(first, 0, size);
    for (size_t row = start; row < slider->pivot; row++, state += slider->state_size) {
        HL_TRY(hl_accumulator_update(slider->accumulator, state, (HlRowSpan){row, row + 1}, err));
    }
    slider->suffixes_end = state;
    for (; state > first + slider->state_size; state -= slider->state_size) {
        HL_TRY(hl_accumulator_merge(slider->accumulator, state - (2 * slider->state_size),
                                    state - slider->state_size, err));
    }
    return HL_OK;
}

/* Frees the states of past frames, once that costs no more than making them did. */
static HlStatus move_live_states(HlSlider *slider, HlRowSpan next, HlError *err) {
    if (!follows_on(slider, next)) {
        start_at(slider, next.start);
    }
    if (slider->rows_since_move < slider->pivot - slider->frame.start) {
        return HL_OK;
    }
    HlArena *old = slider->arena;
    slider->arena = slider->spare;
    slider->spare = old;
    slider->rows_since_move = 0;
    hl_accumulator_use_arena(slider->accumulator, slider->arena);
    if (slider->running) {
        void *copy = hl_arena_allocate_zeroed(slider->arena, slider->state_size);
        HL_TRY(hl_accumulator_merge(slider->accumulator, copy, slider->running, err));
        slider->running = copy;
    }
    HL_TRY(build_suffixes(slider, slider->frame.start, err));
    HL_TRY(hl_accumulator_flush(slider->accumulator, err));
    hl_arena_reset(old);
    return HL_OK;
}

/* A state is never updated once it has been merged, since the queue would do that too early. So
 * `fresh` has two states of zeros to use. */
static HlStatus summarize(HlSlider *slider, HlRowSpan frame, char *fresh, void **state,
                          HlError *err) {
    HlAccumulator *accumulator = slider->accumulator;
    if (!follows_on(slider, frame)) {
        start_at(slider, frame.start);
    } else if (frame.start > slider->pivot) {
        start_at(slider, frame.end);
        HL_TRY(build_suffixes(slider, frame.start, err));
    }
    if (slider->frame.end < frame.end) {
        HL_TRY(hl_accumulator_update(accumulator, fresh, (HlRowSpan){slider->frame.end, frame.end},
                                     err));
        if (slider->running) {
            HL_TRY(hl_accumulator_merge(accumulator, fresh, slider->running, err));
        }
        slider->running = fresh;
    }
    slider->frame = frame;
    bool has_suffix = frame.start < slider->pivot;
    *state = slider->running && !has_suffix ? slider->running : fresh + slider->state_size;
    if (!has_suffix) {
        return HL_OK;
    }
    HL_TRY(hl_accumulator_merge(
        accumulator, *state,
        slider->suffixes_end - ((slider->pivot - frame.start) * slider->state_size), err));
    return slider->running ? hl_accumulator_merge(accumulator, *state, slider->running, err)
                           : HL_OK;
}

static HlStatus run_summary(HlSlider *slider, const HlWindowPlace *places, size_t count,
                            uint32_t *indices, HlArena *scratch, HlVector *results, HlError *err) {
    void *states[HL_BATCH_ROWS];
    size_t state_count = 0;
    HL_TRY(move_live_states(slider, places[0].frame, err));
    slider->rows_since_move += count;
    char *fresh = hl_arena_allocate_zeroed(slider->arena, 2 * count * slider->state_size);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !are_same(places[i].frame, slider->frame)) {
            HL_TRY(summarize(slider, places[i].frame, fresh, &states[state_count++], err));
            fresh += 2 * slider->state_size;
        }
        indices[i] = (uint32_t)(state_count - 1);
    }
    return hl_accumulator_finish(slider->accumulator, states, state_count, scratch, results, err);
}

/* ---- Other aggregates ---- */

static HlStatus accumulate(HlSlider *slider, HlRowSpan frame, HlError *err) {
    if (!slider->running || frame.start != slider->frame.start || frame.end < slider->frame.end) {
        hl_arena_reset(slider->arena);
        hl_accumulator_use_arena(slider->accumulator, slider->arena);
        start_at(slider, frame.start);
        slider->running = hl_arena_allocate_zeroed(slider->arena, slider->state_size);
        if (slider->accumulator->def->destroy) {
            hl_arena_defer(slider->arena, destroy_running, slider);
        }
    }
    HlRowSpan added = {slider->frame.end, frame.end};
    slider->frame = frame;
    return hl_accumulator_update(slider->accumulator, slider->running, added, err);
}

static HlStatus run_other(HlSlider *slider, const HlWindowPlace *places, size_t count,
                          uint32_t *indices, HlArena *scratch, HlVector *results, HlError *err) {
    size_t result_count = 0;
    *results = hl_vector_new(scratch, slider->accumulator->call.binding->result_type, count);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !are_same(places[i].frame, slider->frame)) {
            HlVector result;
            hl_arena_reset(slider->spare);
            HL_TRY(hl_task_check(slider->accumulator->cursor.segment->task, err));
            HL_TRY(accumulate(slider, places[i].frame, err));
            HL_TRY(hl_accumulator_finish(slider->accumulator, &slider->running, 1, slider->spare,
                                         &result, err));
            HL_TRY(hl_vector_set_copy(results, result_count++, hl_vector_cell(&result, 0), scratch,
                                      err));
        }
        indices[i] = (uint32_t)(result_count - 1);
    }
    return HL_OK;
}

/* Neighbours with one frame share one result. */
HlStatus hl_slider_run(HlSlider *slider, const HlWindowPlace *places, size_t count,
                       HlArena *scratch, HlVector *results, HlError *err) {
    uint32_t *indices = hl_arena_allocate(scratch, count * sizeof *indices);
    bool is_summary = slider->accumulator->def->is_summary && !slider->accumulator->distinct_layout;
    HlVector values;
    HL_TRY((is_summary ? run_summary : run_other)(slider, places, count, indices, scratch, &values,
                                                  err));
    *results = hl_vector_slice(
        &values, (HlSelection){indices[count - 1] == count - 1 ? NULL : indices, count}, scratch);
    return HL_OK;
}
