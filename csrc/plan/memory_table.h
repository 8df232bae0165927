/* Rows that the host lends: a data frame, or the parameters of a bulk INSERT. They are read in
 * batch-sized pieces. hivelite.h and hivelite_arrow.h have the ways to make one. */
#pragma once

#include "vector/vector.h"

/* One that can be planned with, but not read. The arena releases it. */
HlMemoryTable *hl_memory_table_stand_in(HlArena *arena, const HlType *row_type, size_t row_count);
/* Keeps the table for as long as the arena lasts. */
void hl_memory_table_hold(HlMemoryTable *table, HlArena *arena);
/* A STRUCT of its columns. */
const HlType *hl_memory_table_row_type(const HlMemoryTable *table);
size_t hl_memory_table_row_count(const HlMemoryTable *table);
size_t hl_memory_table_piece_count(const HlMemoryTable *table);
size_t hl_memory_table_piece_rows(const HlMemoryTable *table, size_t piece);
/* Some rows of a piece's column, borrowed from the table and `scratch`. `type` is the column's, in
 * the reader's time zone. Threads may read one table together. */
HlStatus hl_memory_table_read(const HlMemoryTable *table, size_t piece, size_t column,
                              const HlType *type, HlSelection rows, HlArena *scratch,
                              HlVector *values, HlError *err);
