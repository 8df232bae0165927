#include "exec/finish_files.h"

#include "exec/pipeline.h"

typedef struct {
    const HlTableWriter *writer;
    size_t file_count;
    atomic_size_t next_file;
} Finishing;

static HlStatus finish_some(void *context, HlTask *task, HlError *err) {
    Finishing *work = context;
    for (size_t file = 0; (file = work->next_file++) < work->file_count;) {
        HL_TRY(hl_task_check(task, err));
        HL_TRY(hl_table_writer_finish_file(work->writer, file, task->arena, err));
    }
    return HL_OK;
}

HlStatus hl_finish_files(HlExecution *execution, HlTableWriter *writer, HlError *err) {
    Finishing work = {writer};
    size_t thread_count = 0;
    HL_TRY(hl_execution_poll(execution, true, err));
    HL_TRY(hl_table_writer_end_rows(writer, &work.file_count, &thread_count, err));
    return hl_run_tasks(execution, thread_count, finish_some, &work, err);
}
