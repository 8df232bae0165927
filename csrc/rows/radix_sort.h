#pragma once

#include "base/arena.h"
#include "rows/keyed_row.h"

/* A stable sort by the entries' words, and then by their keys from `offset` on. At 0 the words are
 * the caller's own, and are kept. At HL_WORD they are the keys' first, and end as any of theirs. */
HlStatus hl_radix_sort(HlSortEntry *entries, size_t count, size_t offset, HlArena *scratch,
                       HlError *err);
