/* A run with a limit trims itself now and then, which moves its cutoffs. */
#include "rows/sort_run.h"

#include "rows/radix_sort.h"

/* How far a run grows after a trim that dropped most of its rows, and after one that did not. */
enum { GROWTH = 3, GROWTH_IN_VAIN = 16 };
enum { PREFETCH_DISTANCE = 16, MANY_GROUPS = 1 << 16 };

/* Even a short row often lies across two cache lines. */
HL_INLINE void prefetch_row(const HlKeyedRow *row) {
    __builtin_prefetch(row);
    __builtin_prefetch((const char *)row + 64);
}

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

bool hl_sort_run_is_limited_in_vain(const HlSortRun *run) {
    const HlRecordLayout *layout = NULL;
    size_t group_count = run->cutoffs ? hl_cutoffs_groups(run->cutoffs, &layout)->count : 0;
    return group_count > MANY_GROUPS && 10 * group_count > 9 * run->added_count;
}

static HlStatus drop_unwanted(HlSortRun *run, HlError *err) {
    HL_TRY(hl_radix_sort(run->entries, run->count, 0, run->spare, err));
    run->count = hl_cutoffs_trim(run->cutoffs, run->entries, run->count);
    return HL_OK;
}

/* A copy of `row` whose key starts with that of `group`. */
static HlStatus prefix_row(const HlKeyedRow *group, const HlKeyedRow *row, HlArena *arena,
                           HlSortEntry *entry, HlError *err) {
    const char *record = hl_keyed_row_record(row);
    size_t key_size = (size_t)group->key_size + row->key_size;
    size_t record_offset = sizeof *row + hl_round_up(key_size, HL_WORD);
    size_t size = record_offset + hl_record_size(record);
    HlKeyedRow *whole = hl_arena_try_allocate(arena, size, err);
    if (!whole) {
        return HL_FAILED;
    }
    *whole = (HlKeyedRow){(uint32_t)size, (uint32_t)key_size, group->key_size, row->origin};
    hl_store_word((char *)whole + record_offset - HL_WORD, 0);
    hl_copy_bytes(whole->key, group->key, group->key_size);
    hl_copy_bytes(whole->key + group->key_size, row->key, row->key_size);
    hl_copy_bytes((char *)whole + record_offset, record, hl_record_size(record));
    *entry = hl_sort_entry(whole);
    return HL_OK;
}

/* The entries are in order within their groups, so only the groups need be sorted. */
static HlStatus order_groups(HlSortRun *run, HlError *err) {
    HlArena *scratch = run->storage;
    const HlRecordLayout *layout = NULL;
    const HlHashTable *table = hl_cutoffs_groups(run->cutoffs, &layout);
    const HlSortRun *groups = NULL;
    HL_TRY(hl_sort_run_of_keys(table, layout, table->entries, table->count, run->rules->orders,
                               scratch, &groups, err));
    HlSortEntry *entries = hl_arena_try_allocate(scratch, run->count * sizeof *entries, err);
    size_t *starts =
        entries ? hl_arena_try_allocate(scratch, (table->count + 1) * sizeof *starts, err) : NULL;
    if (!starts) {
        return HL_FAILED;
    }
    starts[0] = 0;
    for (size_t i = 0; i < run->count; i++) {
        entries[i] = run->entries[i];
        starts[hl_cutoffs_group_number(run->cutoffs, entries[i]) + 1] = i + 1;
    }
    /* Each word becomes its group's place, so that the rows can be fetched ahead in one loop. */
    HlSortEntry *next = run->entries;
    for (size_t place = 0; place < groups->count; place++) {
        prefetch_row(groups->entries[hl_min(place + PREFETCH_DISTANCE, groups->count - 1)].row);
        size_t number = hl_sort_run_entry_number(groups, place);
        for (size_t i = starts[number]; i < starts[number + 1]; i++) {
            *next++ = (HlSortEntry){place, entries[i].row};
        }
    }
    for (size_t i = 0; i < run->count; i++) {
        HlSortEntry *entry = &run->entries[i];
        HlSortEntry later =
            run->entries[hl_min(i + (2 * (size_t)PREFETCH_DISTANCE), run->count - 1)];
        prefetch_row(later.row);
        prefetch_row(groups->entries[later.word].row);
        HL_TRY(prefix_row(groups->entries[entry->word].row, entry->row, run->spare, entry, err));
    }
    hl_arena_clear(scratch);
    return HL_OK;
}

HlStatus hl_sort_run_finish(HlSortRun *run, HlError *err) {
    if (!run->cutoffs) {
        return hl_radix_sort(run->entries, run->count, HL_WORD, run->spare, err);
    }
    HL_TRY(drop_unwanted(run, err));
    return run->rules->group_key_count > 0 && run->count > 0 ? order_groups(run, err) : HL_OK;
}

/* Frees the memory of the rows that were dropped. */
static HlStatus move_kept_rows(HlSortRun *run, HlError *err) {
    HlArena *old = run->storage;
    run->storage = run->spare;
    run->spare = old;
    for (size_t i = 0; i < run->count; i++) {
        HlSortEntry *entry = &run->entries[i];
        prefetch_row(run->entries[hl_min(i + PREFETCH_DISTANCE, run->count - 1)].row);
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
static HlStatus store_rows(HlSortRun *run, const HlSortRules *rules, const HlBatch *keys,
                           const HlBatch *rows, const uint64_t *words, uint32_t origin,
                           HlArena *scratch, HlError *err) {
    HlSortKeys encoded;
    size_t group_sizes[HL_BATCH_ROWS];
    size_t gaps[HL_BATCH_ROWS];
    char *records[HL_BATCH_ROWS];
    size_t count = rows->row_count;
    HL_TRY(encode_keys(rules, keys, scratch, &encoded, group_sizes, err));
    for (size_t i = 0; i < count; i++) {
        gaps[i] = sizeof(HlKeyedRow) + hl_round_up(hl_sort_key_size(&encoded, i), HL_WORD);
    }
    HL_TRY(
        hl_records_encode_spaced(rules->layout, rows, gaps, scratch, run->storage, records, err));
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
    run->added_count += rows->row_count;
    if (!run->cutoffs) {
        return store_rows(run, run->rules, keys, rows, NULL, origin, scratch, err);
    }
    HlSelection wanted;
    uint64_t words[HL_BATCH_ROWS];
    HL_TRY(hl_cutoffs_select(run->cutoffs, keys, scratch, &wanted, words, err));
    size_t first = run->rules->group_key_count;
    HlSortRules within_group = {run->rules->layout, run->rules->orders + first};
    HlBatch wanted_keys = hl_batch_slice(
        &(HlBatch){keys->columns + first, keys->column_count - first}, wanted, scratch);
    HlBatch wanted_rows = hl_batch_slice(rows, wanted, scratch);
    return wanted.count > 0 ? store_rows(run, &within_group, &wanted_keys, &wanted_rows, words,
                                         origin, scratch, err)
                            : HL_OK;
}

/* ---- Sorting a hash table's keys ---- */

HlStatus hl_sort_run_of_keys(const HlHashTable *table, const HlRecordLayout *key_layout,
                             const HlHashEntry *entries, size_t count, const HlOrder *orders,
                             HlArena *arena, const HlSortRun **sorted, HlError *err) {
    HlTypeList types = {0};
    HL_APPEND(arena, &types, hl_type(HL_BIGINT));
    HlSortRules rules = {hl_record_layout_new(arena, types, false), orders};
    HlSortRun *run = hl_sort_run_new(arena, hl_arena_copy(arena, &rules, sizeof rules));
    HlArena *scratch = hl_arena_new_child(arena);
    for (size_t start = 0; start < count; start += HL_BATCH_ROWS) {
        hl_arena_reset(scratch);
        HlBatch keys =
            hl_batch_new(scratch, key_layout->types.count, hl_min(count - start, HL_BATCH_ROWS));
        HlVector numbers = hl_vector_new(scratch, types.items[0], keys.row_count);
        for (size_t i = 0; i < keys.row_count; i++) {
            numbers.integers[i] = (int64_t)(start + i);
        }
        HL_TRY(hl_hash_table_decode_keys(table, key_layout, entries + start, keys.row_count,
                                         scratch, keys.columns, err));
        HL_TRY(
            hl_sort_run_add(run, &keys, &(HlBatch){&numbers, 1, keys.row_count}, 0, scratch, err));
    }
    *sorted = run;
    return hl_sort_run_finish(run, err);
}

size_t hl_sort_run_entry_number(const HlSortRun *run, size_t row) {
    return hl_load_word(hl_keyed_row_record(run->entries[row].row) +
                        run->rules->layout->offsets[0]);
}
