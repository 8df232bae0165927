/* One value of any type, NULL included, as bytes that hold no pointer. */
#pragma once

#include "base/buffer.h"
#include "vector/vector.h"

/* With `as_key`, values that compare as equal give equal bytes. */
void hl_cell_pack(HlCell cell, bool as_key, HlBuffer *out);
/* Reads one value at `*cursor` and moves past it. Its strings point into the bytes. */
HlStatus hl_vector_unpack(HlVector *target, size_t slot, const char **cursor, HlArena *arena,
                          HlError *err);
