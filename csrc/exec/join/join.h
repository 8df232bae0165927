/* The hash join, for the files of this folder. The right input is hashed by the equalities among
 * the conditions; each left row is then paired with its candidates, and the other conditions are
 * tried on those pairs. With no keys, every row is a candidate. Side 0 is the left. */
#pragma once

#include "eval/evaluator.h"
#include "exec/spill.h"
#include "rows/hash_table.h"

/* Its key's record follows it, and then that of its kept columns, so that a match is mostly one
 * cache miss. The rows of a key are a ring in input order, and the last is the table's payload. */
typedef struct HlJoinRow {
    struct HlJoinRow *next;
    uint32_t key_size;
    atomic_bool is_matched;
} HlJoinRow;

HL_INLINE const char *hl_join_row_key(const HlJoinRow *row) { return (const char *)(row + 1); }

HL_INLINE const char *hl_join_row_record(const HlJoinRow *row) {
    return hl_join_row_key(row) + row->key_size;
}

/* The right rows that a left row has yet to be paired with. Both are null if it had none. */
typedef struct HlJoinCandidates {
    HlJoinRow *next;
    HlJoinRow *last;
} HlJoinCandidates;

typedef struct HlJoinKeys {
    HlBatch columns; /* Flat. */
    HlKeys hashed;
    uint64_t *can_match; /* Clear where a key has a NULL that equals nothing. */
} HlJoinKeys;

/* The rows of one batch of the right input. */
typedef struct HlJoinChunk {
    uint64_t position;
    HlHashEntry *entries; /* Each one's payload is its row. */
    size_t count;
    size_t size; /* Of the rows, in bytes. */
    uint64_t *can_match;
    HlVector *integer_keys; /* For each key. One of another layout has no type. */
} HlJoinChunk;

/* What stays the same when a join is split into partitions. */
typedef struct HlJoinDesign {
    const HlPlan *plan;
    HL_LIST(bool) is_null_safe; /* For each key. */
    const HlRecordLayout *key_layout;
    HlExpressionList residue; /* The conditions that are not keys. */
    const HlExpression *test; /* A mark's test, unless that is the key. */
    bool has_test_as_key;

    bool gives_pairs;
    bool gives_left_alone;  /* Some left rows, once all their candidates have been tried. */
    bool gives_right_alone; /* Some right rows, at the very end. */

    HlSymbolList kept[2]; /* Each side's columns in a pair. The left input starts with its own. */
    HlSymbolList pair_symbols; /* Both, then the mark. */
    const size_t *output_positions;
    const HlRecordLayout *row_layout; /* Of the kept right columns. */
    const char *null_record;
    const HlRecordLayout *spill_layouts[2]; /* The kept columns, then the keys. */

    /* Of the whole right input. */
    atomic_bool has_right_rows;
    atomic_bool has_null_key;
} HlJoinDesign;

typedef struct HlHashJoin {
    HlJoinDesign *design;
    HlSymbolList inputs[2];
    HlExpressionList keys[2];
    size_t depth; /* Of its partitions. */

    HL_LIST(HlJoinChunk) chunks; /* In input order. */
    size_t row_count;
    HlHashTable table;
    const struct HlJoinBands *bands; /* Optional. With them, a key's rows are no longer a ring. */
    HL_LIST(HlSpill *) spills[2];    /* Take the table's place if it does not fit in memory. */
    atomic_size_t finished_count;
} HlHashJoin;

/* The keys borrow from the batch and `scratch`. */
HlStatus hl_join_keys_evaluate(const HlJoinDesign *design, const HlEvaluatorList *evaluators,
                               const HlBatch *batch, HlArena *scratch, HlJoinKeys *keys,
                               HlError *err);

/* Runs the right input into chunks, or into spills. */
HlStatus hl_join_collect(HlHashJoin *join, const HlPipeline *right, HlError *err);
/* Puts the chunks' rows in the table. */
HlStatus hl_join_link(HlHashJoin *join, HlExecution *execution, HlError *err);
/* Has the scans below the left input drop the rows whose keys are in no chunk. */
void hl_join_filter_scans(const HlHashJoin *join, HlExecution *execution);

/* Each makes the left input's pipeline give the join's rows. */
void hl_join_probe(HlHashJoin *join, HlPipeline *left);
HlStatus hl_join_by_partitions(HlHashJoin *join, HlPipeline *left, HlError *err);

/* `rows` are a side's kept columns. */
HlStatus hl_join_spill_rows(const HlHashJoin *join, size_t side, HlSpill *spill,
                            const HlBatch *rows, const HlJoinKeys *keys, HlArena *scratch,
                            HlError *err);
