/* A run with a limit trims itself now and then, which moves its cutoffs. */
#include "rows/sort_run.h"

#include "rows/radix_sort.h"

/* How far a run grows after a trim that dropped most of its rows, and after one that did not. */
enum { GROWTH = 3, GROWTH_IN_VAIN = 16 };
enum { PREFETCH_DISTANCE = 16 };

HlSortRun *hl_sort_run_new(HlArena *arena, const HlSortRules *rules) {
    HlSortRun run = {.rules = rules,
                     .arena = arena,
                     .storage = hl_arena_new_child(arena),
                     .spare = hl_arena_new_child(arena),
                     .cutoffs = rules->ranking == HL_RANKING_NONE ? NULL
                                                                  : hl_cutoffs_new(arena, rules),
                     .trim_count = rules->ranking == HL_RANKING_NONE
                                       ? SIZE_MAX
                                       : GROWTH * hl_min(rules->limit, UINT32_MAX)};
    return hl_arena_copy(arena, &run, sizeof run);
}

size_t hl_sort_run_size(const HlSortRun *run) {
    return hl_arena_size(run->storage) + hl_arena_size(run->spare) +
           (run->cutoffs ? hl_cutoffs_size(run->cutoffs) : 0) +
           ((run->capacity + run->count) * sizeof(HlSortEntry));
}

static HlStatus drop_unwanted(HlSortRun *run, HlError *err) {
    HL_TRY(hl_radix_sort(run->entries, run->count, 0, run->spare, err));
    run->count = hl_cutoffs_trim(run->cutoffs, run->entries, run->count);
    return HL_OK;
}

HlStatus hl_sort_run_finish(HlSortRun *run, HlError *err) {
    if (run->cutoffs) {
        HL_TRY(drop_unwanted(run, err));
        for (size_t i = 0; i < run->count; i++) {
            run->entries[i] = hl_sort_entry(run->entries[i].row);
        }
    }
    return hl_radix_sort(run->entries, run->count, HL_WORD, run->spare, err);
}

/* Frees the memory of the rows that were dropped. */
static HlStatus move_kept_rows(HlSortRun *run, HlError *err) {
    HlArena *old = run->storage;
    run->storage = run->spare;
    run->spare = old;
    for (size_t i = 0; i < run->count; i++) {
        HlSortEntry *entry = &run->entries[i];
        __builtin_prefetch(run->entries[hl_min(i + PREFETCH_DISTANCE, run->count - 1)].row);
        HlKeyedRow *row = hl_arena_try_allocate(run->storage, entry->row->size, err);
        if (!row) {
            return HL_FAILED;
        }
        hl_cutoffs_move(run->cutoffs, entry, memcpy(row, entry->row, entry->row->size));
    }
    hl_arena_reset(old);
    return HL_OK;
}

static HlStatus trim(HlSortRun *run, HlError *err) {
    size_t count = run->count;
    HL_TRY(drop_unwanted(run, err));
    bool is_in_vain = 2 * run->count > count;
    run->trim_count = run->count * (is_in_vain ? GROWTH_IN_VAIN : GROWTH);
    return is_in_vain ? HL_OK : move_kept_rows(run, err);
}

/* ---- Adding rows ---- */

static HlStatus make_room(HlSortRun *run, size_t extra, HlError *err) {
    if (run->count > extra && run->count - extra > run->trim_count) {
        HL_TRY(trim(run, err));
    }
    if (run->count + extra <= run->capacity) {
        return HL_OK;
    }
    size_t capacity = hl_max(2 * run->capacity, run->count + extra);
    HlSortEntry *entries = hl_arena_try_resize(
        run->arena, run->entries, run->capacity * sizeof *entries, capacity * sizeof *entries, err);
    if (!entries) {
        return HL_FAILED;
    }
    run->entries = entries;
    run->capacity = capacity;
    return HL_OK;
}

static HlStatus encode_keys(const HlSortRules *rules, const HlBatch *columns, HlArena *scratch,
                            HlSortKeys *keys, size_t *group_sizes, HlError *err) {
    HlBatch flat = hl_batch_flatten(columns, scratch);
    HL_TRY(hl_sort_keys_new(&flat, scratch, keys, err));
    for (size_t i = 0; i < rules->group_key_count; i++) {
        hl_sort_keys_append(keys, &flat.columns[i], rules->orders[i]);
    }
    for (size_t row = 0; row < flat.row_count; row++) {
        group_sizes[row] = hl_sort_key_size(keys, row);
    }
    for (size_t i = rules->group_key_count; i < flat.column_count; i++) {
        hl_sort_keys_append(keys, &flat.columns[i], rules->orders[i]);
    }
    return HL_OK;
}

/* `words`, if given, are the entries'. */
static HlStatus store_rows(HlSortRun *run, const HlBatch *keys, const HlBatch *rows,
                           const uint64_t *words, uint32_t origin, HlArena *scratch, HlError *err) {
    HlSortKeys encoded;
    size_t group_sizes[HL_BATCH_ROWS];
    size_t gaps[HL_BATCH_ROWS];
    char *records[HL_BATCH_ROWS];
    size_t count = rows->row_count;
    HL_TRY(encode_keys(run->rules, keys, scratch, &encoded, group_sizes, err));
    for (size_t i = 0; i < count; i++) {
        gaps[i] = sizeof(HlKeyedRow) + hl_round_up(hl_sort_key_size(&encoded, i), HL_WORD);
    }
    HL_TRY(hl_records_encode_spaced(run->rules->layout, rows, gaps, scratch, run->storage, records,
                                    err));
    HlSortEntry *entries = run->entries + run->count;
    for (size_t i = 0; i < count; i++) {
        HlKeyedRow *row = (HlKeyedRow *)(records[i] - gaps[i]);
        *row = (HlKeyedRow){(uint32_t)(gaps[i] + hl_record_size(records[i])),
                            (uint32_t)hl_sort_key_size(&encoded, i), (uint32_t)group_sizes[i],
                            origin};
        hl_copy_bytes(row->key, encoded.starts[i], gaps[i] - sizeof *row);
        entries[i] = words ? (HlSortEntry){words[i], row} : hl_sort_entry(row);
    }
    run->count += count;
    return HL_OK;
}

HlStatus hl_sort_run_add(HlSortRun *run, const HlBatch *keys, const HlBatch *rows, uint32_t origin,
                         HlArena *scratch, HlError *err) {
    HL_TRY(make_room(run, rows->row_count, err));
    if (!run->cutoffs) {
        return store_rows(run, keys, rows, NULL, origin, scratch, err);
    }
    HlSelection wanted;
    uint64_t words[HL_BATCH_ROWS];
    HL_TRY(hl_cutoffs_select(run->cutoffs, keys, scratch, &wanted, words, err));
    HlBatch wanted_keys = hl_batch_slice(keys, wanted, scratch);
    HlBatch wanted_rows = hl_batch_slice(rows, wanted, scratch);
    return wanted.count > 0
               ? store_rows(run, &wanted_keys, &wanted_rows, words, origin, scratch, err)
               : HL_OK;
}
