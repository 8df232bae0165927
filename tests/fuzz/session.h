/* What the fuzz targets share: a connection that can reach nothing outside its own folder. */
#pragma once

#include "base/buffer.h"
#include "base/string.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct FuzzOutcome {
    bool has_failed;
    bool lacks_memory;
    bool has_rows;
    uint64_t digest; /* Of every value's text, in order. */
} FuzzOutcome;

/* A script that makes the tables of tools/oracle/queries.txt. */
extern const char fuzz_tables[];

/* Runs `setup`, a script, which must succeed. */
HlConnection *fuzz_connect(const char *setup);
/* Runs a statement and prints all its values. One that takes too long is cancelled. */
FuzzOutcome fuzz_run(HlConnection *connection, HlString sql);
/* The input's first line names a function, and its other lines stand for $1, $2 and $3 in each of
 * the `calls` of that function. Gives what LLVMFuzzerTestOneInput should. */
int fuzz_call(const char *const *calls, HlString input);
