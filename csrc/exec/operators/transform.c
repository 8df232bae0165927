/* Pipes rows through a script. Every thread encodes the input; one script sees all of it in order,
 * as a single reducer would; and its output is the source of the next pipeline. */
#include "exec/operators/operators.h"
#include "exec/script_surroundings.h"
#include "formats/script_rows.h"

typedef struct {
    HlExecution *execution;
    const HlPlan *plan;
    HlScriptRows input;
    HlScriptRows output;
    HlBinding encoder;
    HlCursor *text; /* A row for each batch of the input, which holds all of its lines. */
    HlBatch pieces;
    size_t next_piece;

    HlByteSource source;
    void *reader;
    const size_t *positions; /* Of the plan's output, among the script's columns. */
} Transform;

/* ---- The input ---- */

typedef struct {
    const Transform *transform;
    const size_t *positions;
    HlCall call;
} EncodeState;

static HlStatus encode_open(const HlOperator *self, HlTask *task, void *state, HlError *err) {
    EncodeState *encode = state;
    encode->transform = self->shared;
    encode->positions = hl_symbols_positions(task->arena, &self->plan->transform.arguments,
                                             &hl_plan_input(self->plan)->output);
    return hl_call_open(&encode->call, &encode->transform->encoder, task->arena, err);
}

static HlStatus encode_process(void *state, HlStep *step, HlError *err) {
    EncodeState *encode = state;
    const HlBinding *encoder = encode->call.binding;
    size_t count = step->input->row_count;
    HlBatch arguments = hl_batch_pick(step->input, encode->positions, encoder->argument_count,
                                      hl_select_all(count), step->scratch);
    HlVector lines;
    hl_call_set_arguments(&encode->call, arguments.columns, arguments.column_count, count,
                          step->scratch, err);
    HL_TRY(hl_call_run(&encode->call, encoder->run, &lines));
    HlBuffer text = {.arena = step->scratch};
    for (size_t row = 0; row < count; row++) {
        HlString line = hl_cell_string(hl_vector_cell(&lines, row));
        if (encode->transform->input.is_escaped) {
            hl_script_escape_line(line, &text);
        } else {
            hl_buffer_append_string(&text, line);
        }
    }
    step->output = hl_batch_new(step->scratch, 1, 1);
    step->output.columns[0] = hl_vector_new(step->scratch, hl_type(HL_BINARY), 1);
    return hl_buffer_finish(&text, step->output.columns[0].strings, err);
}

static HlStatus open_input(const HlOperator *self, HlError *err) {
    static const HlOperatorDef encode_operator = {.is_auxiliary = true,
                                                  .state_size = sizeof(EncodeState),
                                                  .open = encode_open,
                                                  .process = encode_process};
    Transform *transform = self->shared;
    HlExecution *execution = transform->execution;
    HlPipeline pipeline;
    HL_TRY(hl_format_bind_encoder(transform->input.format.writer, &transform->input.schema,
                                  execution->arena, &transform->encoder, err));
    HL_TRY(hl_pipeline_build(execution, hl_plan_input(self->plan), &pipeline, err));
    HL_APPEND(execution->arena, &pipeline.operators, {&encode_operator, self->plan, transform});
    return hl_cursor_start(&pipeline, &transform->text, err);
}

static HlStatus feed_script(void *context, HlString *bytes, HlError *err) {
    Transform *transform = context;
    if (transform->next_piece == transform->pieces.row_count) {
        HL_TRY(hl_cursor_next(transform->text, &transform->pieces, err));
        transform->next_piece = 0;
    }
    *bytes =
        transform->pieces.row_count > 0
            ? hl_cell_string(hl_vector_cell(transform->pieces.columns, transform->next_piece++))
            : (HlString){0};
    return HL_OK;
}

static HlStatus poll_script(void *context, HlError *err) {
    const Transform *transform = context;
    return hl_execution_poll(transform->execution, true, err);
}

/* ---- The output ---- */

static HlStatus transform_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    Transform *transform = self->shared;
    const HlPlan *plan = transform->plan = self->plan;
    const HlExecution *execution = transform->execution = pipeline->execution;
    HlArena *arena = execution->arena;
    HL_TRY(hl_script_input_rows(arena, execution->environment, plan->transform.script,
                                hl_symbols_types(arena, &plan->transform.arguments),
                                &transform->input, err));
    HL_TRY(hl_script_output_rows(arena, execution->environment, plan->transform.script,
                                 hl_symbols_types(arena, &plan->transform.results),
                                 &transform->output, err));
    transform->positions = hl_symbols_positions(arena, &plan->output, &plan->transform.results);
    pipeline->morsel_count = 1;
    /* So the script is over, and its failure is known, by the time that execute returns. */
    hl_pipeline_accommodate(pipeline, HL_FUNCTION_CALLING_THREAD);
    return open_input(self, err);
}

static HlStatus start_script(Transform *transform, HlError *err) {
    HlArena *arena = transform->execution->arena;
    const HlReaderDef *reader = transform->output.format.reader;
    const HlFileSchema *schema = &transform->output.schema;
    HlScript script = {.command = transform->plan->transform.script->command,
                       .context = transform,
                       .feed = feed_script,
                       .poll = poll_script};
    transform->reader = hl_arena_allocate_zeroed(arena, reader->state_size);
    HL_TRY(
        reader->open(transform->reader, schema, hl_select_all(schema->columns.count), arena, err));
    HL_TRY(hl_script_surround(transform->execution, &script, err));
    HL_TRY(hl_script_start(arena, &script, &transform->source, err));
    if (transform->output.is_escaped) {
        HL_TRY(hl_script_unescape(arena, &transform->output, &transform->source, err));
    }
    return reader->start(transform->reader, (HlSplit){.source = &transform->source}, err);
}

static HlStatus transform_process(void *state, HlStep *step, HlError *err) {
    Transform *transform = *(Transform **)state;
    const HlReaderDef *reader = transform->output.format.reader;
    size_t count = 0;
    if (!step->is_resumed) {
        HL_TRY(start_script(transform, err));
    }
    HL_TRY(reader->next(transform->reader, step->scratch, &count, err));
    step->has_more = count > 0;
    step->output = hl_batch_new(step->scratch, transform->plan->output.count, count);
    for (size_t i = 0; count > 0 && i < step->output.column_count; i++) {
        HL_TRY(reader->read_column(transform->reader, transform->positions[i], hl_select_all(count),
                                   step->scratch, &step->output.columns[i], err));
    }
    return HL_OK;
}

const HlOperatorDef hl_transform_operator = {
    .shared_size = sizeof(Transform),
    .state_size = sizeof(Transform *),
    .prepare = transform_prepare,
    .open = hl_operator_keep_shared,
    .process = transform_process,
};
