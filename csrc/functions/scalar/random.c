/* Functions that give another value each time. */
#include "base/random.h"

#include "functions/row.h"

typedef struct {
    HlRandom random;
    bool is_seeded;
} Sequence;

/* As in UDFRand, only the first row's seed counts, and NULL is 0. */
static HlStatus rand_batch(HlCall *call) {
    Sequence *sequence = call->state;
    if (!sequence->is_seeded && call->argument_count == 0) {
        HL_TRY(hl_random_bytes(&sequence->random, sizeof sequence->random, call->err));
    } else if (!sequence->is_seeded) {
        HlCell seed = {&call->arguments[0], 0};
        sequence->random = hl_random_seeded(hl_cell_is_null(seed) ? 0 : hl_cell_integer(seed));
    }
    sequence->is_seeded = true;
    for (size_t i = 0; i < call->row_count; i++) {
        call->result->doubles[i] = hl_random_double(&sequence->random);
    }
    return HL_OK;
}

const HlFunction hl_random_functions[] = {
    {
        .signature = "rand() -> double",
        .flags = HL_FUNCTION_VOLATILE,
        .run = rand_batch,
        .state_size = sizeof(Sequence),
        .summary = "A random number from 0 up to 1. With a seed, the rows get Java's sequence.",
        .example = {"rand(42)", "0.7275636800328681"},
    },
    {
        .signature = "rand(seed bigint) -> double",
        .flags = HL_FUNCTION_VOLATILE | HL_FUNCTION_SEES_NULLS | HL_FUNCTION_CALLING_THREAD,
        .run = rand_batch,
        .state_size = sizeof(Sequence),
    },
    {0},
};
