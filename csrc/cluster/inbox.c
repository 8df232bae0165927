#include "cluster/inbox.h"

#include <stdlib.h>

#include "exec/spool.h"
#include "rows/record.h"

typedef struct {
    HlBlockHeader header;
    size_t arrival;
} Entry;

struct HlInbox {
    HlArena *arena;
    HlSpool *blocks; /* Each is a batch of one BINARY. */
    HL_LIST(Entry) entries;
};

HlInbox *hl_inbox_new(HlArena *arena) {
    HlTypeList types = {0};
    HL_APPEND(arena, &types, hl_type(HL_BINARY));
    HlInbox inbox = {arena, hl_spool_new(arena, types)};
    return hl_arena_copy(arena, &inbox, sizeof inbox);
}

HlStatus hl_inbox_add(HlInbox *inbox, HlString block, HlError *err) {
    HlString contents = hl_string_skip(block, sizeof(HlBlockHeader));
    HlVector value = {.type = hl_type(HL_BINARY), .strings = &contents, .validity = &(uint64_t){1}};
    HL_APPEND(inbox->arena, &inbox->entries, {hl_block_header(block), inbox->entries.count});
    return hl_spool_add(inbox->blocks, &(HlBatch){&value, 1, 1}, err);
}

static int compare_entries(const void *left_entry, const void *right_entry) {
    HlBlockHeader left = ((const Entry *)left_entry)->header;
    HlBlockHeader right = ((const Entry *)right_entry)->header;
    if (left.task != right.task) {
        return left.task < right.task ? -1 : 1;
    }
    return (left.sequence > right.sequence) - (left.sequence < right.sequence);
}

size_t hl_inbox_close(HlInbox *inbox) {
    if (inbox->entries.count > 1) {
        qsort(inbox->entries.items, inbox->entries.count, sizeof(Entry), compare_entries);
    }
    return inbox->entries.count;
}

HlStatus hl_inbox_read(const HlInbox *inbox, size_t index, HlArena *scratch, HlString *contents,
                       HlError *err) {
    HlBatch batch;
    HL_TRY(hl_spool_read(inbox->blocks, inbox->entries.items[index].arrival, scratch, &batch, err));
    *contents = hl_cell_string(hl_vector_cell(&batch.columns[0], 0));
    return HL_OK;
}

/* ---- The operator, whose morsels are the blocks ---- */

typedef struct {
    const HlInbox *inbox;
    const HlRecordLayout *layout;
    size_t batch_rows;
    HlArena *block_arena;
    HlString unread;
} ReceiveState;

static HlStatus receive_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *) {
    pipeline->morsel_count = hl_inbox_close(self->plan->receive.inbox);
    return HL_OK;
}

static HlStatus receive_open(const HlOperator *self, HlTask *task, void *state, HlError *) {
    HlArena *arena = task->arena;
    *(ReceiveState *)state = (ReceiveState){
        self->plan->receive.inbox,
        hl_record_layout_new(arena, hl_symbols_types(arena, &self->plan->output), false),
        task->execution->environment->options.batch_rows, hl_arena_new_child(arena)};
    return HL_OK;
}

static HlStatus receive_process(void *opened, HlStep *step, HlError *err) {
    ReceiveState *state = opened;
    if (!step->is_resumed) {
        hl_arena_reset(state->block_arena);
        HL_TRY(hl_inbox_read(state->inbox, step->morsel, state->block_arena, &state->unread, err));
    }
    const char *records[HL_BATCH_ROWS];
    size_t count = 0;
    while (count < state->batch_rows && state->unread.length > 0) {
        records[count++] = state->unread.data;
        state->unread = hl_string_skip(state->unread, hl_record_size(state->unread.data));
    }
    step->has_more = state->unread.length > 0;
    step->output = hl_batch_new(step->scratch, state->layout->types.count, count);
    return hl_records_decode(state->layout, records, count, step->scratch, step->output.columns,
                             err);
}

const HlOperatorDef hl_receive_operator = {
    .state_size = sizeof(ReceiveState),
    .prepare = receive_prepare,
    .open = receive_open,
    .process = receive_process,
};
