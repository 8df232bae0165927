#include "cluster/cut.h"
#include "storage/snapshot.h"

/* Operators spill, so a shuffle's buckets need not be as small as splits, or as many. */
enum { SPLITS_PER_BUCKET = 8, MAX_BUCKET_COUNT = 4096 };

static void add_sizes(const HlPlan *plan, HlScanSizes *sizes) {
    if (plan->kind == HL_PLAN_SCAN) {
        uint64_t size = hl_table_files_size(plan->scan.files);
        *sizes = (HlScanSizes){sizes->total + size, hl_max(sizes->largest, size)};
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        add_sizes(plan->inputs.items[i], sizes);
    }
}

HlScanSizes hl_measure_scans(HlArena *arena, const HlPlanList *plans) {
    HlScanSizes sizes = {0};
    HlSharedPlanList shared = {0};
    for (size_t i = 0; i < plans->count; i++) {
        add_sizes(plans->items[i], &sizes);
        hl_plan_find_shared(arena, plans->items[i], &shared);
    }
    for (size_t i = 0; i < shared.count; i++) {
        add_sizes(shared.items[i]->plan, &sizes);
    }
    return sizes;
}

HlNameList hl_job_agree(HlJob *job, HlNameList answer) {
    const char *question =
        hl_arena_printf(job->planner->arena, "agreement %zu", job->agreement_count++);
    if (job->task) {
        return hl_recording_get(job->recording, question);
    }
    hl_recording_put(job->recording, question, &answer);
    return answer;
}

uint64_t hl_job_agree_on_number(HlJob *job, uint64_t number) {
    HlNameList answer = {0};
    hl_names_append_number(job->planner->arena, &answer, (int64_t)number);
    answer = hl_job_agree(job, answer);
    /* A task that has gone astray finds that out at its own stage. */
    return answer.count == 1 ? (uint64_t)hl_recorded_number(answer.items[0]) : 0;
}

HlStatus hl_job_fail_as_different(HlError *err) {
    return hl_fail(err, HL_ERROR_RUNTIME,
                   "an executor planned the statement differently from the driver: it has another "
                   "build of hivelite, or a deterministic function gave it another result");
}

void hl_job_explain(HlJob *job, const char *line) {
    if (job->explanation) {
        HL_APPEND(job->planner->arena, job->explanation, line);
    }
}

HlStatus hl_job_distribute(HlJob *job, HlPlanList *plans, HlTableWriter *const *writers,
                           HlError *err) {
    uint64_t splits = hl_measure_scans(job->planner->arena, plans).total /
                      hl_job_options(job)->split_size;
    job->bucket_count = hl_job_agree_on_number(
        job, hl_min(hl_max(job->slot_count, splits / SPLITS_PER_BUCKET), MAX_BUCKET_COUNT));
    for (size_t i = 0; i < plans->count; i++) {
        HlFragment fragment;
        HL_TRY(hl_cut(job, plans->items[i], (HlReader){.is_writer = writers[i]}, &fragment, err));
        if (writers[i]) {
            HL_TRY(hl_fragment_write(job, &fragment, writers[i], err));
        }
        HL_TRY(hl_fragment_gather(job, &fragment, NULL, err));
        plans->items[i] = fragment.plan;
    }
    hl_job_explain(job, "On the driver");
    return job->task ? hl_job_fail_as_different(err) : HL_OK;
}
