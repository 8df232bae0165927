/* The system's memory, for arenas. What is big is mapped with huge pages: touching those costs a
 * tenth as much, and hash tables miss the TLB less. */
#pragma once

#include <stddef.h>

enum { HL_HUGE_PAGE_SIZE = 2 << 20 };

/* As realloc. `old_size` is zero if `memory` is null. */
void *hl_memory_resize(void *memory, size_t old_size, size_t size);
void hl_memory_free(void *memory, size_t size);
/* Gives back what is kept for reuse: at most 2 GB of pages, and 64 MB of smaller blocks. */
void hl_memory_trim(void);
