/* A large sort is shuffled by ranges of its keys, which a sample chooses, so that its tasks' rows
 * are in order one after another. */
#include "cluster/cut.h"
#include "types/hex.h"

enum { SAMPLES_PER_BUCKET = 64 };

static HlPlan *copy_sort(HlPlanner *planner, const HlPlan *sort, HlPlan *input) {
    HlPlan *copy = hl_plan_new(planner, HL_PLAN_SORT, input);
    copy->sort = sort->sort;
    return copy;
}

static const char *key_as_text(HlArena *arena, const HlSortKeys *keys, size_t row) {
    HlString key = {keys->starts[row], hl_sort_key_size(keys, row)};
    char *text = hl_arena_allocate_zeroed(arena, (2 * key.length) + 1);
    hl_hex_encode(key, 'a', text);
    return text;
}

static HlString key_from_text(HlArena *arena, const char *text) {
    size_t size = strlen(text) / 2;
    char *key = hl_arena_allocate(arena, size);
    for (size_t i = 0; i < size; i++) {
        key[i] = (char)((hl_hex_digit(text[2 * i]) * 16) + hl_hex_digit(text[(2 * i) + 1]));
    }
    return (HlString){key, size};
}

static HlStatus read_keys(HlJob *job, const HlRoute *route, const HlPlan *sorted, HlNameList *texts,
                          HlError *err) {
    HlArena *arena = job->planner->arena;
    HlCursor *cursor = NULL;
    HL_TRY(hl_cursor_open(job->execution, sorted, &cursor, err));
    for (;;) {
        HlBatch batch;
        HlSortKeys keys;
        HL_TRY(hl_cursor_next(cursor, &batch, err));
        if (batch.row_count == 0) {
            return HL_OK;
        }
        HL_TRY(hl_route_sort_keys(route, sorted, &batch, arena, &keys, err));
        for (size_t row = 0; row < batch.row_count; row++) {
            HL_APPEND(arena, texts, key_as_text(arena, &keys, row));
        }
    }
}

static HlStatus choose_splitters(HlJob *job, const HlPlan *sort, const HlStage *rows,
                                 HlRoute *route, HlError *err) {
    HlArena *arena = job->planner->arena;
    HlFragment sample = hl_stage_read_buckets(job, rows);
    HlRoute sampling = {.sample_step = (rows->size / job->bucket_count / SAMPLES_PER_BUCKET) + 1};
    const HlStage *stage = NULL;
    HL_TRY(hl_stage_run(job, (HlStage){.fragment = sample, .route = sampling}, &stage, err));
    HL_TRY(hl_stage_collect(job, stage, &sample, err));

    HlNameList keys = {0};
    HlNameList chosen = {0};
    if (!job->task && !job->explanation) {
        HL_TRY(read_keys(job, route, copy_sort(job->planner, sort, sample.plan), &keys, err));
    }
    for (size_t i = 1; keys.count > 0 && i < job->bucket_count; i++) {
        HL_APPEND(arena, &chosen, keys.items[keys.count * i / job->bucket_count]);
    }
    chosen = hl_job_agree(job, chosen);
    for (size_t i = 0; i < chosen.count; i++) {
        HL_APPEND(arena, &route->splitters, key_from_text(arena, chosen.items[i]));
    }
    return HL_OK;
}

static HlStatus shuffle_by_range(HlJob *job, const HlPlan *sort, HlFragment *fragment,
                                 HlError *err) {
    const HlStage *stage = NULL;
    HL_TRY(hl_stage_run(job, (HlStage){.fragment = *fragment}, &stage, err));
    if (stage->is_small) {
        return hl_stage_collect(job, stage, fragment, err);
    }
    HlRoute route = {.order = sort->sort.keys};
    HL_TRY(choose_splitters(job, sort, stage, &route, err));
    HL_TRY(hl_stage_run(job,
                        (HlStage){.fragment = hl_stage_read_buckets(job, stage), .route = route},
                        &stage, err));
    *fragment = hl_stage_read_buckets(job, stage);
    return HL_OK;
}

HlStatus hl_cut_sort(HlJob *job, HlPlan *plan, HlReader reader, HlFragment *fragment,
                     HlError *err) {
    bool is_per_task = fragment->sorts_per_task;
    fragment->sorts_per_task = false;
    if (fragment->task_count > 0 && plan->sort.limit != HL_NO_LIMIT) {
        fragment->plan = copy_sort(job->planner, plan, fragment->plan);
        HL_TRY(hl_fragment_gather(job, fragment, NULL, err));
    } else if (!is_per_task && reader.keeps_state) {
        HL_TRY(hl_fragment_gather(
            job, fragment, "a script or function reads them in order, with no DISTRIBUTE BY", err));
    } else if (!is_per_task && fragment->task_count > 0) {
        HL_TRY(shuffle_by_range(job, plan, fragment, err));
    }
    hl_fragment_extend(fragment, plan);
    return HL_OK;
}
