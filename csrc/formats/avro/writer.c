/* Every thread encodes records, and the writer gathers them into blocks. */
#include "base/random.h"
#include "base/utf8.h"
#include "formats/avro/avro.h"
#include "formats/avro/codec.h"
#include "formats/avro/wire.h"
#include "functions/row.h"

enum { BLOCK_SIZE = 64 << 10 };

/* ---- Records ---- */

typedef struct {
    HlBuffer *out;
    HlArena *arena;
    HlError *err;
} Encoding;

static HlStatus encode(const Encoding *work, const HlAvroSchema *schema, HlCell value);

static HlStatus encode_text(const Encoding *work, HlString text) {
    if (!hl_utf8_is_ascii(text)) {
        HL_TRY(hl_utf8_repair(&text, work->arena, work->err));
    }
    hl_avro_write_bytes(text, work->out);
    return HL_OK;
}

/* A decimal is its digits in two's complement, big-endian. */
static HlStatus encode_bytes(const Encoding *work, const HlAvroSchema *schema, HlCell value) {
    char digits[sizeof(HlInt128)];
    HlString bytes = {digits + sizeof digits, 0};
    bool is_decimal = schema->type->kind == HL_DECIMAL;
    HlInt128 rest = is_decimal ? hl_cell_decimal(value).unscaled : 0;
    for (bool is_whole = !is_decimal; !is_whole; rest >>= 8) {
        digits[sizeof digits - ++bytes.length] = (char)rest;
        bytes.data--;
        is_whole = rest == (int8_t)rest;
    }
    bytes = is_decimal ? bytes : hl_cell_string(value);
    if (schema->kind == HL_AVRO_BYTES) {
        hl_avro_write_bytes(bytes, work->out);
        return HL_OK;
    }
    if (is_decimal ? bytes.length > schema->size : bytes.length != schema->size) {
        return hl_fail(work->err, HL_ERROR_RUNTIME,
                       "a value of %zu bytes does not fit the schema's fixed size of %zu",
                       bytes.length, schema->size);
    }
    hl_buffer_append_repeated(work->out, (char)rest, schema->size - bytes.length);
    hl_buffer_append_string(work->out, bytes);
    return HL_OK;
}

static HlStatus encode_symbol(const Encoding *work, const HlAvroSchema *schema, HlString symbol) {
    size_t index = hl_avro_find(schema, symbol);
    hl_avro_write_long((int64_t)index, work->out);
    symbol.length = hl_utf8_offset(symbol, 100);
    return index != HL_NOT_FOUND
               ? HL_OK
               : hl_fail(work->err, HL_ERROR_RUNTIME, "'%.*s' is not a symbol of the schema's enum",
                         HL_STRING_ARGS(symbol));
}

static HlStatus encode_entries(const Encoding *work, const HlAvroSchema *schema, HlCell list) {
    size_t count = hl_cell_length(list);
    hl_avro_write_long((int64_t)count, work->out);
    for (size_t i = 0; i < count; i++) {
        HlCell value = hl_cell_element(list, i);
        if (schema->kind == HL_AVRO_MAP) {
            if (hl_cell_is_null(value)) {
                return hl_fail(work->err, HL_ERROR_RUNTIME,
                               "Avro cannot hold a map with a NULL key");
            }
            HL_TRY(encode_text(work, hl_cell_string(value)));
            value = hl_cell_map_value(list, i);
        }
        HL_TRY(encode(work, schema->children.items[0], value));
    }
    hl_buffer_append(work->out, "", count > 0);
    return HL_OK;
}

/* Writes which branch a union has, and gives it. Null if none can hold a NULL. */
static const HlAvroSchema *choose_branch(const HlAvroSchema *schema, bool is_null, size_t tag,
                                         HlBuffer *out) {
    for (size_t i = 0; i < schema->children.count; i++) {
        const HlAvroSchema *branch = schema->children.items[i];
        if (branch->kind == HL_AVRO_NULL ? is_null : !is_null && branch->tag == tag) {
            hl_avro_write_long((int64_t)i, out);
            return branch;
        }
    }
    return NULL;
}

static HlStatus encode(const Encoding *work, const HlAvroSchema *schema, HlCell value) {
    const HlType *type = value.vector->type;
    size_t tag = 0;
    if (type->kind == HL_UNION && !hl_cell_is_null(value)) {
        tag = (size_t)hl_cell_integer(value);
        value = hl_cell_field(value, tag);
    }
    if (schema->kind == HL_AVRO_UNION) {
        schema = choose_branch(schema, hl_cell_is_null(value), tag, work->out);
    }
    if (!schema || (hl_cell_is_null(value) && schema->kind != HL_AVRO_NULL)) {
        return hl_fail(work->err, HL_ERROR_RUNTIME,
                       "the table's Avro schema does not allow NULL for a value of type %s",
                       hl_type_name(work->arena, type));
    }
    switch (schema->kind) {
    case HL_AVRO_BOOLEAN:
        hl_buffer_append_byte(work->out, (char)hl_cell_boolean(value));
        return HL_OK;
    case HL_AVRO_INT:
    case HL_AVRO_LONG:
        hl_avro_write_long(schema->type->kind == HL_TIMESTAMP
                               ? (hl_cell_time(value).seconds * 1000) +
                                     (hl_cell_time(value).nanoseconds / 1000000)
                               : hl_cell_integer(value),
                           work->out);
        return HL_OK;
    case HL_AVRO_FLOAT:
    case HL_AVRO_DOUBLE:
        hl_avro_write_real(hl_cell_double(value), schema->size, work->out);
        return HL_OK;
    case HL_AVRO_STRING:
        return encode_text(work, hl_cell_string(value));
    case HL_AVRO_BYTES:
    case HL_AVRO_FIXED:
        return encode_bytes(work, schema, value);
    case HL_AVRO_ENUM:
        return encode_symbol(work, schema, hl_cell_string(value));
    case HL_AVRO_RECORD:
        for (size_t i = 0; i < schema->children.count; i++) {
            HL_TRY(encode(work, schema->children.items[i], hl_cell_field(value, i)));
        }
        return HL_OK;
    case HL_AVRO_ARRAY:
    case HL_AVRO_MAP:
        return encode_entries(work, schema, value);
    default:
        return HL_OK;
    }
}

static HlStatus encode_row(HlRow *row) {
    const HlAvroSchema *record = row->call->binding->data;
    Encoding work = {hl_row_buffer(row), row->call->arena, row->call->err};
    if (record->kind == HL_AVRO_UNION) {
        record = choose_branch(record, false, 0, work.out);
    }
    for (size_t i = 0; record && i < record->children.count; i++) {
        const HlAvroSchema *field = record->children.items[i];
        if (encode(&work, field, hl_arg(row, i)) != HL_OK) {
            return hl_error_append(work.err, ", in column %s", field->name);
        }
    }
    return hl_return_buffer(row);
}

static HlStatus encode_batch(HlCall *call) { return hl_each_row(call, encode_row); }

/* Whether `encode` can take values of a type. Only named branches of a union may share a kind. */
static bool can_hold(const HlAvroSchema *schema, const HlType *type) {
    if (!hl_type_is_nested(type) && schema->kind != HL_AVRO_UNION) {
        return type->kind == HL_VOID || hl_type_equals(type, schema->type) ||
               (hl_type_is_integer(type) && hl_type_is_integer(schema->type) &&
                type->kind < schema->type->kind);
    }
    bool is_optional = schema->kind == HL_AVRO_UNION && schema->type->kind != HL_UNION;
    if (is_optional && type->kind == HL_UNION && type->child_count == 1) {
        type = type->children[0];
    }
    bool can = is_optional ? schema->type->kind != HL_VOID || type->kind == HL_VOID
                           : type->kind == schema->type->kind &&
                                 type->child_count == schema->type->child_count;
    unsigned seen = 0;
    for (size_t i = 0; can && i < schema->children.count; i++) {
        const HlAvroSchema *child = schema->children.items[i];
        if (schema->kind != HL_AVRO_UNION) {
            can = can_hold(child, type->children[i + (schema->kind == HL_AVRO_MAP)]);
        } else if (child->kind != HL_AVRO_NULL) {
            can = !(seen >> child->kind & 1) &&
                  can_hold(child, is_optional ? type : type->children[child->tag]);
            bool is_named = child->kind >= HL_AVRO_FIXED && child->kind <= HL_AVRO_RECORD;
            seen |= (unsigned)!is_named << child->kind;
        }
    }
    return can;
}

static HlStatus bind_encoder(const HlFileSchema *schema, HlBinding *binding, HlError *err) {
    const char *text = NULL;
    HlAvroSchema *root = NULL;
    HL_TRY(hl_avro_schema_text(schema, binding->arena, &text, err));
    HL_TRY(hl_avro_schema_parse(binding->arena, hl_string(text), true, &root, err));
    const HlAvroSchema *record = hl_avro_present(root);
    if (record->children.count != schema->columns.count) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "the Avro schema has %zu fields, for %zu columns",
                       record->children.count, schema->columns.count);
    }
    for (size_t i = 0; i < schema->columns.count; i++) {
        const HlColumnDefinition *column = &schema->columns.items[i];
        if (!can_hold(record->children.items[i], column->type)) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "Avro cannot hold column %s, of type %s: it must be as the schema has "
                           "it, and the types of an Avro union must all differ",
                           column->name, hl_type_name(binding->arena, column->type));
        }
    }
    binding->run = encode_batch;
    binding->data = root;
    return HL_OK;
}

/* ---- The file ---- */

typedef struct {
    HlFile *file;
    HlAvroCodec *codec;
    char marker[HL_AVRO_SYNC_SIZE];
    size_t record_count;
    HlBuffer records;
    HlBuffer compressed;
    HlBuffer framed;
} Writer;

static HlStatus end_with_marker(Writer *writer, HlError *err) {
    HlString bytes;
    hl_buffer_append(&writer->framed, writer->marker, sizeof writer->marker);
    HL_TRY(hl_buffer_finish(&writer->framed, &bytes, err));
    writer->framed.length = 0;
    return hl_file_write(writer->file, bytes, err);
}

static HlStatus writer_open(void *state, const HlFileSchema *schema, const char *path,
                            HlArena *arena, HlError *err) {
    Writer *writer = state;
    *writer = (Writer){.records.arena = arena, .compressed.arena = arena, .framed.arena = arena};
    const char *codec = hl_schema_setting_flag(schema, "hive.exec.compress.output", false)
                            ? hl_schema_setting(schema, "avro.output.codec", "deflate")
                            : "null";
    HlProperty notes[] = {{"avro.schema"},
                          {"avro.codec", hl_string_to_lower_text(arena, hl_string(codec))},
                          {"writer.time.zone", "UTC"},
                          {"writer.proleptic", "true"},
                          {"writer.zone.conversion.legacy", "false"}};
    HL_TRY(hl_avro_schema_text(schema, arena, &notes[0].value, err));
    HL_TRY(hl_avro_codec_new(arena, schema, notes[1].value, true, &writer->codec, err));
    HL_TRY(hl_random_bytes(writer->marker, sizeof writer->marker, err));
    HL_TRY(hl_file_open(arena, path, HL_OPEN_NEW, &writer->file, err));
    hl_buffer_append_text(&writer->framed, HL_AVRO_MAGIC);
    hl_avro_write_long(HL_COUNT_OF(notes), &writer->framed);
    for (size_t i = 0; i < HL_COUNT_OF(notes); i++) {
        hl_avro_write_bytes(hl_string(notes[i].key), &writer->framed);
        hl_avro_write_bytes(hl_string(notes[i].value), &writer->framed);
    }
    hl_avro_write_long(0, &writer->framed);
    return end_with_marker(writer, err);
}

static HlStatus write_block(void *state, HlError *err) {
    Writer *writer = state;
    if (writer->record_count == 0) {
        return HL_OK;
    }
    HlString records;
    HlBuffer *compressed = &writer->compressed;
    HL_TRY(hl_buffer_finish(&writer->records, &records, err));
    HL_TRY(hl_avro_codec_apply(writer->codec, records, compressed, err));
    hl_avro_write_long((int64_t)writer->record_count, &writer->framed);
    hl_avro_write_bytes((HlString){compressed->data, compressed->length}, &writer->framed);
    writer->record_count = writer->records.length = compressed->length = 0;
    return end_with_marker(writer, err);
}

static HlStatus writer_write(void *state, const HlBatch *batch, HlArena *, HlError *err) {
    Writer *writer = state;
    for (size_t row = 0; row < batch->row_count; row++) {
        hl_buffer_append_string(&writer->records,
                                hl_cell_string(hl_vector_cell(&batch->columns[0], row)));
        writer->record_count++;
        if (writer->records.length >= BLOCK_SIZE) {
            HL_TRY(write_block(writer, err));
        }
    }
    return HL_OK;
}

const HlWriterDef hl_avro_writer = {
    .state_size = sizeof(Writer),
    .bind_encoder = bind_encoder,
    .open = writer_open,
    .write = writer_write,
    .finish = write_block,
};
