/* The sorted rows of some whole partitions, in pages of at most a batch. Pages that do not fit in
 * memory are spilled. Row numbers run on from one segment to the next. */
#pragma once

#include "exec/merge.h"
#include "functions/window.h"

typedef struct HlSegmentPage {
    size_t start;
    HlBatch batch; /* With no columns if it is spilled. */
    size_t block;
} HlSegmentPage;

typedef struct HlSegment {
    const HlTask *task;
    const HlRecordLayout *layout;
    HlArena *arena;
    HlRowSpan rows;
    HL_LIST(HlSegmentPage) pages;
    HlSpill *spill;
    HL_LIST(size_t) partition_ends;
    HL_LIST(uint64_t) peer_ends; /* A bit for each row, set if the next does not tie with it. */
} HlSegment;

HlSegment hl_segment_new(const HlTask *task, const HlRecordLayout *layout);
/* Replaces its rows by the next of a merge that is not done. */
HlStatus hl_segment_load(HlSegment *segment, HlMerge *merge, HlError *err);
/* Where the rows stand, short of their frames. `*last` is the place of the row before them, or
 * zeros, and is moved on. */
void hl_segment_place_rows(const HlSegment *segment, HlRowSpan rows, HlWindowPlace *last,
                           HlWindowPlace *places);

/* Holds one page at a time. */
typedef struct HlSegmentCursor {
    const HlSegment *segment;
    HlArena *arena;
    HlRowSpan rows;
    HlBatch page;
    bool is_spilled; /* Then the page's values last only until the cursor moves. */
} HlSegmentCursor;

HlSegmentCursor hl_segment_cursor_new(const HlSegment *segment);
HlStatus hl_segment_cursor_move(HlSegmentCursor *cursor, size_t row, HlError *err);

HL_INLINE bool hl_segment_cursor_holds(const HlSegmentCursor *cursor, size_t row) {
    return row >= cursor->rows.start && row < cursor->rows.end;
}

/* Stores a value that the cursor has read, so that it outlasts the cursor's next move. */
HL_INLINE HlStatus hl_segment_cursor_keep(const HlSegmentCursor *cursor, HlCell value,
                                          HlVector *target, size_t slot, HlArena *arena,
                                          HlError *err) {
    return (cursor->is_spilled ? hl_vector_set_copy : hl_vector_set)(target, slot, value, arena,
                                                                     err);
}

HL_INLINE HlStatus hl_segment_cursor_read(HlSegmentCursor *cursor, size_t row, size_t column,
                                          HlCell *cell, HlError *err) {
    if (HL_UNLIKELY(!hl_segment_cursor_holds(cursor, row))) {
        HL_TRY(hl_segment_cursor_move(cursor, row, err));
    }
    *cell = (HlCell){&cursor->page.columns[column], row - cursor->rows.start};
    return HL_OK;
}
