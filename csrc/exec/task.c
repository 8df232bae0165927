#include "base/thread.h"
#include "exec/pipeline.h"

HlStatus hl_execution_poll(const HlExecution *execution, bool idle, HlError *err) {
    return hl_environment_poll(execution->environment, idle, err);
}

HlTask *hl_task_new(HlExecution *execution, size_t index, size_t count,
                    const atomic_bool *is_abandoned) {
    HlTask task = {.execution = execution,
                   .arena = hl_arena_new_child(execution->arena),
                   .index = index,
                   .count = count,
                   .is_abandoned = is_abandoned};
    return hl_arena_copy(execution->arena, &task, sizeof task);
}

HlStatus hl_task_check(const HlTask *task, HlError *err) {
    if (task->is_abandoned && *task->is_abandoned) {
        return hl_fail(err, HL_ERROR_CANCELLED, "the statement was cancelled");
    }
    return task->is_calling_thread ? hl_execution_poll(task->execution, false, err) : HL_OK;
}

typedef struct {
    HlStatus (*work)(void *context, HlTask *task, HlError *err);
    void *context;
    HlMeter *meter;
    HlMonitor *monitor;
    atomic_size_t running;
    atomic_bool has_failed;
    HlError *first_error;
} Team;

typedef struct {
    Team *team;
    HlTask *task;
    HlThread *thread;
} Member;

static void record_failure(Team *team, const HlError *err) {
    if (!atomic_exchange(&team->has_failed, true)) {
        *team->first_error = *err;
    }
}

static void run_member(void *argument) {
    Member *member = argument;
    Team *team = member->team;
    HlError err;
    int64_t start = hl_meter_start(team->meter);
    if (team->work(team->context, member->task, &err) != HL_OK) {
        record_failure(team, &err);
    }
    hl_meter_stop(team->meter, start, 0);
    hl_monitor_lock(team->monitor);
    team->running--;
    hl_monitor_notify(team->monitor);
    hl_monitor_unlock(team->monitor);
}

static void await_members(const HlExecution *execution, Team *team) {
    for (bool is_running = team->running > 0; is_running;) {
        HlError err;
        if (!team->has_failed && hl_execution_poll(execution, true, &err) != HL_OK) {
            record_failure(team, &err);
        }
        hl_monitor_lock(team->monitor);
        if (team->running > 0) {
            hl_monitor_wait_briefly(team->monitor);
        }
        is_running = team->running > 0;
        hl_monitor_unlock(team->monitor);
    }
}

HlStatus hl_run_tasks(HlExecution *execution, size_t count,
                      HlStatus (*work)(void *context, HlTask *task, HlError *err), void *context,
                      HlError *err) {
    Team *team = HL_NEW(execution->arena, Team);
    *team = (Team){.work = work,
                   .context = context,
                   .meter = execution->preparing,
                   .monitor = hl_monitor_new(execution->arena),
                   .running = count,
                   .first_error = err};
    Member *members = HL_NEW_ARRAY(execution->arena, Member, count);
    for (size_t i = 0; i < count; i++) {
        members[i] =
            (Member){.team = team, .task = hl_task_new(execution, i, count, &team->has_failed)};
        members[i].thread = i > 0 ? hl_thread_start(execution->arena, run_member, &members[i])
                                  : NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (!members[i].thread) {
            members[i].task->is_calling_thread = true;
            run_member(&members[i]);
        }
    }
    if (count > 1) {
        await_members(execution, team);
    }
    for (size_t i = 0; i < count; i++) {
        if (members[i].thread) {
            hl_thread_join(members[i].thread);
        }
    }
    return team->has_failed ? HL_FAILED : HL_OK;
}
