/* Finding delimiters and set bits, 64 at a time, with the best instructions that the processor has.
 */
#pragma once

#include "base/macros.h"

/* How far past its end a scanned text is read, and each output array is written. */
enum { HL_SIMD_PADDING = 64 };

typedef struct HlDelimiterIndex {
    uint32_t *positions; /* Where each field delimiter, LF and CR is. */
    size_t position_count;
    uint32_t *line_ends; /* Which of the positions are an LF or CR. */
    size_t line_end_count;
} HlDelimiterIndex;

/* Appends the delimiters of text[start, end) to `index`, whose arrays have room for one entry a
 * byte. `portable` passes over the vector instructions, so that tests can compare the two. */
void hl_index_delimiters(const char *text, size_t start, size_t end, char delimiter, bool portable,
                         HlDelimiterIndex *index);

/* Writes the numbers of the set bits among the first `count`, and says how many there are. */
size_t hl_list_set_bits(const uint64_t *bits, size_t count, uint32_t *numbers);
