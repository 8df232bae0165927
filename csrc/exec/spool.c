#include "exec/spool.h"

#include "exec/spill.h"

enum { MEMORY_SIZE = 8 << 20, LEAST_ROOMY_SIZE = 256 << 10, ROOMY_SHARES = 4 };

struct HlSpool {
    HlArena *arena;
    HlArena *memory;
    const HlRecordLayout *layout;
    HL_LIST(HlBatch) kept;
    HlSpill *spill;         /* The later batches. */
    const HlBudget *budget; /* Only if it is roomy. */
};

HlSpool *hl_spool_new(HlArena *arena, HlTypeList types) {
    HlSpool spool = {.arena = arena,
                     .memory = hl_arena_new_child(arena),
                     .layout = hl_record_layout_new(arena, types, false),
                     .spill = hl_spill_new(arena, 1)};
    return hl_arena_copy(arena, &spool, sizeof spool);
}

HlSpool *hl_spool_new_roomy(HlArena *arena, HlTypeList types) {
    HlSpool *spool = hl_spool_new(arena, types);
    spool->budget = hl_arena_budget(arena);
    return spool;
}

size_t hl_spool_batch_count(const HlSpool *spool) {
    return spool->kept.count + hl_spill_block_count(spool->spill, 0);
}

bool hl_spool_is_full(const HlSpool *spool) {
    size_t size = hl_arena_size(spool->memory);
    if (!spool->budget) {
        return size >= MEMORY_SIZE;
    }
    return hl_spill_block_count(spool->spill, 0) > 0 ||
           (size >= LEAST_ROOMY_SIZE && spool->budget->used >= spool->budget->limit / ROOMY_SHARES);
}

HlStatus hl_spool_add(HlSpool *spool, const HlBatch *batch, HlError *err) {
    if (hl_spool_is_full(spool)) {
        HlArenaMark mark = hl_arena_mark(spool->memory);
        HL_TRY(hl_spill_add_block(spool->spill, spool->layout, batch, spool->memory, err));
        hl_arena_rewind(spool->memory, mark);
        return HL_OK;
    }
    HlBatch copy;
    HL_TRY(hl_batch_copy(batch, spool->memory, &copy, err));
    HL_APPEND(spool->arena, &spool->kept, copy);
    return HL_OK;
}

HlStatus hl_spool_read(const HlSpool *spool, size_t index, HlArena *scratch, HlBatch *batch,
                       HlError *err) {
    if (index >= spool->kept.count) {
        return hl_spill_read_batch(spool->spill, 0, index - spool->kept.count, spool->layout,
                                   scratch, batch, err);
    }
    *batch = spool->kept.items[index];
    return HL_OK;
}
