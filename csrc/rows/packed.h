/* One value of any type, NULL included, as bytes that hold no pointer. */
#pragma once

#include "base/buffer.h"
#include "vector/vector.h"

/* With `as_key`, values that compare as equal give equal bytes. */
void hl_cell_pack(HlCell cell, bool as_key, HlBuffer *out);
/* A flat column of a primitive type: a nested one becomes the strings of its packed values. */
HlStatus hl_vector_pack(const HlVector *column, size_t count, bool as_key, HlArena *arena,
                        HlVector *packed, HlError *err);
/* Reads one value at `*cursor` and moves past it. Its strings point into the bytes. */
HlStatus hl_vector_unpack(HlVector *target, size_t slot, const char **cursor, HlArena *arena,
                          HlError *err);
