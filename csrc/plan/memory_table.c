#include "plan/memory_table.h"

#include "functions/foreign_call.h"
#include "syntax/query.h"
#include "vector/arrow.h"

/* Its rows are in `fields`, or else in `array` from `start`, to be decoded when they are read. */
typedef struct {
    const HlVector *fields;
    const struct ArrowArray *array;
    size_t start;
    size_t row_count;
} Piece;

struct HlMemoryTable {
    HlArena *arena;
    size_t references;
    const HlType *row_type;
    HL_LIST(const HlArrowDecoder *) decoders;
    HL_LIST(Piece) pieces;
    size_t row_count;
    HlForeignCall newest;
};

HlMemoryTable *hl_memory_table_new(void) {
    HlArena *arena = hl_arena_new(NULL);
    return hl_arena_copy(arena, &(HlMemoryTable){.arena = arena, .references = 1},
                         sizeof(HlMemoryTable));
}

void hl_memory_table_release(void *resource) {
    HlMemoryTable *table = resource;
    if (--table->references == 0) {
        hl_arena_free(table->arena);
    }
}

HlMemoryTable *hl_memory_table_stand_in(HlArena *arena, const HlType *row_type, size_t row_count) {
    HlMemoryTable *table = hl_memory_table_new();
    table->row_type = row_type;
    table->row_count = row_count;
    hl_arena_defer(arena, hl_memory_table_release, table);
    return table;
}

void hl_memory_table_hold(HlMemoryTable *table, HlArena *arena) {
    table->references++;
    hl_arena_defer(arena, hl_memory_table_release, table);
}

static void add_piece(HlMemoryTable *table, Piece piece) {
    HL_APPEND(table->arena, &table->pieces, piece);
    table->row_count += piece.row_count;
}

/* ---- Rows that the host writes ---- */

HlStatus hl_memory_table_define(HlMemoryTable *table, const char *row_type, HlError *err) {
    HL_TRY(hl_parse_type_text(table->arena, hl_string_to_text(table->arena, hl_string(row_type)),
                              &table->row_type, err));
    return table->row_type->kind == HL_STRUCT
               ? HL_OK
               : hl_fail(err, HL_ERROR_SEMANTIC, "a row must be a struct, not %s", row_type);
}

HlUdfCall *hl_memory_table_extend(HlMemoryTable *table, size_t wanted, HlError *err) {
    size_t count = hl_min(wanted, HL_BATCH_ROWS);
    HlVector *rows = HL_NEW(table->arena, HlVector);
    HlColumn *column = HL_NEW(table->arena, HlColumn);
    *rows = hl_vector_new(table->arena, table->row_type, count);
    hl_vector_clear(rows, 0, count);
    *column = hl_column_export(rows, table->arena);
    add_piece(table, (Piece){.fields = rows->children, .row_count = count});
    hl_foreign_call_begin(&table->newest, table->arena, err);
    table->newest.call.result = column;
    table->newest.call.row_count = count;
    return &table->newest.call;
}

/* ---- Rows from Arrow ---- */

static HlStatus check_stream(struct ArrowArrayStream *stream, int code, HlError *err) {
    if (code == 0) {
        return HL_OK;
    }
    const char *reason = stream->get_last_error(stream);
    return hl_fail(err, HL_ERROR_IO, "cannot read the frame: %s",
                   reason ? reason : "no reason given");
}

static HlArrowData *new_arrow_data(HlArena *arena) {
    HlArrowData *data = HL_NEW(arena, HlArrowData);
    hl_arena_defer(arena, hl_arrow_release, data);
    return data;
}

static HlStatus adopt_schema(HlMemoryTable *table, const struct ArrowSchema *schema, HlError *err) {
    HlArena *arena = table->arena;
    if (!hl_text_equals(schema->format, "+s") || schema->n_children == 0) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "the frame must be a table, with columns");
    }
    HlTypeList types = {0};
    HlNameList names = {0};
    for (int64_t i = 0; i < schema->n_children; i++) {
        const struct ArrowSchema *field = schema->children[i];
        const char *name =
            hl_string_to_lower_text(arena, hl_string(field->name ? field->name : ""));
        const HlArrowDecoder *decoder = NULL;
        if (hl_names_find(&names, name) != HL_NOT_FOUND) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "the frame has two columns named %s", name);
        }
        HL_TRY(hl_arrow_decoder_new(arena, field, (HlArrowHints){0}, &decoder, err));
        HL_APPEND(arena, &table->decoders, decoder);
        HL_APPEND(arena, &types, hl_arrow_decoder_type(decoder));
        HL_APPEND(arena, &names, name);
    }
    table->row_type = hl_type_nested(arena, HL_STRUCT, types.items, names.items, types.count);
    return HL_OK;
}

HlStatus hl_memory_table_import(HlMemoryTable *table, struct ArrowArrayStream *stream,
                                HlError *err) {
    struct ArrowSchema *schema = &new_arrow_data(table->arena)->schema;
    HL_TRY(check_stream(stream, stream->get_schema(stream, schema), err));
    HL_TRY(adopt_schema(table, schema, err));
    for (;;) {
        struct ArrowArray *array = &new_arrow_data(table->arena)->array;
        HL_TRY(check_stream(stream, stream->get_next(stream, array), err));
        if (!array->release) {
            return HL_OK;
        }
        size_t length = (size_t)array->length;
        for (size_t start = 0; start < length; start += HL_BATCH_ROWS) {
            add_piece(table, (Piece){.array = array,
                                     .start = (size_t)array->offset + start,
                                     .row_count = hl_min(length - start, HL_BATCH_ROWS)});
        }
    }
}

/* ---- Reading ---- */

const HlType *hl_memory_table_row_type(const HlMemoryTable *table) { return table->row_type; }

size_t hl_memory_table_row_count(const HlMemoryTable *table) { return table->row_count; }

size_t hl_memory_table_piece_count(const HlMemoryTable *table) { return table->pieces.count; }

size_t hl_memory_table_piece_rows(const HlMemoryTable *table, size_t piece) {
    return table->pieces.items[piece].row_count;
}

static void retype(HlVector *vector, const HlType *type, HlArena *scratch) {
    if (vector->type == type) {
        return;
    }
    vector->type = type;
    if (type->child_count > 0) {
        vector->children =
            hl_arena_copy(scratch, vector->children, type->child_count * sizeof(HlVector));
    }
    for (size_t i = 0; i < type->child_count; i++) {
        retype(&vector->children[i], type->children[i], scratch);
    }
}

HlStatus hl_memory_table_read(const HlMemoryTable *table, size_t piece, size_t column,
                              const HlType *type, HlSelection rows, HlArena *scratch,
                              HlVector *values, HlError *err) {
    const Piece *source = &table->pieces.items[piece];
    if (source->fields) {
        *values = hl_vector_slice(&source->fields[column], rows, scratch);
    } else {
        HL_TRY(hl_arrow_decode(table->decoders.items[column], source->array->children[column],
                               source->start, rows, scratch, values, err));
    }
    retype(values, type, scratch);
    return HL_OK;
}
