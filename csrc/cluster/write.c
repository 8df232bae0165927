/* Every attempt of a task writes files in a folder of its own, and names them in its blocks. The
 * driver commits the files that it is told of, so those of lost attempts are never seen. */
#include "cluster/stage.h"
#include "exec/finish_files.h"

/* The texts of a file's block. */
enum { PATH, NAME, FIRST_PARTITION_VALUE };

static HlStatus send_file(HlJob *job, const HlStage *stage, const HlDelivery *delivery,
                          HlNewFile file, uint64_t *sequence, HlError *err) {
    HlArena *arena = job->planner->arena;
    HlNameList texts = {0};
    HL_APPEND(arena, &texts, file.path);
    HL_APPEND(arena, &texts, file.name);
    for (size_t i = 0; i < hl_table_writer_table(stage->writer)->partition_columns.count; i++) {
        HL_APPEND(arena, &texts, delivery->values[i]);
    }
    HlBuffer block = {.arena = arena};
    hl_block_start(job, stage->number, (*sequence)++, &block);
    hl_names_write(&texts, &block);
    return hl_block_emit(job, 0, &block, err);
}

HlStatus hl_stage_write_files(HlJob *job, const HlStage *stage, HlError *err) {
    HlArena *arena = job->planner->arena;
    const char *folder = NULL;
    if (hl_folder_create_unique(arena, hl_path_join(arena, stage->folder, ""), &folder, err) !=
        HL_OK) {
        return hl_error_append(err, "; executors must see the table's storage at the same path, "
                                    "and run as the driver's user");
    }
    hl_table_writer_redirect(stage->writer, folder);
    HlCursor *cursor = NULL;
    HL_TRY(hl_cursor_open(job->execution, stage->fragment.plan, &cursor, err));
    for (;;) {
        HlBatch batch;
        HL_TRY(hl_cursor_next(cursor, &batch, err));
        if (batch.row_count == 0) {
            break;
        }
        HL_TRY(hl_table_writer_write(stage->writer, &batch, err));
    }
    HL_TRY(hl_finish_files(job->execution, stage->writer, err));

    const HlDeliveryList *deliveries = hl_table_writer_deliveries(stage->writer);
    uint64_t sequence = 0;
    for (size_t i = 0; i < deliveries->count; i++) {
        const HlDelivery *delivery = deliveries->items[i];
        for (size_t file = 0; file < delivery->files.count; file++) {
            HL_TRY(send_file(job, stage, delivery, delivery->files.items[file], &sequence, err));
        }
    }
    return HL_OK;
}

static HlStatus stage_folder(HlJob *job, const HlTable *table, const char **folder, HlError *err) {
    HlArena *arena = job->planner->arena;
    *folder = "";
    if (!job->task && !job->explanation) {
        const char *home = hl_warehouse_path_of(hl_transaction_warehouse(job->transaction), arena,
                                                table->location);
        HL_TRY(
            hl_transaction_stage(job->transaction, hl_path_join(arena, home, "file"), folder, err));
        HL_TRY(hl_folder_create(arena, *folder, false, err));
    }
    HlNameList agreed = hl_job_agree(job, (HlNameList){folder, 1, 1});
    *folder = agreed.count == 1 ? agreed.items[0] : "";
    return HL_OK;
}

HlStatus hl_fragment_write(HlJob *job, HlFragment *fragment, HlTableWriter *writer, HlError *err) {
    HlArena *arena = job->planner->arena;
    if (fragment->task_count > 0 && hl_table_writer_table(writer)->bucketing.count > 0) {
        HlExpressionList keys = hl_table_writer_file_keys(writer, fragment->plan);
        HL_TRY(hl_fragment_group_by_values(job, fragment, &keys, err));
    }
    if (fragment->task_count == 0) {
        return HL_OK;
    }
    HlStage wanted = {.fragment = *fragment, .writer = writer};
    const HlStage *stage = NULL;
    HL_TRY(stage_folder(job, hl_table_writer_table(writer), &wanted.folder, err));
    HL_TRY(hl_stage_run(job, wanted, &stage, err));
    HL_TRY(hl_stage_collect(job, stage, fragment, err));
    hl_plan_empty(fragment->plan);

    size_t count = hl_inbox_close(stage->inbox);
    for (size_t i = 0; i < count; i++) {
        HlString contents;
        HL_TRY(hl_inbox_read(stage->inbox, i, arena, &contents, err));
        HlNameList texts = hl_names_read(arena, &contents);
        HL_TRY(hl_table_writer_adopt(
            writer,
            texts.count > FIRST_PARTITION_VALUE ? &texts.items[FIRST_PARTITION_VALUE] : NULL,
            (HlNewFile){texts.items[PATH], texts.items[NAME]}, err));
    }
    return HL_OK;
}
