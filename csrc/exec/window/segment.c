#include "exec/window/segment.h"

HlSegment hl_segment_new(const HlTask *task, const HlRecordLayout *layout) {
    return (HlSegment){.task = task, .layout = layout, .arena = hl_arena_new_child(task->arena)};
}

/* ---- Loading ---- */

static void note_breaks(HlSegment *segment, const uint8_t *breaks, size_t count) {
    size_t first = segment->rows.end - segment->rows.start;
    while (segment->peer_ends.count < hl_bits_word_count(first + count)) {
        HL_APPEND(segment->arena, &segment->peer_ends, 0);
    }
    for (size_t i = 0; i < count; i++) {
        segment->peer_ends.items[(first + i) / 64] |= (uint64_t)(breaks[i] != HL_BREAK_NONE)
                                                      << ((first + i) % 64);
        if (breaks[i] == HL_BREAK_GROUP) {
            HL_APPEND(segment->arena, &segment->partition_ends, segment->rows.end + i + 1);
        }
    }
    segment->rows.end += count;
}

HlStatus hl_segment_load(HlSegment *segment, HlMerge *merge, HlError *err) {
    const HlOptions *options = &segment->task->execution->environment->options;
    hl_arena_reset(segment->arena);
    *segment = (HlSegment){
        segment->task, segment->layout, segment->arena, {segment->rows.end, segment->rows.end}};
    HlArena *arena = segment->arena;
    for (;;) {
        uint8_t breaks[HL_BATCH_ROWS];
        HlSegmentPage page = {.start = segment->rows.end};
        HL_TRY(hl_merge_take(merge, segment->layout, options->batch_rows, arena, &page.batch,
                             breaks, err));
        note_breaks(segment, breaks, page.batch.row_count);
        if (segment->spill) {
            page.block = hl_spill_block_count(segment->spill, 0);
            HL_TRY(hl_spill_add_block(segment->spill, segment->layout, &page.batch, arena, err));
            page.batch.columns = NULL;
            hl_arena_reset(arena);
        }
        HL_APPEND(segment->arena, &segment->pages, page);
        if (breaks[page.batch.row_count - 1] == HL_BREAK_GROUP) {
            return HL_OK;
        }
        HL_TRY(hl_task_check(segment->task, err));
        if (!segment->spill && hl_must_spill(segment->task, hl_arena_size(segment->arena))) {
            segment->spill = hl_spill_new(segment->arena, 1);
            arena = hl_arena_new_child(segment->arena);
        }
    }
}

/* ---- Reading ---- */

static size_t find_peers_end(const HlSegment *segment, size_t row) {
    size_t index = row - segment->rows.start;
    uint64_t word = segment->peer_ends.items[index / 64] >> (index % 64);
    while (word == 0) {
        index = hl_round_up(index + 1, 64);
        word = segment->peer_ends.items[index / 64];
    }
    return segment->rows.start + index + (size_t)__builtin_ctzll(word) + 1;
}

void hl_segment_place_rows(const HlSegment *segment, HlRowSpan rows, HlWindowPlace *last,
                           HlWindowPlace *places) {
    HlWindowPlace place = *last;
    const size_t *partition_end = segment->partition_ends.items;
    for (size_t row = rows.start; row < rows.end; row++) {
        if (row == place.partition.end) {
            while (*partition_end <= row) {
                partition_end++;
            }
            place.partition = (HlRowSpan){row, *partition_end};
            place.dense_rank = 0;
        }
        if (row == place.peers.end) {
            place.peers = (HlRowSpan){row, find_peers_end(segment, row)};
            place.dense_rank++;
        }
        place.row = row;
        places[row - rows.start] = place;
    }
    *last = place;
}

HlSegmentCursor hl_segment_cursor_new(const HlSegment *segment) {
    return (HlSegmentCursor){.segment = segment, .arena = hl_arena_new_child(segment->task->arena)};
}

HlStatus hl_segment_cursor_move(HlSegmentCursor *cursor, size_t row, HlError *err) {
    const HlSegment *segment = cursor->segment;
    const HlSegmentPage *page = segment->pages.items;
    for (size_t count = segment->pages.count; count > 1; count -= count / 2) {
        page += page[count / 2].start <= row ? count / 2 : 0;
    }
    cursor->rows = (HlRowSpan){page->start, page->start + page->batch.row_count};
    cursor->page = page->batch;
    cursor->is_spilled = !page->batch.columns;
    if (segment->pages.count > 1) {
        HL_TRY(hl_task_check(segment->task, err));
    }
    if (!cursor->is_spilled) {
        return HL_OK;
    }
    hl_arena_reset(cursor->arena);
    return hl_spill_read_batch(segment->spill, 0, page->block, segment->layout, cursor->arena,
                               &cursor->page, err);
}
