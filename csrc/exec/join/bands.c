#include "exec/join/bands.h"

#include <stdlib.h>

#include "rows/keyed_row.h"
#include "rows/sort_key.h"

enum { MIN_ROWS_FOR_EACH_KEY = 32 };

/* The start of a value's sort key. Values that differ only later tie, which only widens a band. */
typedef HlUint128 Rank;

#define NO_LOW (~(Rank)0)
#define NO_HIGH ((Rank)0)

/* One side's part in the conditions. A pair can match only if the least of each side's lows is at
 * most the greatest of the other's highs. */
typedef struct {
    HlExpressionList lows;
    HlExpressionList highs;
} Interval;

typedef struct {
    Rank low;
    Rank high; /* Once they are sorted, the greatest among its key's rows so far. */
    HlJoinRow *row;
    size_t number;
} Entry;

typedef struct {
    const HlJoinRow *payload;
    Entry *entries;
    size_t count;
} Key;

typedef struct HlJoinBands {
    Interval sides[2];
    Key *keys; /* By the address of their payloads. */
    size_t key_count;
} HlJoinBands;

/* ---- Finding the bounds among the conditions ---- */

static bool are_over(HlExpressionList operands, const HlType *type, const HlSymbolList *symbols) {
    bool reads_any = false;
    for (size_t i = 0; i < operands.count; i++) {
        if (!hl_type_equals(operands.items[i]->type, type) ||
            !hl_expression_reads_only(operands.items[i], symbols)) {
            return false;
        }
        reads_any |= hl_expression_reads_any(operands.items[i], symbols);
    }
    return reads_any;
}

static void add_bound(const HlJoinDesign *design, HlExpressionList lows, HlExpressionList highs,
                      Interval *sides) {
    const HlType *type = lows.items[0]->type;
    for (size_t side = 0; side < 2; side++) {
        if (sides[side].lows.count == 0 && are_over(lows, type, &design->kept[side]) &&
            are_over(highs, type, &design->kept[!side])) {
            sides[side].lows = lows;
            sides[!side].highs = highs;
        }
    }
}

static bool find_bounds(const HlJoinDesign *design, Interval *sides) {
    for (size_t i = 0; i < design->residue.count; i++) {
        const HlExpression *condition = design->residue.items[i];
        if (hl_expression_is_pinned(condition)) {
            return false;
        }
        unsigned flags = condition->kind == HL_EXPRESSION_CALL ? condition->binding->flags : 0;
        if (flags & (HL_FUNCTION_AT_LEAST | HL_FUNCTION_AT_MOST)) {
            HlExpressionList subject = {condition->arguments.items, 1};
            HlExpressionList others = {subject.items + 1, condition->arguments.count - 1};
            if (flags & HL_FUNCTION_AT_LEAST) {
                add_bound(design, others, subject, sides);
            }
            if (flags & HL_FUNCTION_AT_MOST) {
                add_bound(design, subject, others, sides);
            }
        }
    }
    return sides[0].lows.count > 0 && sides[1].lows.count > 0;
}

/* ---- Measuring rows ---- */

struct HlBandFinder {
    const HlJoinBands *bands;
    HlEvaluatorList lows;
    HlEvaluatorList highs;
};

static HlStatus open_side(const HlJoinBands *bands, const HlJoinDesign *design, size_t side,
                          HlArena *arena, HlBandFinder *finder, HlError *err) {
    finder->bands = bands;
    HL_TRY(hl_evaluators_new(arena, &bands->sides[side].lows, &design->kept[side], &finder->lows,
                             err));
    return hl_evaluators_new(arena, &bands->sides[side].highs, &design->kept[side], &finder->highs,
                             err);
}

/* Each row's least value, or its greatest. It has `none` if all are NULL. */
static HlStatus rank_rows(const HlEvaluatorList *evaluators, Rank none, const HlBatch *rows,
                          HlArena *scratch, Rank **ranked, HlError *err) {
    Rank *ranks = *ranked = hl_arena_allocate(scratch, rows->row_count * sizeof *ranks);
    for (size_t row = 0; row < rows->row_count; row++) {
        ranks[row] = none;
    }
    HlBatch values;
    HL_TRY(hl_evaluate_all(evaluators, rows, scratch, &values, err));
    values = hl_batch_flatten(&values, scratch);
    for (size_t i = 0; i < values.column_count; i++) {
        HlSortKeys keys;
        HL_TRY(hl_sort_keys_new(&(HlBatch){&values.columns[i], 1, rows->row_count}, scratch, &keys,
                                err));
        hl_sort_keys_append(&keys, &values.columns[i], (HlOrder){0});
        for (size_t row = 0; row < rows->row_count; row++) {
            Rank rank = ((Rank)hl_key_word(keys.starts[row], 0) << 64) |
                        (hl_sort_key_size(&keys, row) > HL_WORD
                             ? hl_key_word(keys.starts[row], HL_WORD)
                             : 0);
            if (hl_bit_get(values.columns[i].validity, row) &&
                (rank < ranks[row]) == (none == NO_LOW)) {
                ranks[row] = rank;
            }
        }
    }
    return HL_OK;
}

static HlStatus measure(const HlBandFinder *finder, const HlBatch *rows, HlArena *scratch,
                        Rank **lows, Rank **highs, HlError *err) {
    HL_TRY(rank_rows(&finder->lows, NO_LOW, rows, scratch, lows, err));
    return rank_rows(&finder->highs, NO_HIGH, rows, scratch, highs, err);
}

/* ---- Sorting the right rows ---- */

static int compare_keys(const void *left, const void *right) {
    uintptr_t first = (uintptr_t)((const Key *)left)->payload;
    uintptr_t second = (uintptr_t)((const Key *)right)->payload;
    return (first > second) - (first < second);
}

static int compare_entries(const void *left, const void *right) {
    const Entry *first = left;
    const Entry *second = right;
    return (first->low != second->low ? first->low < second->low : first->number < second->number)
               ? -1
               : 1;
}

/* Gives how many rows there are. */
static size_t list_rows(const HlHashTable *table, Key *keys, Entry *entries) {
    size_t count = 0;
    for (size_t i = 0; i < table->count; i++) {
        HlJoinRow *row = table->entries[i].payload;
        keys[i] = (Key){row, entries + count};
        do {
            row = row->next;
            entries[count++] = (Entry){.row = row, .number = keys[i].count++};
        } while (row != keys[i].payload);
    }
    return count;
}

static HlStatus measure_entries(const HlBandFinder *finder, const HlRecordLayout *layout,
                                Entry *entries, size_t count, HlArena *scratch, HlError *err) {
    const char *records[HL_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        records[i] = hl_join_row_record(entries[i].row);
    }
    HlBatch rows = hl_batch_new(scratch, layout->types.count, count);
    Rank *lows = NULL;
    Rank *highs = NULL;
    HL_TRY(hl_records_decode(layout, records, count, scratch, rows.columns, err));
    HL_TRY(measure(finder, &rows, scratch, &lows, &highs, err));
    for (size_t i = 0; i < count; i++) {
        entries[i].low = lows[i];
        entries[i].high = highs[i];
    }
    return HL_OK;
}

static void sort_key_rows(Key key) {
    qsort(key.entries, key.count, sizeof *key.entries, compare_entries);
    for (Entry *entry = key.entries + 1; entry < key.entries + key.count; entry++) {
        entry[-1].row->next = entry->row;
        entry->high = entry->high > entry[-1].high ? entry->high : entry[-1].high;
    }
}

HlStatus hl_join_sort_bands(HlHashJoin *join, HlExecution *execution, HlError *err) {
    HlArena *arena = execution->arena;
    HlJoinBands found = {.key_count = join->table.count};
    if (!execution->environment->options.optimize || found.key_count == 0 ||
        join->row_count < MIN_ROWS_FOR_EACH_KEY * found.key_count ||
        !find_bounds(join->design, found.sides)) {
        return HL_OK;
    }
    found.keys = hl_arena_try_allocate(arena, found.key_count * sizeof *found.keys, err);
    Entry *entries =
        found.keys ? hl_arena_try_allocate(arena, join->row_count * sizeof *entries, err) : NULL;
    if (!entries) {
        return HL_FAILED;
    }
    join->bands = hl_arena_copy(arena, &found, sizeof found);
    HlBandFinder right;
    HL_TRY(open_side(join->bands, join->design, 1, arena, &right, err));
    HlArena *scratch = hl_arena_new_child(arena);
    size_t count = list_rows(&join->table, found.keys, entries);
    for (size_t start = 0; start < count; start += HL_BATCH_ROWS) {
        hl_arena_reset(scratch);
        HL_TRY(hl_execution_poll(execution, false, err));
        HL_TRY(measure_entries(&right, join->design->row_layout, entries + start,
                               hl_min(count - start, HL_BATCH_ROWS), scratch, err));
    }
    for (size_t i = 0; i < found.key_count; i++) {
        sort_key_rows(found.keys[i]);
    }
    qsort(found.keys, found.key_count, sizeof *found.keys, compare_keys);
    return HL_OK;
}

/* ---- Finding a left row's band ---- */

HlStatus hl_band_finder_new(const HlHashJoin *join, HlArena *arena, HlBandFinder **finder,
                            HlError *err) {
    *finder = HL_NEW(arena, HlBandFinder);
    return open_side(join->bands, join->design, 0, arena, *finder, err);
}

/* The two searches share a loop, so that their cache misses overlap. */
static HlJoinCandidates find_band(const Key *key, Rank low, Rank high) {
    const Entry *first = key->entries;
    const Entry *last = key->entries;
    for (size_t count = key->count; count > 1; count -= count / 2) {
        first += (count / 2) * (first[(count / 2) - 1].high < low);
        last += (count / 2) * (last[count / 2].low <= high);
    }
    bool is_empty = first > last || first->high < low || last->low > high;
    return is_empty ? (HlJoinCandidates){0} : (HlJoinCandidates){first->row, last->row};
}

HlStatus hl_band_finder_narrow(const HlBandFinder *finder, const HlBatch *left, HlArena *scratch,
                               HlJoinCandidates *candidates, HlError *err) {
    Rank *lows = NULL;
    Rank *highs = NULL;
    HL_TRY(measure(finder, left, scratch, &lows, &highs, err));
    for (size_t i = 0; i < left->row_count; i++) {
        if (candidates[i].last) {
            const Key *key = bsearch(&(Key){candidates[i].last}, finder->bands->keys,
                                     finder->bands->key_count, sizeof(Key), compare_keys);
            candidates[i] = find_band(key, lows[i], highs[i]);
        }
    }
    return HL_OK;
}
