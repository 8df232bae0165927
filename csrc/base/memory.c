#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/macros.h"

/* Freed huge pages. A new one must be zeroed, and in a virtual machine fetched from the host too.
 * The system may take these back whenever it needs them. */
static void *_Atomic spare_pages[256];

static void *take_spare_page(void) {
    void *page = NULL;
    for (size_t i = 0; i < HL_COUNT_OF(spare_pages) && !page; i++) {
        page = spare_pages[i] ? atomic_exchange(&spare_pages[i], NULL) : NULL;
    }
    return page;
}

static bool keep_spare_page(void *page) {
    madvise(page, HL_HUGE_PAGE_SIZE, MADV_FREE);
    for (size_t i = 0; i < HL_COUNT_OF(spare_pages); i++) {
        if (!spare_pages[i] &&
            atomic_compare_exchange_strong(&spare_pages[i], &(void *){NULL}, page)) {
            return true;
        }
    }
    return false;
}

void hl_memory_trim(void) {
    for (void *page = take_spare_page(); page; page = take_spare_page()) {
        munmap(page, HL_HUGE_PAGE_SIZE);
    }
}

/* Sanitizers watch only what malloc gives. */
static bool is_mapped(size_t size) { return size >= HL_HUGE_PAGE_SIZE && !HL_IS_SANITIZED; }

/* Linux aligns a mapping only if it is whole huge pages, so it starts as that and is cut back. */
static char *map(size_t size) {
    size_t whole = hl_round_up(size, HL_HUGE_PAGE_SIZE);
    size_t used = hl_round_up(size, (size_t)sysconf(_SC_PAGESIZE));
    char *mapping = mmap(NULL, whole, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return NULL;
    }
    if (used < whole) {
        munmap(mapping + used, whole - used);
    }
    madvise(mapping, used, MADV_HUGEPAGE);
    return mapping;
}

static void move_page(void *page, char *target) {
    if (mremap(page, HL_HUGE_PAGE_SIZE, HL_HUGE_PAGE_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, target) ==
        MAP_FAILED) {
        memcpy(target, page, HL_HUGE_PAGE_SIZE);
        munmap(page, HL_HUGE_PAGE_SIZE);
    }
}

static void unmap(char *memory, size_t size) {
    for (; size >= HL_HUGE_PAGE_SIZE && keep_spare_page(memory); size -= HL_HUGE_PAGE_SIZE) {
        memory += HL_HUGE_PAGE_SIZE;
    }
    if (size > 0) {
        munmap(memory, size);
    }
}

/* The old memory's whole pages move rather than being copied, and spare ones fill what follows. */
static void *remap(char *memory, size_t old_size, size_t size) {
    char *mapping = map(size);
    if (!mapping) {
        return NULL;
    }
    size_t kept = hl_min(old_size, size);
    size_t moved = is_mapped(old_size) ? kept - (kept % HL_HUGE_PAGE_SIZE) : 0;
    for (size_t offset = 0; offset + HL_HUGE_PAGE_SIZE <= size; offset += HL_HUGE_PAGE_SIZE) {
        void *page = offset < moved ? memory + offset : take_spare_page();
        if (!page) {
            break;
        }
        move_page(page, mapping + offset);
    }
    if (kept > moved) {
        memcpy(mapping + moved, memory + moved, kept - moved);
    }
    if (is_mapped(old_size)) {
        unmap(memory + moved, old_size - moved);
    } else {
        free(memory);
    }
    return mapping;
}

void *hl_memory_resize(void *memory, size_t old_size, size_t size) {
    if (is_mapped(size)) {
        return remap(memory, old_size, size);
    }
    if (!is_mapped(old_size)) {
        return realloc(memory, size);
    }
    void *moved = malloc(size);
    if (moved) {
        memcpy(moved, memory, size);
        unmap(memory, old_size);
    }
    return moved;
}

void hl_memory_free(void *memory, size_t size) {
    if (is_mapped(size)) {
        unmap(memory, size);
    } else {
        free(memory);
    }
}
