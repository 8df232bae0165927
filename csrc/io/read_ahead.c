#include "io/read_ahead.h"

#include "base/thread.h"

enum { BLOCK_SIZE = 256 << 10, BLOCK_COUNT = 8 };

typedef struct {
    HlByteSource source;
    HlThread *thread;
    HlMonitor *monitor;
    char *buffer;
    HlString unread[BLOCK_COUNT]; /* A ring. An empty block is the end, or the failure. */
    size_t filled_count;
    size_t taken_count;
    bool is_stopped;
    HlStatus status;
    HlError failure;
} Ahead;

/* False if the reader has gone. */
static bool wait_for_room(Ahead *ahead) {
    hl_monitor_lock(ahead->monitor);
    while (!ahead->is_stopped && ahead->filled_count - ahead->taken_count == BLOCK_COUNT) {
        hl_monitor_wait(ahead->monitor);
    }
    bool has_room = !ahead->is_stopped;
    hl_monitor_unlock(ahead->monitor);
    return has_room;
}

static void advance(Ahead *ahead, size_t *count) {
    hl_monitor_lock(ahead->monitor);
    ++*count;
    hl_monitor_notify(ahead->monitor);
    hl_monitor_unlock(ahead->monitor);
}

static void fill_blocks(void *context) {
    Ahead *ahead = context;
    for (size_t size = 1; size > 0 && wait_for_room(ahead);) {
        size_t slot = ahead->filled_count % BLOCK_COUNT;
        char *block = ahead->buffer + (slot * BLOCK_SIZE);
        ahead->status =
            ahead->source.read(ahead->source.context, block, BLOCK_SIZE, &size, &ahead->failure);
        size = ahead->status == HL_OK ? size : 0;
        ahead->unread[slot] = (HlString){block, size};
        advance(ahead, &ahead->filled_count);
    }
}

static HlStatus take_bytes(void *context, char *bytes, size_t capacity, size_t *size,
                           HlError *err) {
    Ahead *ahead = context;
    hl_monitor_lock(ahead->monitor);
    while (ahead->filled_count == ahead->taken_count) {
        hl_monitor_wait(ahead->monitor);
    }
    hl_monitor_unlock(ahead->monitor);
    HlString *unread = &ahead->unread[ahead->taken_count % BLOCK_COUNT];
    *size = hl_min(capacity, unread->length);
    if (unread->length == 0) {
        if (ahead->status != HL_OK) {
            *err = ahead->failure;
        }
        return ahead->status;
    }
    memcpy(bytes, unread->data, *size);
    *unread = hl_string_skip(*unread, *size);
    if (unread->length == 0) {
        advance(ahead, &ahead->taken_count);
    }
    return HL_OK;
}

static void stop(void *resource) {
    Ahead *ahead = resource;
    hl_monitor_lock(ahead->monitor);
    ahead->is_stopped = true;
    hl_monitor_notify(ahead->monitor);
    hl_monitor_unlock(ahead->monitor);
    hl_thread_join(ahead->thread);
}

HlByteSource hl_read_ahead(HlArena *arena, HlByteSource source) {
    Ahead *ahead = HL_NEW(arena, Ahead);
    ahead->source = source;
    ahead->monitor = hl_monitor_new(arena);
    ahead->buffer = hl_arena_allocate(arena, (size_t)BLOCK_COUNT * BLOCK_SIZE);
    ahead->thread = hl_thread_start(arena, fill_blocks, ahead);
    if (!ahead->thread) {
        return source;
    }
    hl_arena_defer(arena, stop, ahead);
    return (HlByteSource){ahead, take_bytes};
}
