/* Reads a table that the host has lent. */
#include "exec/operators/operators.h"
#include "plan/memory_table.h"

enum { MORSEL_PIECES = 16 };

typedef struct {
    const HlPlan *plan;
    const size_t *positions;
    size_t batch_rows;
    size_t piece;
    size_t row;
} MemoryState;

static HlStatus memory_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *) {
    pipeline->morsel_count =
        (hl_memory_table_piece_count(self->plan->memory.table) + MORSEL_PIECES - 1) / MORSEL_PIECES;
    return HL_OK;
}

static HlStatus memory_open(const HlOperator *self, HlTask *task, void *state, HlError *) {
    const HlPlan *plan = self->plan;
    *(MemoryState *)state = (MemoryState){
        .plan = plan,
        .positions = hl_symbols_positions(task->arena, &plan->output, &plan->memory.columns),
        .batch_rows = task->execution->environment->options.batch_rows};
    return HL_OK;
}

static HlStatus memory_process(void *state, HlStep *step, HlError *err) {
    MemoryState *memory = state;
    const HlMemoryTable *table = memory->plan->memory.table;
    const HlSymbolList *output = &memory->plan->output;
    if (!step->is_resumed) {
        memory->piece = step->morsel * MORSEL_PIECES;
        memory->row = 0;
    }
    size_t left = hl_memory_table_piece_rows(table, memory->piece) - memory->row;
    size_t count = hl_min(left, memory->batch_rows);
    HlSelection rows = memory->row == 0 ? hl_select_all(count)
                                        : hl_select_range(memory->row, count, step->scratch);
    step->output = hl_batch_new(step->scratch, output->count, count);
    for (size_t i = 0; i < output->count; i++) {
        HL_TRY(hl_memory_table_read(table, memory->piece, memory->positions[i],
                                    output->items[i]->type, rows, step->scratch,
                                    &step->output.columns[i], err));
    }
    memory->row = count < left ? memory->row + count : 0;
    memory->piece += count == left;
    step->has_more = memory->piece <
                     hl_min((step->morsel + 1) * MORSEL_PIECES, hl_memory_table_piece_count(table));
    return HL_OK;
}

const HlOperatorDef hl_memory_operator = {
    .state_size = sizeof(MemoryState),
    .prepare = memory_prepare,
    .open = memory_open,
    .process = memory_process,
};
