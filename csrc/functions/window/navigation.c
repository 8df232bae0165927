/* The window functions that give another row's value. */
#include "functions/window.h"

static size_t offset_of(const HlBinding *binding) {
    HlCell offset;
    return hl_binding_constant(binding, 1, &offset) ? (size_t)hl_cell_integer(offset) : 1;
}

static size_t pick_later(const HlBinding *binding, const HlWindowPlace *place) {
    size_t row = place->row + offset_of(binding);
    return row < place->partition.end ? row : HL_NOT_FOUND;
}

static size_t pick_earlier(const HlBinding *binding, const HlWindowPlace *place) {
    size_t offset = offset_of(binding);
    return place->row - place->partition.start >= offset ? place->row - offset : HL_NOT_FOUND;
}

static size_t pick_first(const HlBinding *, const HlWindowPlace *place) {
    return place->frame.start < place->frame.end ? place->frame.start : HL_NOT_FOUND;
}

static size_t pick_last(const HlBinding *, const HlWindowPlace *place) {
    return place->frame.start < place->frame.end ? place->frame.end - 1 : HL_NOT_FOUND;
}

/* GenericUDAFLeadLag converts the default to the value's type, however much that loses. */
static HlStatus bind_neighbour(HlBinding *binding, HlError *err) {
    HlCell offset;
    if (binding->argument_count > 1 &&
        (!hl_binding_constant(binding, 1, &offset) || hl_cell_integer(offset) < 0)) {
        return hl_binding_fail(binding, err, "the offset must be an integer of 0 or more");
    }
    if (binding->argument_count > 2) {
        binding->argument_types[2] = binding->result_type;
    }
    return HL_OK;
}

const HlFunction hl_navigation_functions[] = {
    {
        .signature = "lead(value T, offset const int?, fallback any?) -> T",
        .bind = bind_neighbour,
        .window = &(const HlWindowDef){.pick = pick_later},
        .summary = "The value so many rows later in the partition, one by default; past its end, "
                   "the fallback or NULL.",
        .example = {"lead(x) OVER (ORDER BY x) FROM (VALUES (5), (7)) t(x) ORDER BY x LIMIT 1",
                    "7"},
    },
    {
        .signature = "lag(value T, offset const int?, fallback any?) -> T",
        .bind = bind_neighbour,
        .window = &(const HlWindowDef){.pick = pick_earlier},
        .summary = "The value so many rows earlier in the partition, one by default; before its "
                   "start, the fallback or NULL.",
        .example = {"lag(x, 1, 0) OVER (ORDER BY x) FROM (VALUES (5), (7)) t(x) ORDER BY x LIMIT 1",
                    "0"},
    },
    {
        .signature = "first_value(value T, ignore_nulls const boolean?) -> T",
        .window = &(const HlWindowDef){.pick = pick_first, .reads_frame = true},
        .summary = "The value at the frame's first row, or its first that is not NULL.",
        .example =
            {"first_value(x) OVER (ORDER BY x) FROM (VALUES (5), (7)) t(x) ORDER BY x DESC LIMIT 1",
             "5"},
    },
    {
        .signature = "last_value(value T, ignore_nulls const boolean?) -> T",
        .window = &(const HlWindowDef){.pick = pick_last, .reads_frame = true},
        .summary = "The value at the frame's last row, or its last that is not NULL.",
        .example = {"last_value(x, true) OVER (ORDER BY n) FROM (VALUES (1, 'a'), (2, NULL)) t(n, "
                    "x) ORDER BY n DESC LIMIT 1",
                    "a"},
    },
    {0},
};
