/* Rows set aside in numbered bins, in bounded memory, to be read back a bin at a time. This is how
 * a statement writes more files than it may have open. */
#pragma once

#include "vector/vector.h"

typedef struct HlRowBins HlRowBins;
typedef HlStatus (*HlBatchVisitor)(void *context, const HlBatch *batch, HlArena *scratch,
                                   HlError *err);

/* Past `memory_size`, rows go to a temporary file. Keeps the list's items. */
HlRowBins *hl_row_bins_new(HlArena *arena, HlTypeList types, size_t memory_size);
/* Puts row i in the bin numbers[i]. */
HlStatus hl_row_bins_add(HlRowBins *bins, const HlBatch *batch, const size_t *numbers,
                         HlError *err);
/* The bytes of all the rows. */
uint64_t hl_row_bins_size(const HlRowBins *bins);
/* Gives a bin's rows in the order in which they were added. Several threads may read at once. */
HlStatus hl_row_bins_read(const HlRowBins *bins, size_t number, HlArena *scratch,
                          HlBatchVisitor visit, void *context, HlError *err);
