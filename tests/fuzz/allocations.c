/* Runs each statement of a script with its first budgeted allocation failing, then its second, and
 * so on. Each run must be refused for want of memory, or else give what an undisturbed one does. */
#include <stdio.h>
#include <stdlib.h>

#include "session.h"

/* Later allocations are a loop's, and only a few of them are tried. */
enum { RUN_COUNT = 3, DENSE_COUNT = 256 };

static size_t countdown; /* The allocation that takes it to zero fails. */

static bool must_fail(HlError *err) {
    return countdown > 0 && --countdown == 0 &&
           hl_fail(err, HL_ERROR_MEMORY, "more memory than the test allows") != HL_OK;
}

/* The linker sends the engine's calls here. */
__typeof__(hl_arena_try_allocate) __real_hl_arena_try_allocate, __wrap_hl_arena_try_allocate;
__typeof__(hl_arena_try_resize) __real_hl_arena_try_resize, __wrap_hl_arena_try_resize;

void *__wrap_hl_arena_try_allocate(HlArena *arena, size_t size, HlError *err) {
    return must_fail(err) ? NULL : __real_hl_arena_try_allocate(arena, size, err);
}

void *__wrap_hl_arena_try_resize(HlArena *arena, void *data, size_t old_size, size_t size,
                                 HlError *err) {
    return hl_arena_budget(arena) && must_fail(err)
               ? NULL
               : __real_hl_arena_try_resize(arena, data, old_size, size, err);
}

static FuzzOutcome run_until_it_fits(HlConnection *connection, HlString sql) {
    for (size_t number = 1;; number += number < DENSE_COUNT ? 1 : number) {
        countdown = number;
        FuzzOutcome outcome = fuzz_run(connection, sql);
        bool is_reached = countdown == 0;
        countdown = 0;
        if (!is_reached || !outcome.has_failed || !outcome.lacks_memory) {
            return outcome;
        }
    }
}

static bool agree(FuzzOutcome left, FuzzOutcome right) {
    return left.has_failed == right.has_failed && (left.has_failed || left.digest == right.digest);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    HlConnection *connections[RUN_COUNT];
    for (size_t i = 0; i < RUN_COUNT; i++) {
        connections[i] = fuzz_connect(fuzz_tables);
    }
    HlString sql;
    for (size_t position = 0;
         hl_script_next((HlString){(const char *)data, size}, &position, &sql);) {
        /* Where the two undisturbed runs differ, the answer depends on chance or on the time. */
        FuzzOutcome before = fuzz_run(connections[0], sql);
        FuzzOutcome disturbed = run_until_it_fits(connections[1], sql);
        FuzzOutcome after = fuzz_run(connections[2], sql);
        if (agree(before, after) && !agree(before, disturbed)) {
            fprintf(stderr, "a failed allocation changed the outcome of: %.*s\n",
                    HL_STRING_ARGS(sql));
            abort();
        }
    }
    for (size_t i = 0; i < RUN_COUNT; i++) {
        hl_connection_close(connections[i]);
    }
    return 0;
}
