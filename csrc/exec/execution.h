/* Running plans. */
#pragma once

#include "plan/plan.h"

/* A condition that a join has worked out for a scan that is yet to be opened. */
typedef struct HlScanFilter {
    const HlPlan *scan;
    const HlExpression *condition;
} HlScanFilter;

/* One statement's run. Freeing its arena stops its threads. */
typedef struct HlExecution {
    HlArena *arena;
    const HlEnvironment *environment;
    const struct HlWarehouse *warehouse;
    HL_LIST(HlScanFilter) scan_filters;
    HlMeter
        *preparing; /* Of the operator that is being prepared, which is charged for its tasks. */
    struct HlExecution *outer; /* If this is only a shared plan's run: the statement's. */
} HlExecution;

/* A plan's rows, in order, for the thread that called the engine. */
typedef struct HlCursor HlCursor;

/* Does all the work that must come before the first row, such as sorting. */
HlStatus hl_cursor_open(HlExecution *execution, const HlPlan *plan, HlCursor **cursor,
                        HlError *err);
/* The batch is borrowed until the next call. No rows means the end. */
HlStatus hl_cursor_next(HlCursor *cursor, HlBatch *batch, HlError *err);
/* Whether the rows still to come would run code that belongs on the calling thread. */
bool hl_cursor_calls_host(const HlCursor *cursor);

/* On the calling thread: fails if the statement has been cancelled, and lets the host have a turn.
 * Set `idle` before waiting for anything. */
HlStatus hl_execution_poll(const HlExecution *execution, bool idle, HlError *err);
