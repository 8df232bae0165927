/* Deciding whether a statement runs on the session's cluster, and what of the session goes along.
 */
#pragma once

#include "cluster/job.h"
#include "commands/statement.h"

/* Before a statement is bound. If the session has a cluster, starts to record what it learns. */
void hl_statement_prepare_job(HlStatement *statement, const HlAstStatement *syntax, HlString sql);
/* As hl_job_distribute, if the statement is one for the cluster. Otherwise EXPLAIN says why not. */
HlStatus hl_statement_distribute(HlStatement *statement, HlPlanList *plans,
                                 HlTableWriter *const *writers, HlError *err);

/* Makes a new session like the driver's, for one task. Keeps `task`. */
HlStatus hl_session_start_task(HlSession *session, const HlTaskRequest *task, HlError *err);
