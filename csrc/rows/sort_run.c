/* A run with a limit sorts itself now and then. That tells it the last wanted row of each group,
 * and it turns away the later rows that do not beat theirs. */
#include "rows/sort_run.h"

#include "rows/radix_sort.h"

/* How far a run grows after a trim that dropped most of its rows, and after one that did not. */
enum { GROWTH = 3, GROWTH_IN_VAIN = 16 };

HlSortRun *hl_sort_run_new(HlArena *arena, const HlSortRules *rules) {
    HlSortRun run = {.rules = rules,
                     .arena = arena,
                     .storage = hl_arena_new_child(arena),
                     .spare = hl_arena_new_child(arena),
                     .trim_count = rules->ranking == HL_RANKING_NONE
                                       ? SIZE_MAX
                                       : GROWTH * hl_min(rules->limit, UINT32_MAX)};
    return hl_arena_copy(arena, &run, sizeof run);
}

size_t hl_sort_run_size(const HlSortRun *run) {
    return hl_arena_size(run->storage) + hl_arena_size(run->spare) +
           ((run->capacity + run->count) * sizeof(HlSortEntry));
}

/* ---- Limits ---- */

/* The group's place among the cutoffs, or the empty one where it belongs. */
HL_INLINE const HlKeyedRow **find_cutoff(const HlSortRun *run, const char *key, size_t group_size) {
    for (size_t position = hl_hash_bytes(0, key, group_size);; position++) {
        const HlKeyedRow **cutoff = &run->cutoffs[position & run->cutoff_mask];
        if (!*cutoff || hl_keyed_row_has_group(*cutoff, key, group_size)) {
            return cutoff;
        }
    }
}

HL_INLINE bool is_wanted(const HlSortRun *run, const char *key, size_t group_size) {
    const HlKeyedRow *cutoff = *find_cutoff(run, key, group_size);
    if (!cutoff) {
        return true;
    }
    int order = hl_key_compare(key, cutoff->key, group_size & ~(HL_WORD - 1U), cutoff->key_size);
    return order < 0 || (order == 0 && run->rules->ranking != HL_RANKING_ROW_NUMBER);
}

/* Of sorted entries. Sets the word of each to whether no later key could join its group. */
static void drop_unwanted(HlSortRun *run) {
    const HlSortRules *rules = run->rules;
    size_t kept = 0;
    size_t row_number = 1;
    size_t rank = 1;
    for (size_t i = 0; i < run->count; i++) {
        const HlKeyedRow *row = run->entries[i].row;
        __builtin_prefetch(run->entries[hl_min(i + 16, run->count - 1)].row);
        HlBreak after = hl_break_between(row, i + 1 < run->count ? run->entries[i + 1].row : NULL);
        size_t next_rank = rules->ranking == HL_RANKING_DENSE_RANK ? rank + 1 : row_number + 1;
        if (rank <= rules->limit) {
            run->entries[kept++] = (HlSortEntry){next_rank > rules->limit, row};
        }
        row_number++;
        if (after == HL_BREAK_GROUP) {
            rank = row_number = 1;
        } else if (after == HL_BREAK_PEERS || rules->ranking == HL_RANKING_ROW_NUMBER) {
            rank = next_rank;
        }
    }
    run->count = kept;
}

HlStatus hl_sort_run_finish(HlSortRun *run, HlError *err) {
    HL_TRY(hl_radix_sort(run->entries, run->count, run->spare, err));
    if (run->rules->ranking != HL_RANKING_NONE) {
        drop_unwanted(run);
    }
    return HL_OK;
}

/* Frees the memory of the rows that were dropped, and notes the cutoffs. */
static HlStatus move_kept_rows(HlSortRun *run, HlError *err) {
    HlArena *old = run->storage;
    run->storage = run->spare;
    run->spare = old;
    size_t slot_count = 1;
    while (slot_count <= 2 * run->count) {
        slot_count *= 2;
    }
    const HlKeyedRow **cutoffs =
        hl_arena_try_allocate(run->storage, slot_count * sizeof *cutoffs, err);
    if (!cutoffs) {
        return HL_FAILED;
    }
    run->cutoffs = memset(cutoffs, 0, slot_count * sizeof *cutoffs);
    run->cutoff_mask = slot_count - 1;
    for (HlSortEntry *entry = run->entries; entry < run->entries + run->count; entry++) {
        HlKeyedRow *row = hl_arena_try_allocate(run->storage, entry->row->size, err);
        if (!row) {
            return HL_FAILED;
        }
        entry->row = memcpy(row, entry->row, entry->row->size);
        if (entry->word) {
            *find_cutoff(run, row->key, row->group_size) = row;
        }
    }
    hl_arena_reset(old);
    return HL_OK;
}

static HlStatus trim(HlSortRun *run, HlError *err) {
    size_t count = run->count;
    HL_TRY(hl_sort_run_finish(run, err));
    bool is_in_vain = 2 * run->count > count;
    if (!is_in_vain) {
        HL_TRY(move_kept_rows(run, err));
    }
    run->trim_count = run->count * (is_in_vain ? GROWTH_IN_VAIN : GROWTH);
    for (size_t i = 0; i < run->count; i++) {
        run->entries[i] = hl_sort_entry(run->entries[i].row);
    }
    return HL_OK;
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
    HlBatch flat = hl_batch_new(scratch, columns->column_count, columns->row_count);
    for (size_t i = 0; i < flat.column_count; i++) {
        flat.columns[i] = hl_vector_flatten(&columns->columns[i], flat.row_count, scratch);
    }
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

HlStatus hl_sort_run_add(HlSortRun *run, const HlBatch *keys, const HlBatch *rows, uint32_t origin,
                         HlArena *scratch, HlError *err) {
    HlSortKeys encoded;
    size_t group_sizes[HL_BATCH_ROWS];
    HL_TRY(make_room(run, rows->row_count, err));
    HL_TRY(encode_keys(run->rules, keys, scratch, &encoded, group_sizes, err));

    uint32_t kept[HL_BATCH_ROWS];
    size_t gaps[HL_BATCH_ROWS];
    size_t count = 0;
    for (size_t row = 0; row < keys->row_count; row++) {
        if (!run->cutoffs || is_wanted(run, encoded.starts[row], group_sizes[row])) {
            gaps[count] = sizeof(HlKeyedRow) +
                          hl_round_up(hl_sort_key_size(&encoded, row), HL_WORD);
            kept[count++] = (uint32_t)row;
        }
    }
    if (count == 0) {
        return HL_OK;
    }

    char *records[HL_BATCH_ROWS];
    HlBatch survivors =
        count < rows->row_count ? hl_batch_slice(rows, (HlSelection){kept, count}, scratch) : *rows;
    HL_TRY(hl_records_encode_spaced(run->rules->layout, &survivors, gaps, scratch, run->storage,
                                    records, err));
    HlSortEntry *entries = run->entries + run->count;
    for (size_t i = 0; i < count; i++) {
        HlKeyedRow *row = (HlKeyedRow *)(records[i] - gaps[i]);
        *row = (HlKeyedRow){(uint32_t)(gaps[i] + hl_record_size(records[i])),
                            (uint32_t)hl_sort_key_size(&encoded, kept[i]),
                            (uint32_t)group_sizes[kept[i]], origin};
        hl_copy_bytes(row->key, encoded.starts[kept[i]], gaps[i] - sizeof *row);
        entries[i] = hl_sort_entry(row);
    }
    run->count += count;
    return HL_OK;
}
