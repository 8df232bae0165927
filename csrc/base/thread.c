#include "base/thread.h"

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/stack.h"

enum { WAIT_NANOSECONDS = 20 * 1000 * 1000 };

size_t hl_processor_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (size_t)CPU_COUNT(&allowed);
    }
#endif
    return (size_t)sysconf(_SC_NPROCESSORS_ONLN);
}

int64_t hl_monotonic_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (now.tv_sec * 1000000000) + now.tv_nsec;
}

struct HlMonitor {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
};

static void destroy_monitor(void *resource) {
    HlMonitor *monitor = resource;
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->mutex);
}

HlMonitor *hl_monitor_new(HlArena *arena) {
    HlMonitor *monitor = HL_NEW(arena, HlMonitor);
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->changed, NULL);
    hl_arena_defer(arena, destroy_monitor, monitor);
    return monitor;
}

void hl_monitor_lock(HlMonitor *monitor) { pthread_mutex_lock(&monitor->mutex); }

void hl_monitor_unlock(HlMonitor *monitor) { pthread_mutex_unlock(&monitor->mutex); }

void hl_monitor_notify(HlMonitor *monitor) { pthread_cond_broadcast(&monitor->changed); }

void hl_monitor_wait(HlMonitor *monitor) { pthread_cond_wait(&monitor->changed, &monitor->mutex); }

struct timespec hl_brief_deadline(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += WAIT_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    return deadline;
}

void hl_monitor_wait_briefly(HlMonitor *monitor) {
    struct timespec deadline = hl_brief_deadline();
    pthread_cond_timedwait(&monitor->changed, &monitor->mutex, &deadline);
}

struct HlThread {
    pthread_t handle;
    void (*work)(void *);
    void *context;
};

static _Thread_local bool is_worker;

bool hl_thread_is_worker(void) { return is_worker; }

static void *run_thread(void *argument) {
    HlThread *thread = argument;
    is_worker = true;
    thread->work(thread->context);
    return NULL;
}

static bool create_thread(pthread_t *handle, void *(*work)(void *), void *context) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, HL_WORKER_STACK_SIZE);

    /* The new thread inherits the mask, which leaves signals to the host's own threads. */
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int failed = pthread_create(handle, &attributes, work, context);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return !failed;
}

HlThread *hl_thread_start(HlArena *arena, void (*work)(void *), void *context) {
    HlThread *thread = HL_NEW(arena, HlThread);
    *thread = (HlThread){.work = work, .context = context};
    return create_thread(&thread->handle, run_thread, thread) ? thread : NULL;
}

void hl_thread_leave_work(void *(*work)(void *), void *context) {
    pthread_t handle;
    if (create_thread(&handle, work, context)) {
        pthread_detach(handle);
    } else {
        work(context);
    }
}

void hl_thread_join(HlThread *thread) { pthread_join(thread->handle, NULL); }

void hl_once(HlOnce *once, void (*work)(void)) { pthread_once(once, work); }
