#include "exec/spool.h"

#include "io/file.h"
#include "rows/record.h"

enum { MEMORY_SIZE = 8 << 20 };

typedef struct {
    HlBatch batch; /* For one in the file, only the row count. */
    uint64_t offset;
    size_t size;
} Entry;

struct HlSpool {
    HlArena *arena;
    HlArena *memory;
    const HlRecordLayout *layout;
    HL_LIST(Entry) entries;
    HlFile *file;
    uint64_t file_size;
};

HlSpool *hl_spool_new(HlArena *arena, HlTypeList types) {
    HlSpool spool = {.arena = arena,
                     .memory = hl_arena_new_child(arena),
                     .layout = hl_record_layout_new(arena, types, false)};
    return hl_arena_copy(arena, &spool, sizeof spool);
}

size_t hl_spool_batch_count(const HlSpool *spool) { return spool->entries.count; }

bool hl_spool_is_full(const HlSpool *spool) { return hl_arena_size(spool->memory) >= MEMORY_SIZE; }

static HlStatus write_batch(HlSpool *spool, const HlBatch *batch, Entry *entry, HlError *err) {
    if (!spool->file) {
        HL_TRY(hl_file_open_temporary(spool->arena, &spool->file, err));
    }
    HlArenaMark mark = hl_arena_mark(spool->memory);
    const char *records[HL_BATCH_ROWS];
    HL_TRY(hl_records_encode(spool->layout, batch->columns, batch->row_count, spool->memory,
                             records, err));
    const char *last = records[batch->row_count - 1];
    *entry = (Entry){{.row_count = batch->row_count},
                     spool->file_size,
                     (size_t)(last - records[0]) + hl_record_size(last)};
    HL_TRY(hl_file_write(spool->file, (HlString){records[0], entry->size}, err));
    spool->file_size += entry->size;
    hl_arena_rewind(spool->memory, mark);
    return HL_OK;
}

HlStatus hl_spool_add(HlSpool *spool, const HlBatch *batch, HlError *err) {
    Entry entry = {0};
    HL_TRY(hl_spool_is_full(spool) ? write_batch(spool, batch, &entry, err)
                                   : hl_batch_copy(batch, spool->memory, &entry.batch, err));
    HL_APPEND(spool->arena, &spool->entries, entry);
    return HL_OK;
}

HlStatus hl_spool_read(const HlSpool *spool, size_t index, HlArena *scratch, HlBatch *batch,
                       HlError *err) {
    const Entry *entry = &spool->entries.items[index];
    *batch = entry->batch;
    if (entry->size == 0) {
        return HL_OK;
    }
    char *bytes = hl_arena_try_allocate(scratch, entry->size, err);
    if (!bytes) {
        return HL_FAILED;
    }
    HL_TRY(hl_file_read(spool->file, entry->offset, bytes, entry->size, err));
    return hl_records_decode_all(spool->layout, (HlString){bytes, entry->size}, scratch, batch,
                                 err);
}
