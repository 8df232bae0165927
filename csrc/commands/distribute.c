#include "commands/distribute.h"

#include "commands/explain.h"

#include "commands/session_record.h"
#include "formats/misreads.h"
#include "storage/recorded.h"

/* Null for one that is. A task runs the statement again up to its plans, which must be harmless. */
static const char *why_not_for_cluster(const HlAstStatement *syntax) {
    switch (syntax->kind) {
    case HL_STATEMENT_EXPLAIN:
        return why_not_for_cluster(&syntax->explain->statement);
    case HL_STATEMENT_QUERY:
        return NULL;
    case HL_STATEMENT_WRITE:
        if (syntax->write->kind == HL_WRITE_INSERT) {
            return NULL;
        }
        break;
    case HL_STATEMENT_DEFINITION:
        if (syntax->definition->create_table) {
            return NULL;
        }
        break;
    default:
        break;
    }
    return "only queries, INSERT and CREATE TABLE AS are distributed";
}

static void stop_recording(void *resource) {
    const HlJob *job = resource;
    HlWarehouse *warehouse = hl_transaction_warehouse(job->transaction);
    if (warehouse->recording == job->recording) {
        hl_warehouse_record(warehouse, NULL);
    }
}

void hl_statement_prepare_job(HlStatement *statement, const HlAstStatement *syntax, HlString sql) {
    HlSession *session = statement->session;
    if (!session->host.cluster) {
        return;
    }
    HlJob *job = statement->job = HL_NEW(statement->arena, HlJob);
    *job = (HlJob){.planner = &statement->planner,
                   .execution = &statement->execution,
                   .transaction = statement->transaction,
                   .sql = sql,
                   .task = session->task,
                   .refusal = why_not_for_cluster(syntax)};
    if (job->task) {
        job->recording = session->warehouse->recording;
        hl_statement_replay(statement, job->recording);
    } else if (!job->refusal) {
        job->recording = hl_recording_new(statement->arena);
        hl_warehouse_record(session->warehouse, job->recording);
        hl_arena_defer(statement->arena, stop_recording, job);
    }
}

/* Sets the job's refusal if it cannot begin. */
static HlStatus begin(HlStatement *statement, HlJob *job, uint64_t scanned_size, HlError *err) {
    const HlHost *host = &statement->session->host;
    HlBaggage baggage;
    const char *refusal = NULL;
    HL_TRY(hl_statement_record(statement, scanned_size, job->recording, &baggage, err));
    HL_TRY(host->cluster->begin(host->context, &baggage, &job->slot_count, &refusal, err));
    if (refusal) {
        job->refusal = hl_arena_printf(statement->arena, "%s", refusal);
    }
    return HL_OK;
}

HlStatus hl_statement_distribute(HlStatement *statement, HlPlanList *plans,
                                 HlTableWriter *const *writers, HlError *err) {
    HlJob *job = statement->job;
    if (!job) {
        return HL_OK;
    }
    job->explanation = statement->explanation ? &statement->explanation->notes : NULL;
    statement->job = NULL; /* To come to any later plans, a task would have to run these. */
    if (job->task) {
        HlStatus status = hl_job_distribute(job, plans, writers, err);
        statement->session->is_task_done = job->is_task_done;
        hl_misreads_report(&statement->environment);
        return status;
    }
    stop_recording(job);
    if (statement->explanation && statement->explanation->analyzes) {
        hl_job_explain(job, "On the driver, where EXPLAIN ANALYZE can measure it");
        return HL_OK;
    }
    HlScanSizes sizes = hl_measure_scans(statement->arena, plans);
    if (sizes.largest < statement->environment.options.min_distributed_size) {
        hl_job_explain(job, "On the driver, since each scan is under hivelite.spark.min.size");
        return HL_OK;
    }
    if (!job->refusal) {
        HL_TRY(begin(statement, job, sizes.total, err));
    }
    if (!job->refusal) {
        return hl_job_distribute(job, plans, writers, err);
    }
    const HlHost *host = &statement->session->host;
    hl_job_explain(job, hl_arena_printf(statement->arena, "On the driver, since %s", job->refusal));
    if (!job->explanation) {
        host->warn(host->context,
                   hl_arena_printf(statement->arena, "The statement ran on the driver, since %s",
                                   job->refusal));
    }
    return HL_OK;
}

HlStatus hl_session_start_task(HlSession *session, const HlTaskRequest *task, HlError *err) {
    HlRecording *recording = hl_recording_replay(session->arena, task->job);
    session->task = task;
    HL_TRY(hl_catalog_open_temporary(session->warehouse->catalog, err));
    hl_warehouse_record(session->warehouse, recording);
    return hl_session_replay(session, recording, err);
}
