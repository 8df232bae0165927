/* Each task sorts what it is given into runs. When it must spill, it merges those in memory into
 * one on disk; when it has many on disk, it merges those in turn. */
#include "exec/sorter.h"

#include <stdlib.h>

enum {
    MAX_RUN_ROWS = 1 << 20, /* Sorting a run cannot be interrupted. */
    MAX_MERGED_RUNS = 48,
    MORSEL_BATCHES = 8,
};

struct HlSorter {
    HlSortRequest request;
    const size_t *key_positions;
    const size_t *column_positions;
    HL_LIST(HlMergeInput) runs;
    HL_LIST(const HlKeyedRow *) splitters; /* Each one's group starts a morsel after the first. */
};

typedef struct {
    const HlSorter *sorter;
    HlTask *task;
    const HlSortRules *rules; /* For its next run. */
    HlArena *memory;          /* Of the runs that are not spilled. */
    HlSortRun *filling;
    size_t finished_size;
    HlSpill *spill;
    HL_LIST(HlMergeInput) runs; /* The oldest first, and so the spilled ones. */
    size_t spilled_count;
    size_t spill_number;
} Local;

/* ---- Making runs ---- */

static HlStatus finish_run(void *state, HlError *err) {
    Local *local = state;
    HlSortRun *run = local->filling;
    if (!run) {
        return HL_OK;
    }
    HL_TRY(hl_sort_run_finish(run, err));
    HL_APPEND(local->task->arena, &local->runs, {.entries = run->entries, .end = run->count});
    local->finished_size += hl_sort_run_size(run);
    local->filling = NULL;
    return HL_OK;
}

/* Replaces the runs from `first` on, which must include all those in memory, by one on disk. */
static HlStatus spill_runs_from(Local *local, size_t first, HlError *err) {
    HlMerge *merge = NULL;
    size_t start = hl_spill_block_count(local->spill, 0);
    HL_TRY(hl_merge_new(hl_arena_new_child(local->memory), local->runs.items + first,
                        local->runs.count - first, &merge, err));
    HL_TRY(hl_merge_spill(merge, local->task, local->spill, err));
    local->runs.items[first] = (HlMergeInput){
        .spill = local->spill, .start = start, .end = hl_spill_block_count(local->spill, 0)};
    local->runs.count = local->spilled_count = first + 1;
    local->finished_size = 0;
    hl_arena_reset(local->memory);
    return HL_OK;
}

/* Spilled runs are merged as the digits of a counter carry, so that they are always of like size.
 */
static HlStatus spill_runs(Local *local, HlError *err) {
    if (!local->spill) {
        local->spill = hl_spill_new(local->task->arena, 1);
    }
    HL_TRY(finish_run(local, err));
    HL_TRY(spill_runs_from(local, local->spilled_count, err));
    for (size_t number = ++local->spill_number; number % MAX_MERGED_RUNS == 0;
         number /= MAX_MERGED_RUNS) {
        HL_TRY(spill_runs_from(local, local->runs.count - MAX_MERGED_RUNS, err));
    }
    return HL_OK;
}

static HlStatus sink_open(void *shared, HlTask *task, void *state, HlError *) {
    *(Local *)state = (Local){.sorter = shared,
                              .task = task,
                              .rules = &((HlSorter *)shared)->request.rules,
                              .memory = hl_arena_new_child(task->arena)};
    return HL_OK;
}

static HlStatus sink_consume(void *state, const HlBatch *batch, uint64_t position, HlArena *scratch,
                             HlError *err) {
    Local *local = state;
    const HlSorter *sorter = local->sorter;
    if (local->filling &&
        hl_must_spill(local->task, local->finished_size + hl_sort_run_size(local->filling))) {
        HL_TRY(spill_runs(local, err));
    } else if (local->filling && hl_sort_run_is_limited_in_vain(local->filling)) {
        HL_TRY(finish_run(local, err));
        HlSortRules *unlimited = hl_arena_copy(local->task->arena, local->rules, sizeof *unlimited);
        unlimited->ranking = HL_RANKING_NONE;
        local->rules = unlimited;
    } else if (local->filling && local->filling->count + batch->row_count > MAX_RUN_ROWS) {
        HL_TRY(finish_run(local, err));
    }
    if (!local->filling) {
        local->filling = hl_sort_run_new(hl_arena_new_child(local->memory), local->rules);
    }
    HlSelection all = hl_select_all(batch->row_count);
    HlBatch keys =
        hl_batch_pick(batch, sorter->key_positions, sorter->request.keys.count, all, scratch);
    HlBatch rows =
        hl_batch_pick(batch, sorter->column_positions, sorter->request.columns.count, all, scratch);
    return hl_sort_run_add(local->filling, &keys, &rows,
                           (uint32_t)(position >> HL_POSITION_ROW_BITS), scratch, err);
}

/* ---- Cutting the result into morsels ---- */

static int compare_groups(const void *left, const void *right) {
    const HlKeyedRow *row = *(const HlKeyedRow *const *)left;
    const HlKeyedRow *other = *(const HlKeyedRow *const *)right;
    return memcmp(row->key, other->key, hl_min(row->group_size, other->group_size));
}

/* Spilled runs cannot be searched, so their merge is one morsel. */
static void choose_splitters(HlSorter *sorter, const HlExecution *execution) {
    const HlOptions *options = &execution->environment->options;
    size_t step = MORSEL_BATCHES * options->batch_rows;
    for (size_t i = 0; i < sorter->runs.count; i++) {
        if (sorter->runs.items[i].spill) {
            return;
        }
    }
    HL_LIST(const HlKeyedRow *) samples = {0};
    for (size_t i = 0; options->thread_count > 1 && i < sorter->runs.count; i++) {
        const HlMergeInput *run = &sorter->runs.items[i];
        for (size_t row = step; row < run->end; row += step) {
            HL_APPEND(execution->arena, &samples, run->entries[row].row);
        }
    }
    if (samples.count > 1) {
        qsort(samples.items, samples.count, sizeof *samples.items, compare_groups);
    }
    for (size_t i = 1; i < samples.count; i++) {
        if (compare_groups(&samples.items[i - 1], &samples.items[i]) != 0) {
            HL_APPEND(execution->arena, &sorter->splitters, samples.items[i]);
        }
    }
}

/* The first of a run's rows that is not before the splitter's group. */
static size_t find_splitter(const HlMergeInput *run, const HlKeyedRow *splitter) {
    size_t low = 0;
    for (size_t high = run->end; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (compare_groups(&run->entries[middle].row, &splitter) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

HlStatus hl_sorter_read(const HlSorter *sorter, size_t morsel, HlArena *arena, HlMerge **merge,
                        HlError *err) {
    HlMergeInput *parts =
        hl_arena_copy(arena, sorter->runs.items, sorter->runs.count * sizeof *parts);
    for (size_t i = 0; i < sorter->runs.count; i++) {
        const HlMergeInput *run = &sorter->runs.items[i];
        if (morsel > 0) {
            parts[i].start = find_splitter(run, sorter->splitters.items[morsel - 1]);
        }
        if (morsel < sorter->splitters.count) {
            parts[i].end = find_splitter(run, sorter->splitters.items[morsel]);
        }
    }
    return hl_merge_new(arena, parts, sorter->runs.count, merge, err);
}

/* ---- Running a sort ---- */

const HlRecordLayout *hl_sorter_layout(const HlSorter *sorter) {
    return sorter->request.rules.layout;
}

static HlSorter *new_sorter(HlArena *arena, HlSortRequest request) {
    HlSymbolList keys = {0};
    HlOrder *orders = HL_NEW_ARRAY(arena, HlOrder, request.keys.count);
    for (size_t i = 0; i < request.keys.count; i++) {
        HL_APPEND(arena, &keys, request.keys.items[i].symbol);
        orders[i] = request.keys.items[i].order;
    }
    request.rules.orders = orders;
    request.rules.layout =
        hl_record_layout_new(arena, hl_symbols_types(arena, &request.columns), false);
    HlSorter sorter = {
        .request = request,
        .key_positions = hl_symbols_positions(arena, &keys, &request.input->output),
        .column_positions = hl_symbols_positions(arena, &request.columns, &request.input->output)};
    return hl_arena_copy(arena, &sorter, sizeof sorter);
}

HlStatus hl_sorter_run(HlSortRequest request, HlPipeline *pipeline, const HlSorter **created,
                       HlError *err) {
    static const HlSinkDef sink = {sizeof(Local), sink_open, sink_consume, finish_run};
    HlExecution *execution = pipeline->execution;
    HlSorter *sorter = new_sorter(execution->arena, request);
    HlPipeline input;
    HlStateList locals;
    HL_TRY(hl_pipeline_build(execution, request.input, &input, err));
    HL_TRY(hl_pipeline_drain(&input, &sink, sorter, &locals, err));
    for (size_t i = 0; i < locals.count; i++) {
        const Local *local = locals.items[i];
        for (size_t run = 0; run < local->runs.count; run++) {
            HL_APPEND(execution->arena, &sorter->runs, local->runs.items[run]);
        }
    }
    choose_splitters(sorter, execution);
    pipeline->morsel_count = sorter->splitters.count + 1;
    *created = sorter;
    return HL_OK;
}
