/* Lets a kernel whose rows can each take long be stopped in the middle of one. */
#pragma once

#include "functions/function.h"

typedef struct HlPacer {
    const HlEnvironment *environment; /* Set this; the rest starts as zeros. */
    size_t steps;
} HlPacer;

enum { HL_STEPS_BETWEEN_POLLS = 1 << 14 };

/* Counts work, a byte examined being about one step. Fails if the statement has been cancelled. */
HL_INLINE HlStatus hl_pace(HlPacer *pacer, size_t steps, HlError *err) {
    pacer->steps += steps;
    if (HL_UNLIKELY(pacer->steps >= HL_STEPS_BETWEEN_POLLS)) {
        pacer->steps = 0;
        return hl_environment_poll(pacer->environment, false, err);
    }
    return HL_OK;
}

/* Its count starts afresh, so it is for one row: less than a poll's worth in each is harmless. */
HL_INLINE HlPacer hl_call_pacer(const HlCall *call) {
    return (HlPacer){call->binding->environment};
}
