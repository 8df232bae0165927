#include "storage/row_bins.h"

#include "base/buffer.h"
#include "io/file.h"
#include "rows/record.h"

enum { WRITE_SIZE = 128 << 10 };

typedef struct Link {
    const char *record;
    struct Link *next;
} Link;

/* Records end to end in the file, no more than a batch of them. */
typedef struct {
    uint64_t offset;
    uint32_t size;
    uint32_t row_count;
} Extent;

typedef struct {
    HL_LIST(Extent) extents;
    Link *first; /* The later rows, which are still in memory. */
    Link *last;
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
            for (; bin->first && extent.row_count < HL_BATCH_ROWS && extent.size < WRITE_SIZE;
                 bin->first = bin->first->next) {
                size_t size = hl_record_size(bin->first->record);
                hl_buffer_append(&pending, bin->first->record, size);
                extent.size += (uint32_t)size;
                extent.row_count++;
            }
            HL_APPEND(bins->arena, &bin->extents, extent);
            if (pending.length >= WRITE_SIZE) {
                HL_TRY(write_pending(bins, &pending, err));
            }
        }
    }
    HL_TRY(write_pending(bins, &pending, err));
    hl_arena_reset(bins->scratch);
    hl_arena_reset(bins->memory);
    bins->memory_used = 0;
    return HL_OK;
}

HlStatus hl_row_bins_add(HlRowBins *bins, const HlBatch *batch, const size_t *numbers,
                         HlError *err) {
    const char *records[HL_BATCH_ROWS];
    Link *links = HL_NEW_ARRAY(bins->memory, Link, batch->row_count);
    HL_TRY(hl_records_encode(bins->layout, batch->columns, batch->row_count, bins->memory, records,
                             err));
    for (size_t row = 0; row < batch->row_count; row++) {
        while (bins->bins.count <= numbers[row]) {
            HL_APPEND(bins->arena, &bins->bins, {0});
        }
        Bin *bin = &bins->bins.items[numbers[row]];
        links[row].record = records[row];
        *(bin->first ? &bin->last->next : &bin->first) = &links[row];
        bin->last = &links[row];
        bins->memory_used += sizeof(Link) + hl_record_size(records[row]);
    }
    return bins->memory_used > bins->memory_size ? spill(bins, err) : HL_OK;
}

static HlStatus give(HlRowBins *bins, const char *const *records, size_t count,
                     HlBatchVisitor visit, void *context, HlError *err) {
    HlBatch batch = hl_batch_new(bins->scratch, bins->layout->types.count, count);
    HL_TRY(hl_records_decode(bins->layout, records, count, bins->scratch, batch.columns, err));
    HL_TRY(visit(context, &batch, err));
    hl_arena_reset(bins->scratch);
    return HL_OK;
}

HlStatus hl_row_bins_read(HlRowBins *bins, size_t number, HlBatchVisitor visit, void *context,
                          HlError *err) {
    const Bin *bin = &bins->bins.items[number];
    const char *records[HL_BATCH_ROWS];
    for (size_t i = 0; i < bin->extents.count; i++) {
        Extent extent = bin->extents.items[i];
        char *bytes = hl_arena_try_allocate(bins->scratch, extent.size, err);
        if (!bytes) {
            return HL_FAILED;
        }
        HL_TRY(hl_file_read(bins->file, extent.offset, bytes, extent.size, err));
        for (size_t row = 0; row < extent.row_count; row++) {
            records[row] = bytes;
            bytes += hl_record_size(bytes);
        }
        HL_TRY(give(bins, records, extent.row_count, visit, context, err));
    }
    for (const Link *link = bin->first; link;) {
        size_t count = 0;
        for (; link && count < HL_BATCH_ROWS; link = link->next) {
            records[count++] = link->record;
        }
        HL_TRY(give(bins, records, count, visit, context, err));
    }
    return HL_OK;
}
