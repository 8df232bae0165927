#include "base/fork.h"

#include <sys/queue.h>

#include "base/thread.h"

typedef struct Legacy {
    LIST_ENTRY(Legacy) links;
    HlCleanup disown;
    void *resource;
} Legacy;

static HlOnce once = HL_ONCE_INIT;
static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
static pthread_mutex_t legacies_lock = PTHREAD_MUTEX_INITIALIZER; /* Taken inside the gate. */
static LIST_HEAD(, Legacy) legacies;

static void close_gate(void) { pthread_rwlock_wrlock(&gate); }

static void start_child(void) {
    pthread_rwlock_init(&gate, NULL);
    while (!LIST_EMPTY(&legacies)) {
        Legacy *legacy = LIST_FIRST(&legacies);
        LIST_REMOVE(legacy, links);
        legacy->disown(legacy->resource);
        legacy->disown = NULL;
    }
}

static void watch_forks(void) { pthread_atfork(close_gate, hl_forks_allow, start_child); }

void hl_forks_delay(void) {
    hl_once(&once, watch_forks);
    pthread_rwlock_rdlock(&gate);
}

void hl_forks_allow(void) { pthread_rwlock_unlock(&gate); }

static void lock_legacies(void) {
    hl_forks_delay();
    pthread_mutex_lock(&legacies_lock);
}

static void unlock_legacies(void) {
    pthread_mutex_unlock(&legacies_lock);
    hl_forks_allow();
}

static void forget(void *resource) {
    Legacy *legacy = resource;
    lock_legacies();
    if (legacy->disown) {
        LIST_REMOVE(legacy, links);
    }
    unlock_legacies();
}

void hl_forks_disown(HlArena *arena, HlCleanup disown, void *resource) {
    Legacy *legacy = HL_NEW(arena, Legacy);
    *legacy = (Legacy){.disown = disown, .resource = resource};
    lock_legacies();
    LIST_INSERT_HEAD(&legacies, legacy, links);
    unlock_legacies();
    hl_arena_defer(arena, forget, legacy);
}
