/* A word is a group's number, above the start of the key that orders the rows within the group. */
#include "rows/cutoffs.h"

enum { NUMBER_BITS = 24, MAX_LEADER_COUNT = 8 };

typedef struct {
    HlSortEntry cutoff; /* Until the group is full, it has no row and the greatest word. */
    uint64_t number;    /* In its place in a word. */
    uint64_t
        leaders[]; /* Its least words, in order. Unlike the cutoff, they move with every row. */
} Group;

struct HlCutoffs {
    const HlSortRules *rules;
    const HlRecordLayout *layout; /* Of the groups' keys. */
    HlHashTable groups;
    size_t number_bits;
    size_t leader_count;  /* The limit, if that is small and counts rows. Otherwise zero. */
    size_t left_out_size; /* Of the stored rows' group keys. */
};

HlCutoffs *hl_cutoffs_new(HlArena *parent, const HlSortRules *rules) {
    bool has_leaders = rules->group_key_count > 0 && rules->limit <= MAX_LEADER_COUNT &&
                       rules->ranking != HL_RANKING_DENSE_RANK;
    size_t leader_count = has_leaders ? rules->limit : 0;
    HlCutoffs cutoffs = {
        .rules = rules,
        .groups = hl_hash_table_new(hl_arena_new_child(parent),
                                    sizeof(Group) + (leader_count * sizeof(uint64_t))),
        .leader_count = leader_count,
        .number_bits = rules->group_key_count ? NUMBER_BITS : 0};
    return hl_arena_copy(parent, &cutoffs, sizeof cutoffs);
}

size_t hl_cutoffs_size(const HlCutoffs *cutoffs) {
    return hl_arena_size(cutoffs->groups.arena) + cutoffs->left_out_size;
}

const HlHashTable *hl_cutoffs_groups(const HlCutoffs *cutoffs, const HlRecordLayout **key_layout) {
    *key_layout = cutoffs->layout;
    return &cutoffs->groups;
}

size_t hl_cutoffs_group_number(const HlCutoffs *cutoffs, HlSortEntry entry) {
    return cutoffs->number_bits ? entry.word >> (64 - NUMBER_BITS) : 0;
}

HL_INLINE Group *group_of(const HlCutoffs *cutoffs, HlSortEntry entry) {
    return cutoffs->groups.entries[hl_cutoffs_group_number(cutoffs, entry)].payload;
}

HL_INLINE size_t key_size_of(const HlCutoffs *cutoffs, const Group *group) {
    return hl_record_size(hl_hash_table_key(&cutoffs->groups, group));
}

static HlStatus find_groups(HlCutoffs *cutoffs, const HlBatch *keys, HlArena *scratch,
                            void **groups, HlError *err) {
    HlHashTable *table = &cutoffs->groups;
    if (!cutoffs->layout) {
        HlTypeList types = {0};
        for (size_t i = 0; i < cutoffs->rules->group_key_count; i++) {
            HL_APPEND(table->arena, &types, keys->columns[i].type);
        }
        cutoffs->layout = hl_record_layout_new(table->arena, types, true);
    }
    HlKeys hashed;
    size_t known = table->count;
    HL_TRY(hl_keys_prepare(cutoffs->layout, keys->columns, keys->row_count, scratch, &hashed, err));
    HL_TRY(hl_hash_table_insert(table, &hashed, scratch, groups, err));
    for (; known < table->count; known++) {
        Group *group = table->entries[known].payload;
        *group = (Group){{UINT64_MAX}, known << (64 - NUMBER_BITS)};
        memset(group->leaders, 0xFF, cutoffs->leader_count * sizeof *group->leaders);
    }
    return HL_OK;
}

/* Puts the word among the leaders, with no branch. False if it is behind them all. */
HL_INLINE bool joins_leaders(uint64_t *leaders, size_t count, uint64_t word) {
    bool is_among = count == 0 || word <= leaders[count - 1];
    for (size_t i = 0; i < count; i++) {
        uint64_t leader = leaders[i];
        leaders[i] = hl_min(leader, word);
        word = hl_max(leader, word);
    }
    return is_among;
}

static bool beats(const HlCutoffs *cutoffs, const char *key, size_t size,
                  const HlKeyedRow *cutoff) {
    int order = cutoff ? hl_key_compare(key, cutoff->key, 0, size) : -1;
    return order < 0 || (order == 0 && cutoffs->rules->ranking != HL_RANKING_ROW_NUMBER);
}

HlStatus hl_cutoffs_select(HlCutoffs *cutoffs, const HlBatch *keys, HlArena *scratch,
                           HlSelection *wanted, uint64_t *words, HlError *err) {
    void *groups[HL_BATCH_ROWS];
    HL_TRY(find_groups(cutoffs, keys, scratch, groups, err));

    size_t first = cutoffs->rules->group_key_count;
    HlBatch others = hl_batch_flatten(
        &(HlBatch){keys->columns + first, keys->column_count - first, keys->row_count}, scratch);
    HlSortKeys encoded;
    HL_TRY(hl_sort_keys_new(&others, scratch, &encoded, err));
    for (size_t i = 0; i < others.column_count; i++) {
        hl_sort_keys_append(&encoded, &others.columns[i], cutoffs->rules->orders[first + i]);
    }

    uint32_t *rows = hl_arena_allocate(scratch, keys->row_count * sizeof *rows);
    size_t count = 0;
    for (size_t row = 0; row < keys->row_count; row++) {
        Group *group = groups[row];
        uint64_t word =
            group->number |
            (others.column_count ? hl_key_word(encoded.starts[row], 0) >> cutoffs->number_bits : 0);
        words[count] = word;
        rows[count] = (uint32_t)row;
        bool beats_cutoff = HL_UNLIKELY(word == group->cutoff.word)
                                ? beats(cutoffs, encoded.starts[row],
                                        hl_sort_key_size(&encoded, row), group->cutoff.row)
                                : word < group->cutoff.word;
        count += beats_cutoff & joins_leaders(group->leaders, cutoffs->leader_count, word);
    }
    for (size_t i = 0; i < count; i++) {
        cutoffs->left_out_size += key_size_of(cutoffs, groups[rows[i]]);
    }
    *wanted = (HlSelection){count < keys->row_count ? rows : NULL, count};
    return HL_OK;
}

size_t hl_cutoffs_trim(HlCutoffs *cutoffs, HlSortEntry *entries, size_t count) {
    const HlSortRules *rules = cutoffs->rules;
    size_t kept = 0;
    size_t row_number = 1;
    size_t rank = 1;
    for (size_t i = 0; i < count; i++) {
        HlSortEntry entry = entries[i];
        Group *group = group_of(cutoffs, entry);
        size_t next_rank = rules->ranking == HL_RANKING_DENSE_RANK ? rank + 1 : row_number + 1;
        if (rank <= rules->limit) {
            entries[kept++] = entry;
            group->cutoff = next_rank > rules->limit ? entry : group->cutoff;
        } else {
            cutoffs->left_out_size -= key_size_of(cutoffs, group);
        }
        row_number++;
        if (i + 1 == count || group_of(cutoffs, entries[i + 1]) != group) {
            rank = row_number = 1;
        } else if (rules->ranking == HL_RANKING_ROW_NUMBER || entries[i + 1].word != entry.word ||
                   hl_break_between(entry.row, entries[i + 1].row) != HL_BREAK_NONE) {
            rank = next_rank;
        }
    }
    return kept;
}

void hl_cutoffs_move(HlCutoffs *cutoffs, HlSortEntry *entry, const HlKeyedRow *copy) {
    HlSortEntry *cutoff = &group_of(cutoffs, *entry)->cutoff;
    cutoff->row = cutoff->row == entry->row ? copy : cutoff->row;
    entry->row = copy;
}
