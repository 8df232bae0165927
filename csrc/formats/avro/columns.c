/* Between the columns of an Avro table and its schema, as AvroSerDe has them. */
#include "formats/avro/avro.h"
#include "vector/text.h"

static const char *declared_text(const HlFileSchema *schema) {
    const char *literal = hl_schema_property(schema, "avro.schema.literal", "none");
    return hl_text_equals(literal, "none")
               ? hl_schema_property(schema, HL_FETCHED_AVRO_SCHEMA, NULL)
               : literal;
}

HlStatus hl_avro_declared_schema(const HlFileSchema *schema, HlArena *arena,
                                 HlAvroSchema **declared, HlError *err) {
    const char *text = declared_text(schema);
    *declared = NULL;
    if (!text || hl_avro_schema_parse(arena, hl_string(text), true, declared, err) == HL_OK) {
        return HL_OK;
    }
    HlError cause = *err;
    return hl_fail(err, cause.kind == HL_ERROR_IO ? HL_ERROR_SEMANTIC : cause.kind,
                   "the table's Avro schema cannot be used: %s", cause.message);
}

/* Avro's narrowest integer is INT. Null if Avro cannot hold the type. */
static const HlType *as_avro_has_it(const HlType *type, HlArena *arena) {
    if (type->kind == HL_TINYINT || type->kind == HL_SMALLINT) {
        return hl_type(HL_INT);
    }
    if (!hl_type_is_nested(type)) {
        return type->kind <= HL_TIMESTAMP ? type : NULL;
    }
    const HlType **children = HL_NEW_ARRAY(arena, const HlType *, type->child_count);
    for (size_t i = 0; i < type->child_count; i++) {
        children[i] = as_avro_has_it(type->children[i], arena);
        if (!children[i]) {
            return NULL;
        }
    }
    return type->kind == HL_MAP && children[0]->kind != HL_STRING
               ? NULL
               : hl_type_nested(arena, type->kind, children, type->names, type->child_count);
}

/* Fails unless Avro can hold the columns, and gives the types that they have there. */
static HlStatus check_columns(const HlColumnDefinitionList *given, HlArena *arena,
                              HlColumnDefinitionList *columns, HlError *err) {
    *columns = (HlColumnDefinitionList){0};
    for (size_t i = 0; i < given->count; i++) {
        HlColumnDefinition column = given->items[i];
        column.type = as_avro_has_it(column.type, arena);
        if (!column.type) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "Avro cannot hold column %s, of type %s: it has no intervals or time "
                           "zones, and the key of a map can only be a string",
                           column.name, hl_type_name(arena, given->items[i].type));
        }
        HL_APPEND(arena, columns, column);
    }
    return HL_OK;
}

HlStatus hl_avro_define(const HlFileSchema *schema, HlArena *arena, HlColumnDefinitionList *columns,
                        HlError *err) {
    HlAvroSchema *declared = NULL;
    HL_TRY(hl_avro_declared_schema(schema, arena, &declared, err));
    if (!declared) {
        return check_columns(&schema->columns, arena, columns, err);
    }
    const HlAvroSchema *record = hl_avro_present(declared);
    *columns = (HlColumnDefinitionList){0};
    for (size_t i = 0; i < record->children.count; i++) {
        const HlAvroSchema *field = record->children.items[i];
        HL_APPEND(
            arena, columns,
            {.name = field->name,
             .type = field->type,
             .comment = hl_avro_text_of(hl_json_member(field->field, HL_LITERAL("doc")), arena)});
    }
    return HL_OK;
}

/* ---- From columns to a schema ---- */

static void write_nullable(const HlType *type, size_t *record_count, HlBuffer *out);

static void write_record(const HlType *type, size_t *record_count, HlBuffer *out) {
    hl_buffer_append_text(out, "{\"type\":\"record\",\"fields\":[");
    for (size_t i = 0; i < type->child_count; i++) {
        hl_buffer_printf(out, "%s{\"default\":null,\"name\":", i > 0 ? "," : "");
        hl_json_write_string(hl_string(type->names[i]), out);
        hl_buffer_append_text(out, ",\"type\":");
        write_nullable(type->children[i], record_count, out);
        hl_buffer_append_byte(out, '}');
    }
    hl_buffer_printf(out, "],\"name\":\"record_%zu\"}", (*record_count)++);
}

static void write_schema(const HlType *type, size_t *record_count, HlBuffer *out) {
    static const char *const plain[] = {
        [HL_VOID] = "\"string\"",
        [HL_BOOLEAN] = "\"boolean\"",
        [HL_TINYINT] = "\"int\"",
        [HL_SMALLINT] = "\"int\"",
        [HL_INT] = "\"int\"",
        [HL_BIGINT] = "\"long\"",
        [HL_FLOAT] = "\"float\"",
        [HL_DOUBLE] = "\"double\"",
        [HL_STRING] = "\"string\"",
        [HL_BINARY] = "\"bytes\"",
        [HL_DATE] = "{\"type\":\"int\",\"logicalType\":\"date\"}",
        [HL_TIMESTAMP] = "{\"type\":\"long\",\"logicalType\":\"timestamp-millis\"}"};
    switch (type->kind) {
    case HL_DECIMAL:
        hl_buffer_printf(
            out, "{\"type\":\"bytes\",\"logicalType\":\"decimal\",\"precision\":%d,\"scale\":%d}",
            type->precision, type->scale);
        break;
    case HL_CHAR:
    case HL_VARCHAR:
        hl_buffer_printf(out, "{\"type\":\"string\",\"logicalType\":\"%s\",\"maxLength\":%d}",
                         type->kind == HL_CHAR ? "char" : "varchar", type->precision);
        break;
    case HL_ARRAY:
    case HL_MAP:
        hl_buffer_append_text(out, type->kind == HL_ARRAY ? "{\"type\":\"array\",\"items\":"
                                                          : "{\"type\":\"map\",\"values\":");
        write_nullable(type->children[type->child_count - 1], record_count, out);
        hl_buffer_append_byte(out, '}');
        break;
    case HL_STRUCT:
        write_record(type, record_count, out);
        break;
    case HL_UNION:
        for (size_t i = 0; i < type->child_count; i++) {
            hl_buffer_append(out, ",", i > 0);
            write_schema(type->children[i], record_count, out);
        }
        break;
    default:
        hl_buffer_append_text(out, plain[type->kind]);
    }
}

static void write_nullable(const HlType *type, size_t *record_count, HlBuffer *out) {
    hl_buffer_append_text(out, "[\"null\",");
    write_schema(type, record_count, out);
    hl_buffer_append_byte(out, ']');
}

HlStatus hl_avro_schema_text(const HlFileSchema *schema, HlArena *arena, const char **text,
                             HlError *err) {
    *text = declared_text(schema);
    if (*text) {
        return HL_OK;
    }
    HL_TRY(check_columns(&schema->columns, arena, &(HlColumnDefinitionList){0}, err));
    HlTypeList types = {0};
    HlNameList names = {0};
    for (size_t i = 0; i < schema->columns.count; i++) {
        HL_APPEND(arena, &types, schema->columns.items[i].type);
        HL_APPEND(arena, &names, schema->columns.items[i].name);
    }
    HlBuffer json = {.arena = arena};
    write_record(hl_type_nested(arena, HL_STRUCT, types.items, names.items, types.count),
                 &(size_t){0}, &json);
    *text = hl_buffer_text(&json);
    return HL_OK;
}
