/* Batches kept in order: the first in memory, and the rest in a temporary file. */
#pragma once

#include "vector/vector.h"

typedef struct HlSpool HlSpool;

/* Keeps the list's items. */
HlSpool *hl_spool_new(HlArena *arena, HlTypeList types);
/* One that keeps all in memory while the statement uses little of its budget, and then little. */
HlSpool *hl_spool_new_roomy(HlArena *arena, HlTypeList types);
HlStatus hl_spool_add(HlSpool *spool, const HlBatch *batch, HlError *err);
size_t hl_spool_batch_count(const HlSpool *spool);
/* Whether the next batch would go to the file. */
bool hl_spool_is_full(const HlSpool *spool);
/* The batch borrows from the spool and from `scratch`. Threads may read one spool together. */
HlStatus hl_spool_read(const HlSpool *spool, size_t index, HlArena *scratch, HlBatch *batch,
                       HlError *err);
