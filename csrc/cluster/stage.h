/* Fragments of a plan, and the stages that they become. */
#pragma once

#include "cluster/inbox.h"
#include "cluster/sender.h"

typedef struct HlStage HlStage;

/* A node that is not the same for all of a fragment's tasks. */
typedef struct HlShare {
    enum { HL_SHARE_SCAN, HL_SHARE_BUCKET, HL_SHARE_BROADCAST, HL_SHARE_UNION_ARM } kind;
    HlPlan *node;
    const HlStage *stage; /* Whose rows it receives. */
    size_t first_task;    /* Other tasks never come to it. */
    size_t task_count;
} HlShare;

/* A plan that each of some tasks runs, for a part of its rows. */
typedef struct HlFragment {
    HlPlan *plan;
    size_t task_count; /* Zero if the driver runs it, for all the rows. */
    HL_LIST(HlShare) shares;
    HlSymbolList keys;   /* If any: the rows that agree in these are in one task. */
    bool sorts_per_task; /* The next sort is the SORT BY of a DISTRIBUTE BY that has been done. */
} HlFragment;

/* A fragment whose rows are kept by the cluster. */
struct HlStage {
    size_t number;
    HlFragment fragment;
    HlRoute route;
    HlTableWriter *writer; /* Optional: takes the rows. The blocks then describe its files. */
    const char *folder;    /* For those files. */

    uint64_t size;
    bool is_small;
    HlInbox *inbox;
};

/* Runs a copy of `wanted`, of which the first group of fields is set. */
HlStatus hl_stage_run(HlJob *job, HlStage wanted, const HlStage **stage, HlError *err);

/* Three ways to read its rows: a bucket in each task, all in each of a fragment's tasks, or all on
 * the driver. A stage is read in only one of them. */
HlFragment hl_stage_read_buckets(HlJob *job, const HlStage *stage);
HlPlan *hl_stage_broadcast(HlJob *job, const HlStage *stage, HlFragment *reader);
HlStatus hl_stage_collect(HlJob *job, const HlStage *stage, HlFragment *fragment, HlError *err);

/* Each of these ends a fragment, unless it is as wanted already, and replaces it by the one that
 * reads its rows. `reason` is optional, for EXPLAIN. */
HlStatus hl_fragment_gather(HlJob *job, HlFragment *fragment, const char *reason, HlError *err);
/* Brings together the rows that agree in `keys`. Few rows, or no keys, bring all to the driver. */
HlStatus hl_fragment_group(HlJob *job, HlFragment *fragment, HlSymbolList keys, HlError *err);
HlStatus hl_fragment_group_by_values(HlJob *job, HlFragment *fragment,
                                     const HlExpressionList *values, HlError *err);
/* Has each task write its rows, and gives their files to the driver's writer. What is left is the
 * rows that the driver must write itself. */
HlStatus hl_fragment_write(HlJob *job, HlFragment *fragment, HlTableWriter *writer, HlError *err);
/* A task's side of that. */
HlStatus hl_stage_write_files(HlJob *job, const HlStage *stage, HlError *err);

/* Whether the rows that agree in `keys` are in one process. */
bool hl_fragment_is_grouped(const HlFragment *fragment, const HlSymbolList *keys);
/* A column that holds `value`, which is added if need be. */
const HlSymbol *hl_fragment_compute(HlPlanner *planner, HlFragment *fragment,
                                    const HlExpression *value);
/* Puts a node on top, in place of its first input. */
void hl_fragment_extend(HlFragment *fragment, HlPlan *node);
/* Makes a node give no rows. */
void hl_plan_empty(HlPlan *plan);
