/* Finding distinct integers 64 at a time. A grouping is keyed by the *block* of neighbours that an
 * integer is in, and keeps a bit for each of them that it has seen. Ids and dates lie close
 * together, so their table is a small part of what it would be. */
#pragma once

#include "exec/pipeline.h"

typedef struct HlIntegerSets {
    size_t position;           /* Of the integers among the input's columns. */
    HlSymbolList input;        /* Of the grouping: those columns, a block, and one bit of it. */
    HlSymbolList keys;         /* The last is the block. */
    HlAggregateCallList calls; /* One, which unites a block's bits. */
} HlIntegerSets;

/* For the distinct values of `columns`, which are among `input`. Null unless the last is held as an
 * integer. */
const HlIntegerSets *hl_integer_sets_new(HlExecution *execution, const HlSymbolList *input,
                                         const HlSymbolList *columns);
/* Makes an input batch one for the grouping. */
HlBatch hl_integer_sets_split(const HlIntegerSets *sets, const HlBatch *batch, HlArena *scratch);

/* Turns the grouping's result into the distinct rows. Keys that are in order stay so. */
extern const HlOperatorDef hl_integer_sets_operator;
