#include "storage/row_set.h"

#include "storage/table_files.h"

enum { FIRST_CAPACITY = 1024 };

typedef struct {
    uint64_t *bits;
    size_t capacity;
} PartRows;

struct HlRowSet {
    HlArena *arena;
    HL_LIST(PartRows) parts;
};

HlRowSet *hl_row_set_new(HlArena *arena) {
    return hl_arena_copy(arena, &(HlRowSet){.arena = arena}, sizeof(HlRowSet));
}

static size_t part_of(int64_t id) { return (size_t)id >> HL_ROW_ID_BITS; }
static size_t row_of(int64_t id) { return (size_t)id & ((1ULL << HL_ROW_ID_BITS) - 1); }

static HlStatus grow(HlArena *arena, PartRows *part, size_t row, HlError *err) {
    size_t capacity = hl_round_up(2 * row + 1, FIRST_CAPACITY);
    size_t old_size = hl_bits_size(part->capacity);
    char *bits = hl_arena_try_resize(arena, part->bits, old_size, hl_bits_size(capacity), err);
    if (!bits) {
        return HL_FAILED;
    }
    memset(bits + old_size, 0, hl_bits_size(capacity) - old_size);
    *part = (PartRows){(uint64_t *)bits, capacity};
    return HL_OK;
}

HlStatus hl_row_set_add(HlRowSet *set, const HlVector *ids, size_t count, bool *has_repeat,
                        HlError *err) {
    for (size_t i = 0; i < count; i++) {
        int64_t id = hl_cell_integer(hl_vector_cell(ids, i));
        while (set->parts.count <= part_of(id)) {
            HL_APPEND(set->arena, &set->parts, {0});
        }
        PartRows *part = &set->parts.items[part_of(id)];
        if (row_of(id) >= part->capacity) {
            HL_TRY(grow(set->arena, part, row_of(id), err));
        }
        *has_repeat |= hl_bit_get(part->bits, row_of(id));
        hl_bit_set(part->bits, row_of(id));
    }
    return HL_OK;
}

static PartRows rows_of_part(const HlRowSet *set, size_t number) {
    return number < set->parts.count ? set->parts.items[number] : (PartRows){0};
}

HlSelection hl_row_set_exclude(const HlRowSet *set, const HlVector *ids, size_t count,
                               HlArena *arena) {
    uint32_t *rows = hl_arena_allocate(arena, count * sizeof *rows);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t id = hl_cell_integer(hl_vector_cell(ids, i));
        PartRows part = rows_of_part(set, part_of(id));
        rows[kept] = (uint32_t)i;
        kept += row_of(id) >= part.capacity || !hl_bit_get(part.bits, row_of(id));
    }
    return (HlSelection){rows, kept};
}

static const HlTableFiles *touched_files(const HlRowSet *set, const HlTableFiles *all,
                                         HlPlanner *planner) {
    HlTableFiles touched = {
        .warehouse = all->warehouse, .scan = all->scan, .layouts = all->layouts};
    for (size_t first = 0, end = 0; first < all->parts.count; first = end) {
        const HlTableFile *file = all->parts.items[first].file;
        bool is_touched = false;
        for (; end < all->parts.count && all->parts.items[end].file == file; end++) {
            is_touched |= rows_of_part(set, all->parts.items[end].number).capacity > 0;
        }
        for (size_t i = first; is_touched && i < end; i++) {
            hl_table_files_add_part(&touched, planner, all->parts.items[i]);
        }
        if (is_touched) {
            HL_APPEND(planner->arena, &touched.files, *file);
        }
    }
    return touched.files.count > 0 ? hl_arena_copy(planner->arena, &touched, sizeof touched) : NULL;
}

const HlTableFiles *hl_row_set_files(const HlRowSet *set, HlTransaction *transaction,
                                     HlPlanner *planner) {
    const HlSnapshot *snapshot = hl_transaction_snapshot(transaction);
    const HlTableFiles *touched = NULL;
    for (size_t i = 0; !touched && i < snapshot->scans.count; i++) {
        touched = touched_files(set, snapshot->scans.items[i], planner);
    }
    return touched;
}

HlStatus hl_table_files_discard(const HlTableFiles *files, HlTransaction *transaction,
                                HlError *err) {
    for (size_t i = 0; i < files->files.count; i++) {
        const HlFileInfo *then = &files->files.items[i].info;
        HlFileInfo now;
        HL_TRY(hl_transaction_inspect(transaction, then->path, &now, err));
        if (!hl_file_is_unchanged(then, &now)) {
            return hl_transaction_conflict(files->scan.table, err);
        }
        HL_TRY(hl_transaction_discard(transaction, then->path, false, err));
    }
    return HL_OK;
}
