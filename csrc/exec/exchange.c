/* Where a parallel pipeline meets the calling thread. Workers run it and queue copies of their
 * batches by morsel; the calling thread takes them in morsel order. */
#include "base/thread.h"
#include "exec/pipeline.h"

enum {
    WINDOW = 256, /* How many morsels the workers may be ahead. */
    /* Enough to keep the host busy for a good while each time that it has won its lock back. */
    QUEUE_SIZE = 8 << 20,
    MAX_JOINED_SIZE = 1 << 20,
    MAX_SPARE_COUNT = 16,
};

typedef struct Packet {
    struct Packet *next;
    HlArena *arena; /* Its own, so that either thread can free it. */
    HL_LIST(HlBatch) parts;
    size_t row_count;
    HlBatch batch; /* The parts as one, once it is sent. */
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
    atomic_size_t current_morsel; /* Workers also glance at it without the lock. */
    size_t queued_size;
    Packet *spare; /* Only a few are kept, since their arenas never shrink. */
    size_t spare_count;
} Exchange;

typedef struct {
    Exchange *exchange;
    HlTask *task;
    HlStream *stream;
    Packet *filling;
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

static HlStatus join_parts(Packet *packet, HlError *err) {
    HlArena *arena = packet->arena;
    const HlBatch *first = &packet->parts.items[0];
    packet->batch = packet->parts.count > 1
                        ? hl_batch_new(arena, first->column_count, packet->row_count)
                        : *first;
    for (size_t column = 0; packet->parts.count > 1 && column < first->column_count; column++) {
        HlVector *joined = &packet->batch.columns[column];
        *joined = hl_vector_new(arena, first->columns[column].type, packet->row_count);
        for (size_t i = 0, start = 0; i < packet->parts.count; start += first[i++].row_count) {
            HL_TRY(hl_vector_scatter(joined, hl_select_range(start, first[i].row_count, arena),
                                     &first[i].columns[column], arena, err));
        }
    }
    return HL_OK;
}

static HlStatus send_packet(Worker *worker, size_t morsel) {
    Exchange *exchange = worker->exchange;
    Queue *queue = &exchange->queues[morsel % WINDOW];
    Packet *packet = worker->filling;
    if (!packet || packet->row_count == 0) {
        return HL_OK;
    }
    HL_TRY(join_parts(packet, &worker->err));
    worker->filling = NULL;
    hl_monitor_lock(exchange->monitor);
    *(queue->first ? &queue->last->next : &queue->first) = packet;
    queue->last = packet;
    exchange->queued_size += hl_arena_size(packet->arena);
    if (morsel == exchange->current_morsel) {
        hl_monitor_notify(exchange->monitor);
    }
    hl_monitor_unlock(exchange->monitor);
    return HL_OK;
}

/* Small batches are joined until the calling thread gets to their morsel, since it pays for each.
 */
static HlStatus add_batch(Worker *worker, size_t morsel, const HlBatch *batch) {
    size_t batch_rows = worker->task->execution->environment->options.batch_rows;
    if (worker->filling && worker->filling->row_count + batch->row_count > batch_rows) {
        HL_TRY(send_packet(worker, morsel));
    }
    Packet *packet = worker->filling = worker->filling ? worker->filling
                                                       : take_packet(worker, morsel);
    HlBatch copy;
    HL_TRY(hl_batch_copy(batch, packet->arena, &copy, &worker->err));
    HL_APPEND(packet->arena, &packet->parts, copy);
    packet->row_count += copy.row_count;
    bool is_due = morsel == worker->exchange->current_morsel ||
                  hl_arena_size(packet->arena) > MAX_JOINED_SIZE;
    return is_due ? send_packet(worker, morsel) : HL_OK;
}

static HlStatus fill_packets(Worker *worker, size_t morsel) {
    if (!worker->stream) {
        HL_TRY(hl_stream_new(&worker->exchange->upstream, worker->task, &worker->stream,
                             &worker->err));
    }
    hl_stream_start(worker->stream, morsel);
    for (;;) {
        HlBatch batch;
        HL_TRY(hl_stream_next(worker->stream, &batch, &worker->err));
        if (batch.row_count == 0) {
            return HL_OK;
        }
        HL_TRY(add_batch(worker, morsel, &batch));
    }
}

/* The rows that precede a failure are sent too. */
static HlStatus produce_morsel(Worker *worker, size_t morsel) {
    HlStatus status = fill_packets(worker, morsel);
    if (send_packet(worker, morsel) != HL_OK) {
        status = HL_FAILED;
    }
    free_packets(worker->filling);
    worker->filling = NULL;
    return status;
}

static void run_worker(void *argument) {
    Worker *worker = argument;
    Exchange *exchange = worker->exchange;
    for (bool is_last = false; !is_last;) {
        size_t morsel = claim_morsel(worker);
        if (exchange->is_closed) {
            return;
        }
        HlStatus status = produce_morsel(worker, morsel);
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
            exchange->queued_size -= hl_arena_size(packet->arena);
            return packet;
        }
        *failure = queue->failure;
        if (!queue->is_complete || queue->failure) {
            return NULL;
        }
        queue->is_complete = false;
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
    size_t old_size = exchange->queued_size;
    size_t old_morsel = exchange->current_morsel;
    exchange->lent = take_next(exchange, &failure);
    /* Waking a worker is slow, so while there is work in hand it waits until it has much room. */
    if (!is_caller_behind(exchange) ||
        old_size / (QUEUE_SIZE / 2) != exchange->queued_size / (QUEUE_SIZE / 2) ||
        old_morsel / (WINDOW / 2) != exchange->current_morsel / (WINDOW / 2)) {
        hl_monitor_notify(exchange->monitor);
    }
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
