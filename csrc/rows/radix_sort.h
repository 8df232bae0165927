#pragma once

#include "base/arena.h"
#include "rows/keyed_row.h"

/* A stable sort by key. Each entry starts with its key's first word, and ends with any. */
HlStatus hl_radix_sort(HlSortEntry *entries, size_t count, HlArena *scratch, HlError *err);
