#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define RED_ZONE 16
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#define RED_ZONE 0
#endif

enum {
    ALIGNMENT = 16,
    FIRST_BLOCK_SIZE = 8 << 10,
    LARGE_SIZE = 128 << 10,
};

typedef struct HlArenaBlock {
    struct HlArenaBlock *next;
    struct HlArenaBlock *previous; /* Large blocks only. */
    size_t size;
    size_t serial; /* Large blocks only: tells a mark which are newer. */
    _Alignas(ALIGNMENT) char data[];
} Block;

typedef struct HlArenaCleanup {
    struct HlArenaCleanup *next;
    HlCleanup run;
    void *resource;
} Cleanup;

struct HlArena {
    char *next;
    char *end;
    size_t large_size; /* From here on an allocation is a block of its own. */
    Block *current;    /* The blocks after it are spare. */
    Block *first;
    Block *large; /* The latest first. */
    size_t large_count;
    size_t size;
    Cleanup *cleanups;
    HlBudget *budget;
};

static void *must_exist(void *memory) {
    if (!memory) {
        fputs("hivelite: the process is out of memory\n", stderr);
        abort();
    }
    return memory;
}

HlArena *hl_arena_new(HlBudget *budget) {
    HlArena *arena = must_exist(calloc(1, sizeof *arena));
    arena->budget = budget;
    arena->large_size = LARGE_SIZE;
    return arena;
}

HlArena *hl_arena_new_within(HlBudget *budget, void *memory, size_t size) {
    HlArena *arena = hl_arena_new(budget);
    arena->first = memory;
    *arena->first = (Block){.size = size - sizeof(Block)};
    arena->large_size = arena->first->size;
    return arena;
}

static void free_child(void *child) { hl_arena_free(child); }

HlArena *hl_arena_new_child(HlArena *parent) {
    HlArena *child = hl_arena_new(parent->budget);
    hl_arena_defer(parent, free_child, child);
    return child;
}

HlBudget *hl_arena_budget(const HlArena *arena) { return arena->budget; }

size_t hl_arena_size(const HlArena *arena) { return arena->size; }

/* With no `err`, the allocation is one that may not fail. */
static Block *resize_block(HlArena *arena, Block *block, size_t size, HlError *err) {
    size_t old_size = block ? block->size : 0;
    if (!err) {
        hl_budget_charge(arena->budget, size);
    } else if (hl_budget_reserve(arena->budget, size, err) != HL_OK) {
        return NULL;
    }
    Block *resized =
        size < SIZE_MAX / 2
            ? hl_memory_resize(block, block ? sizeof(Block) + old_size : 0, sizeof(Block) + size)
            : NULL;
    if (!resized && err) {
        hl_budget_refund(arena->budget, size);
        (void)hl_fail(err, HL_ERROR_MEMORY, "the system refused %zu bytes of memory", size);
        return NULL;
    }
    resized = must_exist(resized);
    hl_budget_refund(arena->budget, old_size);
    arena->size += size - old_size;
    resized->size = size;
    return resized;
}

static void free_block(HlArena *arena, Block *block) {
    hl_budget_refund(arena->budget, block->size);
    arena->size -= block->size;
    ASAN_UNPOISON_MEMORY_REGION(block->data, block->size);
    hl_memory_free(block, sizeof(Block) + block->size);
}

static void link_large(HlArena *arena, Block *block) {
    *(block->previous ? &block->previous->next : &arena->large) = block;
    if (block->next) {
        block->next->previous = block;
    }
}

static void free_large(HlArena *arena, Block *block) {
    *(block->previous ? &block->previous->next : &arena->large) = block->next;
    if (block->next) {
        block->next->previous = block->previous;
    }
    free_block(arena, block);
}

static Block *large_block_of(void *data) { return (Block *)((char *)data - offsetof(Block, data)); }

static void *allocate_large(HlArena *arena, size_t size, HlError *err) {
    Block *block = resize_block(arena, NULL, size, err);
    if (!block) {
        return NULL;
    }
    block->previous = NULL;
    block->next = arena->large;
    block->serial = arena->large_count++;
    link_large(arena, block);
    return block->data;
}

static bool advance_block(HlArena *arena, size_t needed, HlError *err) {
    Block **link = arena->current ? &arena->current->next : &arena->first;
    if (!*link || (*link)->size < needed) {
        size_t size = arena->current
                          ? hl_min(2 * arena->current->size, HL_HUGE_PAGE_SIZE - sizeof(Block))
                          : FIRST_BLOCK_SIZE;
        Block *block = resize_block(arena, NULL, hl_max(size, needed), err);
        if (!block) {
            return false;
        }
        ASAN_POISON_MEMORY_REGION(block->data, block->size);
        block->next = *link;
        *link = block;
    }
    arena->current = *link;
    arena->next = arena->current->data;
    arena->end = arena->next + arena->current->size;
    return true;
}

HL_INLINE void *allocate(HlArena *arena, size_t size, HlError *err) {
    if (HL_UNLIKELY(size >= arena->large_size)) {
        return allocate_large(arena, size, err);
    }
    size_t padded = hl_round_up(hl_max(size, 1) + RED_ZONE, ALIGNMENT);
    if (HL_UNLIKELY(padded > (size_t)(arena->end - arena->next)) &&
        !advance_block(arena, padded, err)) {
        return NULL;
    }
    void *data = arena->next;
    arena->next += padded;
    ASAN_UNPOISON_MEMORY_REGION(data, size);
    return data;
}

void *hl_arena_allocate(HlArena *arena, size_t size) { return allocate(arena, size, NULL); }

void *hl_arena_try_allocate(HlArena *arena, size_t size, HlError *err) {
    return allocate(arena, size, err);
}

void *hl_arena_allocate_zeroed(HlArena *arena, size_t size) {
    return memset(hl_arena_allocate(arena, size), 0, size);
}

void *hl_arena_copy(HlArena *arena, const void *data, size_t size) {
    void *copy = hl_arena_allocate(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *hl_arena_printf(HlArena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = hl_arena_allocate(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *hl_arena_make_room(HlArena *arena, void *items, size_t item_size, size_t count,
                         size_t *capacity) {
    if (count < *capacity) {
        return items;
    }
    *capacity = hl_max(4, 2 * count);
    void *grown = hl_arena_allocate(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

void *hl_arena_try_resize(HlArena *arena, void *data, size_t old_size, size_t size, HlError *err) {
    if (hl_min(old_size, size) >= arena->large_size) {
        Block *block = resize_block(arena, large_block_of(data), size, err);
        if (!block) {
            return NULL;
        }
        link_large(arena, block);
        return block->data;
    }
    void *moved = allocate(arena, size, err);
    if (moved && old_size) {
        memcpy(moved, data, hl_min(old_size, size));
        hl_arena_release(arena, data, old_size);
    }
    return moved;
}

void hl_arena_release(HlArena *arena, void *data, size_t size) {
    if (size >= arena->large_size) {
        free_large(arena, large_block_of(data));
    }
}

void hl_arena_defer(HlArena *arena, HlCleanup cleanup, void *resource) {
    Cleanup *entry = HL_NEW(arena, Cleanup);
    *entry = (Cleanup){arena->cleanups, cleanup, resource};
    arena->cleanups = entry;
}

HlArenaMark hl_arena_mark(const HlArena *arena) {
    return (HlArenaMark){arena->current, arena->next, arena->cleanups, arena->large_count};
}

void hl_arena_rewind(HlArena *arena, HlArenaMark mark) {
    while (arena->cleanups != mark.cleanups) {
        Cleanup *cleanup = arena->cleanups;
        arena->cleanups = cleanup->next;
        cleanup->run(cleanup->resource);
    }
    while (arena->large && arena->large->serial >= mark.large_count) {
        free_large(arena, arena->large);
    }
    arena->current = mark.block;
    arena->next = mark.next;
    arena->end = mark.block ? mark.block->data + mark.block->size : NULL;
    if (RED_ZONE > 0) {
        ASAN_POISON_MEMORY_REGION(arena->next, (size_t)(arena->end - arena->next));
        for (Block *block = mark.block ? mark.block->next : arena->first; block;
             block = block->next) {
            ASAN_POISON_MEMORY_REGION(block->data, block->size);
        }
    }
}

void hl_arena_reset(HlArena *arena) { hl_arena_rewind(arena, (HlArenaMark){0}); }

void hl_arena_clear(HlArena *arena) {
    hl_arena_reset(arena);
    while (arena->first) {
        Block *block = arena->first;
        arena->first = block->next;
        free_block(arena, block);
    }
}

void hl_arena_free(HlArena *arena) {
    if (arena) {
        hl_arena_clear(arena);
    }
    free(arena);
}
