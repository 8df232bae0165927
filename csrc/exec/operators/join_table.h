/* The right input of a join, hashed by its keys. With no keys, every row is a candidate. */
#pragma once

#include "eval/evaluator.h"
#include "exec/pipeline.h"
#include "rows/hash_table.h"
#include "rows/record.h"

typedef struct HlJoinRow {
    struct HlJoinRow *next; /* With the same key, in input order. */
    const char *record;
    atomic_bool is_matched;
} HlJoinRow;

typedef struct HlJoinKeyBatch {
    HlKeys values;
    uint64_t *can_match; /* Clear where a key has a NULL that equals nothing. */
} HlJoinKeyBatch;

/* The rows of one input batch. */
typedef struct HlJoinChunk {
    uint64_t position;
    HlJoinRow *rows;
    HlJoinKeyBatch keys; /* Until the table is built. */
    size_t count;
} HlJoinChunk;

typedef struct HlJoinKeys {
    HlExpressionList sides[2];
    HL_LIST(bool) is_null_safe;
    const HlRecordLayout *layout;
} HlJoinKeys;

typedef struct HlJoinTable {
    /* The caller sets these. */
    const HlPlan *input;
    HlJoinKeys keys;
    HlSymbolList columns; /* Those to keep. */

    const HlRecordLayout *layout;
    const char *null_record;
    HL_LIST(HlJoinChunk) chunks; /* In input order. */
    HlHashTable hashed;
    bool has_null_key;
} HlJoinTable;

HlStatus hl_join_table_build(HlJoinTable *table, HlExecution *execution, HlError *err);
/* The result lasts as long as `arena`, unless that is `scratch`: then it borrows from the batch. */
HlStatus hl_join_keys_evaluate(const HlJoinKeys *keys, const HlEvaluatorList *evaluators,
                               const HlBatch *batch, HlArena *scratch, HlArena *arena,
                               HlJoinKeyBatch *result, HlError *err);
/* The first row with each key, or null. */
HlStatus hl_join_table_find(const HlJoinTable *table, const HlKeys *keys, HlArena *scratch,
                            HlJoinRow **firsts, HlError *err);
