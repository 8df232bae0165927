#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/macros.h"

/* Freed memory of one size. What is new must be faulted in and zeroed, and in a virtual machine
 * fetched from the host too. */
typedef struct {
    void *_Atomic items[1024];
} Spares;

static void *take_spare(Spares *spares) {
    void *item = NULL;
    for (size_t i = 0; i < HL_COUNT_OF(spares->items) && !item; i++) {
        item = spares->items[i] ? atomic_exchange(&spares->items[i], NULL) : NULL;
    }
    return item;
}

static bool keep_spare(Spares *spares, void *item) {
    for (size_t i = 0; i < HL_COUNT_OF(spares->items); i++) {
        if (!spares->items[i] &&
            atomic_compare_exchange_strong(&spares->items[i], &(void *){NULL}, item)) {
            return true;
        }
    }
    return false;
}

/* ---- Middling blocks, which malloc would give back to the system as soon as they were freed ----
 */

enum { LEAST_CLASS_SIZE = 64 << 10, CLASS_COUNT = 6, HEADER_ROOM = 64, MAX_SPARE_SIZE = 64 << 20 };

static Spares spare_blocks[CLASS_COUNT];
static atomic_size_t spare_size;

/* Sanitizers must see each block as it is asked for and freed. */
static bool is_middling(size_t size) {
    return size >= LEAST_CLASS_SIZE && size < HL_HUGE_PAGE_SIZE && !HL_IS_SANITIZED;
}

static size_t class_size(size_t class) { return ((size_t)LEAST_CLASS_SIZE << class) + HEADER_ROOM; }

static size_t class_of(size_t size) {
    size_t class = 0;
    while (class_size(class) < size) {
        class++;
    }
    return class;
}

static void *take_spare_block(size_t class) {
    void *block = take_spare(&spare_blocks[class]);
    spare_size -= block ? class_size(class) : 0;
    return block;
}

static void *new_block(size_t class) {
    void *block = take_spare_block(class);
    return block ? block : malloc(class_size(class));
}

static void free_block(void *block, size_t class) {
    if (atomic_fetch_add(&spare_size, class_size(class)) + class_size(class) > MAX_SPARE_SIZE ||
        !keep_spare(&spare_blocks[class], block)) {
        spare_size -= class_size(class);
        free(block);
    }
}

/* ---- Huge pages ---- */

/* The system may take these back whenever it needs them. */
static Spares spare_pages;

static bool keep_spare_page(void *page) {
    madvise(page, HL_HUGE_PAGE_SIZE, MADV_FREE);
    return keep_spare(&spare_pages, page);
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
        void *page = offset < moved ? memory + offset : take_spare(&spare_pages);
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
        hl_memory_free(memory, old_size);
    }
    return mapping;
}

/* ---- Memory of any size ---- */

void *hl_memory_resize(void *memory, size_t old_size, size_t size) {
    if (is_mapped(size)) {
        return remap(memory, old_size, size);
    }
    void *moved = is_middling(size) ? new_block(class_of(size)) : malloc(size);
    if (moved && memory) {
        memcpy(moved, memory, hl_min(old_size, size));
        hl_memory_free(memory, old_size);
    }
    return moved;
}

void hl_memory_free(void *memory, size_t size) {
    if (is_mapped(size)) {
        unmap(memory, size);
    } else if (is_middling(size)) {
        free_block(memory, class_of(size));
    } else {
        free(memory);
    }
}

void hl_memory_trim(void) {
    for (void *page; (page = take_spare(&spare_pages));) {
        munmap(page, HL_HUGE_PAGE_SIZE);
    }
    for (size_t class = 0; class < CLASS_COUNT; class++) {
        for (void *block; (block = take_spare_block(class));) {
            free(block);
        }
    }
}
