/* Writing a kernel as one row. hl_each_row is the only loop; it is inlined, and the row with it. */
#pragma once

#include "base/words.h"
#include "functions/function.h"

enum { HL_ROW_CACHED_ARGUMENTS = 3 };

typedef struct HlRow {
    HlCall *call;
    size_t index;
    /* Copies that the compiler can keep in registers, since no store can alias them. */
    const void *cached[HL_ROW_CACHED_ARGUMENTS];
    void *out;
    void *only_group; /* Optional: the state that every row goes to. */
    char *spare;      /* Bytes for the strings that it returns. */
    size_t spare_size;
} HlRow;

HL_INLINE HlStatus hl_each_row_into(HlCall *call, HlStatus (*function)(HlRow *row),
                                    void *only_group) {
    HlRow row = {
        .call = call, .out = call->result ? call->result->values : NULL, .only_group = only_group};
    for (size_t i = 0; i < HL_ROW_CACHED_ARGUMENTS; i++) {
        row.cached[i] = i < call->argument_count ? call->arguments[i].values : NULL;
    }
    /* They are listed first, since NULLs defeat prediction. */
    HlSelection live = hl_select_set(call->live, call->row_count, call->arena);
    for (size_t i = 0; i < live.count; i++) {
        row.index = hl_selection_row(live, i);
        HL_TRY(function(&row));
    }
    return HL_OK;
}

HL_INLINE HlStatus hl_each_row(HlCall *call, HlStatus (*function)(HlRow *row)) {
    return hl_each_row_into(call, function, NULL);
}

/* For an aggregate's update, with a state of a few words. A lone group's stays in registers. */
HL_INLINE HlStatus hl_add_each_row(HlCall *call, HlStatus (*function)(HlRow *row), void *copy,
                                   size_t size) {
    if (!call->has_one_group) {
        return hl_each_row(call, function);
    }
    HL_TRY(hl_each_row_into(call, function, memcpy(copy, call->groups[0], size)));
    memcpy(call->groups[0], copy, size);
    return HL_OK;
}

/* A run-time error that names the function. */
HlStatus hl_call_fail(const HlCall *call, const char *format, ...) HL_PRINTF(2);
/* Bytes for one string of that length, and if it is short for more like it. Null on failure. */
HlString hl_call_allocate_strings(HlCall *call, size_t length, size_t count);
/* For the strings inside a nested result: stores a copy of `text`. */
HlStatus hl_call_store_copy(HlCall *call, HlVector *target, size_t slot, HlString text);

/* ---- Arguments ---- */

HL_INLINE size_t hl_arg_count(const HlRow *row) { return row->call->argument_count; }

HL_INLINE const void *hl_arg_values(const HlRow *row, size_t argument) {
    return argument < HL_ROW_CACHED_ARGUMENTS ? row->cached[argument]
                                              : row->call->arguments[argument].values;
}

HL_INLINE HlCell hl_arg(const HlRow *row, size_t argument) {
    return (HlCell){&row->call->arguments[argument], row->index};
}
HL_INLINE const HlType *hl_arg_type(const HlRow *row, size_t argument) {
    return row->call->arguments[argument].type;
}
HL_INLINE bool hl_arg_is_null(const HlRow *row, size_t argument) {
    return hl_cell_is_null(hl_arg(row, argument));
}
HL_INLINE HlDecimal hl_arg_decimal(const HlRow *row, size_t argument) {
    return hl_cell_decimal(hl_arg(row, argument));
}
HL_INLINE bool hl_arg_boolean(const HlRow *row, size_t argument) {
    return ((const uint8_t *)hl_arg_values(row, argument))[row->index];
}
/* Any integer, a DATE's days, or an interval's months. */
HL_INLINE int64_t hl_arg_integer(const HlRow *row, size_t argument) {
    return ((const int64_t *)hl_arg_values(row, argument))[row->index];
}
HL_INLINE double hl_arg_double(const HlRow *row, size_t argument) {
    return ((const double *)hl_arg_values(row, argument))[row->index];
}
HL_INLINE HlString hl_arg_string(const HlRow *row, size_t argument) {
    return ((const HlString *)hl_arg_values(row, argument))[row->index];
}
HL_INLINE HlTime hl_arg_time(const HlRow *row, size_t argument) {
    return ((const HlTime *)hl_arg_values(row, argument))[row->index];
}

HL_INLINE void *hl_group_state(const HlRow *row) {
    return row->only_group ? row->only_group : row->call->groups[row->index];
}
HL_INLINE void *hl_other_state(const HlRow *row) { return row->call->others[row->index]; }

/* ---- Results ---- */

HL_INLINE const HlType *hl_result_type(const HlRow *row) { return row->call->result->type; }

HL_INLINE HlStatus hl_return_null(HlRow *row) {
    hl_vector_set_null(row->call->result, row->index);
    return HL_OK;
}

HL_INLINE HlStatus hl_return_boolean(HlRow *row, bool value) {
    ((uint8_t *)row->out)[row->index] = value;
    return HL_OK;
}

/* The value must fit the result's type. */
HL_INLINE HlStatus hl_return_integer(HlRow *row, int64_t value) {
    ((int64_t *)row->out)[row->index] = value;
    return HL_OK;
}

/* For a FLOAT, cast the value to float first. */
HL_INLINE HlStatus hl_return_double(HlRow *row, double value) {
    ((double *)row->out)[row->index] = value;
    return HL_OK;
}

HL_INLINE HlStatus hl_return_time(HlRow *row, HlTime value) {
    ((HlTime *)row->out)[row->index] = value;
    return HL_OK;
}

/* At the result type's scale. */
HL_INLINE HlStatus hl_return_decimal(HlRow *row, HlInt128 unscaled) {
    hl_vector_set_decimal(row->call->result, row->index, unscaled);
    return HL_OK;
}

/* Borrows: a literal, a part of an argument, or memory in one of the call's arenas. */
HL_INLINE HlStatus hl_return_string(HlRow *row, HlString value) {
    ((HlString *)row->out)[row->index] = value;
    return HL_OK;
}

/* NULL if its data is null. */
HL_INLINE HlStatus hl_return_optional_string(HlRow *row, HlString value) {
    return value.data ? hl_return_string(row, value) : hl_return_null(row);
}

/* Room for a string of at most that length, which the caller writes and gives to hl_return_written.
 */
HL_INLINE HlStatus hl_row_reserve(HlRow *row, size_t most, char **room) {
    if (HL_UNLIKELY(most >= row->spare_size)) {
        HlString spare =
            hl_call_allocate_strings(row->call, most, row->call->row_count - row->index);
        row->spare = (char *)spare.data;
        row->spare_size = spare.length;
    }
    *room = row->spare;
    return *room ? HL_OK : HL_FAILED;
}

HL_INLINE HlStatus hl_return_written(HlRow *row, size_t length) {
    HlString written = {row->spare, length};
    row->spare += length;
    row->spare_size -= length;
    return hl_return_string(row, written);
}

/* A string of known length, whose bytes the caller then writes. */
HL_INLINE HlStatus hl_return_room(HlRow *row, size_t length, char **room) {
    HL_TRY(hl_row_reserve(row, length, room));
    return hl_return_written(row, length);
}

HL_INLINE HlStatus hl_return_copy(HlRow *row, HlString value) {
    char *room = NULL;
    HL_TRY(hl_return_room(row, value.length, &room));
    hl_copy_bytes(room, value.data, value.length);
    return HL_OK;
}

/* An empty buffer to build a string in, for hl_return_buffer. */
HL_INLINE HlBuffer *hl_row_buffer(HlRow *row) {
    row->call->buffer.length = 0;
    return &row->call->buffer;
}

HL_INLINE HlStatus hl_return_buffer(HlRow *row) {
    HlString text;
    HL_TRY(hl_buffer_finish(&row->call->buffer, &text, row->call->err));
    return hl_return_copy(row, text);
}

/* As hl_vector_set, with the commonest layouts inline. */
HL_INLINE HlStatus hl_call_store(HlCall *call, HlVector *target, size_t slot, HlCell value) {
    HlLayout layout = target->type->layout;
    if (hl_cell_is_null(value) || (layout != HL_LAYOUT_INT64 && layout != HL_LAYOUT_STRING)) {
        return hl_vector_set(target, slot, value, call->arena, call->err);
    }
    hl_bit_set(target->validity, slot);
    if (layout == HL_LAYOUT_INT64) {
        target->integers[slot] = hl_cell_integer(value);
    } else {
        target->strings[slot] = hl_cell_string(value);
    }
    return HL_OK;
}

/* Any value of the result's type, or NULL. */
HL_INLINE HlStatus hl_return_cell(HlRow *row, HlCell value) {
    return hl_call_store(row->call, row->call->result, row->index, value);
}

/* An array or map whose entries the caller sets, in the result's children from slot `*first`. */
HL_INLINE HlStatus hl_return_list(HlRow *row, size_t length, size_t *first) {
    return hl_list_start(row->call->result, row->index, length, row->call->arena, first,
                         row->call->err);
}

/* Adds an entry to the list that this row is returning. */
HL_INLINE HlStatus hl_return_entry(HlRow *row, size_t *entry) {
    return hl_list_extend(row->call->result, row->index, row->call->arena, entry, row->call->err);
}
