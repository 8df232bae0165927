#include "rows/sorter.h"

#include "base/hash.h"

enum { WORD = 8, SMALL_COUNT = 48, PREFETCH_DISTANCE = 8 };

typedef struct {
    const char *record;
    size_t size;
    char bytes[]; /* Padded with zeros to whole words. */
} Key;

typedef struct {
    uint64_t word; /* The part of the key that is being sorted on, as a number. */
    const Key *key;
} Entry;

struct HlSortRun {
    HlArena *arena;
    HlArena *storage; /* Keys and records. */
    HlArena *spare;   /* Where a run with a limit moves the rows that it keeps. */
    const HlRecordLayout *layout;
    const HlOrder *orders;
    size_t key_count;
    size_t limit;
    Entry *entries;
    size_t count;
    size_t capacity;
    size_t taken;
    const Key *cutoff; /* No later row can be among the first `limit`. */
};

HlSortRun *hl_sort_run_new(HlArena *arena, const HlRecordLayout *layout, const HlOrder *orders,
                           size_t key_count, size_t limit) {
    HlSortRun run = {.arena = arena,
                     .storage = hl_arena_new_child(arena),
                     .spare = hl_arena_new_child(arena),
                     .layout = layout,
                     .orders = orders,
                     .key_count = key_count,
                     .limit = limit};
    return hl_arena_copy(arena, &run, sizeof run);
}

HL_INLINE uint64_t key_word(const Key *key, size_t offset) {
    return __builtin_bswap64(hl_load_word(key->bytes + offset));
}

/* Keys are distinct and none is a prefix of another, so a difference comes before either ends. */
HL_INLINE bool precedes(Entry left, Entry right, size_t offset) {
    while (left.word == right.word) {
        offset += WORD;
        left.word = key_word(left.key, offset);
        right.word = key_word(right.key, offset);
    }
    return left.word < right.word;
}

/* ---- Most-significant-digit radix sort ---- */

static void insertion_sort(Entry *entries, size_t count, size_t offset) {
    for (size_t i = 1; i < count; i++) {
        Entry entry = entries[i];
        size_t j = i;
        for (; j > 0 && precedes(entry, entries[j - 1], offset); j--) {
            entries[j] = entries[j - 1];
        }
        entries[j] = entry;
    }
}

/* Moves on to the first word in which the keys differ, and gives the bits that do. */
static uint64_t find_difference(Entry *entries, size_t count, size_t *offset) {
    for (;;) {
        uint64_t difference = 0;
        for (size_t i = 1; i < count; i++) {
            difference |= entries[i].word ^ entries[0].word;
        }
        if (difference) {
            return difference;
        }
        *offset += WORD;
        for (size_t i = 0; i < count; i++) {
            entries[i].word = key_word(entries[i].key, *offset);
        }
    }
}

/* The largest bucket is sorted by the loop, which bounds the recursion's depth. */
static void radix_sort(Entry *entries, Entry *spare, size_t count, size_t offset) {
    while (count > SMALL_COUNT) {
        int top_bit = 63 - __builtin_clzll(find_difference(entries, count, &offset));
        int shift = top_bit < 8 ? 0 : top_bit - 7;
        size_t ends[257] = {0};
        for (size_t i = 0; i < count; i++) {
            ends[((entries[i].word >> shift) & 0xFF) + 1]++;
        }
        size_t largest = 0;
        size_t largest_count = 0;
        for (size_t digit = 0; digit < 256; digit++) {
            if (ends[digit + 1] > largest_count) {
                largest = digit;
                largest_count = ends[digit + 1];
            }
            ends[digit + 1] += ends[digit];
        }
        for (size_t i = 0; i < count; i++) {
            spare[ends[(entries[i].word >> shift) & 0xFF]++] = entries[i];
        }
        memcpy(entries, spare, count * sizeof *entries);
        for (size_t digit = 0, start = 0; digit < 256; start = ends[digit++]) {
            if (digit != largest && ends[digit] - start > 1) {
                radix_sort(entries + start, spare, ends[digit] - start, offset);
            }
        }
        entries += ends[largest] - largest_count;
        count = largest_count;
    }
    insertion_sort(entries, count, offset);
}

HlStatus hl_sort_run_finish(HlSortRun *run, HlError *err) {
    size_t size = run->count * sizeof(Entry);
    Entry *spare = hl_arena_try_allocate(run->storage, size, err);
    if (!spare) {
        return HL_FAILED;
    }
    radix_sort(run->entries, spare, run->count, 0);
    hl_arena_release(run->storage, spare, size);
    run->count = hl_min(run->count, run->limit);
    return HL_OK;
}

/* ---- Filling a run ---- */

static Key *add_key(HlSortRun *run, HlString bytes, HlError *err) {
    Key *key =
        hl_arena_try_allocate(run->storage, sizeof *key + hl_round_up(bytes.length, WORD), err);
    if (key) {
        key->size = bytes.length;
        memset(key->bytes + hl_round_up(bytes.length, WORD) - WORD, 0, WORD);
        memcpy(key->bytes, bytes.data, bytes.length);
        run->entries[run->count++] = (Entry){key_word(key, 0), key};
    }
    return key;
}

/* Keeps the first `limit` rows, and frees the memory of the rest. */
static HlStatus trim(HlSortRun *run, HlError *err) {
    HL_TRY(hl_sort_run_finish(run, err));
    HlArena *old = run->storage;
    size_t kept = run->count;
    run->storage = run->spare;
    run->spare = old;
    run->count = 0;
    for (size_t i = 0; i < kept; i++) {
        const Key *source = run->entries[i].key;
        Key *key = add_key(run, (HlString){source->bytes, source->size}, err);
        char *record =
            key ? hl_arena_try_allocate(run->storage, hl_record_size(source->record), err) : NULL;
        if (!record) {
            return HL_FAILED;
        }
        key->record = memcpy(record, source->record, hl_record_size(source->record));
        run->cutoff = key;
    }
    hl_arena_reset(old);
    return HL_OK;
}

static HlStatus make_room(HlSortRun *run, size_t extra, HlError *err) {
    if (run->count / 2 > run->limit) {
        HL_TRY(trim(run, err));
    }
    if (run->count + extra <= run->capacity) {
        return HL_OK;
    }
    size_t capacity = hl_max(2 * run->capacity, run->count + extra);
    Entry *entries = hl_arena_try_resize(run->arena, run->entries, run->capacity * sizeof *entries,
                                         capacity * sizeof *entries, err);
    if (!entries) {
        return HL_FAILED;
    }
    run->entries = entries;
    run->capacity = capacity;
    return HL_OK;
}

HlStatus hl_sort_run_add(HlSortRun *run, const HlVector *keys, const HlBatch *rows,
                         uint64_t position, HlArena *scratch, HlError *err) {
    HL_TRY(make_room(run, rows->row_count, err));
    uint32_t kept[HL_BATCH_ROWS];
    Key *added[HL_BATCH_ROWS];
    size_t count = 0;
    HlBuffer buffer = {.arena = scratch};
    for (size_t row = 0; row < rows->row_count; row++) {
        buffer.length = 0;
        for (size_t i = 0; i < run->key_count; i++) {
            hl_sort_key_append(hl_vector_cell(&keys[i], row), run->orders[i], &buffer);
        }
        hl_sort_key_append_unsigned(position + row, &buffer);
        HlString bytes;
        HL_TRY(hl_buffer_finish(&buffer, &bytes, err));
        if (run->cutoff &&
            hl_string_compare(bytes, (HlString){run->cutoff->bytes, run->cutoff->size}) > 0) {
            continue;
        }
        added[count] = add_key(run, bytes, err);
        if (!added[count]) {
            return HL_FAILED;
        }
        kept[count++] = (uint32_t)row;
    }

    const char *records[HL_BATCH_ROWS];
    HlBatch survivors =
        count < rows->row_count ? hl_batch_slice(rows, (HlSelection){kept, count}, scratch) : *rows;
    for (size_t i = 0; i < survivors.column_count; i++) {
        survivors.columns[i] = hl_vector_flatten(&survivors.columns[i], count, scratch);
    }
    HL_TRY(hl_records_encode(run->layout, survivors.columns, count, run->storage, records, err));
    for (size_t i = 0; i < count; i++) {
        added[i]->record = records[i];
    }
    return HL_OK;
}

/* ---- Merging ---- */

HL_INLINE Entry head_of(const HlSortRun *run) {
    const Key *key = run->entries[run->taken].key;
    return (Entry){key_word(key, 0), key};
}

size_t hl_sort_runs_take(HlSortRun *const *runs, size_t run_count, const char **records,
                         size_t capacity) {
    for (size_t count = 0; count < capacity; count++) {
        HlSortRun *least = NULL;
        for (size_t i = 0; i < run_count; i++) {
            if (runs[i]->taken < runs[i]->count &&
                (!least || precedes(head_of(runs[i]), head_of(least), 0))) {
                least = runs[i];
            }
        }
        if (!least) {
            return count;
        }
        __builtin_prefetch(
            least->entries[hl_min(least->taken + PREFETCH_DISTANCE, least->count - 1)].key);
        records[count] = least->entries[least->taken++].key->record;
        __builtin_prefetch(records[count]);
    }
    return capacity;
}
