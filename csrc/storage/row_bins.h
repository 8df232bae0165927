/* Rows set aside in numbered bins, in bounded memory, to be read back a bin at a time. This is how
 * a statement writes more files than it may have open. */
#pragma once

#include "vector/vector.h"

typedef struct HlRowBins HlRowBins;
typedef HlStatus (*HlBatchVisitor)(void *context, const HlBatch *batch, HlError *err);

/* Past `memory_size`, rows go to a temporary file. Keeps the list's items. */
HlRowBins *hl_row_bins_new(HlArena *arena, HlTypeList types, size_t memory_size);
/* Puts row i in the bin numbers[i]. */
HlStatus hl_row_bins_add(HlRowBins *bins, const HlBatch *batch, const size_t *numbers,
                         HlError *err);
/* Gives a bin's rows in the order in which they were added. */
HlStatus hl_row_bins_read(HlRowBins *bins, size_t number, HlBatchVisitor visit, void *context,
                          HlError *err);
