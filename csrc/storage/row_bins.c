#include "storage/row_bins.h"

#include "base/buffer.h"
#include "io/file.h"
#include "rows/record.h"

/* A bin's blocks start small, since there may be very many bins. */
enum { FIRST_BLOCK_SIZE = 256, MAX_BLOCK_SIZE = 16 << 10, WRITE_SIZE = 128 << 10 };

/* Records end to end. */
typedef struct Block {
    struct Block *next;
    size_t size;
    char records[];
} Block;

/* The same, in the file. */
typedef struct {
    uint64_t offset;
    size_t size;
} Extent;

typedef struct {
    HL_LIST(Extent) extents;
    Block *first; /* The later rows, which are still in memory. */
    Block *last;
    size_t capacity; /* The last's. */
} Bin;

struct HlRowBins {
    HlArena *arena;
    HlArena *memory;
    HlArena *scratch;
    size_t memory_size;
    size_t memory_used;
    const HlRecordLayout *layout;
    HL_LIST(Bin) bins;
    HlFile *file;
    uint64_t file_size;
    uint64_t total_size;
};

HlRowBins *hl_row_bins_new(HlArena *arena, HlTypeList types, size_t memory_size) {
    HlRowBins bins = {.arena = arena,
                      .memory = hl_arena_new_child(arena),
                      .scratch = hl_arena_new_child(arena),
                      .memory_size = memory_size,
                      .layout = hl_record_layout_new(arena, types, false)};
    return hl_arena_copy(arena, &bins, sizeof bins);
}

static HlStatus write_pending(HlRowBins *bins, HlBuffer *pending, HlError *err) {
    HlString bytes;
    HL_TRY(hl_buffer_finish(pending, &bytes, err));
    bins->file_size += bytes.length;
    pending->length = 0;
    return hl_file_write(bins->file, bytes, err);
}

static HlStatus spill(HlRowBins *bins, HlError *err) {
    if (!bins->file) {
        HL_TRY(hl_file_open_temporary(bins->arena, &bins->file, err));
    }
    HlBuffer pending = {.arena = bins->scratch};
    for (size_t i = 0; i < bins->bins.count; i++) {
        Bin *bin = &bins->bins.items[i];
        while (bin->first) {
            Extent extent = {.offset = bins->file_size + pending.length};
            for (; bin->first && extent.size < WRITE_SIZE; bin->first = bin->first->next) {
                hl_buffer_append(&pending, bin->first->records, bin->first->size);
                extent.size += bin->first->size;
            }
            HL_APPEND(bins->arena, &bin->extents, extent);
            if (pending.length >= WRITE_SIZE) {
                HL_TRY(write_pending(bins, &pending, err));
            }
        }
    }
    HL_TRY(write_pending(bins, &pending, err));
    hl_arena_reset(bins->memory);
    bins->memory_used = 0;
    return HL_OK;
}

static HlStatus add_block(HlRowBins *bins, Bin *bin, size_t needed, HlError *err) {
    size_t usual = bin->first ? hl_min(2 * bin->capacity, MAX_BLOCK_SIZE) : FIRST_BLOCK_SIZE;
    bin->capacity = hl_max(usual, needed);
    Block *block = hl_arena_try_allocate(bins->memory, sizeof *block + bin->capacity, err);
    if (!block) {
        return HL_FAILED;
    }
    *block = (Block){0};
    *(bin->first ? &bin->last->next : &bin->first) = block;
    bin->last = block;
    bins->memory_used += sizeof *block + bin->capacity;
    return HL_OK;
}

HlStatus hl_row_bins_add(HlRowBins *bins, const HlBatch *batch, const size_t *numbers,
                         HlError *err) {
    const char *records[HL_BATCH_ROWS];
    hl_arena_reset(bins->scratch);
    HL_TRY(hl_records_encode(bins->layout, batch->columns, batch->row_count, bins->scratch, records,
                             err));
    for (size_t row = 0; row < batch->row_count; row++) {
        while (bins->bins.count <= numbers[row]) {
            HL_APPEND(bins->arena, &bins->bins, {0});
        }
        Bin *bin = &bins->bins.items[numbers[row]];
        size_t size = hl_record_size(records[row]);
        if (!bin->first || bin->last->size + size > bin->capacity) {
            HL_TRY(add_block(bins, bin, size, err));
        }
        hl_copy_bytes(bin->last->records + bin->last->size, records[row], size);
        bin->last->size += size;
        bins->total_size += size;
    }
    return bins->memory_used > bins->memory_size ? spill(bins, err) : HL_OK;
}

uint64_t hl_row_bins_size(const HlRowBins *bins) { return bins->total_size; }

/* ---- Reading ---- */

typedef struct {
    const HlRecordLayout *layout;
    HlArena *scratch;
    HlBatchVisitor visit;
    void *context;
    const char *records[HL_BATCH_ROWS];
    size_t count;
} Reading;

static HlStatus give_batch(Reading *reading, HlError *err) {
    size_t count = reading->count;
    if (count == 0) {
        return HL_OK;
    }
    HlArenaMark mark = hl_arena_mark(reading->scratch);
    HlBatch batch = hl_batch_new(reading->scratch, reading->layout->types.count, count);
    HL_TRY(hl_records_decode(reading->layout, reading->records, count, reading->scratch,
                             batch.columns, err));
    HL_TRY(reading->visit(reading->context, &batch, reading->scratch, err));
    hl_arena_rewind(reading->scratch, mark);
    reading->count = 0;
    return HL_OK;
}

static HlStatus take_records(Reading *reading, const char *records, size_t size, HlError *err) {
    for (const char *next = records; next < records + size; next += hl_record_size(next)) {
        reading->records[reading->count++] = next;
        if (reading->count == HL_BATCH_ROWS) {
            HL_TRY(give_batch(reading, err));
        }
    }
    return HL_OK;
}

HlStatus hl_row_bins_read(const HlRowBins *bins, size_t number, HlArena *scratch,
                          HlBatchVisitor visit, void *context, HlError *err) {
    const Bin *bin = &bins->bins.items[number];
    Reading reading = {bins->layout, scratch, visit, context};
    for (size_t i = 0; i < bin->extents.count; i++) {
        Extent extent = bin->extents.items[i];
        HlArenaMark mark = hl_arena_mark(scratch);
        char *bytes = hl_arena_try_allocate(scratch, extent.size, err);
        if (!bytes) {
            return HL_FAILED;
        }
        HL_TRY(hl_file_read(bins->file, extent.offset, bytes, extent.size, err));
        HL_TRY(take_records(&reading, bytes, extent.size, err));
        HL_TRY(give_batch(&reading, err));
        hl_arena_rewind(scratch, mark);
    }
    for (const Block *block = bin->first; block; block = block->next) {
        HL_TRY(take_records(&reading, block->records, block->size, err));
    }
    return give_batch(&reading, err);
}
