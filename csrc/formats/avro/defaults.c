#include "formats/avro/defaults.h"

#include "base/utf8.h"
#include "formats/avro/wire.h"
#include "types/number.h"

static bool encode_number(const HlAvroSchema *schema, HlString text, HlBuffer *out) {
    int64_t integer = 0;
    double wide = 0;
    if (schema->kind == HL_AVRO_INT || schema->kind == HL_AVRO_LONG) {
        bool is_valid = hl_parse_integer(text, &integer);
        hl_avro_write_long(integer, out);
        return is_valid;
    }
    bool is_valid = hl_parse_double(text, schema->kind == HL_AVRO_FLOAT, &wide);
    hl_avro_write_real(wide, schema->size, out);
    return is_valid;
}

/* A byte is written as the character with that number. */
static bool encode_string(const HlAvroSchema *schema, const HlJsonValue *value, HlBuffer *out) {
    HlBuffer characters = {.arena = out->arena};
    hl_json_unescape(value, &characters);
    HlString text = {hl_buffer_text(&characters), characters.length};
    if (schema->kind == HL_AVRO_STRING) {
        hl_avro_write_bytes(text, out);
        return true;
    }
    if (schema->kind == HL_AVRO_ENUM) {
        size_t index = hl_avro_find(schema, text);
        hl_avro_write_long((int64_t)index, out);
        return index != HL_NOT_FOUND;
    }
    if (schema->kind == HL_AVRO_BYTES) {
        hl_avro_write_long((int64_t)hl_utf8_length(text), out);
    }
    for (size_t position = 0; position < text.length;) {
        hl_buffer_append_byte(out, (char)hl_utf8_next(text, &position));
    }
    return schema->kind == HL_AVRO_BYTES || hl_utf8_length(text) == schema->size;
}

static bool encode_record(const HlAvroSchema *schema, const HlJsonValue *value, HlBuffer *out) {
    static const HlJsonValue null = {.extent = 1, .kind = HL_JSON_NULL};
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < schema->children.count; i++) {
        const HlAvroSchema *child = schema->children.items[i];
        const HlJsonValue *member =
            hl_json_member(value, hl_json_member(child->field, HL_LITERAL("name"))->text);
        member = member ? member : hl_json_member(child->field, HL_LITERAL("default"));
        is_valid = hl_avro_encode_default(child, member ? member : &null, out);
    }
    return is_valid;
}

static bool encode_entries(const HlAvroSchema *schema, const HlJsonValue *value, HlBuffer *out) {
    static const HlAvroSchema key = {HL_AVRO_STRING};
    bool is_valid = true;
    for (const HlJsonValue *item = value + 1; is_valid && item < hl_json_next(value);
         item = hl_json_next(item)) {
        hl_avro_write_long(1, out);
        is_valid = schema->kind == HL_AVRO_ARRAY || encode_string(&key, item++, out);
        is_valid = is_valid && hl_avro_encode_default(schema->children.items[0], item, out);
    }
    hl_avro_write_long(0, out);
    return is_valid;
}

/* It is of the first branch that can have it. */
static bool encode_branch(const HlAvroSchema *schema, const HlJsonValue *value, HlBuffer *out) {
    for (size_t i = 0, length = out->length; i < schema->children.count; i++) {
        out->length = length;
        hl_avro_write_long((int64_t)i, out);
        if (hl_avro_encode_default(schema->children.items[i], value, out)) {
            return true;
        }
    }
    return false;
}

bool hl_avro_encode_default(const HlAvroSchema *schema, const HlJsonValue *value, HlBuffer *out) {
    switch (schema->kind) {
    case HL_AVRO_NULL:
        return value->kind == HL_JSON_NULL;
    case HL_AVRO_BOOLEAN:
        hl_buffer_append_byte(out, (char)hl_string_equals(value->text, HL_LITERAL("true")));
        return value->kind == HL_JSON_BOOLEAN;
    case HL_AVRO_INT:
    case HL_AVRO_LONG:
    case HL_AVRO_FLOAT:
    case HL_AVRO_DOUBLE:
        return (value->kind == HL_JSON_INTEGER || value->kind == HL_JSON_REAL) &&
               encode_number(schema, value->text, out);
    case HL_AVRO_RECORD:
        return value->kind == HL_JSON_OBJECT && encode_record(schema, value, out);
    case HL_AVRO_ARRAY:
        return value->kind == HL_JSON_ARRAY && encode_entries(schema, value, out);
    case HL_AVRO_MAP:
        return value->kind == HL_JSON_OBJECT && encode_entries(schema, value, out);
    case HL_AVRO_UNION:
        return encode_branch(schema, value, out);
    default:
        return value->kind == HL_JSON_STRING && encode_string(schema, value, out);
    }
}
