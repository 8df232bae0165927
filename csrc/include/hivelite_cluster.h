/* Running statements on a cluster that the host supplies, such as Spark.
 *
 * The driver's connection cuts a plan into stages, and has the host run them one after another. A
 * task of a stage emits blocks, each to a bucket. The host keeps them, and gives them to the tasks
 * of later stages or to the driver. It may run a task more than once, but must keep the blocks of
 * only one attempt. Blocks may arrive in any order. */
#pragma once

#include "hivelite.h"

/* What some tasks read of an earlier stage. */
typedef struct HlStageInput {
    size_t stage;
    size_t first_task;
    size_t task_count;
    bool is_broadcast; /* Each reads all the buckets. Otherwise the n-th reads the n-th. */
} HlStageInput;

typedef struct HlStageRequest {
    size_t stage;
    size_t task_count;   /* Zero if the driver has just emitted the blocks itself. */
    size_t bucket_count; /* Zero if each task's blocks are a bucket of their own. */
    const HlStageInput *inputs;
    size_t input_count;
    size_t small_size; /* If the blocks come to less, they are likely to be collected next. */
    HlString sql;      /* These two are for hl_connection_run_task. */
    HlString job;
} HlStageRequest;

/* What tasks need that only the host can send. */
typedef struct HlBaggage {
    const char *const *paths; /* Of added files, and functions' resources. */
    size_t path_count;
    const char *const *functions; /* Those that hl_connection_add_function was given. */
    size_t function_count;
} HlBaggage;

/* Each callback has the HlHost's context. What one gives is borrowed until the next callback. */
typedef struct HlClusterHost {
    /* On the driver, before a statement's first stage: gives how many tasks can run at once, or
     * else why the baggage cannot be sent. */
    HlStatus (*begin)(void *context, const HlBaggage *baggage, size_t *slot_count,
                      const char **refusal, HlError *err);
    /* Runs all of a stage's tasks, and gives the size of their blocks. */
    HlStatus (*run)(void *context, const HlStageRequest *request, uint64_t *size, HlError *err);
    /* Makes `receive` give all of a stage's blocks. */
    HlStatus (*collect)(void *context, size_t stage, HlError *err);

    HlStatus (*emit)(void *context, size_t bucket, HlString block, HlError *err);
    /* In a task, the blocks of all its inputs. An empty one is the end. */
    HlStatus (*receive)(void *context, HlString *block, HlError *err);
    /* In a task: where its copy of one of the baggage's paths is. */
    HlStatus (*locate)(void *context, const char *path, const char **copy, HlError *err);
} HlClusterHost;

/* `cluster` must outlive the connection. */
void hl_connection_use_cluster(HlConnection *connection, const HlClusterHost *cluster);

typedef struct HlTaskRequest {
    HlString sql;
    HlString job;
    size_t stage;
    size_t index;
} HlTaskRequest;

/* For a new connection to a private warehouse, which is then fit only to be closed. The host is
 * asked to load the baggage's functions as if they were installed ones. HL_ERROR_REBIND is for the
 * driver's `run` to pass on. */
HlStatus hl_connection_run_task(HlConnection *connection, const HlTaskRequest *task, HlError *err);
