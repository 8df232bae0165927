#include "exec/window/matcher.h"

typedef struct {
    HlPathRepeat repeat;
    size_t column;
    HlSegmentCursor cursor;
    HlRowSpan run; /* The last one found of rows that meet the step's condition. */
} Step;

struct HlMatcher {
    const HlType *type;
    HL_LIST(Step) steps;
    size_t row_column;
    HlSegmentCursor rows;
};

HlMatcher *hl_matcher_new(const HlSegment *segment, const HlAggregateCall *node,
                          const HlSymbolList *columns) {
    HlArena *arena = segment->task->arena;
    const size_t *positions = hl_symbols_positions(arena, &node->arguments, columns);
    const HlPathRepeat *repeats = node->binding->data;
    HlMatcher *matcher = HL_NEW(arena, HlMatcher);
    *matcher = (HlMatcher){.type = node->binding->result_type,
                           .row_column = positions[0],
                           .rows = hl_segment_cursor_new(segment)};
    for (size_t i = 1; i < node->arguments.count; i++) {
        HL_APPEND(arena, &matcher->steps,
                  {repeats[i - 1], positions[i], hl_segment_cursor_new(segment)});
    }
    return matcher;
}

/* Makes the step's run the one that goes on from `row`. It is empty if that row fails. */
static HlStatus find_run(Step *step, size_t row, size_t partition_end, HlError *err) {
    if (row >= step->run.start && row < step->run.end) {
        return HL_OK;
    }
    for (step->run = (HlRowSpan){row, row}; step->run.end < partition_end; step->run.end++) {
        HlCell meets;
        HL_TRY(hl_segment_cursor_read(&step->cursor, step->run.end, step->column, &meets, err));
        if (hl_cell_is_null(meets) || !hl_cell_boolean(meets)) {
            break;
        }
    }
    return HL_OK;
}

/* MatchPath's + never takes a partition's last row, and its * takes that row whatever it holds. */
static size_t row_after(const Step *step, size_t row, size_t partition_end) {
    size_t last = partition_end - 1;
    switch (step->repeat) {
    case HL_PATH_ONE_OR_MORE:
        return hl_min(step->run.end, last);
    case HL_PATH_ANY_NUMBER:
        return step->run.end < last ? step->run.end : partition_end;
    default:
        return row + 1;
    }
}

/* Each step takes all that it can, and gives nothing back. The path is empty if there is none. */
static HlStatus match(HlMatcher *matcher, const HlWindowPlace *place, HlRowSpan *path,
                      HlError *err) {
    *path = (HlRowSpan){place->row, place->row};
    size_t row = place->row;
    for (size_t i = 0; i < matcher->steps.count; i++) {
        Step *step = &matcher->steps.items[i];
        HL_TRY(find_run(step, row, place->partition.end, err));
        if (step->run.end == row && step->repeat != HL_PATH_ANY_NUMBER) {
            return HL_OK;
        }
        row = row_after(step, row, place->partition.end);
    }
    path->end = hl_max(row, place->row + 1);
    return HL_OK;
}

/* Paths overlap, so their arrays do too: each row is copied once. */
HlStatus hl_matcher_run(HlMatcher *matcher, const HlWindowPlace *places, size_t count,
                        HlArena *scratch, HlVector *paths, HlError *err) {
    *paths = hl_vector_new(scratch, matcher->type, count);
    size_t uncopied = 0;
    for (size_t i = 0; i < count; i++) {
        HlRowSpan path;
        HL_TRY(match(matcher, &places[i], &path, err));
        if (path.end == path.start) {
            hl_vector_set_null(paths, i);
            continue;
        }
        uncopied = hl_max(uncopied, path.start);
        size_t slot = 0;
        HL_TRY(hl_list_start(paths, i, hl_max(path.end, uncopied) - uncopied, scratch, &slot, err));
        paths->ranges[i] = (HlRange){slot - (uncopied - path.start), path.end - path.start};
        for (; uncopied < path.end; uncopied++) {
            HlCell row;
            HL_TRY(
                hl_segment_cursor_read(&matcher->rows, uncopied, matcher->row_column, &row, err));
            HL_TRY(
                hl_segment_cursor_keep(&matcher->rows, row, paths->children, slot++, scratch, err));
        }
    }
    return HL_OK;
}
