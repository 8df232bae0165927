#include "cluster/stage.h"

#include "base/words.h"
#include "storage/recorded.h"

/* ---- Describing ---- */

static const char *describe(HlJob *job, const HlStage *stage) {
    HlBuffer line = {.arena = job->planner->arena};
    size_t task_count = stage->fragment.task_count;
    hl_buffer_printf(&line, "Stage %zu: ", stage->number);
    if (task_count > 0) {
        hl_buffer_printf(&line, "%zu task%s", task_count, task_count > 1 ? "s" : "");
    } else {
        hl_buffer_append_text(&line, "on the driver");
    }
    hl_buffer_append_text(&line, stage->writer ? ", writing files" : "");
    hl_route_describe(&stage->route, job->bucket_count, &line);
    return hl_buffer_text(&line);
}

static void explain(HlJob *job, const HlStage *stage, HlNameList *lines) {
    HlArena *arena = job->planner->arena;
    HL_APPEND(arena, lines, describe(job, stage));
    size_t first = lines->count;
    hl_plan_explain(arena, stage->fragment.plan, lines);
    for (size_t i = first; i < lines->count; i++) {
        lines->items[i] = hl_arena_printf(arena, "  %s", lines->items[i]);
    }
}

static uint64_t fingerprint(HlJob *job, const HlStage *stage) {
    HlNameList lines = {0};
    uint64_t hash = 0;
    explain(job, stage, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        hash = hl_hash_combine(hash, hl_hash_text(hl_string(lines.items[i])));
    }
    return hash;
}

/* ---- In a task ---- */

static HlStatus take_share(HlJob *job, const HlShare *share, HlError *err) {
    size_t index = job->task->index - share->first_task;
    if (index >= share->task_count) {
        hl_plan_empty(share->node);
        return HL_OK;
    }
    return share->kind == HL_SHARE_SCAN
               ? hl_scan_take_share(job->planner, &share->node->scan, index, share->task_count, err)
               : HL_OK;
}

static HlStatus receive_blocks(HlJob *job, HlError *err) {
    const HlHost *host = hl_job_host(job);
    for (;;) {
        HlString block;
        HL_TRY(hl_execution_poll(job->execution, false, err));
        HL_TRY(host->cluster->receive(host->context, &block, err));
        if (block.length == 0) {
            return HL_OK;
        }
        HL_TRY(
            hl_inbox_add(job->stages.items[hl_block_header(block).stage - 1]->inbox, block, err));
    }
}

static HlStatus run_task(HlJob *job, const HlStage *stage, HlError *err) {
    for (size_t i = 0; i < stage->fragment.shares.count; i++) {
        HL_TRY(take_share(job, &stage->fragment.shares.items[i], err));
    }
    HL_TRY(receive_blocks(job, err));
    HL_TRY(stage->writer
               ? hl_stage_write_files(job, stage, err)
               : hl_send_rows(job, stage->number, stage->fragment.plan, &stage->route, err));
    job->is_task_done = true;
    return hl_fail(err, HL_ERROR_CANCELLED, "the task is done");
}

/* ---- On the driver ---- */

static HlStatus launch(HlJob *job, HlStage *stage, HlError *err) {
    const HlHost *host = hl_job_host(job);
    const HlFragment *fragment = &stage->fragment;
    if (fragment->task_count == 0) {
        HL_TRY(hl_send_rows(job, stage->number, fragment->plan, &stage->route, err));
    }
    HL_LIST(HlStageInput) inputs = {0};
    for (size_t i = 0; i < fragment->shares.count; i++) {
        HlShare share = fragment->shares.items[i];
        if (share.stage) {
            HL_APPEND(job->planner->arena, &inputs,
                      {share.stage->number, share.first_task, share.task_count,
                       share.kind == HL_SHARE_BROADCAST});
        }
    }
    HlStageRequest request = {.stage = stage->number,
                              .task_count = fragment->task_count,
                              .bucket_count = hl_route_shuffles(&stage->route) ? job->bucket_count
                                                                               : 0,
                              .inputs = inputs.items,
                              .input_count = inputs.count,
                              .small_size = hl_job_options(job)->broadcast_size,
                              .sql = job->sql};
    HL_TRY(hl_buffer_finish(&job->recording->bytes, &request.job, err));
    return host->cluster->run(host->context, &request, &stage->size, err);
}

HlStatus hl_stage_run(HlJob *job, HlStage wanted, const HlStage **created, HlError *err) {
    HlArena *arena = job->planner->arena;
    HlStage *stage = hl_arena_copy(arena, &wanted, sizeof wanted);
    *created = stage;
    HL_APPEND(arena, &job->stages, stage);
    stage->number = job->stages.count;
    stage->inbox = hl_inbox_new(arena);
    if (job->explanation) {
        explain(job, stage, job->explanation);
        stage->is_small = stage->fragment.task_count == 0;
        return HL_OK;
    }
    uint64_t own = fingerprint(job, stage);
    uint64_t drivers = hl_job_agree_on_number(job, own);
    if (!job->task) {
        HL_TRY(launch(job, stage, err));
    } else if (stage->number == job->task->stage) {
        return own == drivers ? run_task(job, stage, err) : hl_job_fail_as_different(err);
    }
    stage->size = hl_job_agree_on_number(job, stage->size);
    stage->is_small = stage->size < hl_job_options(job)->broadcast_size;
    return HL_OK;
}

/* ---- Reading a stage ---- */

static HlPlan *plan_receipt(HlJob *job, const HlStage *stage) {
    HlPlan *receipt = hl_plan_new(job->planner, HL_PLAN_RECEIVE, NULL);
    receipt->output = hl_symbols_join(job->planner->arena, &stage->fragment.plan->output, NULL);
    receipt->receive.stage = stage->number;
    receipt->receive.def = &hl_receive_operator;
    receipt->receive.inbox = stage->inbox;
    return receipt;
}

HlFragment hl_stage_read_buckets(HlJob *job, const HlStage *stage) {
    bool is_shuffled = hl_route_shuffles(&stage->route);
    HlFragment fragment = {.plan = plan_receipt(job, stage),
                           .task_count = is_shuffled ? job->bucket_count
                                                     : hl_max(stage->fragment.task_count, 1),
                           .keys = is_shuffled ? stage->route.keys : stage->fragment.keys};
    HL_APPEND(job->planner->arena, &fragment.shares,
              {HL_SHARE_BUCKET, fragment.plan, stage, 0, fragment.task_count});
    return fragment;
}

HlPlan *hl_stage_broadcast(HlJob *job, const HlStage *stage, HlFragment *reader) {
    HlPlan *receipt = plan_receipt(job, stage);
    HL_APPEND(job->planner->arena, &reader->shares,
              {HL_SHARE_BROADCAST, receipt, stage, 0, reader->task_count});
    return receipt;
}

HlStatus hl_stage_collect(HlJob *job, const HlStage *stage, HlFragment *fragment, HlError *err) {
    const HlHost *host = hl_job_host(job);
    *fragment = (HlFragment){.plan = plan_receipt(job, stage)};
    if (job->task || job->explanation) {
        return HL_OK;
    }
    HL_TRY(host->cluster->collect(host->context, stage->number, err));
    return receive_blocks(job, err);
}

/* ---- Fragments ---- */

HlStatus hl_fragment_gather(HlJob *job, HlFragment *fragment, const char *reason, HlError *err) {
    if (fragment->task_count == 0) {
        return HL_OK;
    }
    const HlStage *stage = NULL;
    HL_TRY(hl_stage_run(job, (HlStage){.fragment = *fragment}, &stage, err));
    if (reason) {
        hl_job_explain(job, hl_arena_printf(job->planner->arena,
                                            "All rows of stage %zu go to the driver: %s",
                                            stage->number, reason));
    }
    return hl_stage_collect(job, stage, fragment, err);
}

bool hl_fragment_is_grouped(const HlFragment *fragment, const HlSymbolList *keys) {
    bool is_grouped = fragment->keys.count > 0;
    for (size_t i = 0; i < fragment->keys.count; i++) {
        is_grouped &= hl_symbols_find(keys, fragment->keys.items[i]) != HL_NOT_FOUND;
    }
    return is_grouped || fragment->task_count == 0;
}

HlStatus hl_fragment_group(HlJob *job, HlFragment *fragment, HlSymbolList keys, HlError *err) {
    if (hl_fragment_is_grouped(fragment, &keys)) {
        return HL_OK;
    }
    const HlStage *stage = NULL;
    HL_TRY(hl_stage_run(job, (HlStage){.fragment = *fragment, .route.keys = keys}, &stage, err));
    if (stage->is_small || keys.count == 0) {
        return hl_stage_collect(job, stage, fragment, err);
    }
    *fragment = hl_stage_read_buckets(job, stage);
    return HL_OK;
}

const HlSymbol *hl_fragment_compute(HlPlanner *planner, HlFragment *fragment,
                                    const HlExpression *value) {
    if (value->kind == HL_EXPRESSION_COLUMN) {
        return value->symbol;
    }
    fragment->plan = hl_plan_project(planner, fragment->plan, &fragment->plan->output);
    return hl_project_value(planner, fragment->plan, value);
}

HlStatus hl_fragment_group_by_values(HlJob *job, HlFragment *fragment,
                                     const HlExpressionList *values, HlError *err) {
    HlSymbolList keys = {0};
    for (size_t i = 0; i < values->count; i++) {
        HL_APPEND(job->planner->arena, &keys,
                  hl_fragment_compute(job->planner, fragment, values->items[i]));
    }
    return hl_fragment_group(job, fragment, keys, err);
}

void hl_fragment_extend(HlFragment *fragment, HlPlan *node) {
    node->inputs.items[0] = fragment->plan;
    fragment->plan = node;
}

void hl_plan_empty(HlPlan *plan) {
    *plan = (HlPlan){.kind = HL_PLAN_VALUES, .output = plan->output};
}
