#include "functions/workers.h"

#include <unistd.h>

#include "base/thread.h"
#include "io/process.h"
#include "io/shared_memory.h"
#include "rows/record.h"

enum {
    MAX_PROCESSES = 64,
    CHUNKS_PER_PROCESS = 12,
    MIN_ROWS = 4,
    RECORD_SPACE = 64 << 20,
    BATCHES_BETWEEN_TRIALS = 64,
    /* In nanoseconds. Below the first two, handing rows over costs more than it saves. */
    MIN_ROW_TIME = 120,
    MIN_BATCH_TIME = 100 * 1000,
    TIME_BEFORE_FORK = 40 * 1000 * 1000,
    MIN_PATIENCE = 2000 * 1000 * 1000,
};

typedef enum { CHUNK_PENDING, CHUNK_DONE, CHUNK_FAILED } ChunkState;

/* The batch in hand. It is at one address in every process, so it can hold pointers into itself. */
typedef struct {
    size_t first_row; /* Of the first chunk. */
    size_t row_count;
    size_t chunk_rows;
    size_t chunk_count;
    atomic_size_t unclaimed; /* Set last. The fields above stay as they are while a chunk is out. */
    atomic_size_t space_used;
    atomic_uchar chunks[HL_BATCH_ROWS];
    const char *arguments[HL_BATCH_ROWS];
    const char *results[HL_BATCH_ROWS];
    char space[RECORD_SPACE];
} Board;

struct HlWorkers {
    int (*fork_host)(HlCall *call);
    size_t process_count; /* With this one. */
    const HlRecordLayout *argument_layout;
    const HlRecordLayout *result_layout;
    int64_t total_time; /* That this process has spent in the function. */
    size_t total_rows;
    size_t batches_to_skip;

    HlArena *arena; /* Emptying it kills the workers. */
    Board *board;   /* Null while there are none. */
    HlSemaphore *work;
    HlSemaphore *progress;
    HL_LIST(HlProcess *) processes;
};

HlWorkers *hl_workers_new(const HlCall *call, int (*fork_host)(HlCall *call)) {
    HlArena *arena = call->lasting;
    const HlBinding *binding = call->binding;
    if (binding->environment->options.thread_count == 1) {
        return NULL;
    }
    HlWorkers workers = {
        .fork_host = fork_host,
        .process_count = hl_min(binding->environment->options.thread_count, MAX_PROCESSES),
        .argument_layout = hl_record_layout_new(arena, hl_binding_argument_types(binding), false),
        .result_layout = hl_record_layout_new(
            arena, (HlTypeList){(const HlType **)&binding->result_type, 1, 1}, false),
        .arena = hl_arena_new_child(arena),
    };
    return hl_arena_copy(arena, &workers, sizeof workers);
}

static void stop_for_good(HlWorkers *workers) {
    hl_arena_reset(workers->arena);
    workers->board = NULL;
    workers->batches_to_skip = SIZE_MAX;
}

/* ---- Chunks, which any process may claim ---- */

typedef struct {
    size_t index;
    size_t start;
    size_t count;
} Chunk;

static bool claim_chunk(Board *board, Chunk *chunk) {
    size_t unclaimed = board->unclaimed;
    while (unclaimed > 0 &&
           !atomic_compare_exchange_weak(&board->unclaimed, &unclaimed, unclaimed - 1)) {
    }
    if (unclaimed == 0) {
        return false;
    }
    size_t index = board->chunk_count - unclaimed;
    size_t start = board->first_row + (index * board->chunk_rows);
    *chunk = (Chunk){index, start, hl_min(board->chunk_rows, board->row_count - start)};
    return true;
}

/* Moves records that lie end to end onto the board. False if it has no room for them. */
static bool post_records(Board *board, const char **records, size_t count) {
    const char *first = records[0];
    size_t size = (size_t)(records[count - 1] - first) + hl_record_size(records[count - 1]);
    size_t offset = atomic_fetch_add(&board->space_used, size);
    if (offset + size > RECORD_SPACE) {
        return false;
    }
    memcpy(board->space + offset, first, size);
    for (size_t i = 0; i < count; i++) {
        records[i] = board->space + offset + (records[i] - first);
    }
    return true;
}

/* `*is_whole` is false if a table function had too many rows to give at once. */
static HlStatus compute(const HlWorkers *workers, const HlCall *call, HlKernel kernel,
                        HlSelection rows, const char **results, bool *is_whole) {
    HlCall part = *call;
    HlVector values;
    HL_TRY(hl_call_run_rows(&part, kernel, rows, &values));
    *is_whole = part.rows_done == rows.count;
    return *is_whole ? hl_records_encode(workers->result_layout, &values, rows.count, call->arena,
                                         results, call->err)
                     : HL_OK;
}

/* ---- A worker ---- */

static bool serve_chunk(const HlWorkers *workers, HlCall *call, HlKernel kernel, Chunk chunk) {
    Board *board = workers->board;
    HlBatch arguments = hl_batch_new(call->arena, call->argument_count, chunk.count);
    bool is_whole = false;
    call->arguments = arguments.columns;
    return hl_records_decode(workers->argument_layout, board->arguments + chunk.start, chunk.count,
                             call->arena, arguments.columns, call->err) == HL_OK &&
           compute(workers, call, kernel, hl_select_all(chunk.count), board->results + chunk.start,
                   &is_whole) == HL_OK &&
           is_whole && post_records(board, board->results + chunk.start, chunk.count);
}

static _Noreturn void serve(const HlWorkers *workers, HlCall call, HlKernel kernel) {
    call.arena = hl_arena_new(hl_arena_budget(call.arena));
    for (;;) {
        hl_semaphore_wait(workers->work);
        for (Chunk chunk; claim_chunk(workers->board, &chunk);) {
            hl_arena_reset(call.arena);
            workers->board->chunks[chunk.index] =
                serve_chunk(workers, &call, kernel, chunk) ? CHUNK_DONE : CHUNK_FAILED;
            hl_semaphore_post(workers->progress);
        }
    }
}

/* ---- The statement's own process ---- */

static void start(HlWorkers *workers, HlCall *call, HlKernel kernel) {
    workers->board = hl_shared_memory_new(workers->arena, sizeof(Board));
    workers->work = hl_semaphore_new(workers->arena);
    workers->progress = hl_semaphore_new(workers->arena);
    pid_t parent = getpid();
    for (bool is_possible = workers->board && workers->work && workers->progress;
         is_possible && workers->processes.count + 1 < workers->process_count;) {
        pid_t child = workers->fork_host(call);
        if (child == 0) {
            hl_process_isolate(parent);
            serve(workers, *call, kernel);
        }
        is_possible = child > 0;
        if (is_possible) {
            HL_APPEND(workers->arena, &workers->processes, hl_process_adopt(workers->arena, child));
        }
    }
    if (workers->processes.count == 0) {
        stop_for_good(workers);
    }
}

static HlStatus compute_here(HlWorkers *workers, const HlCall *call, HlKernel kernel, Chunk chunk,
                             const char **results, bool *is_whole) {
    int64_t started = hl_monotonic_nanoseconds();
    HL_TRY(compute(workers, call, kernel, hl_select_range(chunk.start, chunk.count, call->arena),
                   results + chunk.start, is_whole));
    workers->total_time += hl_monotonic_nanoseconds() - started;
    workers->total_rows += chunk.count;
    return HL_OK;
}

static size_t chunk_rows(const HlWorkers *workers, const HlCall *call) {
    return 1 + ((call->row_count - 1) / (CHUNKS_PER_PROCESS * workers->process_count));
}

static HlStatus post_batch(HlWorkers *workers, const HlCall *call, size_t first_row,
                           bool *is_posted) {
    Board *board = workers->board;
    HL_TRY(hl_records_encode(workers->argument_layout, call->arguments, call->row_count,
                             call->arena, board->arguments, call->err));
    board->space_used = 0;
    *is_posted = post_records(board, board->arguments, call->row_count);
    board->first_row = first_row;
    board->row_count = call->row_count;
    board->chunk_rows = chunk_rows(workers, call);
    board->chunk_count = 1 + ((call->row_count - first_row - 1) / board->chunk_rows);
    for (size_t i = 0; i < board->chunk_count; i++) {
        board->chunks[i] = CHUNK_PENDING;
    }
    board->unclaimed = *is_posted ? board->chunk_count : 0;
    for (size_t i = 0; i < workers->processes.count; i++) {
        hl_semaphore_post(workers->work);
    }
    return HL_OK;
}

static bool has_lost_worker(const HlWorkers *workers) {
    for (size_t i = 0; i < workers->processes.count; i++) {
        if (hl_process_has_ended(workers->processes.items[i])) {
            return true;
        }
    }
    return false;
}

/* A worker can hang on a lock that another thread held at the fork, so patience has an end. */
static HlStatus await_chunks(const HlWorkers *workers, const HlCall *call, size_t count,
                             bool *are_done) {
    const HlHost *host = call->binding->environment->host;
    int64_t batch_time = workers->total_time / (int64_t)workers->total_rows *
                         (int64_t)call->row_count;
    int64_t deadline = hl_monotonic_nanoseconds() + MIN_PATIENCE + (2 * batch_time);
    for (size_t i = 0; i < count && *are_done; i++) {
        while (workers->board->chunks[i] == CHUNK_PENDING) {
            if (hl_semaphore_wait_briefly(workers->progress)) {
                continue;
            }
            HL_TRY(host->poll(host->context, true, call->err));
            if (has_lost_worker(workers) || hl_monotonic_nanoseconds() > deadline) {
                break;
            }
        }
        *are_done = workers->board->chunks[i] == CHUNK_DONE;
    }
    return HL_OK;
}

static HlStatus share(HlWorkers *workers, const HlCall *call, HlKernel kernel, size_t first_row,
                      const char **results, bool *is_done) {
    Board *board = workers->board;
    HL_TRY(post_batch(workers, call, first_row, is_done));
    for (Chunk chunk; *is_done && claim_chunk(board, &chunk);) {
        if (compute_here(workers, call, kernel, chunk, board->results, is_done) != HL_OK) {
            /* It is the statement's error unless an earlier row has one. */
            board->unclaimed = 0;
            HL_TRY(await_chunks(workers, call, chunk.index, is_done));
            return *is_done ? HL_FAILED : HL_OK;
        }
        board->chunks[chunk.index] = CHUNK_DONE;
    }
    HL_TRY(await_chunks(workers, call, board->chunk_count, is_done));
    memcpy(results + first_row, board->results + first_row,
           (call->row_count - first_row) * sizeof *results);
    return HL_OK;
}

/* A chunk at a time even before there are workers, so that they can start within a slow batch. */
static HlStatus run_batch(HlWorkers *workers, HlCall *call, HlKernel kernel, const char **results,
                          bool *is_done) {
    for (size_t row = 0; row < call->row_count && *is_done;) {
        if (!workers->board && workers->batches_to_skip == 0 &&
            workers->total_time > TIME_BEFORE_FORK) {
            start(workers, call, kernel);
        }
        if (workers->board) {
            return share(workers, call, kernel, row, results, is_done);
        }
        Chunk chunk = {.start = row,
                       .count = hl_min(chunk_rows(workers, call), call->row_count - row)};
        HL_TRY(compute_here(workers, call, kernel, chunk, results, is_done));
        row += chunk.count;
    }
    return HL_OK;
}

HlStatus hl_workers_try(HlWorkers *workers, HlCall *call, HlKernel kernel, bool *is_done) {
    *is_done = workers->batches_to_skip == 0 && call->row_count >= MIN_ROWS;
    if (!*is_done) {
        workers->batches_to_skip -= workers->batches_to_skip > 0;
        return HL_OK;
    }
    const char *results[HL_BATCH_ROWS];
    HL_TRY(run_batch(workers, call, kernel, results, is_done));
    if (!*is_done) {
        stop_for_good(workers);
        return HL_OK;
    }
    size_t row_time = (size_t)workers->total_time / workers->total_rows;
    if (!workers->board && workers->batches_to_skip == 0 &&
        (row_time < MIN_ROW_TIME || row_time * call->row_count < MIN_BATCH_TIME)) {
        workers->batches_to_skip = BATCHES_BETWEEN_TRIALS;
        workers->total_time = 0;
        workers->total_rows = 0;
    }
    return hl_records_decode(workers->result_layout, results, call->row_count, call->arena,
                             call->result, call->err);
}
