#include "functions/collection.h"

HlVector hl_vector_field(const HlVector *parent, size_t count, size_t field, HlArena *arena) {
    HlVector view = parent->children[field];
    view.validity = hl_arena_copy(arena, view.validity, hl_bits_size(count));
    view.capacity = count;
    hl_bits_intersect(view.validity, parent->validity, count);
    return view;
}
