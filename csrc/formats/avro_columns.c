/* Between the columns of an Avro table and its schema, as AvroSerDe has them. */
#include "formats/host_file.h"
#include "formats/hosted.h"
#include "types/json.h"
#include "vector/text.h"

enum { READ_SIZE = 4096 };

static HlStatus read_answer(const HlFileSchema *schema, HlArena *arena, HlString *answer,
                            HlError *err) {
    HlHostFile *file = NULL;
    HlBuffer text = {.arena = arena};
    HL_TRY(hl_host_file_open(arena, &(HlHostRequest){"Avro schema", schema}, &file, err));
    for (size_t size = 1; size > 0 && hl_buffer_reserve(&text, READ_SIZE); text.length += size) {
        HL_TRY(hl_format_host(schema)->read_bytes(file, text.data + text.length, READ_SIZE, &size,
                                                  err));
    }
    return hl_buffer_finish(&text, answer, err);
}

static const char *text_of(const HlJsonValue *string, HlArena *arena) {
    HlBuffer text = {.arena = arena};
    hl_json_unescape(string, &text);
    return string->kind == HL_JSON_NULL ? NULL : hl_buffer_text(&text);
}

/* The host answers with an array of [name, type, comment]. */
static HlStatus columns_of_schema(const HlFileSchema *schema, HlArena *arena,
                                  HlColumnDefinitionList *columns, HlError *err) {
    HlString answer;
    if (read_answer(schema, arena, &answer, err) != HL_OK) {
        HlError cause = *err;
        return hl_fail(err, cause.kind == HL_ERROR_IO ? HL_ERROR_SEMANTIC : cause.kind,
                       "the table's Avro schema cannot be used: %s", cause.message);
    }
    const HlJsonValue *list = NULL;
    HL_TRY(hl_json_parse(&(HlJsonParser){.values.arena = arena}, answer, &list, err));
    *columns = (HlColumnDefinitionList){0};
    for (const HlJsonValue *item = list + 1; item < hl_json_next(list); item = hl_json_next(item)) {
        HlColumnDefinition column = {.name = text_of(item + 1, arena),
                                     .comment = text_of(item + 3, arena)};
        HL_TRY(hl_parse_type_text(arena, text_of(item + 2, arena), &column.type, err));
        HL_APPEND(arena, columns, column);
    }
    return HL_OK;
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

HlStatus hl_avro_check_columns(const HlColumnDefinitionList *given, HlArena *arena,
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
    if (!hl_text_equals(hl_schema_property(schema, "avro.schema.literal", "none"), "none") ||
        hl_schema_property(schema, HL_FETCHED_AVRO_SCHEMA, NULL)) {
        return columns_of_schema(schema, arena, columns, err);
    }
    return hl_avro_check_columns(&schema->columns, arena, columns, err);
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

const char *hl_avro_schema_of(const HlType *row, HlArena *arena) {
    HlBuffer text = {.arena = arena};
    write_record(row, &(size_t){0}, &text);
    return hl_buffer_text(&text);
}
