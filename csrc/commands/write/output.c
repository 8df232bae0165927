/* Running a statement's plans into its tables. */
#include "commands/distribute.h"
#include "commands/explain.h"
#include "commands/write/write.h"
#include "exec/finish_files.h"
#include "optimizer/optimizer.h"

static HlStatus take_batch(HlOutput *output, HlBatch batch, HlArena *scratch, HlError *err) {
    const HlVector *ids = &batch.columns[batch.column_count - 1];
    if (output->collected) {
        HL_TRY(
            hl_row_set_add(output->collected, ids, batch.row_count, &output->has_repeated_id, err));
    }
    if (output->left_out) {
        hl_arena_reset(scratch);
        batch = hl_batch_slice(
            &batch, hl_row_set_exclude(output->left_out, ids, batch.row_count, scratch), scratch);
    }
    return output->writer && batch.row_count > 0
               ? hl_table_writer_write(output->writer, &batch, err)
               : HL_OK;
}

static HlStatus run_output(HlStatement *statement, HlOutput *output, const HlPlan *plan,
                           HlError *err) {
    HlArena *scratch = hl_arena_new_child(statement->arena);
    HlCursor *cursor = NULL;
    HL_TRY(hl_cursor_open(&statement->execution, plan, &cursor, err));
    for (;;) {
        HlBatch batch;
        HL_TRY(hl_cursor_next(cursor, &batch, err));
        if (batch.row_count == 0) {
            break;
        }
        HL_TRY(take_batch(output, batch, scratch, err));
    }
    HL_TRY(hl_execution_poll(&statement->execution, true, err));
    return output->writer ? hl_finish_files(&statement->execution, output->writer, err) : HL_OK;
}

HlStatus hl_outputs_stage(HlStatement *statement, HlOutputList *outputs, HlError *err) {
    HlPlanList plans = {0};
    HL_LIST(HlTableWriter *) writers = {0};
    for (size_t i = 0; i < outputs->count; i++) {
        HlOutput *output = &outputs->items[i];
        if (output->target.table) {
            HL_TRY(hl_table_writer_new(statement->transaction, &statement->planner, output->target,
                                       &output->plan, &output->writer, err));
        }
        HL_APPEND(statement->arena, &plans, output->plan);
        HL_APPEND(statement->arena, &writers, output->is_local ? NULL : output->writer);
    }
    HL_TRY(hl_optimize(&statement->planner, statement->transaction, &plans, err));
    HL_TRY(hl_statement_distribute(statement, &plans, writers.items, err));
    /* `hivelite check` wants the table that a query defines, and none of its rows. */
    bool has_rows =
        hl_properties_get_boolean(statement->environment.settings, "hivelite.write.rows", true);
    for (size_t i = 0; i < outputs->count; i++) {
        if (hl_statement_admit(statement, plans.items[i]) && has_rows) {
            HL_TRY(run_output(statement, &outputs->items[i], plans.items[i], err));
        }
    }
    return HL_OK;
}

HlStatus hl_stage_rows(HlStatement *statement, HlWriteTarget target, HlPlan *plan,
                       HlTableWriter **writer, HlError *err) {
    HlOutput output = {.plan = plan, .target = target};
    HL_TRY(hl_outputs_stage(statement, &(HlOutputList){&output, 1, 1}, err));
    *writer = output.writer;
    return HL_OK;
}

static HlStatus check_deliveries(HlStatement *statement, const HlOutput *output, HlError *err) {
    const HlTable *table = output->target.table;
    const HlDeliveryList *deliveries = hl_table_writer_deliveries(output->writer);
    bool is_guarded = !output->target.overwrite &&
                      hl_properties_get_boolean(&table->properties, "immutable", false);
    for (size_t i = 0; i < deliveries->count; i++) {
        HlFileList files = {0};
        HL_TRY(hl_partition_check_values(statement, table, deliveries->items[i]->values, err));
        if (is_guarded) {
            HL_TRY(hl_warehouse_list_data(statement->session->warehouse, statement->arena,
                                          deliveries->items[i]->folder, &files, err));
        }
        if (files.count > 0) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "Inserting into a non-empty immutable table is not allowed: %s",
                           table->name);
        }
    }
    return HL_OK;
}

static HlStatus publish(HlStatement *statement, const HlOutput *output, HlError *err) {
    const HlWriteTarget *target = &output->target;
    if (target->is_directory) {
        HL_TRY(hl_clear_directory(statement, target->table->location, err));
    } else {
        HL_TRY(hl_transaction_check_table(statement->transaction, target->table, err));
        HL_TRY(check_deliveries(statement, output, err));
    }
    if (target->overwrite) {
        HL_TRY(hl_snapshot_check(statement->transaction, &statement->planner, target->table, err));
    }
    return hl_table_writer_publish(output->writer, err);
}

HlStatus hl_outputs_publish(HlStatement *statement, const HlOutputList *outputs, HlError *err) {
    HL_TRY(hl_transaction_lock(statement->transaction, err));
    for (size_t i = 0; i < outputs->count; i++) {
        if (outputs->items[i].writer) {
            HL_TRY(publish(statement, &outputs->items[i], err));
        }
    }
    return HL_OK;
}

HlStatus hl_outputs_commit(HlStatement *statement, HlOutputList *outputs, HlError *err) {
    HL_TRY(hl_outputs_stage(statement, outputs, err));
    if (statement->explanation) {
        return HL_OK;
    }
    HL_TRY(hl_outputs_publish(statement, outputs, err));
    return hl_transaction_commit(statement->transaction, err);
}

HlStatus hl_run_write_command(HlStatement *statement, const HlAstWriteCommand *command,
                              HlError *err) {
    HL_TRY(hl_binder_add_ctes(&statement->binder, &command->ctes, err));
    switch (command->kind) {
    case HL_WRITE_INSERT:
        return hl_run_insert(statement, command, err);
    case HL_WRITE_LOAD:
        return hl_run_load(statement, &command->load, err);
    case HL_WRITE_MODIFY:
        return hl_run_modify(statement, &command->modify, err);
    case HL_WRITE_DFS:
        return hl_run_dfs(statement, &command->words, err);
    }
    __builtin_unreachable();
}
