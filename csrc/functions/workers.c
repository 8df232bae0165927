#include "functions/workers.h"

#include <unistd.h>

#include "base/thread.h"
#include "io/process.h"
#include "io/shared_memory.h"
#include "rows/record.h"

enum {
    MAX_PROCESSES = 64,
    CHUNKS_PER_PROCESS = 8,
    MAX_CHUNKS = MAX_PROCESSES * CHUNKS_PER_PROCESS,
    MIN_ROWS = 4,
    ARGUMENT_SPACE = 32 << 20,
    RESULT_SPACE = 32 << 20, /* For each worker. */
    BATCHES_BETWEEN_TRIALS = 64,
    /* In nanoseconds. Below the first two, handing rows over costs more than it saves. */
    MIN_ROW_TIME = 180,
    MIN_BATCH_TIME = 100 * 1000,
    TIME_BEFORE_FORK = 40 * 1000 * 1000,
    MIN_PATIENCE = 2000 * 1000 * 1000,
};

typedef enum { CHUNK_PENDING, CHUNK_DONE, CHUNK_FAILED } ChunkState;

/* The batch in hand. It is at one address in every process, so it can hold pointers into itself. */
typedef struct {
    size_t number;
    size_t row_count;
    size_t chunk_rows;
    size_t chunk_count;
    atomic_size_t unclaimed; /* Set last. The fields above stay as they are while a chunk is out. */
    atomic_uchar chunks[MAX_CHUNKS];
    HlVector results[MAX_CHUNKS];
    const char *arguments[HL_BATCH_ROWS];
    char argument_space[ARGUMENT_SPACE];
    _Alignas(max_align_t) char result_spaces[][RESULT_SPACE];
} Board;

struct HlWorkers {
    int (*fork_host)(HlCall *call);
    size_t process_count; /* With this one. */
    const HlRecordLayout *argument_layout;
    int64_t total_time; /* That this process has spent in the function. */
    size_t total_rows;
    size_t most_rows; /* In one call. */
    size_t batches_to_skip;

    HlArena *arena; /* Emptying it kills the workers. */
    Board *board;   /* Null while there are none. */
    HlSemaphore *work;
    HlSemaphore *progress;
    HL_LIST(HlProcess *) processes;

    /* Of the batch on the board: */
    size_t next_chunk;    /* To be handed over. */
    HlArena *batch_arena; /* For the chunks that this process computes. */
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
        .arena = hl_arena_new_child(arena),
        .batch_arena = hl_arena_new_child(arena),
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

static Chunk chunk_at(const Board *board, size_t index) {
    size_t start = index * board->chunk_rows;
    return (Chunk){index, start, hl_min(board->chunk_rows, board->row_count - start)};
}

static bool claim_chunk(Board *board, Chunk *chunk) {
    size_t unclaimed = board->unclaimed;
    while (unclaimed > 0 &&
           !atomic_compare_exchange_weak(&board->unclaimed, &unclaimed, unclaimed - 1)) {
    }
    if (unclaimed > 0) {
        *chunk = chunk_at(board, board->chunk_count - unclaimed);
    }
    return unclaimed > 0;
}

static size_t board_size(const HlWorkers *workers) {
    return sizeof(Board) + ((workers->process_count - 1) * RESULT_SPACE);
}

/* ---- A worker, which makes its results on the board, where the statement uses them ---- */

static bool is_on_board(const HlWorkers *workers, const void *address) {
    return (uintptr_t)address - (uintptr_t)workers->board < board_size(workers);
}

/* It is not if the space ran out, or if the function gave strings from its own memory. */
static bool is_all_on_board(const HlWorkers *workers, const HlVector *vector, size_t count) {
    const HlType *type = vector->type;
    bool is_shared = is_on_board(workers, vector->values) && is_on_board(workers, vector->validity);
    for (size_t i = 0; type->layout == HL_LAYOUT_STRING && i < count; i++) {
        HlString string = vector->strings[i];
        is_shared &= is_on_board(workers, string.data) || string.length == 0 ||
                     !hl_bit_get(vector->validity, i);
    }
    for (size_t i = 0; i < type->child_count && is_shared; i++) {
        is_shared = is_on_board(workers, vector->children) &&
                    is_all_on_board(workers, &vector->children[i],
                                    type->layout == HL_LAYOUT_LIST ? vector->child_length : count);
    }
    return is_shared;
}

/* A table function may have too many rows to give at once, which counts as a failure. */
static bool serve_chunk(const HlWorkers *workers, HlCall *call, HlKernel kernel, Chunk chunk) {
    Board *board = workers->board;
    HlBatch arguments = hl_batch_new(call->arena, call->argument_count, chunk.count);
    HlVector *values = &board->results[chunk.index];
    call->arguments = arguments.columns;
    return hl_records_decode(workers->argument_layout, board->arguments + chunk.start, chunk.count,
                             call->arena, arguments.columns, call->err) == HL_OK &&
           hl_call_run_rows(call, kernel, hl_select_all(chunk.count), values) == HL_OK &&
           call->rows_done == chunk.count && values->encoding == HL_FLAT &&
           is_all_on_board(workers, values, chunk.count);
}

static _Noreturn void serve(const HlWorkers *workers, HlCall call, HlKernel kernel) {
    Board *board = workers->board;
    call.arena = hl_arena_new_within(hl_arena_budget(call.arena),
                                     board->result_spaces[workers->processes.count], RESULT_SPACE);
    for (size_t batch_number = 0;;) {
        hl_semaphore_wait(workers->work);
        for (Chunk chunk; claim_chunk(board, &chunk);) {
            if (batch_number != board->number) {
                batch_number = board->number;
                hl_arena_reset(call.arena);
            }
            board->chunks[chunk.index] = serve_chunk(workers, &call, kernel, chunk) ? CHUNK_DONE
                                                                                    : CHUNK_FAILED;
            hl_semaphore_post(workers->progress);
        }
    }
}

/* ---- The statement's own process ---- */

static void start(HlWorkers *workers, HlCall *call, HlKernel kernel) {
    workers->board = hl_shared_memory_new(workers->arena, board_size(workers));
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

/* The results for some of a call's rows. With no `count`, the caller must do without workers. */
typedef struct {
    HlVector values;
    size_t count;
} Part;

static HlStatus compute_here(HlWorkers *workers, HlCall call, HlKernel kernel, size_t first_row,
                             size_t count, Part *part) {
    int64_t started = hl_monotonic_nanoseconds();
    HL_TRY(hl_call_run_rows(&call, kernel, hl_select_range(first_row, count, call.arena),
                            &part->values));
    workers->total_time += hl_monotonic_nanoseconds() - started;
    workers->total_rows += count;
    part->count = call.rows_done == count ? count : 0;
    return HL_OK;
}

static size_t chunk_rows(const HlWorkers *workers, size_t row_count) {
    return 1 + ((row_count - 1) / (CHUNKS_PER_PROCESS * workers->process_count));
}

static bool is_mid_batch(const HlWorkers *workers) {
    return workers->board && workers->next_chunk < workers->board->chunk_count;
}

/* False if the board has no room for them. */
static bool post_arguments(Board *board, const HlRecordLayout *layout, HlBatch rows,
                           HlArena *scratch) {
    const char **records = board->arguments;
    HlError ignored;
    if (hl_records_encode(layout, rows.columns, rows.row_count, scratch, records, &ignored) !=
        HL_OK) {
        return false;
    }
    const char *first = records[0];
    const char *last = records[rows.row_count - 1];
    size_t size = (size_t)(last - first) + hl_record_size(last);
    if (size > ARGUMENT_SPACE) {
        return false;
    }
    memcpy(board->argument_space, first, size);
    for (size_t i = 0; i < rows.row_count; i++) {
        records[i] = board->argument_space + (records[i] - first);
    }
    return true;
}

/* Offers the workers the call's rows from `first_row` on. False if they are too large. */
static bool post_batch(HlWorkers *workers, const HlCall *call, size_t first_row) {
    Board *board = workers->board;
    size_t count = call->row_count - first_row;
    HlBatch all = {(HlVector *)call->arguments, call->argument_count, call->row_count};
    HlBatch rest =
        hl_batch_slice(&all, hl_select_range(first_row, count, call->arena), call->arena);
    if (!post_arguments(board, workers->argument_layout, rest, call->arena)) {
        return false;
    }
    board->number++;
    board->row_count = count;
    board->chunk_rows = chunk_rows(workers, count);
    board->chunk_count = 1 + ((count - 1) / board->chunk_rows);
    for (size_t i = 0; i < board->chunk_count; i++) {
        board->chunks[i] = CHUNK_PENDING;
    }
    board->unclaimed = board->chunk_count;
    for (size_t i = 0; i < workers->processes.count; i++) {
        hl_semaphore_post(workers->work);
    }
    hl_arena_reset(workers->batch_arena);
    workers->next_chunk = 0;
    return true;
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
    int64_t batch_time = workers->total_time / (int64_t)workers->total_rows *
                         (int64_t)workers->board->row_count;
    int64_t deadline = hl_monotonic_nanoseconds() + MIN_PATIENCE + (2 * batch_time);
    *are_done = true;
    for (size_t i = workers->next_chunk; i < count && *are_done; i++) {
        while (workers->board->chunks[i] == CHUNK_PENDING) {
            if (hl_semaphore_wait_briefly(workers->progress)) {
                continue;
            }
            HL_TRY(hl_environment_poll(call->binding->environment, true, call->err));
            if (has_lost_worker(workers) || hl_monotonic_nanoseconds() > deadline) {
                break;
            }
        }
        *are_done = workers->board->chunks[i] == CHUNK_DONE;
    }
    return HL_OK;
}

/* Takes the next chunk, which starts at `first_row` of the call. Until a worker has finished it,
 * this process computes later ones. */
static HlStatus take_chunk(HlWorkers *workers, const HlCall *call, HlKernel kernel,
                           size_t first_row, Part *part) {
    Board *board = workers->board;
    Chunk wanted = chunk_at(board, workers->next_chunk);
    HlCall kept = *call;
    kept.arena = workers->batch_arena;
    bool is_done = false;
    for (Chunk chunk; board->chunks[wanted.index] == CHUNK_PENDING && claim_chunk(board, &chunk);) {
        Part own;
        if (compute_here(workers, kept, kernel, first_row + chunk.start - wanted.start, chunk.count,
                         &own) != HL_OK) {
            /* It is the statement's error unless an earlier row has one. */
            board->unclaimed = 0;
            HL_TRY(await_chunks(workers, call, chunk.index, &is_done));
            return is_done ? HL_FAILED : HL_OK;
        }
        board->results[chunk.index] = own.values;
        board->chunks[chunk.index] = own.count > 0 ? CHUNK_DONE : CHUNK_FAILED;
    }
    HL_TRY(await_chunks(workers, call, wanted.index + 1, &is_done));
    workers->next_chunk++;
    *part = is_done ? (Part){board->results[wanted.index], wanted.count} : (Part){0};
    return HL_OK;
}

/* A chunk at a time even before there are workers, so that they can start within a slow batch. */
static HlStatus take_part(HlWorkers *workers, HlCall *call, HlKernel kernel, size_t first_row,
                          Part *part) {
    *part = (Part){0};
    if (!workers->board && workers->batches_to_skip == 0 &&
        workers->total_time > TIME_BEFORE_FORK) {
        start(workers, call, kernel);
    }
    if (!workers->board) {
        size_t count = hl_min(chunk_rows(workers, workers->most_rows), call->row_count - first_row);
        return compute_here(workers, *call, kernel, first_row, count, part);
    }
    return is_mid_batch(workers) || post_batch(workers, call, first_row)
               ? take_chunk(workers, call, kernel, first_row, part)
               : HL_OK;
}

static HlStatus run_scalar(HlWorkers *workers, HlCall *call, HlKernel kernel, bool *is_done) {
    HlVector values = hl_vector_new(call->arena, call->result->type, call->row_count);
    Part part;
    for (size_t row = 0; row < call->row_count; row += part.count) {
        HL_TRY(take_part(workers, call, kernel, row, &part));
        if (part.count == 0) {
            return HL_OK;
        }
        HL_TRY(hl_vector_scatter(&values, hl_select_range(row, part.count, call->arena),
                                 &part.values, call->arena, call->err));
    }
    *call->result = values;
    *is_done = true;
    return HL_OK;
}

/* Hands over one chunk's rows as they are, so the workers go on while the statement uses them. */
static HlStatus run_table(HlWorkers *workers, HlCall *call, HlKernel kernel, bool *is_done) {
    Part part;
    HL_TRY(take_part(workers, call, kernel, 0, &part));
    *is_done = part.count > 0;
    if (*is_done) {
        HlVector *lists = call->result;
        for (size_t row = 0; row < hl_min(part.count + 1, call->row_count); row++) {
            bool has_rows = row < part.count && hl_bit_get(part.values.validity, row);
            lists->ranges[row] = has_rows ? part.values.ranges[row] : (HlRange){0};
        }
        lists->children = part.values.children;
        lists->child_length = part.values.child_length;
        call->rows_done = part.count;
    }
    return HL_OK;
}

/* A function that is too quick is left alone for a while, and then timed afresh. */
static void judge(HlWorkers *workers) {
    size_t row_time = (size_t)workers->total_time / workers->total_rows;
    if (row_time < MIN_ROW_TIME || row_time * workers->most_rows < MIN_BATCH_TIME) {
        workers->batches_to_skip = BATCHES_BETWEEN_TRIALS;
        workers->total_time = 0;
        workers->total_rows = 0;
    }
}

HlStatus hl_workers_try(HlWorkers *workers, HlCall *call, HlKernel kernel, bool *is_done) {
    *is_done = false;
    if (!is_mid_batch(workers) && (workers->batches_to_skip > 0 || call->row_count < MIN_ROWS)) {
        workers->batches_to_skip -= workers->batches_to_skip > 0;
        return HL_OK;
    }
    workers->most_rows = hl_max(workers->most_rows, call->row_count);
    bool is_table = call->binding->flags & HL_FUNCTION_TABLE;
    HL_TRY((is_table ? run_table : run_scalar)(workers, call, kernel, is_done));
    if (!*is_done) {
        stop_for_good(workers);
    } else if (!workers->board && workers->batches_to_skip == 0) {
        judge(workers);
    }
    return HL_OK;
}
