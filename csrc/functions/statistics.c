#include "functions/statistics.h"

#include "base/hash.h"

enum { SMALL_COUNT = 12 };

HlStatus hl_binding_take_double(HlBinding *binding, size_t argument, bool takes_text,
                                HlError *err) {
    const HlType *type = binding->argument_types[argument];
    if (!hl_type_is_numeric(type) && type->kind != HL_TIMESTAMP &&
        !(takes_text && hl_type_is_text(type))) {
        return hl_binding_refuse(binding, argument, takes_text ? "a number or text" : "a number",
                                 err);
    }
    binding->argument_types[argument] = hl_type(HL_DOUBLE);
    return HL_OK;
}

HlStatus hl_binding_take_pair(HlBinding *binding, HlError *err) {
    HL_TRY(hl_binding_take_double(binding, 0, false, err));
    return hl_binding_take_double(binding, 1, false, err);
}

/* Without a branch, since one would be mispredicted half the time. */
HL_INLINE size_t move_to_front(int64_t *values, size_t count, int64_t pivot, bool with_equals) {
    size_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t value = values[i];
        values[i] = values[moved];
        values[moved] = value;
        moved += with_equals ? value <= pivot : value < pivot;
    }
    return moved;
}

/* Gives where the greater part starts. The lesser part is known to be sorted if it is all equal. */
static size_t split(int64_t *values, size_t count, bool *is_lesser_sorted) {
    uint64_t random = hl_hash_combine(count, (uint64_t)values[0]);
    int64_t first = values[random % count];
    int64_t second = values[(random >> 20) % count];
    int64_t third = values[(random >> 40) % count];
    int64_t low = first < second ? first : second;
    int64_t high = first < second ? second : first;
    int64_t median = third < low ? low : third;
    median = median > high ? high : median;
    size_t lesser_count = move_to_front(values, count, median, false);
    *is_lesser_sorted = lesser_count == 0;
    return lesser_count > 0 ? lesser_count : move_to_front(values, count, median, true);
}

static void insertion_sort(int64_t *values, size_t count) {
    for (size_t i = 1; i < count; i++) {
        int64_t value = values[i];
        size_t j = i;
        for (; j > 0 && value < values[j - 1]; j--) {
            values[j] = values[j - 1];
        }
        values[j] = value;
    }
}

/* The larger part is sorted by the loop, which bounds the recursion's depth. */
void hl_ordinals_sort(int64_t *values, size_t count) {
    while (count > SMALL_COUNT) {
        bool is_lesser_sorted = false;
        size_t middle = split(values, count, &is_lesser_sorted);
        if (is_lesser_sorted || middle < count / 2) {
            hl_ordinals_sort(values, is_lesser_sorted ? 0 : middle);
            values += middle;
            count -= middle;
        } else {
            hl_ordinals_sort(values + middle, count - middle);
            count = middle;
        }
    }
    insertion_sort(values, count);
}

int64_t hl_ordinals_select(int64_t *values, size_t count, size_t position) {
    while (count > SMALL_COUNT) {
        bool is_lesser_sorted = false;
        size_t middle = split(values, count, &is_lesser_sorted);
        if (position >= middle) {
            values += middle;
            count -= middle;
            position -= middle;
        } else {
            count = is_lesser_sorted ? 0 : middle;
        }
    }
    insertion_sort(values, count);
    return values[position];
}
