/* Memory and resources that share a lifetime. One thread uses an arena at a time.
 *
 * Plan-sized and batch-sized allocations never fail. Data-sized ones, whose size the user's data
 * decides, use the `try` functions, which draw on the budget and can. All are 16-byte aligned. */
#pragma once

#include "base/budget.h"
#include "base/error.h"

typedef struct HlArena HlArena;
typedef void (*HlCleanup)(void *resource);

/* `budget` may be null, and must outlive the arena. */
HlArena *hl_arena_new(HlBudget *budget);
/* An arena with its parent's budget that is freed with its parent. */
HlArena *hl_arena_new_child(HlArena *parent);
/* An arena that uses up `memory` before it takes any other. It can be reset, but never cleared or
 * freed. */
HlArena *hl_arena_new_within(HlBudget *budget, void *memory, size_t size);
/* Runs the cleanups, the latest first, then frees the memory. */
void hl_arena_free(HlArena *arena);
HlBudget *hl_arena_budget(const HlArena *arena);
/* The bytes that it holds, in use or not. */
size_t hl_arena_size(const HlArena *arena);

/* Hands over a resource, which makes every later early return safe. */
void hl_arena_defer(HlArena *arena, HlCleanup cleanup, void *resource);

void *hl_arena_allocate(HlArena *arena, size_t size);
void *hl_arena_allocate_zeroed(HlArena *arena, size_t size);
void *hl_arena_copy(HlArena *arena, const void *data, size_t size);
char *hl_arena_printf(HlArena *arena, const char *format, ...) HL_PRINTF(2);
/* For HL_APPEND. */
void *hl_arena_make_room(HlArena *arena, void *items, size_t item_size, size_t count,
                         size_t *capacity);

/* Null, with `err` set, on failure. */
void *hl_arena_try_allocate(HlArena *arena, size_t size, HlError *err);
/* Like realloc, given the size that `data` was allocated with. A large block is not left behind. */
void *hl_arena_try_resize(HlArena *arena, void *data, size_t old_size, size_t size, HlError *err);
/* Frees a large allocation early. Does nothing for a small one. */
void hl_arena_release(HlArena *arena, void *data, size_t size);

typedef struct HlArenaMark {
    struct HlArenaBlock *block;
    char *next;
    struct HlArenaCleanup *cleanups;
    size_t large_count;
} HlArenaMark;

/* Rewinding undoes all that was allocated or deferred since the mark, and keeps the blocks. */
HlArenaMark hl_arena_mark(const HlArena *arena);
void hl_arena_rewind(HlArena *arena, HlArenaMark mark);
void hl_arena_reset(HlArena *arena);
/* Resets it and gives back its blocks. */
void hl_arena_clear(HlArena *arena);
