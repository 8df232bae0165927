#include "formats/avro/schema.h"

#include "types/number.h"

enum { MAX_TYPE_COUNT = 100000, MAX_DEPTH = 200 };

static const struct {
    const char *name;
    HlTypeKind kind;
    size_t size;
} kinds[] = {
    [HL_AVRO_NULL] = {"null", HL_VOID},       [HL_AVRO_BOOLEAN] = {"boolean", HL_BOOLEAN, 1},
    [HL_AVRO_INT] = {"int", HL_INT},          [HL_AVRO_LONG] = {"long", HL_BIGINT},
    [HL_AVRO_FLOAT] = {"float", HL_FLOAT, 4}, [HL_AVRO_DOUBLE] = {"double", HL_DOUBLE, 8},
    [HL_AVRO_STRING] = {"string", HL_STRING}, [HL_AVRO_BYTES] = {"bytes", HL_BINARY},
    [HL_AVRO_FIXED] = {"fixed", HL_BINARY},   [HL_AVRO_ENUM] = {"enum", HL_STRING},
    [HL_AVRO_RECORD] = {"record", HL_STRUCT}, [HL_AVRO_ARRAY] = {"array", HL_ARRAY},
    [HL_AVRO_MAP] = {"map", HL_MAP},
};

typedef struct {
    const HlJsonValue *json;
    const char *outer_namespace;
    bool is_open;
} Definition;

typedef struct {
    HlArena *arena;
    bool is_for_table;
    HlMap definitions; /* By full name. */
    size_t type_count;
    size_t depth;
    HlError *err;
} Parser;

HlAvroSchema *hl_avro_present(HlAvroSchema *schema) {
    for (size_t i = 0; schema->kind == HL_AVRO_UNION && i < schema->children.count; i++) {
        if (schema->children.items[i]->kind != HL_AVRO_NULL) {
            return schema->children.items[i];
        }
    }
    return schema;
}

size_t hl_avro_find(const HlAvroSchema *schema, HlString name) {
    const size_t *index = hl_map_get(&schema->by_name, name);
    return index ? *index : HL_NOT_FOUND;
}

/* Of equal names, the first counts. */
static void note_name(HlArena *arena, HlAvroSchema *schema, HlString name, size_t index) {
    if (!hl_map_get(&schema->by_name, name)) {
        hl_map_put(&schema->by_name, arena, name, hl_arena_copy(arena, &index, sizeof index));
    }
}

const char *hl_avro_text_of(const HlJsonValue *value, HlArena *arena) {
    if (!value || value->kind != HL_JSON_STRING) {
        return NULL;
    }
    HlBuffer text = {.arena = arena};
    hl_json_unescape(value, &text);
    return hl_buffer_text(&text);
}

static const HlJsonValue *member_of(const HlJsonValue *json, const char *name) {
    return json->kind == HL_JSON_OBJECT ? hl_json_member(json, hl_string(name)) : NULL;
}

static const char *text_member(const Parser *parser, const HlJsonValue *json, const char *name) {
    return hl_avro_text_of(member_of(json, name), parser->arena);
}

/* Some writers put it in quotes. It is negative if it is no number. */
static int64_t number_member(const HlJsonValue *json, const char *name, int64_t fallback) {
    const HlJsonValue *member = member_of(json, name);
    int64_t number = fallback;
    return !member || hl_parse_integer(member->text, &number) ? number : -1;
}

static HlStatus fail_as_lacking(const Parser *parser, const char *owner, const char *member) {
    return hl_fail(parser->err, HL_ERROR_IO, "the schema is malformed: %s lacks its %s", owner,
                   member);
}

static HlStatus parse(Parser *parser, const HlJsonValue *json, const char *namespace,
                      HlAvroSchema **parsed);

static HlStatus parse_child(Parser *parser, const HlJsonValue *json, const char *namespace,
                            HlAvroSchema *parent, HlAvroSchema **child) {
    HL_TRY(parse(parser, json, namespace, child));
    HL_APPEND(parser->arena, &parent->children, *child);
    return HL_OK;
}

static HlStatus parse_union(Parser *parser, const HlJsonValue *json, const char *namespace,
                            HlAvroSchema *schema) {
    HlTypeList types = {0};
    schema->kind = HL_AVRO_UNION;
    for (const HlJsonValue *item = json + 1; item < hl_json_next(json); item = hl_json_next(item)) {
        HlAvroSchema *branch = NULL;
        HL_TRY(parse_child(parser, item, namespace, schema, &branch));
        if (branch->kind == HL_AVRO_UNION) {
            return hl_fail(parser->err, HL_ERROR_IO, "a union cannot hold another union");
        }
        if (branch->kind != HL_AVRO_NULL) {
            branch->tag = types.count;
            HL_APPEND(parser->arena, &types, branch->type);
        }
    }
    schema->type = types.count > 1
                       ? hl_type_nested(parser->arena, HL_UNION, types.items, NULL, types.count)
                       : (types.count > 0 ? types.items[0] : hl_type(HL_VOID));
    return HL_OK;
}

static HlStatus parse_fields(Parser *parser, const HlJsonValue *json, const char *namespace,
                             HlAvroSchema *schema) {
    const HlJsonValue *list = member_of(json, "fields");
    if (!list || list->kind != HL_JSON_ARRAY || (parser->is_for_table && list->extent == 1)) {
        return fail_as_lacking(parser, "a record", "fields");
    }
    HlTypeList types = {0};
    HlNameList names = {0};
    for (const HlJsonValue *item = list + 1; item < hl_json_next(list); item = hl_json_next(item)) {
        const char *name = text_member(parser, item, "name");
        if (!name || !member_of(item, "type")) {
            return fail_as_lacking(parser, "a field", name ? "type" : "name");
        }
        HlAvroSchema *field = NULL;
        HL_TRY(parse_child(parser, member_of(item, "type"), namespace, schema, &field));
        field->name = hl_string_to_lower_text(parser->arena, hl_string(name));
        field->field = item;
        note_name(parser->arena, schema, hl_string(field->name), types.count);
        HL_APPEND(parser->arena, &types, field->type);
        HL_APPEND(parser->arena, &names, field->name);
    }
    schema->type = hl_type_nested(parser->arena, HL_STRUCT, types.items, names.items, types.count);
    return HL_OK;
}

static HlStatus parse_symbols(const Parser *parser, const HlJsonValue *json, HlAvroSchema *schema) {
    const HlJsonValue *list = member_of(json, "symbols");
    if (!list || list->kind != HL_JSON_ARRAY) {
        return fail_as_lacking(parser, "an enum", "symbols");
    }
    for (const HlJsonValue *item = list + 1; item < hl_json_next(list); item = hl_json_next(item)) {
        HlString symbol;
        HL_TRY(hl_json_text(item, parser->arena, &symbol, parser->err));
        note_name(parser->arena, schema, symbol, schema->symbols.count);
        HL_APPEND(parser->arena, &schema->symbols, symbol);
    }
    return HL_OK;
}

static HlStatus parse_named(Parser *parser, const HlJsonValue *json, const char *outer,
                            HlAvroSchema *schema) {
    HlArena *arena = parser->arena;
    const char *name = text_member(parser, json, "name");
    const char *namespace = text_member(parser, json, "namespace");
    if (!name) {
        return fail_as_lacking(parser, "a named type", "name");
    }
    namespace = namespace ? namespace : outer;
    name = strchr(name, '.') || !namespace[0] ? name
                                              : hl_arena_printf(arena, "%s.%s", namespace, name);
    Definition *definition = HL_NEW(arena, Definition);
    *definition = (Definition){json, outer, .is_open = schema->kind == HL_AVRO_RECORD};
    hl_map_put(&parser->definitions, arena, hl_string(name), definition);
    if (schema->kind == HL_AVRO_ENUM) {
        return parse_symbols(parser, json, schema);
    }
    if (schema->kind == HL_AVRO_FIXED) {
        int64_t size = number_member(json, "size", -1);
        schema->size = (size_t)size;
        return size < 0 || size > INT32_MAX ? fail_as_lacking(parser, name, "size") : HL_OK;
    }
    const char *dot = strrchr(name, '.');
    HL_TRY(parse_fields(parser, json,
                        hl_string_to_text(arena, (HlString){name, dot ? (size_t)(dot - name) : 0}),
                        schema));
    definition->is_open = false;
    return HL_OK;
}

static HlStatus parse_collection(Parser *parser, const HlJsonValue *json, const char *namespace,
                                 HlAvroSchema *schema) {
    bool is_array = schema->kind == HL_AVRO_ARRAY;
    const char *part = is_array ? "items" : "values";
    if (!member_of(json, part)) {
        return fail_as_lacking(parser, is_array ? "an array" : "a map", part);
    }
    HlAvroSchema *child = NULL;
    HL_TRY(parse_child(parser, member_of(json, part), namespace, schema, &child));
    schema->type = is_array ? hl_type_array(parser->arena, child->type)
                            : hl_type_map(parser->arena, hl_type(HL_STRING), child->type);
    return HL_OK;
}

static HlStatus parse_reference(Parser *parser, const char *name, const char *namespace,
                                HlAvroSchema **parsed) {
    const Definition *definition = hl_map_get(
        &parser->definitions, hl_string(hl_arena_printf(parser->arena, "%s.%s", namespace, name)));
    definition = definition ? definition : hl_map_get(&parser->definitions, hl_string(name));
    if (!definition) {
        return hl_fail(parser->err, HL_ERROR_IO, "the type %s is not defined", name);
    }
    if (definition->is_open) {
        return hl_fail(parser->err, HL_ERROR_UNSUPPORTED,
                       "the type %s contains itself, which no Hive type can", name);
    }
    return parse(parser, definition->json, definition->outer_namespace, parsed);
}

static HlStatus apply_logical_type(const Parser *parser, const HlJsonValue *json,
                                   HlAvroSchema *schema) {
    const char *logical = text_member(parser, json, "logicalType");
    logical = logical ? logical : "";
    bool is_char = hl_text_equals(logical, "char");
    bool is_valid = true;
    if (schema->type->kind == HL_BINARY && hl_text_equals(logical, "decimal")) {
        int64_t precision = number_member(json, "precision", -1);
        int64_t scale = number_member(json, "scale", 0);
        is_valid = precision > 0 && precision <= HL_MAX_DECIMAL_PRECISION && scale >= 0 &&
                   scale <= precision;
        schema->type = is_valid ? hl_type_decimal(parser->arena, (int)precision, (int)scale)
                                : schema->type;
    } else if (schema->kind == HL_AVRO_STRING && parser->is_for_table &&
               (is_char || hl_text_equals(logical, "varchar"))) {
        int64_t length = number_member(json, "maxLength", -1);
        is_valid = length > 0 && length <= (is_char ? HL_MAX_CHAR_LENGTH : HL_MAX_VARCHAR_LENGTH);
        schema->type = is_valid ? hl_type_bounded_text(parser->arena,
                                                       is_char ? HL_CHAR : HL_VARCHAR, (int)length)
                                : schema->type;
    } else if (schema->kind == HL_AVRO_INT && hl_text_equals(logical, "date")) {
        schema->type = hl_type(HL_DATE);
    } else if (schema->kind == HL_AVRO_LONG && hl_text_equals(logical, "timestamp-millis")) {
        schema->type = hl_type(HL_TIMESTAMP);
    }
    /* To Hive that one is a BIGINT, but a table may declare it a TIMESTAMP. */
    schema->ticks_per_second = hl_text_equals(logical, "timestamp-micros") ? 1000000 : 1000;
    return is_valid || !parser->is_for_table
               ? HL_OK
               : hl_fail(parser->err, HL_ERROR_IO, "Hive has no such %s as %.*s", logical,
                         HL_STRING_ARGS(json->text));
}

static HlStatus parse_type(Parser *parser, const HlJsonValue *json, const char *namespace,
                           HlAvroSchema **parsed) {
    HlAvroSchema *schema = *parsed = HL_NEW(parser->arena, HlAvroSchema);
    if (json->kind == HL_JSON_ARRAY) {
        return parse_union(parser, json, namespace, schema);
    }
    const HlJsonValue *named = json->kind == HL_JSON_STRING ? json : member_of(json, "type");
    if (!named) {
        return fail_as_lacking(parser, "a type", "name");
    }
    const char *name = hl_avro_text_of(named, parser->arena);
    if (!name) {
        return parse(parser, named, namespace, parsed);
    }
    while (!hl_text_equals(name, kinds[schema->kind].name)) {
        if (++schema->kind == HL_COUNT_OF(kinds)) {
            return parse_reference(parser, name, namespace, parsed);
        }
    }
    schema->size = kinds[schema->kind].size;
    if (schema->kind >= HL_AVRO_ARRAY) {
        return parse_collection(parser, json, namespace, schema);
    }
    if (schema->kind >= HL_AVRO_FIXED) {
        HL_TRY(parse_named(parser, json, namespace, schema));
    }
    schema->type = schema->type ? schema->type : hl_type(kinds[schema->kind].kind);
    return apply_logical_type(parser, json, schema);
}

static HlStatus parse(Parser *parser, const HlJsonValue *json, const char *namespace,
                      HlAvroSchema **parsed) {
    if (++parser->type_count > MAX_TYPE_COUNT || ++parser->depth > MAX_DEPTH) {
        return hl_fail(parser->err, HL_ERROR_UNSUPPORTED,
                       "the schema has more than %d types, or nests more than %d levels deep",
                       MAX_TYPE_COUNT, MAX_DEPTH);
    }
    HL_TRY(parse_type(parser, json, namespace, parsed));
    parser->depth--;
    return HL_OK;
}

HlStatus hl_avro_schema_parse(HlArena *arena, HlString text, bool is_for_table,
                              HlAvroSchema **schema, HlError *err) {
    HlJsonParser json_parser = {.values.arena = arena};
    const HlJsonValue *json = NULL;
    HL_TRY(hl_json_parse(&json_parser, text, &json, err));
    if (!json) {
        return hl_fail(err, HL_ERROR_IO, "the schema is malformed JSON at byte %zu: %s",
                       json_parser.position + 1, json_parser.fault);
    }
    HL_TRY(parse(&(Parser){arena, is_for_table, .err = err}, json, "", schema));
    return (*schema)->type->kind == HL_STRUCT
               ? HL_OK
               : hl_fail(err, HL_ERROR_IO, "the schema must be a record");
}
