/* One statement on a cluster.
 *
 * A bound plan is full of pointers to code, so it is not what travels. The driver records all that
 * planning learns from outside, and each task plans the statement again from that recording. Both
 * then walk the same plan in the same way. Where the driver runs a stage and records its size, a
 * task reads the size, until it comes to its own stage, which it runs. */
#pragma once

#include "base/recording.h"
#include "exec/execution.h"
#include "hivelite_cluster.h"
#include "storage/table_writer.h"

typedef struct HlJob {
    HlPlanner *planner;
    HlExecution *execution;
    HlTransaction *transaction;
    HlRecording *recording;
    HlString sql;
    const char *refusal;       /* Why it stays on the driver, however large it is. Or null. */
    const HlTaskRequest *task; /* Null on the driver. */
    bool is_task_done;         /* The failure that ends a task's walk is then no error. */
    HlNameList *explanation;   /* Under EXPLAIN: where stages are described instead of run. */

    size_t slot_count;
    size_t bucket_count; /* Of every shuffle. */
    size_t agreement_count;
    HL_LIST(struct HlStage *) stages;
    HlMap shared; /* The fragment of each shared plan, by its address. */
} HlJob;

typedef struct HlScanSizes {
    uint64_t total;
    uint64_t largest;
} HlScanSizes;

HlScanSizes hl_measure_scans(HlArena *arena, const HlPlanList *plans);

/* Runs all that it can of some optimized plans on the cluster, and replaces each by what is left
 * for the driver. `writers` has an entry for each, which is null unless tasks may write its rows.
 */
HlStatus hl_job_distribute(HlJob *job, HlPlanList *plans, HlTableWriter *const *writers,
                           HlError *err);

/* The driver's answer, on the driver and in every task. */
HlNameList hl_job_agree(HlJob *job, HlNameList answer);
uint64_t hl_job_agree_on_number(HlJob *job, uint64_t number);

/* For a task that does not find the stage that the driver did. */
HlStatus hl_job_fail_as_different(HlError *err);

/* Under EXPLAIN, adds a line. */
void hl_job_explain(HlJob *job, const char *line);

static inline const HlHost *hl_job_host(const HlJob *job) {
    return job->planner->environment->host;
}

static inline const HlOptions *hl_job_options(const HlJob *job) {
    return &job->planner->environment->options;
}
