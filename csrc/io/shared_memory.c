#include "io/shared_memory.h"

#include <errno.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/mman.h>

#include "base/thread.h"

typedef struct {
    void *data;
    size_t size;
} Mapping;

static void unmap(void *resource) {
    const Mapping *mapping = resource;
    munmap(mapping->data, mapping->size);
}

void *hl_shared_memory_new(HlArena *arena, size_t size) {
    Mapping mapping = {
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0),
        size};
    if (mapping.data == MAP_FAILED) {
        return NULL;
    }
    hl_arena_defer(arena, unmap, hl_arena_copy(arena, &mapping, sizeof mapping));
    return mapping.data;
}

struct HlSemaphore {
    sem_t count;
};

HlSemaphore *hl_semaphore_new(HlArena *arena) {
    HlSemaphore *semaphore = hl_shared_memory_new(arena, sizeof *semaphore);
    return semaphore && sem_init(&semaphore->count, true, 0) == 0 ? semaphore : NULL;
}

void hl_semaphore_post(HlSemaphore *semaphore) { sem_post(&semaphore->count); }

/* Being woken from sleep takes longer than most of these waits do. */
static bool wait_awake(HlSemaphore *semaphore) {
    enum { NANOSECONDS = 150 * 1000 };
    int64_t deadline = hl_monotonic_nanoseconds() + NANOSECONDS;
    while (sem_trywait(&semaphore->count) != 0) {
        if (hl_monotonic_nanoseconds() > deadline) {
            return false;
        }
        sched_yield();
    }
    return true;
}

void hl_semaphore_wait(HlSemaphore *semaphore) {
    while (!wait_awake(semaphore) && sem_wait(&semaphore->count) != 0 && errno == EINTR) {
    }
}

bool hl_semaphore_wait_briefly(HlSemaphore *semaphore) {
    if (wait_awake(semaphore)) {
        return true;
    }
    struct timespec deadline = hl_brief_deadline();
    return sem_timedwait(&semaphore->count, &deadline) == 0;
}
