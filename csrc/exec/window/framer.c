/* RANGE frames follow ValueBoundaryScanner, which differs from the standard in three ways. A bound
 * is the same place whether it starts or ends a frame, so `AND 2 PRECEDING` leaves out the keys
 * that are exactly 2 away, as does `BETWEEN 2 FOLLOWING`. Distances are cut to a type's unit. And
 * the frame of a NULL key mostly runs to the partition's end. */
#include "exec/window/framer.h"

/* A row that only moves forward, and the means to read it. */
typedef struct {
    HlSegmentCursor cursor;
    size_t row;
} Scanner;

struct HlFramer {
    HlFrame frame;
    size_t key_column;
    bool is_descending;
    bool null_reaches_end;
    HlSegmentCursor current;
    Scanner bounds[2];

    size_t value_column; /* Whose NULLs are trimmed off each frame, or HL_NOT_FOUND. */
    HlRowSpan untrimmed; /* The last frame. */
    Scanner first_value;
    Scanner looked_at;
    size_t values_end; /* After the last value before `looked_at`. */
};

static bool is_distance(int64_t bound) {
    return bound != 0 && bound != HL_UNBOUNDED_PRECEDING && bound != HL_UNBOUNDED_FOLLOWING;
}

bool hl_frame_reads_key(HlFrame frame) {
    return frame.by_range && (is_distance(frame.start) || is_distance(frame.end));
}

static bool ignores_nulls(const HlWindowCall *call) {
    const HlBinding *binding = call->call.binding;
    HlCell flag;
    return binding->function->window && hl_binding_constant(binding, 1, &flag) &&
           hl_cell_boolean(flag);
}

HlFramer *hl_framer_new(const HlSegment *segment, const HlWindow *window, const HlWindowCall *call,
                        const HlSymbolList *columns) {
    HlFramer *framer = HL_NEW(segment->task->arena, HlFramer);
    *framer =
        (HlFramer){.frame = call->frame, .key_column = HL_NOT_FOUND, .value_column = HL_NOT_FOUND};
    if (hl_frame_reads_key(call->frame) && window->order.count > 0) {
        HlSortKey key = window->order.items[0];
        framer->key_column = hl_symbols_find(columns, key.symbol);
        framer->is_descending = key.order.descending;
        framer->null_reaches_end =
            key.order.descending ||
            hl_properties_get_boolean(segment->task->execution->environment->settings,
                                      "hive.default.nulls.last", true);
        framer->current = hl_segment_cursor_new(segment);
        framer->bounds[0].cursor = hl_segment_cursor_new(segment);
        framer->bounds[1].cursor = hl_segment_cursor_new(segment);
    }
    if (ignores_nulls(call)) {
        framer->value_column = hl_symbols_find(columns, call->call.arguments.items[0]);
        framer->first_value.cursor = hl_segment_cursor_new(segment);
        framer->looked_at.cursor = hl_segment_cursor_new(segment);
    }
    return framer;
}

/* ---- Bounds ---- */

/* Of two keys that are not peers. */
static bool are_apart(HlCell low, HlCell high, uint64_t distance) {
    if (hl_cell_is_null(low) || hl_cell_is_null(high)) {
        return true;
    }
    const HlType *type = low.vector->type;
    switch (type->kind) {
    case HL_FLOAT:
    case HL_DOUBLE:
        return !(hl_cell_double(high) - hl_cell_double(low) <= (double)distance);
    case HL_DECIMAL:
        return ((HlUint128)hl_cell_decimal(high).unscaled -
                (HlUint128)hl_cell_decimal(low).unscaled) /
                   (HlUint128)hl_power_of_ten(type->scale) >
               distance;
    case HL_TIMESTAMP:
    case HL_TIMESTAMP_LOCAL:
        return (uint64_t)(hl_cell_time(high).seconds - hl_cell_time(low).seconds) > distance;
    default:
        return type->layout != HL_LAYOUT_INT64 ||
               (uint64_t)hl_cell_integer(high) - (uint64_t)hl_cell_integer(low) > distance;
    }
}

static size_t null_key_bound(const HlFramer *framer, const HlWindowPlace *place, int64_t bound,
                             bool is_end) {
    if (bound < 0 && !is_end) {
        return place->peers.start;
    }
    if (framer->null_reaches_end) {
        return place->partition.end;
    }
    return bound < 0 ? place->partition.start : place->peers.end;
}

static HlStatus find_distance(HlFramer *framer, const HlWindowPlace *place, int64_t bound,
                              bool is_end, size_t *row, HlError *err) {
    HlCell key;
    HL_TRY(hl_segment_cursor_read(&framer->current, place->row, framer->key_column, &key, err));
    if (hl_cell_is_null(key)) {
        *row = null_key_bound(framer, place, bound, is_end);
        return HL_OK;
    }
    Scanner *scanner = &framer->bounds[is_end];
    bool precedes = bound < 0;
    uint64_t distance = (uint64_t)(precedes ? -bound : bound);
    HlRowSpan side = precedes ? (HlRowSpan){place->partition.start, place->peers.start}
                              : (HlRowSpan){place->peers.end, place->partition.end};
    for (scanner->row = hl_max(scanner->row, side.start); scanner->row < side.end; scanner->row++) {
        HlCell other;
        HL_TRY(hl_segment_cursor_read(&scanner->cursor, scanner->row, framer->key_column, &other,
                                      err));
        bool is_apart = precedes != framer->is_descending ? are_apart(other, key, distance)
                                                          : are_apart(key, other, distance);
        if (is_apart != precedes) {
            break;
        }
    }
    *row = scanner->row;
    return HL_OK;
}

HL_INLINE HlStatus find_bound(HlFramer *framer, const HlWindowPlace *place, int64_t bound,
                              bool is_end, size_t *row, HlError *err) {
    HlRowSpan partition = place->partition;
    if (bound == HL_UNBOUNDED_PRECEDING || bound == HL_UNBOUNDED_FOLLOWING) {
        *row = bound < 0 ? partition.start : partition.end;
    } else if (!framer->frame.by_range) {
        size_t here = place->row + is_end;
        *row = bound < 0 ? here - hl_min((size_t)-bound, here - partition.start)
                         : here + hl_min((size_t)bound, partition.end - here);
    } else if (bound != 0 && framer->key_column != HL_NOT_FOUND) {
        return find_distance(framer, place, bound, is_end, row, err);
    } else {
        *row = bound > 0 || (bound == 0 && is_end) ? place->peers.end : place->peers.start;
    }
    return HL_OK;
}

/* ---- IGNORE NULLS ---- */

static HlStatus trim_nulls(HlFramer *framer, HlRowSpan *frame, HlError *err) {
    Scanner *first = &framer->first_value;
    Scanner *last = &framer->looked_at;
    if (frame->start < framer->untrimmed.start || frame->end < framer->untrimmed.end) {
        first->row = last->row = framer->values_end = 0;
    }
    framer->untrimmed = *frame;
    HlCell value;
    for (first->row = hl_max(first->row, frame->start); first->row < frame->end; first->row++) {
        HL_TRY(
            hl_segment_cursor_read(&first->cursor, first->row, framer->value_column, &value, err));
        if (!hl_cell_is_null(value)) {
            break;
        }
    }
    for (last->row = hl_max(last->row, first->row); last->row < frame->end; last->row++) {
        HL_TRY(hl_segment_cursor_read(&last->cursor, last->row, framer->value_column, &value, err));
        framer->values_end = hl_cell_is_null(value) ? framer->values_end : last->row + 1;
    }
    *frame = (HlRowSpan){first->row, hl_max(first->row, framer->values_end)};
    return HL_OK;
}

HlStatus hl_framer_fill(HlFramer *framer, HlWindowPlace *places, size_t count, HlError *err) {
    for (HlWindowPlace *place = places; place < places + count; place++) {
        HL_TRY(find_bound(framer, place, framer->frame.start, false, &place->frame.start, err));
        HL_TRY(find_bound(framer, place, framer->frame.end, true, &place->frame.end, err));
        place->frame.end = hl_max(place->frame.start, place->frame.end);
        if (framer->value_column != HL_NOT_FOUND) {
            HL_TRY(trim_nulls(framer, &place->frame, err));
        }
    }
    return HL_OK;
}
