/* A window of which only `row_number() = 1` is wanted, the usual way to take each key's latest row.
 * It needs no sort: it is a GROUP BY whose one aggregate keeps the least row so far. */
#include "exec/grouping.h"
#include "exec/operators/operators.h"
#include "functions/pile.h"
#include "functions/window.h"
#include "rows/keyed_row.h"
#include "rows/record.h"

typedef struct {
    const HlWindow *window;
    HlSymbolList columns; /* Those that are kept of a row. */
    const HlRecordLayout *layout;
    size_t input_width;
    const size_t *output_positions; /* Among those columns; HL_NOT_FOUND for a row number. */
    const HlGroupFeed *feed;
    HlGrouping *grouping;
} FirstRows;

bool hl_window_wants_first_rows(const HlWindow *window) {
    bool only_numbers_rows = window->rank_limit == 1 && window->partition.count > 0;
    for (size_t i = 0; only_numbers_rows && i < window->calls.count; i++) {
        only_numbers_rows = window->calls.items[i].call.binding->function->window->ranking ==
                            HL_RANKING_ROW_NUMBER;
    }
    return only_numbers_rows;
}

/* ---- The aggregate. Its arguments are the order's keys, the row's position, then its columns ----
 */

typedef struct {
    HlPile row;    /* Its sort key, in whole words, and then its record. */
    uint64_t word; /* The key's first. */
    uint32_t key_size;
    uint32_t batch_row; /* While its record is yet to be added. */
} Least;

HL_INLINE bool precedes(uint64_t word, const char *key, size_t key_size, const Least *least) {
    return least->key_size == 0 || word < least->word ||
           (word == least->word && hl_key_compare(key, least->row.data, HL_WORD, key_size) < 0);
}

/* Stores the keys that beat their groups', and selects the rows that then hold the lead. */
static HlStatus take_keys(HlCall *call, const HlSortKeys *keys, HlSelection *leaders) {
    uint32_t *rows = hl_arena_allocate(call->arena, keys->count * sizeof *rows);
    size_t count = 0;
    for (uint32_t row = 0; row < keys->count; row++) {
        Least *least = call->groups[row];
        uint64_t word = hl_key_word(keys->starts[row], 0);
        size_t size = hl_round_up(hl_sort_key_size(keys, row), HL_WORD);
        if (precedes(word, keys->starts[row], size, least)) {
            *least = (Least){{least->row.data, 0, least->row.capacity}, word, (uint32_t)size, row};
            HL_TRY(hl_pile_append(&least->row, keys->starts[row], size, call));
            rows[count++] = row;
        }
    }
    *leaders = (HlSelection){rows, 0};
    for (size_t i = 0; i < count; i++) {
        rows[leaders->count] = rows[i];
        leaders->count += ((Least *)call->groups[rows[i]])->batch_row == rows[i];
    }
    return HL_OK;
}

static HlStatus add_rows(HlCall *call) {
    const FirstRows *first = call->binding->data;
    const HlSortKeyList *order = &first->window->order;
    HlBatch ordering = {(HlVector *)call->arguments, order->count + 1, call->row_count};
    HlSortKeys keys;
    HL_TRY(hl_sort_keys_new(&ordering, call->arena, &keys, call->err));
    for (size_t i = 0; i < ordering.column_count; i++) {
        hl_sort_keys_append(&keys, &ordering.columns[i],
                            i < order->count ? order->items[i].order : (HlOrder){0});
    }
    HlSelection leaders;
    HL_TRY(take_keys(call, &keys, &leaders));

    const char *records[HL_BATCH_ROWS];
    HlBatch rows =
        hl_batch_slice(&(HlBatch){ordering.columns + ordering.column_count, first->columns.count},
                       leaders, call->arena);
    HL_TRY(hl_records_encode(first->layout, rows.columns, rows.row_count, call->arena, records,
                             call->err));
    for (size_t i = 0; i < leaders.count; i++) {
        Least *least = call->groups[leaders.rows[i]];
        HL_TRY(hl_pile_append(&least->row, records[i], hl_record_size(records[i]), call));
    }
    return HL_OK;
}

static HlStatus merge_rows(HlCall *call) {
    for (size_t i = 0; i < call->row_count; i++) {
        const Least *other = call->others[i];
        if (precedes(other->word, other->row.data, other->key_size, call->groups[i])) {
            *(Least *)call->groups[i] = *other;
        }
    }
    return HL_OK;
}

static HlStatus give_records(HlCall *call) {
    for (size_t i = 0; i < call->row_count; i++) {
        const Least *least = call->groups[i];
        call->result->strings[i] =
            hl_string_skip((HlString){least->row.data, least->row.size}, least->key_size);
    }
    return HL_OK;
}

static HlAggregateCall new_call(HlExecution *execution, const FirstRows *first,
                                const HlSymbol *position) {
    static const HlAggregateDef least = {sizeof(Least), add_rows, merge_rows, give_records};
    static const HlFunction function = {.aggregate = &least};
    HlArena *arena = execution->arena;
    HlBinding binding = {.function = &function,
                         .environment = execution->environment,
                         .result_type = hl_type(HL_BINARY),
                         .flags = HL_FUNCTION_SEES_NULLS,
                         .aggregate = &least,
                         .data = first};
    HlSymbolList ordering = {0};
    for (size_t i = 0; i < first->window->order.count; i++) {
        HL_APPEND(arena, &ordering, first->window->order.items[i].symbol);
    }
    HL_APPEND(arena, &ordering, position);
    return (HlAggregateCall){.binding = hl_arena_copy(arena, &binding, sizeof binding),
                             .arguments = hl_symbols_join(arena, &ordering, &first->columns)};
}

/* ---- Feeding it ---- */

typedef struct {
    const FirstRows *first;
    const HlTask *task;
} Sink;

static HlStatus sink_open(void *shared, HlTask *task, void *state, HlError *) {
    *(Sink *)state = (Sink){shared, task};
    return HL_OK;
}

static HlStatus sink_consume(void *state, const HlBatch *batch, uint64_t position, HlArena *scratch,
                             HlError *err) {
    const Sink *sink = state;
    size_t width = sink->first->input_width;
    HlBatch numbered = hl_batch_new(scratch, width + 1, batch->row_count);
    memcpy(numbered.columns, batch->columns, width * sizeof *batch->columns);
    numbered.columns[width] = hl_vector_new(scratch, hl_type(HL_BIGINT), batch->row_count);
    for (size_t i = 0; i < batch->row_count; i++) {
        numbered.columns[width].integers[i] = (int64_t)(position + i);
    }
    return hl_group_feed_add(sink->first->feed, sink->task, &numbered,
                             hl_select_all(batch->row_count), scratch, err);
}

static HlStatus first_rows_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    static const HlSinkDef sink = {sizeof(Sink), sink_open, sink_consume, NULL};
    HlExecution *execution = pipeline->execution;
    HlArena *arena = execution->arena;
    const HlPlan *plan = self->plan;
    HlSymbolList input = hl_symbols_join(arena, &hl_plan_input(plan)->output, NULL);
    FirstRows *first = self->shared;
    *first = (FirstRows){.window = &plan->window, .input_width = input.count};
    size_t *positions = HL_NEW_ARRAY(arena, size_t, plan->output.count);
    for (size_t i = 0; i < plan->output.count; i++) {
        bool is_kept = hl_symbols_find(&input, plan->output.items[i]) != HL_NOT_FOUND;
        positions[i] = is_kept ? first->columns.count : HL_NOT_FOUND;
        if (is_kept) {
            HL_APPEND(arena, &first->columns, plan->output.items[i]);
        }
    }
    first->output_positions = positions;
    first->layout = hl_record_layout_new(arena, hl_symbols_types(arena, &first->columns), false);

    HlSymbol *position = HL_NEW(arena, HlSymbol);
    position->type = hl_type(HL_BIGINT);
    HL_APPEND(arena, &input, position);
    HlAggregateCallList calls = {0};
    HL_APPEND(arena, &calls, new_call(execution, first, position));
    first->grouping = hl_grouping_new(execution, plan->window.partition, calls, 1);
    hl_grouping_put_nulls_first(first->grouping);
    first->feed = hl_grouping_feed(first->grouping, &input, (bool[]){true}, NULL);

    HlPipeline rows;
    HlStateList states;
    HL_TRY(hl_pipeline_build(execution, hl_plan_input(plan), &rows, err));
    HL_TRY(hl_pipeline_drain(&rows, &sink, first, &states, err));
    return hl_grouping_finish(first->grouping, pipeline, err);
}

/* ---- Reading it ---- */

typedef struct {
    const FirstRows *first;
    const HlSymbolList *output;
    HlGroupReader *groups;
} Reader;

static HlStatus first_rows_open(const HlOperator *self, HlTask *task, void *state, HlError *) {
    const FirstRows *first = self->shared;
    *(Reader *)state =
        (Reader){first, &self->plan->output, hl_group_reader_new(first->grouping, task)};
    return HL_OK;
}

static HlStatus first_rows_process(void *state, HlStep *step, HlError *err) {
    const Reader *reader = state;
    const FirstRows *first = reader->first;
    HL_TRY(hl_group_reader_step(reader->groups, step, err));
    size_t count = step->output.row_count;
    if (count == 0) {
        return HL_OK;
    }
    const char *records[HL_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        records[i] = step->output.columns[first->window->partition.count].strings[i].data;
    }
    HlBatch kept = hl_batch_new(step->scratch, first->columns.count, count);
    HL_TRY(hl_records_decode(first->layout, records, count, step->scratch, kept.columns, err));
    HlVector one = hl_vector_new(step->scratch, hl_type(HL_INT), 1);
    one.integers[0] = 1;
    one.encoding = HL_CONSTANT;
    step->output = hl_batch_new(step->scratch, reader->output->count, count);
    for (size_t i = 0; i < reader->output->count; i++) {
        size_t position = first->output_positions[i];
        step->output.columns[i] = position == HL_NOT_FOUND ? one : kept.columns[position];
    }
    return HL_OK;
}

const HlOperatorDef hl_first_rows_operator = {
    .shared_size = sizeof(FirstRows),
    .state_size = sizeof(Reader),
    .prepare = first_rows_prepare,
    .open = first_rows_open,
    .process = first_rows_process,
};
