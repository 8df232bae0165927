/* Records that do not fit in memory, in partitions that share a temporary file. One thread writes;
 * once it has flushed, any may read. A partition is read back in order, a block at a time. */
#pragma once

#include "exec/pipeline.h"
#include "rows/record.h"

/* A partition that is still too large is split again, by the next bits of its hashes. */
enum {
    HL_PARTITION_BITS = 6,
    HL_PARTITION_COUNT = 1 << HL_PARTITION_BITS,
    HL_MAX_PARTITION_DEPTH = 3
};

HL_INLINE size_t hl_hash_partition(uint64_t hash, size_t depth) {
    return (hash << (depth * HL_PARTITION_BITS)) >> (64 - HL_PARTITION_BITS);
}

/* Whether an operator that holds so many bytes on this task should hold no more. Each may take half
 * of the memory that the others have left, so that no stack of them reaches the limit. */
bool hl_must_spill(const HlTask *task, size_t held);

typedef struct HlSpill HlSpill;

/* Makes no file until it has a block to write. */
HlSpill *hl_spill_new(HlArena *arena, size_t partition_count);
/* One that never makes a file: it holds its blocks in the arena. */
HlSpill *hl_spill_new_in_memory(HlArena *arena, size_t partition_count);
/* `record` is anything that starts with its size, as a record does. */
HlStatus hl_spill_append(HlSpill *spill, size_t partition, const char *record, HlError *err);
/* Appends each row to its hash's partition, of HL_PARTITION_COUNT. */
HlStatus hl_spill_add_rows(HlSpill *spill, const HlRecordLayout *layout, const HlBatch *rows,
                           const uint64_t *hashes, size_t depth, HlArena *scratch, HlError *err);
/* Appends a batch to the first partition, as a block of its own that can be read at once. */
HlStatus hl_spill_add_block(HlSpill *spill, const HlRecordLayout *layout, const HlBatch *rows,
                            HlArena *scratch, HlError *err);
/* Ends every partition's block, which makes it readable. */
HlStatus hl_spill_flush(HlSpill *spill, HlError *err);

/* The bytes of all its records. */
size_t hl_spill_size(const HlSpill *spill);
size_t hl_spill_block_count(const HlSpill *spill, size_t partition);
/* A block is from one record to a batch of them, end to end. */
HlStatus hl_spill_read(const HlSpill *spill, size_t partition, size_t block, HlArena *arena,
                       HlString *bytes, HlError *err);
HlStatus hl_spill_read_batch(const HlSpill *spill, size_t partition, size_t block,
                             const HlRecordLayout *layout, HlArena *arena, HlBatch *batch,
                             HlError *err);
