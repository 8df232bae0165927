/* Every kind of join. The right input is hashed by the equalities among the conditions; each left
 * row is then paired with its candidates, and the other conditions are tried on those pairs. */
#include "exec/operators/join_table.h"
#include "exec/operators/operators.h"

/* What is known of a left row so far. The greater outcome wins, as in an OR. */
enum { UNMATCHED, UNKNOWN, MATCHED };

typedef struct {
    const HlPlan *plan;
    HlJoinTable table;
    HlExpressionList residue; /* The conditions that are not keys. */
    const HlExpression *test; /* A mark's test, unless that is the key. */
    bool has_test_as_key;
    bool gives_pairs;
    bool gives_left_alone;     /* Some left rows, once all their candidates have been tried. */
    bool gives_right_alone;    /* Some right rows, at the very end. */
    HlSymbolList pair_symbols; /* The left input's, the table's, then the mark. */
    const size_t *output_positions;
    atomic_size_t finished_count;
} Join;

typedef struct {
    Join *join;
    HlTask *task;
    size_t batch_rows;
    HlEvaluatorList keys;
    HlEvaluatorList residue;
    HlEvaluator *test;
    /* For each row of the input batch. */
    HlJoinRow **candidates;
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

/* ---- Preparing ---- */

static bool add_key(HlArena *arena, Join *join, const HlExpression *condition) {
    HlJoinKeys *keys = &join->table.keys;
    const HlExpression *operands[2];
    if (!hl_expression_equates(condition, &join->plan->inputs.items[0]->output,
                               &join->table.input->output, operands)) {
        return false;
    }
    HL_APPEND(arena, &keys->sides[0], operands[0]);
    HL_APPEND(arena, &keys->sides[1], operands[1]);
    HL_APPEND(arena, &keys->is_null_safe, condition->binding->flags & HL_FUNCTION_SEES_NULLS);
    return true;
}

/* A key is computed for every row, so a pinned one must have no condition before it. */
static void choose_keys(HlArena *arena, Join *join) {
    const HlJoin *node = &join->plan->join;
    for (size_t i = 0; i < node->conditions.count; i++) {
        const HlExpression *condition = node->conditions.items[i];
        if ((i > 0 && hl_expression_is_pinned(condition)) || !add_key(arena, join, condition)) {
            HL_APPEND(arena, &join->residue, condition);
        }
    }
    join->has_test_as_key = node->test && node->conditions.count == 0 &&
                            add_key(arena, join, node->test);
    join->test = join->has_test_as_key ? NULL : node->test;
    HlTypeList types = {0};
    for (size_t i = 0; i < join->table.keys.sides[0].count; i++) {
        HL_APPEND(arena, &types, join->table.keys.sides[0].items[i]->type);
    }
    join->table.keys.layout = hl_record_layout_new(arena, types, true);
}

static void choose_columns(HlArena *arena, Join *join) {
    const HlPlan *plan = join->plan;
    const HlSymbolList *right = &join->table.input->output;
    HlSymbolList read = hl_symbols_join(arena, &plan->output, NULL);
    for (size_t i = 0; i < join->residue.count; i++) {
        hl_expression_collect_symbols(arena, join->residue.items[i], &read);
    }
    if (join->test) {
        hl_expression_collect_symbols(arena, join->test, &read);
    }
    for (size_t i = 0; i < right->count; i++) {
        if (hl_symbols_find(&read, right->items[i]) != HL_NOT_FOUND) {
            HL_APPEND(arena, &join->table.columns, right->items[i]);
        }
    }
    join->pair_symbols =
        hl_symbols_join(arena, &plan->inputs.items[0]->output, &join->table.columns);
    HL_APPEND(arena, &join->pair_symbols, plan->join.mark);
    join->output_positions = hl_symbols_positions(arena, &plan->output, &join->pair_symbols);
}

static HlStatus join_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    HlExecution *execution = pipeline->execution;
    const HlPlan *plan = self->plan;
    HlJoinKind kind = plan->join.kind;
    Join *join = self->shared;
    *join =
        (Join){.plan = plan,
               .table = {.input = plan->inputs.items[1]},
               .gives_pairs = hl_join_gives_columns(kind, 0) && hl_join_gives_columns(kind, 1),
               .gives_left_alone = hl_join_keeps_unmatched(kind, 0) || kind == HL_JOIN_SEMI,
               .gives_right_alone = hl_join_keeps_unmatched(kind, 1) || kind == HL_JOIN_RIGHT_SEMI};
    choose_keys(execution->arena, join);
    choose_columns(execution->arena, join);
    HL_TRY(hl_join_table_build(&join->table, execution, err));
    HL_TRY(hl_pipeline_build(execution, plan->inputs.items[0], pipeline, err));
    if (join->table.chunks.count == 0 && !hl_join_keeps_unmatched(kind, 0)) {
        pipeline->morsel_count = 0;
    }
    hl_pipeline_accommodate(pipeline, hl_plan_flags(plan));
    return HL_OK;
}

static HlStatus join_open(const HlOperator *self, HlTask *task, void *state, HlError *err) {
    Join *join = self->shared;
    Prober *prober = state;
    *prober =
        (Prober){.join = join,
                 .task = task,
                 .batch_rows = task->execution->environment->options.batch_rows,
                 .candidates = hl_arena_allocate(task->arena, HL_BATCH_ROWS * sizeof(HlJoinRow *)),
                 .outcomes = hl_arena_allocate(task->arena, HL_BATCH_ROWS)};
    if (join->test) {
        HL_TRY(hl_evaluator_new(task->arena, join->test, &join->pair_symbols, &prober->test, err));
    }
    HL_TRY(
        hl_evaluators_new(task->arena, &join->residue, &join->pair_symbols, &prober->residue, err));
    return hl_evaluators_new(task->arena, &join->table.keys.sides[0],
                             &self->plan->inputs.items[0]->output, &prober->keys, err);
}

/* ---- Probing ---- */

static HlStatus find_candidates(Prober *prober, const HlBatch *input, HlArena *scratch,
                                HlError *err) {
    const Join *join = prober->join;
    const HlJoinTable *table = &join->table;
    HlJoinKeyBatch keys;
    HL_TRY(hl_join_keys_evaluate(&table->keys, &prober->keys, input, scratch, scratch, &keys, err));
    HL_TRY(hl_join_table_find(table, &keys.values, scratch, prober->candidates, err));
    memset(prober->outcomes, UNMATCHED, input->row_count);
    /* This is what makes NOT IN unknown where either side has a NULL. */
    for (size_t i = 0; join->has_test_as_key && table->chunks.count > 0 && i < input->row_count;
         i++) {
        prober->outcomes[i] = !hl_bit_get(keys.can_match, i) || table->has_null_key ? UNKNOWN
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
    const Join *join = prober->join;
    bool all_match = join->residue.count == 0 && !join->test;
    bool asks_of_left = !join->gives_pairs && join->gives_left_alone;
    bool asks_of_right = !join->gives_pairs && join->gives_right_alone;
    size_t capacity = prober->batch_rows;
    Pairs pairs = new_pairs(scratch, capacity);
    size_t row = prober->next_row;
    for (; row < row_count; row++) {
        HlJoinRow *right = prober->candidates[row];
        if (all_match && right && join->plan->join.kind != HL_JOIN_SINGLE) {
            prober->outcomes[row] = MATCHED;
        }
        if ((asks_of_left && prober->outcomes[row] == MATCHED) ||
            (asks_of_right && all_match && right && right->is_matched)) {
            right = NULL;
        }
        for (; right && pairs.count < capacity; right = right->next) {
            add_pair(&pairs, row, right);
        }
        bool may_stand_alone = join->gives_left_alone &&
                               (asks_of_left || prober->outcomes[row] != MATCHED);
        if (right || (may_stand_alone && pairs.count == capacity)) {
            prober->candidates[row] = right;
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
static HlStatus pair_columns(const Join *join, const HlBatch *input, Pairs pairs, HlArena *scratch,
                             HlBatch *batch, HlError *err) {
    size_t left_count = join->plan->inputs.items[0]->output.count;
    *batch = hl_batch_new(scratch, join->pair_symbols.count, pairs.count);
    for (size_t i = 0; i < left_count; i++) {
        batch->columns[i] = input ? hl_vector_slice(&input->columns[i],
                                                    (HlSelection){pairs.left, pairs.count}, scratch)
                                  : hl_vector_null(scratch, join->pair_symbols.items[i]->type);
    }
    if (join->table.columns.count == 0) {
        return HL_OK;
    }
    const char *records[HL_BATCH_ROWS];
    for (size_t i = 0; i < pairs.count; i++) {
        records[i] = pairs.right[i] ? pairs.right[i]->record : join->table.null_record;
        __builtin_prefetch(records[i]);
    }
    return hl_records_decode(join->table.layout, records, pairs.count, scratch,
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
    const Join *join = prober->join;
    HlJoinKind kind = join->plan->join.kind;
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
            if (join->gives_right_alone && !pairs.right[i]->is_matched) {
                atomic_store_explicit(&pairs.right[i]->is_matched, true, memory_order_relaxed);
            }
            count += join->gives_pairs;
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

static HlStatus join_process(void *state, HlStep *step, HlError *err) {
    Prober *prober = state;
    const Join *join = prober->join;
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
    HL_TRY(pair_columns(join, step->input, pairs, step->scratch, &batch, err));
    if (join->residue.count > 0 ||
        (join->plan->join.kind != HL_JOIN_INNER && join->plan->join.kind != HL_JOIN_LEFT)) {
        uint8_t outcomes[HL_BATCH_ROWS];
        HL_TRY(try_pairs(prober, &batch, pairs, step->scratch, outcomes, err));
        HL_TRY(settle(prober, pairs, outcomes, step->scratch, &given, err));
    }
    if (join->plan->join.mark) {
        batch.columns[batch.column_count - 1] = marks_of(prober, pairs, step->scratch);
    }
    step->output = hl_batch_pick(&batch, join->output_positions, join->plan->output.count, given,
                                 step->scratch);
    return HL_OK;
}

/* The last task to finish knows which right rows were matched. */
static HlStatus join_finish(void *state, HlStep *step, HlError *err) {
    Prober *prober = state;
    Join *join = prober->join;
    if (!join->gives_right_alone || join->table.chunks.count == 0 ||
        (!step->is_resumed && ++join->finished_count < prober->task->count)) {
        return HL_OK;
    }
    const HlJoinChunk *chunk = &join->table.chunks.items[prober->next_chunk++];
    step->has_more = prober->next_chunk < join->table.chunks.count;
    Pairs pairs = new_pairs(step->scratch, chunk->count);
    for (size_t i = 0; i < chunk->count; i++) {
        if (chunk->rows[i].is_matched == (join->plan->join.kind == HL_JOIN_RIGHT_SEMI)) {
            add_pair(&pairs, 0, &chunk->rows[i]);
        }
    }
    HlBatch batch;
    HL_TRY(pair_columns(join, NULL, pairs, step->scratch, &batch, err));
    step->output = hl_batch_pick(&batch, join->output_positions, join->plan->output.count,
                                 hl_select_all(pairs.count), step->scratch);
    return HL_OK;
}

const HlOperatorDef hl_join_operator = {
    .shared_size = sizeof(Join),
    .state_size = sizeof(Prober),
    .prepare = join_prepare,
    .open = join_open,
    .process = join_process,
    .finish = join_finish,
};
