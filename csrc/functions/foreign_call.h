/* The engine's side of an HlUdfCall: the host functions, and vectors shown as flat columns. */
#pragma once

#include "functions/function.h"

typedef struct HlForeignCall {
    HlUdfCall call; /* First, so that the host functions can find the rest. */
    const HlEnvironment *environment;
    HlArena *arena;
    HlArena *lasting;
    HlBuffer buffer;
    HlError *err;
} HlForeignCall;

/* Before each callback. Empties the error's message. `lasting` is `arena`, until it is set. */
void hl_foreign_call_begin(HlForeignCall *foreign, HlArena *arena, HlError *err);
void hl_foreign_call_set_arguments(HlForeignCall *foreign, const HlVector *vectors, size_t count,
                                   size_t row_count);
/* A view of a flat vector, which must stay where it is. */
HlColumn hl_column_export(const HlVector *vector, HlArena *arena);
