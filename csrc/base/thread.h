/* Threads, and what they wait on. A team lives for one piece of work: starting a thread costs far
 * less than the smallest morsel, and with no pool there is nothing for a fork to inherit. */
#pragma once

#include <pthread.h>

#include "base/arena.h"

/* The processors that this process may run on. */
size_t hl_processor_count(void);
int64_t hl_monotonic_nanoseconds(void);
static inline int64_t hl_monotonic_milliseconds(void) {
    return hl_monotonic_nanoseconds() / 1000000;
}
/* When a wait should end so that the waiter can look for a cancel, by the real-time clock. */
struct timespec hl_brief_deadline(void);

/* A lock, with one condition for every change that it guards. */
typedef struct HlMonitor HlMonitor;

HlMonitor *hl_monitor_new(HlArena *arena);
void hl_monitor_lock(HlMonitor *monitor);
void hl_monitor_unlock(HlMonitor *monitor);
void hl_monitor_notify(HlMonitor *monitor);
void hl_monitor_wait(HlMonitor *monitor);
/* Returns when notified, or after a few milliseconds so that the caller can look for a cancel. */
void hl_monitor_wait_briefly(HlMonitor *monitor);

typedef struct HlThread HlThread;

/* Null if the system has no more threads to give. The thread takes no signals. */
HlThread *hl_thread_start(HlArena *arena, void (*work)(void *), void *context);
void hl_thread_join(HlThread *thread);
/* For work that nobody waits for. If there is no thread to be had, it is done at once. */
void hl_thread_leave_work(void *(*work)(void *), void *context);
/* Whether hl_thread_start made this thread. */
bool hl_thread_is_worker(void);

/* Runs `work` exactly once in the process, however many threads ask. */
typedef pthread_once_t HlOnce;
#define HL_ONCE_INIT PTHREAD_ONCE_INIT
void hl_once(HlOnce *once, void (*work)(void));
