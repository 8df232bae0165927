#include "exec/merge.h"

enum {
    PREFETCH_DISTANCE = 12,
    CACHE_LINE = 64,
    MAX_PREFETCH_SIZE = 512,
    MAX_COPIED_SIZE = 256 << 10
};

typedef struct {
    HlMergeInput input; /* What is yet to be read. */
    HlString block;     /* What is yet to be read of the last block. */
    HlArena *arena;     /* Holds that block. */
} Cursor;

typedef struct {
    HlSortEntry entry;
    Cursor *cursor;
} Head;

struct HlMerge {
    Head *heap; /* The least first. */
    size_t count;
};

HL_INLINE bool precedes(const Head *left, const Head *right) {
    if (left->entry.word != right->entry.word) {
        return left->entry.word < right->entry.word;
    }
    const HlKeyedRow *row = left->entry.row;
    const HlKeyedRow *other = right->entry.row;
    int order = hl_key_compare(row->key, other->key, HL_WORD, row->key_size);
    if (order) {
        return order < 0;
    }
    return row->origin != other->origin ? row->origin < other->origin
                                        : left->cursor < right->cursor;
}

HL_INLINE void sift_down(HlMerge *merge, size_t position) {
    Head *heap = merge->heap;
    Head sinking = heap[position];
    for (size_t child = (2 * position) + 1; child < merge->count; child = (2 * position) + 1) {
        child += child + 1 < merge->count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &sinking)) {
            break;
        }
        heap[position] = heap[child];
        position = child;
    }
    heap[position] = sinking;
}

static HlStatus read_spilled(Cursor *cursor, const HlKeyedRow **row, HlError *err) {
    if (cursor->block.length == 0 && cursor->input.start < cursor->input.end) {
        hl_arena_reset(cursor->arena);
        HL_TRY(hl_spill_read(cursor->input.spill, 0, cursor->input.start++, cursor->arena,
                             &cursor->block, err));
    }
    if (cursor->block.length > 0) {
        *row = (const HlKeyedRow *)cursor->block.data;
        cursor->block = hl_string_skip(cursor->block, (*row)->size);
    }
    return HL_OK;
}

/* Gives the head its cursor's next row, or null. */
HL_INLINE HlStatus read_head(Head *head, HlError *err) {
    HlMergeInput *input = &head->cursor->input;
    const HlKeyedRow *row = NULL;
    if (input->spill) {
        HL_TRY(read_spilled(head->cursor, &row, err));
    } else if (input->start < input->end) {
        const HlKeyedRow *later =
            input->entries[hl_min(input->start + PREFETCH_DISTANCE, input->end - 1)].row;
        row = input->entries[input->start++].row;
        /* The later row is likely to be about as long as this one. */
        for (size_t offset = 0; offset < hl_min(row->size + CACHE_LINE - 1, MAX_PREFETCH_SIZE);
             offset += CACHE_LINE) {
            __builtin_prefetch((const void *)((uintptr_t)later + offset));
        }
    }
    head->entry = row ? hl_sort_entry(row) : (HlSortEntry){0};
    return HL_OK;
}

HL_INLINE HlStatus advance(HlMerge *merge, HlError *err) {
    HL_TRY(read_head(&merge->heap[0], err));
    if (!merge->heap[0].entry.row) {
        merge->heap[0] = merge->heap[--merge->count];
    }
    sift_down(merge, 0);
    return HL_OK;
}

HlStatus hl_merge_new(HlArena *arena, const HlMergeInput *inputs, size_t count, HlMerge **created,
                      HlError *err) {
    HlMerge *merge = *created = HL_NEW(arena, HlMerge);
    Cursor *cursors = HL_NEW_ARRAY(arena, Cursor, count);
    merge->heap = HL_NEW_ARRAY(arena, Head, count);
    for (size_t i = 0; i < count; i++) {
        cursors[i] = (Cursor){.input = inputs[i],
                              .arena = inputs[i].spill ? hl_arena_new_child(arena) : NULL};
        Head *head = &merge->heap[merge->count];
        head->cursor = &cursors[i];
        HL_TRY(read_head(head, err));
        merge->count += head->entry.row != NULL;
    }
    for (size_t i = merge->count / 2; i-- > 0;) {
        sift_down(merge, i);
    }
    return HL_OK;
}

bool hl_merge_is_done(const HlMerge *merge) { return merge->count == 0; }

HlStatus hl_merge_take(HlMerge *merge, const HlRecordLayout *layout, size_t capacity,
                       HlArena *arena, HlBatch *batch, uint8_t *breaks, HlError *err) {
    const char *records[HL_BATCH_ROWS];
    size_t count = 0;
    for (size_t copied = 0; count < capacity && merge->count > 0 && copied < MAX_COPIED_SIZE;) {
        const HlKeyedRow *row = merge->heap[0].entry.row;
        if (merge->heap[0].cursor->input.spill) { /* Its block may be gone before the batch is. */
            void *copy = hl_arena_try_allocate(arena, row->size, err);
            if (!copy) {
                return HL_FAILED;
            }
            row = memcpy(copy, row, row->size);
            copied += row->size;
        }
        records[count++] = hl_keyed_row_record(row);
        HL_TRY(advance(merge, err));
        if (breaks) {
            breaks[count - 1] = hl_break_between(row, merge->heap[0].entry.row);
            if (breaks[count - 1] == HL_BREAK_GROUP &&
                (2 * count >= capacity || 2 * copied >= MAX_COPIED_SIZE)) {
                break;
            }
        }
    }
    *batch = hl_batch_new(arena, layout->types.count, count);
    return hl_records_decode(layout, records, count, arena, batch->columns, err);
}

HlStatus hl_merge_spill(HlMerge *merge, const HlTask *task, HlSpill *spill, HlError *err) {
    for (size_t count = 0; merge->count > 0; count++) {
        if (count % HL_BATCH_ROWS == 0) {
            HL_TRY(hl_task_check(task, err));
        }
        HL_TRY(hl_spill_append(spill, 0, (const char *)merge->heap[0].entry.row, err));
        HL_TRY(advance(merge, err));
    }
    return hl_spill_flush(spill, err);
}
