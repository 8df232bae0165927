/* Where a parallel pipeline meets the calling thread. Workers run it and queue copies of their
 * batches by morsel; the calling thread takes them in morsel order. */
#include "base/thread.h"
#include "exec/pipeline.h"

enum {
    WINDOW = 256, /* How many morsels the workers may be ahead. */
    /* Enough to keep the host busy for a good while each time that it has won its lock back. */
    QUEUE_SIZE = 8 << 20,
    MAX_SPARE_COUNT = 16,
};

typedef struct Packet {
    struct Packet *next;
    HlArena *arena; /* Its own, so that either thread can free it. */
    HlBatch batch;
} Packet;

typedef struct {
    Packet *first;
    Packet *last;
    bool is_complete;
    const HlError *failure; /* Reported only if the calling thread gets this far. */
} Queue;

typedef struct {
    HlPipeline upstream;
    size_t worker_count;
    HL_LIST(HlThread *) threads;
    atomic_bool is_closed;
    Packet *lent; /* To the calling thread. */

    HlMonitor *monitor; /* Guards the rest. */
    Queue queues[WINDOW];
    size_t next_morsel;
    size_t current_morsel;
    size_t queued_size;
    Packet *spare; /* Only a few are kept, since their arenas never shrink. */
    size_t spare_count;
} Exchange;

typedef struct {
    Exchange *exchange;
    HlTask *task;
    HlError err;
} Worker;

static void free_packets(Packet *packet) {
    while (packet) {
        Packet *next = packet->next;
        hl_arena_free(packet->arena);
        packet = next;
    }
}

/* ---- The workers ---- */

static bool is_caller_behind(const Exchange *exchange) {
    return exchange->queues[exchange->current_morsel % WINDOW].is_complete &&
           exchange->queues[(exchange->current_morsel + 1) % WINDOW].is_complete;
}

/* The first worker leaves its core to the calling thread while that has work in hand. */
static size_t claim_morsel(const Worker *worker) {
    Exchange *exchange = worker->exchange;
    hl_monitor_lock(exchange->monitor);
    while (worker->task->index == 0 && is_caller_behind(exchange) && !exchange->is_closed) {
        hl_monitor_wait(exchange->monitor);
    }
    size_t morsel = exchange->next_morsel++;
    while (morsel >= exchange->current_morsel + WINDOW && !exchange->is_closed) {
        hl_monitor_wait(exchange->monitor);
    }
    hl_monitor_unlock(exchange->monitor);
    return morsel;
}

/* Waits for room, unless the calling thread is itself waiting for this morsel. */
static Packet *take_packet(Worker *worker, size_t morsel) {
    Exchange *exchange = worker->exchange;
    hl_monitor_lock(exchange->monitor);
    while (exchange->queued_size > QUEUE_SIZE &&
           (morsel != exchange->current_morsel || exchange->queues[morsel % WINDOW].first) &&
           !exchange->is_closed) {
        hl_monitor_wait(exchange->monitor);
    }
    Packet *packet = exchange->spare;
    exchange->spare = packet ? packet->next : NULL;
    exchange->spare_count -= packet != NULL;
    hl_monitor_unlock(exchange->monitor);
    HlArena *arena = packet ? packet->arena : hl_arena_new(hl_arena_budget(worker->task->arena));
    hl_arena_reset(arena);
    return hl_arena_copy(arena, &(Packet){.arena = arena}, sizeof(Packet));
}

static HlStatus produce_morsel(Worker *worker, HlStream **stream, size_t morsel) {
    Exchange *exchange = worker->exchange;
    Queue *queue = &exchange->queues[morsel % WINDOW];
    if (!*stream) {
        HL_TRY(hl_stream_new(&exchange->upstream, worker->task, stream, &worker->err));
    }
    hl_stream_start(*stream, morsel);
    for (;;) {
        HlBatch batch;
        HL_TRY(hl_stream_next(*stream, &batch, &worker->err));
        if (batch.row_count == 0) {
            return HL_OK;
        }
        Packet *packet = take_packet(worker, morsel);
        if (hl_batch_copy(&batch, packet->arena, &packet->batch, &worker->err) != HL_OK) {
            free_packets(packet);
            return HL_FAILED;
        }
        hl_monitor_lock(exchange->monitor);
        *(queue->first ? &queue->last->next : &queue->first) = packet;
        queue->last = packet;
        exchange->queued_size += hl_arena_size(packet->arena);
        if (morsel == exchange->current_morsel) {
            hl_monitor_notify(exchange->monitor);
        }
        hl_monitor_unlock(exchange->monitor);
    }
}

static void run_worker(void *argument) {
    Worker *worker = argument;
    Exchange *exchange = worker->exchange;
    HlStream *stream = NULL;
    for (bool is_last = false; !is_last;) {
        size_t morsel = claim_morsel(worker);
        if (exchange->is_closed) {
            return;
        }
        HlStatus status = produce_morsel(worker, &stream, morsel);
        hl_monitor_lock(exchange->monitor);
        exchange->queues[morsel % WINDOW].is_complete = true;
        exchange->queues[morsel % WINDOW].failure = status == HL_OK ? NULL : &worker->err;
        hl_monitor_notify(exchange->monitor);
        hl_monitor_unlock(exchange->monitor);
        is_last = status != HL_OK || morsel >= exchange->upstream.morsel_count;
    }
}

/* ---- The calling thread ---- */

static void close_exchange(void *resource) {
    Exchange *exchange = resource;
    hl_monitor_lock(exchange->monitor);
    exchange->is_closed = true;
    hl_monitor_notify(exchange->monitor);
    hl_monitor_unlock(exchange->monitor);
    /* A worker may be waiting for the host's lock, to read a file. */
    const HlHost *host = exchange->upstream.execution->environment->host;
    host->yield(host->context);
    for (size_t i = 0; i < exchange->threads.count; i++) {
        hl_thread_join(exchange->threads.items[i]);
    }
    free_packets(exchange->lent);
    free_packets(exchange->spare);
    for (size_t i = 0; i < WINDOW; i++) {
        free_packets(exchange->queues[i].first);
    }
}

static HlStatus start_workers(Exchange *exchange, HlError *err) {
    HlExecution *execution = exchange->upstream.execution;
    HlThread *thread = NULL;
    do {
        Worker *worker = HL_NEW(execution->arena, Worker);
        worker->exchange = exchange;
        worker->task = hl_task_new(execution, exchange->threads.count, exchange->worker_count,
                                   &exchange->is_closed);
        thread = hl_thread_start(execution->arena, run_worker, worker);
        if (thread) {
            HL_APPEND(execution->arena, &exchange->threads, thread);
        }
    } while (thread && exchange->threads.count < exchange->worker_count);
    /* Deferred after the workers' arenas, so that it runs before they are freed. */
    hl_arena_defer(execution->arena, close_exchange, exchange);
    return thread ? HL_OK
                  : hl_fail(err, HL_ERROR_RUNTIME,
                            "the system would not start a thread; try SET hivelite.threads=1");
}

/* With the lock held. Gives null if the next packet is not ready, or there will be none. */
static Packet *take_next(Exchange *exchange, const HlError **failure) {
    for (;; exchange->current_morsel++) {
        Queue *queue = &exchange->queues[exchange->current_morsel % WINDOW];
        Packet *packet = queue->first;
        if (packet) {
            queue->first = packet->next;
            packet->next = NULL;
            if (exchange->queued_size > QUEUE_SIZE) {
                hl_monitor_notify(exchange->monitor);
            }
            exchange->queued_size -= hl_arena_size(packet->arena);
            return packet;
        }
        *failure = queue->failure;
        if (!queue->is_complete || queue->failure) {
            return NULL;
        }
        queue->is_complete = false;
        hl_monitor_notify(exchange->monitor);
    }
}

static HlStatus exchange_process(void *state, HlStep *step, HlError *err) {
    Exchange *exchange = *(Exchange **)state;
    if (!step->is_resumed) {
        HL_TRY(start_workers(exchange, err));
    }
    bool must_wait = step->is_resumed && !exchange->lent;
    if (must_wait) {
        HL_TRY(hl_execution_poll(exchange->upstream.execution, true, err));
    }

    hl_monitor_lock(exchange->monitor);
    if (exchange->lent && exchange->spare_count < MAX_SPARE_COUNT) {
        exchange->lent->next = exchange->spare;
        exchange->spare = exchange->lent;
        exchange->spare_count++;
    } else {
        free_packets(exchange->lent);
    }
    const Queue *queue = &exchange->queues[exchange->current_morsel % WINDOW];
    if (must_wait && !queue->first && !queue->is_complete) {
        hl_monitor_wait_briefly(exchange->monitor);
    }
    const HlError *failure = NULL;
    exchange->lent = take_next(exchange, &failure);
    step->has_more = exchange->current_morsel <
                     exchange->upstream.morsel_count + exchange->worker_count;
    hl_monitor_unlock(exchange->monitor);

    if (failure) {
        *err = *failure;
        return HL_FAILED;
    }
    if (exchange->lent) {
        step->output = exchange->lent->batch;
    }
    return HL_OK;
}

void hl_pipeline_serialize(HlPipeline *pipeline) {
    static const HlOperatorDef exchange_operator = {.state_size = sizeof(Exchange *),
                                                    .open = hl_operator_keep_shared,
                                                    .process = exchange_process};
    size_t worker_count = hl_pipeline_task_count(pipeline);
    if (worker_count > 1) {
        HlArena *arena = pipeline->execution->arena;
        Exchange *exchange = HL_NEW(arena, Exchange);
        exchange->upstream = *pipeline;
        exchange->worker_count = worker_count;
        exchange->monitor = hl_monitor_new(arena);
        *pipeline = (HlPipeline){.execution = pipeline->execution, .morsel_count = 1};
        HL_APPEND(arena, &pipeline->operators, {.def = &exchange_operator, .shared = exchange});
    }
    pipeline->is_serial = true;
}
