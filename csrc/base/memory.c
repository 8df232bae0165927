#include "base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/macros.h"

static bool is_mapped(size_t size) { return size >= HL_HUGE_PAGE_SIZE; }

/* Linux aligns a mapping only if it is whole huge pages, so it starts as that and is cut back. */
static void *map(void *memory, size_t old_size, size_t size) {
    size_t whole = hl_round_up(size, HL_HUGE_PAGE_SIZE);
    size_t used = hl_round_up(size, (size_t)sysconf(_SC_PAGESIZE));
    char *mapping =
        memory ? mremap(memory, old_size, whole, MREMAP_MAYMOVE)
               : mmap(NULL, whole, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return NULL;
    }
    if (used < whole) {
        munmap(mapping + used, whole - used);
    }
    madvise(mapping, used, MADV_HUGEPAGE);
    return mapping;
}

void *hl_memory_resize(void *memory, size_t old_size, size_t size) {
    if (is_mapped(size) == is_mapped(old_size)) {
        return is_mapped(size) ? map(memory, old_size, size) : realloc(memory, size);
    }
    void *moved = is_mapped(size) ? map(NULL, 0, size) : malloc(size);
    if (moved && memory) {
        memcpy(moved, memory, hl_min(old_size, size));
        hl_memory_free(memory, old_size);
    }
    return moved;
}

void hl_memory_free(void *memory, size_t size) {
    if (is_mapped(size)) {
        munmap(memory, size);
    } else {
        free(memory);
    }
}
