#include "engine/result.h"

#include "engine/padding.h"
#include "exec/spool.h"
#include "formats/misreads.h"
#include "functions/foreign_call.h"
#include "hivelite_arrow.h"
#include "vector/text.h"

enum { PREFETCHED_ROWS = 10000 };

struct HlResult {
    HlArena *memory;
    HlArena *scratch;
    HlStatement *statement;
    HlSpool *prefetched;
    size_t next_prefetched;
    HlCursor *cursor; /* Null once it has given all its rows. */
    HlForeignCall batch;
};

static HlStatus produce(HlResult *result, HlBatch *batch, HlError *err) {
    HlStatus status = hl_cursor_next(result->cursor, batch, err);
    HL_TRY(hl_budget_check(hl_arena_budget(result->statement->arena), err));
    HL_TRY(status);
    if (batch->row_count == 0) {
        result->cursor = NULL;
        hl_misreads_report(&result->statement->environment);
    }
    return HL_OK;
}

/* Where rows still have a host's function to run, all are produced now: it belongs on the thread
 * that called execute, and may yet ask for the statement to be bound again. */
static HlStatus prefetch(HlResult *result, HlError *err) {
    bool wants_all = hl_cursor_calls_host(result->cursor);
    for (size_t rows = 0;
         wants_all || (rows < PREFETCHED_ROWS && !hl_spool_is_full(result->prefetched));) {
        HlBatch batch;
        HL_TRY(produce(result, &batch, err));
        if (!result->cursor) {
            break;
        }
        HL_TRY(hl_spool_add(result->prefetched, &batch, err));
        rows += batch.row_count;
    }
    return HL_OK;
}

HlStatus hl_result_open(HlStatement *statement, HlArena *memory, HlResult **opened, HlError *err) {
    HlArena *arena = statement->arena;
    HlResult *result = *opened = HL_NEW(arena, HlResult);
    *result = (HlResult){.memory = memory,
                         .scratch = hl_arena_new_child(arena),
                         .statement = statement,
                         .prefetched = hl_spool_new(
                             arena, hl_symbols_types(arena, &statement->result.plan->output))};
    HlStatus status = hl_statement_open(statement, statement->result.plan, &result->cursor, err);
    HL_TRY(hl_budget_check(hl_arena_budget(arena), err));
    HL_TRY(status);
    HL_TRY(prefetch(result, err));
    hl_deadline_pause(statement->environment.deadline);
    return HL_OK;
}

size_t hl_result_column_count(const HlResult *result) {
    return result->statement->result.columns.count;
}

HlResultColumn hl_result_column(HlResult *result, size_t column) {
    const HlNamedColumn *named = &result->statement->result.columns.items[column];
    const HlType *type = named->symbol->type;
    return (HlResultColumn){named->label, named->name, type, hl_type_to_text(result->memory, type)};
}

HlArrowBuilder *hl_result_new_arrow_builder(HlResult *result) {
    HlTypeList types = hl_symbols_types(result->memory, &result->statement->result.plan->output);
    return hl_arrow_builder_new(types.items, NULL, types.count,
                                (HlArrowOptions){.unions_as_structs = true});
}

static void drop_padding(HlResult *result, HlBatch *batch) {
    const HlPlan *plan = result->statement->result.plan;
    batch->columns = hl_arena_copy(result->scratch, batch->columns,
                                   batch->column_count * sizeof *batch->columns);
    for (size_t i = 0; i < batch->column_count; i++) {
        if (hl_shows_unpadded(&result->statement->environment, plan, plan->output.items[i])) {
            batch->columns[i].type = hl_type(HL_STRING);
        }
    }
}

HlStatus hl_result_next(HlResult *result, HlUdfCall **call, HlError *err) {
    HlBatch batch = {0};
    hl_arena_reset(result->scratch);
    HL_TRY(hl_execution_poll(&result->statement->execution, false, err));
    if (result->next_prefetched < hl_spool_batch_count(result->prefetched)) {
        HL_TRY(hl_spool_read(result->prefetched, result->next_prefetched++, result->scratch, &batch,
                             err));
    } else if (result->cursor) {
        hl_deadline_resume(result->statement->environment.deadline);
        HL_TRY(produce(result, &batch, err));
        hl_deadline_pause(result->statement->environment.deadline);
    }
    drop_padding(result, &batch);
    hl_foreign_call_begin(&result->batch, result->scratch, err);
    hl_foreign_call_set_arguments(&result->batch, batch.columns, batch.column_count,
                                  batch.row_count);
    *call = &result->batch.call;
    return HL_OK;
}

HlStatus hl_result_batch_text(HlResult *result, HlString *text, HlError *err) {
    const HlUdfCall *batch = &result->batch.call;
    HlBuffer out = {.arena = result->scratch};
    for (size_t row = 0; row < batch->row_count; row++) {
        for (size_t i = 0; i < batch->argument_count; i++) {
            HlCell cell = {batch->arguments[i].engine, row};
            if (hl_cell_is_null(cell)) {
                hl_buffer_append_text(&out, "NULL");
            } else {
                hl_cell_write_text(cell, &out);
            }
            hl_buffer_append_byte(&out, i + 1 < batch->argument_count ? '\t' : '\n');
        }
    }
    return hl_buffer_finish(&out, text, err);
}

void hl_result_close(HlResult *result) { hl_arena_free(result->memory); }
