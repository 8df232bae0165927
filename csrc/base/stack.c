#include "base/stack.h"

#include <pthread.h>

enum { MAX_RESERVE = 2 << 20 };

/* The lowest address that recursion may reach. A stack that cannot be measured counts as large. */
static uintptr_t find_floor(uintptr_t here) {
    pthread_attr_t attributes;
    void *bottom = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return here - (HL_WORKER_STACK_SIZE - MAX_RESERVE);
    }
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    return (uintptr_t)bottom + hl_min(size / 2, MAX_RESERVE);
}

size_t hl_stack_spare(void) {
    static _Thread_local uintptr_t floor;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    floor = floor ? floor : find_floor(here);
    /* What fits here must fit on a worker too. */
    return here > floor ? hl_min(here - floor, HL_WORKER_STACK_SIZE - MAX_RESERVE) : 0;
}

HlStatus hl_stack_check(size_t size, HlError *err) {
    return size < hl_stack_spare()
               ? HL_OK
               : hl_fail(err, HL_ERROR_SEMANTIC,
                         "the statement nests too deeply for this thread's stack");
}
