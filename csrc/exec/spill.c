#include "exec/spill.h"

#include "base/words.h"
#include "io/file.h"

enum {
    MIN_SPILLED_SIZE = 64 << 10, /* Less is not worth a file, however short memory is. */
    PREFETCH_SIZE = 192,
    MIN_BLOCK_SIZE = 1 << 10,
    MAX_BLOCK_SIZE = 120 << 10,
    HELD_BLOCK_SIZE = 32 << 10,
    BLOCKS_IN_LIMIT =
        8192, /* So that the buffers of many partitions and threads are a small part. */
};

typedef struct {
    union {
        uint64_t offset;
        const char *data; /* If it is held in memory. */
    };
    size_t size;
} Block;

typedef struct {
    HL_LIST(Block) blocks;
    char *pending;
    size_t pending_size;
    size_t pending_count;
} Partition;

struct HlSpill {
    HlArena *arena;
    size_t block_size;
    Partition *partitions;
    size_t partition_count;
    size_t size;
    bool is_in_memory;
    HlFile *file;
    uint64_t file_size;
};

bool hl_must_spill(const HlTask *task, size_t held) {
    const HlBudget *budget = hl_arena_budget(task->arena);
    if (held > task->execution->environment->options.spill_size) {
        return true;
    }
    return budget && held >= MIN_SPILLED_SIZE &&
           budget->used + (held * task->count) > budget->limit;
}

HlSpill *hl_spill_new(HlArena *arena, size_t partition_count) {
    const HlBudget *budget = hl_arena_budget(arena);
    size_t block_size = budget ? budget->limit / BLOCKS_IN_LIMIT : MAX_BLOCK_SIZE;
    HlSpill spill = {.arena = arena,
                     .block_size = hl_min(hl_max(block_size, MIN_BLOCK_SIZE), MAX_BLOCK_SIZE),
                     .partitions = HL_NEW_ARRAY(arena, Partition, partition_count),
                     .partition_count = partition_count};
    return hl_arena_copy(arena, &spill, sizeof spill);
}

HlSpill *hl_spill_new_in_memory(HlArena *arena, size_t partition_count) {
    HlSpill *spill = hl_spill_new(arena, partition_count);
    spill->block_size = hl_min(spill->block_size, HELD_BLOCK_SIZE);
    spill->is_in_memory = true;
    return spill;
}

/* ---- Writing ---- */

static HlStatus hold_block(HlSpill *spill, Partition *partition, HlString bytes, HlError *err) {
    if (bytes.data == partition->pending) {
        partition->pending = NULL;
    } else {
        char *copy = hl_arena_try_allocate(spill->arena, bytes.length, err);
        if (!copy) {
            return HL_FAILED;
        }
        bytes.data = memcpy(copy, bytes.data, bytes.length);
    }
    HL_APPEND(spill->arena, &partition->blocks, {.data = bytes.data, .size = bytes.length});
    return HL_OK;
}

static HlStatus write_block(HlSpill *spill, Partition *partition, HlString bytes, HlError *err) {
    if (bytes.length == 0) {
        return HL_OK;
    }
    if (spill->is_in_memory) {
        return hold_block(spill, partition, bytes, err);
    }
    if (!spill->file) {
        HL_TRY(hl_file_open_temporary(spill->arena, &spill->file, err));
    }
    HL_TRY(hl_file_write(spill->file, bytes, err));
    HL_APPEND(spill->arena, &partition->blocks, {.offset = spill->file_size, .size = bytes.length});
    spill->file_size += bytes.length;
    return HL_OK;
}

static HlStatus flush_partition(HlSpill *spill, Partition *partition, HlError *err) {
    HlString bytes = {partition->pending, partition->pending_size};
    partition->pending_size = partition->pending_count = 0;
    return write_block(spill, partition, bytes, err);
}

HL_INLINE HlStatus append(HlSpill *spill, size_t index, const char *record, HlError *err) {
    Partition *partition = &spill->partitions[index];
    size_t size = hl_record_size(record);
    spill->size += size;
    if (partition->pending_size + size > spill->block_size ||
        partition->pending_count == HL_BATCH_ROWS) {
        HL_TRY(flush_partition(spill, partition, err));
    }
    if (size > spill->block_size) {
        return write_block(spill, partition, (HlString){record, size}, err);
    }
    if (!partition->pending) {
        partition->pending = hl_arena_allocate(spill->arena, spill->block_size);
    }
    char *target = partition->pending + partition->pending_size;
    __builtin_prefetch(target + PREFETCH_SIZE,
                       1); /* The processor cannot follow so many streams. */
    hl_copy_bytes(target, record, size);
    partition->pending_size += size;
    partition->pending_count++;
    return HL_OK;
}

HlStatus hl_spill_append(HlSpill *spill, size_t partition, const char *record, HlError *err) {
    return append(spill, partition, record, err);
}

HlStatus hl_spill_add_rows(HlSpill *spill, const HlRecordLayout *layout, const HlBatch *rows,
                           const uint64_t *hashes, size_t depth, HlArena *scratch, HlError *err) {
    const char *records[HL_BATCH_ROWS];
    HL_TRY(hl_records_encode(layout, rows->columns, rows->row_count, scratch, records, err));
    for (size_t i = 0; i < rows->row_count; i++) {
        HL_TRY(append(spill, hl_hash_partition(hashes[i], depth), records[i], err));
    }
    return HL_OK;
}

HlStatus hl_spill_add_block(HlSpill *spill, const HlRecordLayout *layout, const HlBatch *rows,
                            HlArena *scratch, HlError *err) {
    const char *records[HL_BATCH_ROWS];
    HL_TRY(hl_records_encode(layout, rows->columns, rows->row_count, scratch, records, err));
    const char *last = records[rows->row_count - 1];
    HlString bytes = {records[0], (size_t)(last - records[0]) + hl_record_size(last)};
    spill->size += bytes.length;
    return write_block(spill, &spill->partitions[0], bytes, err);
}

HlStatus hl_spill_flush(HlSpill *spill, HlError *err) {
    for (size_t i = 0; i < spill->partition_count; i++) {
        HL_TRY(flush_partition(spill, &spill->partitions[i], err));
    }
    return HL_OK;
}

/* ---- Reading ---- */

size_t hl_spill_size(const HlSpill *spill) { return spill->size; }

size_t hl_spill_block_count(const HlSpill *spill, size_t partition) {
    return spill->partitions[partition].blocks.count;
}

HlStatus hl_spill_read(const HlSpill *spill, size_t partition, size_t block, HlArena *arena,
                       HlString *bytes, HlError *err) {
    Block place = spill->partitions[partition].blocks.items[block];
    if (spill->is_in_memory) {
        *bytes = (HlString){place.data, place.size};
        return HL_OK;
    }
    char *data = hl_arena_try_allocate(arena, place.size, err);
    *bytes = (HlString){data, place.size};
    return data ? hl_file_read(spill->file, place.offset, data, place.size, err) : HL_FAILED;
}

HlStatus hl_spill_read_batch(const HlSpill *spill, size_t partition, size_t block,
                             const HlRecordLayout *layout, HlArena *arena, HlBatch *batch,
                             HlError *err) {
    HlString bytes;
    HL_TRY(hl_spill_read(spill, partition, block, arena, &bytes, err));
    return hl_records_decode_all(layout, bytes, arena, batch, err);
}
