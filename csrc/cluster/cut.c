#include "cluster/cut.h"

#include "plan/distribution.h"
#include "storage/snapshot.h"

enum { MAX_TASK_COUNT = 16384 };

/* ---- Functions that need all the rows ---- */

/* Such as rand with a seed. A user's function is taken to be content with one task's rows. */
static void find_sequence(void *found, const HlExpression **place) {
    const unsigned wanted = HL_FUNCTION_VOLATILE | HL_FUNCTION_CALLING_THREAD;
    const HlExpression *expression = *place;
    if (expression->kind != HL_EXPRESSION_CALL || (expression->flags & wanted) != wanted) {
        return;
    }
    if ((expression->binding->flags & (wanted | HL_FUNCTION_GUARDED)) == wanted) {
        *(const char **)found = expression->binding->name;
    }
    for (size_t i = 0; i < expression->arguments.count; i++) {
        find_sequence(found, &expression->arguments.items[i]);
    }
}

/* Null if it has none. */
static const char *reason_to_see_all(HlJob *job, HlPlan *plan) {
    const char *name = NULL;
    hl_plan_visit_expressions(plan, find_sequence, (void *)&name);
    return name ? hl_arena_printf(job->planner->arena, "%s gives one sequence to all of them", name)
                : NULL;
}

/* ---- Leaves ---- */

static void cut_scan(HlJob *job, HlPlan *plan, HlFragment *fragment) {
    const HlOptions *options = hl_job_options(job);
    const HlTableFiles *files = plan->scan.files;
    uint64_t size = hl_table_files_size(files);
    const char *reason = reason_to_see_all(job, plan);
    size_t task_count = 0;
    if (size >= options->min_distributed_size && reason) {
        hl_job_explain(job,
                       hl_arena_printf(job->planner->arena, "The driver reads all rows of %s: %s",
                                       plan->scan.table->name, reason));
    } else if (size >= options->min_distributed_size) {
        task_count = hl_min(hl_max(((size - 1) / options->split_size) + 1, job->slot_count),
                            hl_min(hl_table_files_morsel_count(files), MAX_TASK_COUNT));
    }
    *fragment = (HlFragment){plan, hl_job_agree_on_number(job, task_count)};
    if (fragment->task_count > 0) {
        HL_APPEND(job->planner->arena, &fragment->shares,
                  {HL_SHARE_SCAN, plan, .task_count = fragment->task_count});
    }
}

typedef struct {
    const HlSharedPlan *source;
    const HlStage *stage; /* Null if the driver has the rows. */
} Shared;

static HlStatus run_shared(HlJob *job, HlSharedPlan *source, const HlStage **stage, HlError *err) {
    HlFragment rows;
    HL_TRY(hl_cut(job, source->plan, (HlReader){.keeps_state = true}, &rows, err));
    if (rows.task_count > 0) {
        return hl_stage_run(job, (HlStage){.fragment = rows}, stage, err);
    }
    source->plan = rows.plan;
    return HL_OK;
}

static HlStatus cut_shared(HlJob *job, HlPlan *plan, HlFragment *fragment, HlError *err) {
    HlArena *arena = job->planner->arena;
    HlSharedPlan *source = plan->shared.source;
    Shared *shared = hl_map_get(&job->shared, (HlString){(const char *)&source, sizeof(void *)});
    if (!shared) {
        shared = hl_arena_copy(arena, &(Shared){source}, sizeof *shared);
        hl_map_put(&job->shared, arena, (HlString){(const char *)&shared->source, sizeof(void *)},
                   shared);
        HL_TRY(run_shared(job, source, &shared->stage, err));
    }
    *fragment = (HlFragment){plan};
    if (shared->stage) {
        *fragment = hl_stage_read_buckets(job, shared->stage);
        fragment->keys = (HlSymbolList){0};
        fragment->plan = hl_plan_project(job->planner, fragment->plan, NULL);
        fragment->plan->output = plan->output;
        fragment->plan->expressions = hl_expressions_of(arena, &plan->shared.symbols);
    }
    return HL_OK;
}

/* ---- Nodes with inputs ---- */

/* The arms' tasks stand one after another. */
static HlStatus cut_union(HlJob *job, HlPlan *plan, HlFragment *arms, HlError *err) {
    HlArena *arena = job->planner->arena;
    HlFragment all = {plan};
    bool is_distributed = false;
    for (size_t i = 0; i < plan->inputs.count; i++) {
        is_distributed |= arms[i].task_count > 0;
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        HlFragment arm = arms[i];
        if (is_distributed && arm.task_count == 0) {
            const HlStage *stage = NULL;
            HL_TRY(hl_stage_run(job, (HlStage){.fragment = arm}, &stage, err));
            arm = hl_stage_read_buckets(job, stage);
        }
        if (is_distributed) {
            HL_APPEND(arena, &arm.shares,
                      {HL_SHARE_UNION_ARM, arm.plan, .task_count = arm.task_count});
        }
        for (size_t share = 0; share < arm.shares.count; share++) {
            arm.shares.items[share].first_task += all.task_count;
            HL_APPEND(arena, &all.shares, arm.shares.items[share]);
        }
        all.task_count += arm.task_count;
        plan->inputs.items[i] = arm.plan;
    }
    arms[0] = all;
    return HL_OK;
}

static HlSymbolList project_keys(HlArena *arena, const HlPlan *projection,
                                 const HlSymbolList *keys) {
    HlExpressionList columns = hl_expressions_of(arena, keys);
    HlSymbolList projected = {0};
    for (size_t i = 0; i < columns.count; i++) {
        size_t position = hl_expressions_find(&projection->expressions, columns.items[i]);
        if (position == HL_NOT_FOUND) {
            return (HlSymbolList){0};
        }
        HL_APPEND(arena, &projected, projection->output.items[position]);
    }
    return projected;
}

/* DISTRIBUTE BY is worth a shuffle only where the rows' reader can tell. */
static HlStatus distribute(HlJob *job, const HlPlan *filter, HlReader reader, HlFragment *input,
                           HlError *err) {
    HlDistribution distribution;
    if (!hl_plan_distribution(filter, &distribution) || input->task_count == 0 ||
        !(reader.keeps_state || reader.is_writer)) {
        return HL_OK;
    }
    HL_TRY(hl_fragment_group_by_values(job, input, &distribution.keys, err));
    input->sorts_per_task = distribution.is_sorted;
    return HL_OK;
}

/* A row that ranks too low among one task's rows does so among them all. */
static HlStatus group_for_window(HlJob *job, const HlPlan *plan, HlFragment *input, HlError *err) {
    const HlWindow *window = &plan->window;
    bool is_limited = window->rank_limit != HL_NO_LIMIT;
    if (is_limited && !hl_fragment_is_grouped(input, &window->partition)) {
        input->plan = hl_plan_new(job->planner, HL_PLAN_WINDOW, input->plan);
        input->plan->window = *window;
    }
    return window->partition.count > 0 || is_limited
               ? hl_fragment_group(job, input, window->partition, err)
               : hl_fragment_gather(job, input, "a window has no PARTITION BY", err);
}

/* Makes the input fit for a node that needs no more than to be put on top of it. */
static HlStatus prepare_input(HlJob *job, HlPlan *plan, HlReader reader, HlFragment *input,
                              HlError *err) {
    switch (plan->kind) {
    case HL_PLAN_FILTER:
        return distribute(job, plan, reader, input, err);
    case HL_PLAN_UNNEST:
        return HL_OK;
    case HL_PLAN_PROJECT:
        input->keys = project_keys(job->planner->arena, plan, &input->keys);
        return HL_OK;
    case HL_PLAN_EXPAND:
    case HL_PLAN_TRANSFORM:
        input->keys = (HlSymbolList){0};
        return HL_OK;
    case HL_PLAN_WINDOW:
        return group_for_window(job, plan, input, err);
    case HL_PLAN_LIMIT:
        if (input->task_count > 0) {
            input->plan =
                hl_plan_limit(job->planner, input->plan, 0, plan->limit.offset + plan->limit.count);
        }
        return hl_fragment_gather(job, input, NULL, err);
    default:
        return hl_fragment_gather(job, input, "the next step cannot be split", err);
    }
}

/* The driver stops reading as soon as it has the rows, and every task would read as many. */
static bool is_first_rows(const HlPlan *plan) {
    if (plan->kind != HL_PLAN_LIMIT) {
        return false;
    }
    do {
        plan = hl_plan_input(plan);
    } while (plan->kind == HL_PLAN_PROJECT);
    return plan->kind == HL_PLAN_SCAN && plan->scan.conditions.count == 0;
}

static bool keeps_state(const HlPlan *plan) {
    const unsigned users = HL_FUNCTION_VOLATILE | HL_FUNCTION_GUARDED;
    return plan->kind == HL_PLAN_TRANSFORM || (hl_plan_flags(plan) & users) == users;
}

static HlReader reader_of_inputs(const HlPlan *plan, HlReader reader) {
    bool regroups = plan->kind == HL_PLAN_AGGREGATE || plan->kind == HL_PLAN_WINDOW ||
                    plan->kind == HL_PLAN_LIMIT;
    return regroups ? (HlReader){0}
                    : (HlReader){reader.is_writer, reader.keeps_state || keeps_state(plan)};
}

HlStatus hl_cut(HlJob *job, HlPlan *plan, HlReader reader, HlFragment *fragment, HlError *err) {
    *fragment = (HlFragment){plan};
    if (plan->kind == HL_PLAN_SHARED) {
        return cut_shared(job, plan, fragment, err);
    }
    if (plan->kind == HL_PLAN_SCAN) {
        cut_scan(job, plan, fragment);
    }
    if (plan->inputs.count == 0 || is_first_rows(plan)) {
        return HL_OK;
    }
    HlFragment *inputs = HL_NEW_ARRAY(job->planner->arena, HlFragment, plan->inputs.count);
    const char *reason = reason_to_see_all(job, plan);
    for (size_t i = 0; i < plan->inputs.count; i++) {
        HL_TRY(hl_cut(job, plan->inputs.items[i], reader_of_inputs(plan, reader), &inputs[i], err));
        if (reason) {
            HL_TRY(hl_fragment_gather(job, &inputs[i], reason, err));
        }
    }
    switch (plan->kind) {
    case HL_PLAN_UNION:
        HL_TRY(cut_union(job, plan, inputs, err));
        break;
    case HL_PLAN_JOIN:
        HL_TRY(hl_cut_join(job, plan, &inputs[0], &inputs[1], err));
        break;
    case HL_PLAN_AGGREGATE:
        HL_TRY(hl_cut_aggregate(job, plan, inputs, err));
        break;
    case HL_PLAN_SORT:
        HL_TRY(hl_cut_sort(job, plan, reader, inputs, err));
        break;
    default:
        HL_TRY(prepare_input(job, plan, reader, inputs, err));
        hl_fragment_extend(inputs, plan);
    }
    *fragment = inputs[0];
    return HL_OK;
}
