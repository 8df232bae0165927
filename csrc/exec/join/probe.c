/* Streams the left input past the table. */
#include "exec/join/bands.h"

/* What is known of a left row so far. The greater outcome wins, as in an OR. */
enum { UNMATCHED, UNKNOWN, MATCHED };

typedef struct {
    HlHashJoin *join;
    const HlJoinDesign *design;
    HlTask *task;
    size_t batch_rows;
    HlEvaluatorList keys;
    HlEvaluatorList residue;
    HlEvaluator *test;
    HlBandFinder *band_finder;
    /* For each row of the input batch. */
    HlJoinCandidates *candidates;
    uint8_t *outcomes;
    size_t next_row;
    size_t next_chunk;
} Prober;

/* A pair with no right row stands for its left row alone. */
typedef struct {
    uint32_t *left;
    HlJoinRow **right;
    size_t count;
} Pairs;

static HlStatus probe_open(const HlOperator *self, HlTask *task, void *state, HlError *err) {
    HlHashJoin *join = self->shared;
    const HlJoinDesign *design = join->design;
    Prober *prober = state;
    *prober = (Prober){
        .join = join,
        .design = design,
        .task = task,
        .batch_rows = task->execution->environment->options.batch_rows,
        .candidates = hl_arena_allocate(task->arena, HL_BATCH_ROWS * sizeof(HlJoinCandidates)),
        .outcomes = hl_arena_allocate(task->arena, HL_BATCH_ROWS)};
    if (join->bands) {
        HL_TRY(hl_band_finder_new(join, task->arena, &prober->band_finder, err));
    }
    if (design->test) {
        HL_TRY(
            hl_evaluator_new(task->arena, design->test, &design->pair_symbols, &prober->test, err));
    }
    HL_TRY(hl_evaluators_new(task->arena, &design->residue, &design->pair_symbols, &prober->residue,
                             err));
    return hl_evaluators_new(task->arena, &join->keys[0], &join->inputs[0], &prober->keys, err);
}

static HlStatus find_candidates(Prober *prober, const HlBatch *input, HlArena *scratch,
                                HlError *err) {
    const HlJoinDesign *design = prober->design;
    HlJoinKeys keys;
    void *payloads[HL_BATCH_ROWS];
    HL_TRY(hl_join_keys_evaluate(design, &prober->keys, input, scratch, &keys, err));
    HL_TRY(hl_hash_table_find(&prober->join->table, &keys.hashed, scratch, payloads, err));
    for (size_t i = 0; i < input->row_count; i++) {
        HlJoinRow *last = payloads[i];
        prober->candidates[i] = (HlJoinCandidates){last ? last->next : NULL, last};
    }
    if (prober->band_finder) {
        HL_TRY(hl_band_finder_narrow(prober->band_finder, input, scratch, prober->candidates, err));
    }
    memset(prober->outcomes, UNMATCHED, input->row_count);
    /* This is what makes NOT IN unknown where either side has a NULL. */
    for (size_t i = 0; design->has_test_as_key && design->has_right_rows && i < input->row_count;
         i++) {
        prober->outcomes[i] = !hl_bit_get(keys.can_match, i) || design->has_null_key ? UNKNOWN
                                                                                     : UNMATCHED;
    }
    prober->next_row = 0;
    return HL_OK;
}

static Pairs new_pairs(HlArena *scratch, size_t capacity) {
    return (Pairs){.left = hl_arena_allocate(scratch, capacity * sizeof(uint32_t)),
                   .right = hl_arena_allocate(scratch, capacity * sizeof(HlJoinRow *))};
}

HL_INLINE void add_pair(Pairs *pairs, size_t left, HlJoinRow *right) {
    pairs->left[pairs->count] = (uint32_t)left;
    pairs->right[pairs->count++] = right;
}

/* Pairs the next rows with their candidates, leaving out the pairs that could change nothing. */
static Pairs next_pairs(Prober *prober, size_t row_count, HlArena *scratch) {
    const HlJoinDesign *design = prober->design;
    bool all_match = design->residue.count == 0 && !design->test;
    bool asks_of_left = !design->gives_pairs && design->gives_left_alone;
    bool asks_of_right = !design->gives_pairs && design->gives_right_alone;
    size_t capacity = prober->batch_rows;
    Pairs pairs = new_pairs(scratch, capacity);
    size_t row = prober->next_row;
    for (; row < row_count; row++) {
        HlJoinRow *right = prober->candidates[row].next;
        const HlJoinRow *last = prober->candidates[row].last;
        if (all_match && right && design->plan->join.kind != HL_JOIN_SINGLE) {
            prober->outcomes[row] = MATCHED;
        }
        if ((asks_of_left && prober->outcomes[row] == MATCHED) ||
            (asks_of_right && all_match && right && right->is_matched)) {
            right = NULL;
        }
        for (; right && pairs.count < capacity; right = right == last ? NULL : right->next) {
            add_pair(&pairs, row, right);
        }
        bool may_stand_alone = design->gives_left_alone &&
                               (asks_of_left || prober->outcomes[row] != MATCHED);
        if (right || (may_stand_alone && pairs.count == capacity)) {
            prober->candidates[row].next = right;
            break;
        }
        if (may_stand_alone) {
            add_pair(&pairs, row, NULL);
        }
    }
    prober->next_row = row;
    return pairs;
}

/* The columns of `pair_symbols`, short of the mark. With no input, the left ones are NULL. */
static HlStatus pair_columns(const HlJoinDesign *design, const HlBatch *input, Pairs pairs,
                             HlArena *scratch, HlBatch *batch, HlError *err) {
    size_t left_count = design->kept[0].count;
    *batch = hl_batch_new(scratch, design->pair_symbols.count, pairs.count);
    for (size_t i = 0; i < left_count; i++) {
        batch->columns[i] = input ? hl_vector_slice(&input->columns[i],
                                                    (HlSelection){pairs.left, pairs.count}, scratch)
                                  : hl_vector_null(scratch, design->pair_symbols.items[i]->type);
    }
    if (design->kept[1].count == 0) {
        return HL_OK;
    }
    const char *records[HL_BATCH_ROWS];
    for (size_t i = 0; i < pairs.count; i++) {
        records[i] = pairs.right[i] ? hl_join_row_record(pairs.right[i]) : design->null_record;
        __builtin_prefetch(records[i]);
    }
    return hl_records_decode(design->row_layout, records, pairs.count, scratch,
                             batch->columns + left_count, err);
}

/* Gives each pair's own outcome. */
static HlStatus try_pairs(const Prober *prober, const HlBatch *batch, Pairs pairs, HlArena *scratch,
                          uint8_t *outcomes, HlError *err) {
    uint32_t *real = hl_arena_allocate(scratch, pairs.count * sizeof *real);
    HlSelection kept = {real, 0};
    for (size_t i = 0; i < pairs.count; i++) {
        real[kept.count] = (uint32_t)i;
        kept.count += pairs.right[i] != NULL;
    }
    HL_TRY(hl_evaluate_conditions(&prober->residue, batch, &kept, scratch, err));
    HlVector answers = {0};
    if (prober->test) {
        HL_TRY(hl_evaluate(prober->test, batch, kept, scratch, &answers, err));
    }
    memset(outcomes, UNMATCHED, pairs.count);
    for (size_t i = 0; i < kept.count; i++) {
        uint8_t outcome = MATCHED;
        if (prober->test) {
            HlCell answer = hl_vector_cell(&answers, i);
            outcome = hl_cell_is_null(answer) ? UNKNOWN
                                              : (hl_cell_boolean(answer) ? MATCHED : UNMATCHED);
        }
        outcomes[kept.rows[i]] = outcome;
    }
    return HL_OK;
}

/* Records what the pairs say of their rows, and selects those that the join gives. */
static HlStatus settle(Prober *prober, Pairs pairs, const uint8_t *outcomes, HlArena *scratch,
                       HlSelection *given, HlError *err) {
    const HlJoinDesign *design = prober->design;
    HlJoinKind kind = design->plan->join.kind;
    uint32_t *rows = hl_arena_allocate(scratch, pairs.count * sizeof *rows);
    size_t count = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        uint8_t *known = &prober->outcomes[pairs.left[i]];
        rows[count] = (uint32_t)i;
        if (!pairs.right[i]) {
            count += kind == HL_JOIN_MARK || (*known == MATCHED) == (kind == HL_JOIN_SEMI);
            continue;
        }
        if (outcomes[i] == MATCHED) {
            if (kind == HL_JOIN_SINGLE && *known == MATCHED) {
                return hl_fail(err, HL_ERROR_RUNTIME,
                               "Scalar subquery expression returns more than one row");
            }
            if (design->gives_right_alone && !pairs.right[i]->is_matched) {
                atomic_store_explicit(&pairs.right[i]->is_matched, true, memory_order_relaxed);
            }
            count += design->gives_pairs;
        }
        *known = (uint8_t)hl_max(*known, outcomes[i]);
    }
    *given = (HlSelection){count < pairs.count ? rows : NULL, count};
    return HL_OK;
}

static HlVector marks_of(const Prober *prober, Pairs pairs, HlArena *scratch) {
    HlVector marks = hl_vector_new(scratch, hl_type(HL_BOOLEAN), pairs.count);
    for (size_t i = 0; i < pairs.count; i++) {
        marks.booleans[i] = prober->outcomes[pairs.left[i]] == MATCHED;
        hl_bit_assign(marks.validity, i, prober->outcomes[pairs.left[i]] != UNKNOWN);
    }
    return marks;
}

static HlStatus probe_process(void *state, HlStep *step, HlError *err) {
    Prober *prober = state;
    const HlJoinDesign *design = prober->design;
    if (!step->is_resumed) {
        HL_TRY(find_candidates(prober, step->input, step->scratch, err));
    }
    Pairs pairs = next_pairs(prober, step->input->row_count, step->scratch);
    step->has_more = prober->next_row < step->input->row_count;
    if (pairs.count == 0) {
        return HL_OK;
    }
    HlBatch batch;
    HlSelection given = hl_select_all(pairs.count);
    HL_TRY(pair_columns(design, step->input, pairs, step->scratch, &batch, err));
    if (design->plan->join.kind == HL_JOIN_INNER) {
        HL_TRY(hl_evaluate_conditions(&prober->residue, &batch, &given, step->scratch, err));
    } else if (design->residue.count > 0 || design->plan->join.kind != HL_JOIN_LEFT) {
        uint8_t outcomes[HL_BATCH_ROWS];
        HL_TRY(try_pairs(prober, &batch, pairs, step->scratch, outcomes, err));
        HL_TRY(settle(prober, pairs, outcomes, step->scratch, &given, err));
    }
    if (design->plan->join.mark) {
        batch.columns[batch.column_count - 1] = marks_of(prober, pairs, step->scratch);
    }
    step->output = hl_batch_pick(&batch, design->output_positions, design->plan->output.count,
                                 given, step->scratch);
    return HL_OK;
}

/* The last task to finish knows which right rows were matched. */
static HlStatus probe_finish(void *state, HlStep *step, HlError *err) {
    Prober *prober = state;
    const HlJoinDesign *design = prober->design;
    if (!design->gives_right_alone || prober->join->chunks.count == 0 ||
        (!step->is_resumed && ++prober->join->finished_count < prober->task->count)) {
        return HL_OK;
    }
    const HlJoinChunk *chunk = &prober->join->chunks.items[prober->next_chunk++];
    step->has_more = prober->next_chunk < prober->join->chunks.count;
    Pairs pairs = new_pairs(step->scratch, chunk->count);
    for (size_t i = 0; i < chunk->count; i++) {
        HlJoinRow *row = chunk->entries[i].payload;
        if (row->is_matched == (design->plan->join.kind == HL_JOIN_RIGHT_SEMI)) {
            add_pair(&pairs, 0, row);
        }
    }
    HlBatch batch;
    HL_TRY(pair_columns(design, NULL, pairs, step->scratch, &batch, err));
    step->output = hl_batch_pick(&batch, design->output_positions, design->plan->output.count,
                                 hl_select_all(pairs.count), step->scratch);
    return HL_OK;
}

void hl_join_probe(HlHashJoin *join, HlPipeline *left) {
    static const HlOperatorDef probe = {.state_size = sizeof(Prober),
                                        .open = probe_open,
                                        .process = probe_process,
                                        .finish = probe_finish};
    const HlPlan *plan = join->design->plan;
    if (join->chunks.count == 0 && !hl_join_keeps_unmatched(plan->join.kind, 0)) {
        left->morsel_count = 0;
    }
    hl_pipeline_accommodate(left, hl_plan_flags(plan));
    HL_APPEND(left->execution->arena, &left->operators, {&probe, plan, join});
}
