#include "vector/from_json.h"

#include "types/base64.h"
#include "types/json_write.h"
#include "vector/text.h"

enum { MAX_SHOWN_LENGTH = 80 };

typedef struct {
    const HlJsonRules *rules;
    HlArena *arena;
    HlError *err;
} Conversion;

static HlStatus convert(Conversion conversion, HlVector *target, size_t slot,
                        const HlJsonValue *value);

static HlStatus fail(Conversion conversion, const HlType *type, const HlJsonValue *value) {
    const char *quote = value->kind == HL_JSON_STRING ? "\"" : "";
    return hl_fail(conversion.err, HL_ERROR_RUNTIME, "the JSON value %s%.*s%s cannot be read as %s",
                   quote, (int)hl_min(value->text.length, MAX_SHOWN_LENGTH), value->text.data,
                   quote, hl_type_name(conversion.arena, type));
}

/* Jackson's asDouble, for which whatever is not a number is 0. */
static double to_double(const HlJsonValue *value, HlString text) {
    double number = 0;
    return value->kind == HL_JSON_BOOLEAN          ? text.data[0] == 't'
           : hl_parse_double(text, false, &number) ? number
                                                   : 0;
}

/* Jackson's asInt and asLong. A number that is too large wraps, but one in a string is 0. */
static int64_t to_integer(const HlJsonValue *value, HlString text, HlTypeKind kind) {
    HlTypeKind width = kind == HL_BIGINT ? HL_BIGINT : HL_INT;
    text = value->kind == HL_JSON_STRING ? hl_string_trim(text) : text;
    bool is_negative = text.length && text.data[0] == '-';
    uint64_t magnitude = 0;
    size_t end = is_negative || (text.length && text.data[0] == '+');
    for (; end < text.length && hl_is_digit(text.data[end]); end++) {
        magnitude = (magnitude * 10) + (uint64_t)(text.data[end] - '0');
    }
    int64_t integer = (int64_t)(is_negative ? -magnitude : magnitude);
    if (end < text.length && (value->kind != HL_JSON_REAL || memchr(text.data, 'e', text.length) ||
                              memchr(text.data, 'E', text.length))) {
        return hl_double_to_integer(to_double(value, text), width);
    }
    return value->kind != HL_JSON_STRING ||
                   (hl_parse_integer(text, &integer) && integer == hl_integer_wrap(integer, width))
               ? integer
               : 0;
}

static bool to_boolean(const HlJsonValue *value, HlString text) {
    if (value->kind == HL_JSON_INTEGER) {
        return to_double(value, text) != 0;
    }
    return !hl_string_equals_ignoring_case(text, "false") &&
           !hl_string_equals(hl_string_trim(text), HL_LITERAL("false"));
}

static HlStatus convert_primitive(Conversion conversion, HlVector *target, size_t slot,
                                  const HlJsonValue *value) {
    const HlJsonRules *rules = conversion.rules;
    const HlType *type = target->type;
    if (value->kind >= HL_JSON_ARRAY && !(type->kind == HL_STRING && rules->stringifies)) {
        return fail(conversion, type, value);
    }
    HlString text = value->text;
    if (value->has_escapes || (type->layout == HL_LAYOUT_STRING && value->kind != HL_JSON_STRING)) {
        HL_TRY(hl_json_to_string(value, HL_JSON_AS_BIG_DECIMAL, conversion.arena, &text,
                                 conversion.err));
    }
    if (value->kind == HL_JSON_STRING && rules->note_misread && hl_type_is_numeric(type) &&
        !hl_parse_double(text, false, &(double){0})) {
        rules->note_misread(rules->context, type, text);
    }
    HlBuffer decoded = {.arena = conversion.arena};
    if (hl_type_is_integer(type)) {
        target->integers[slot] = hl_integer_wrap(to_integer(value, text, type->kind), type->kind);
    } else if (hl_type_is_floating(type)) {
        double number = to_double(value, text);
        target->doubles[slot] = type->kind == HL_FLOAT ? (float)number : number;
    } else if (type->kind == HL_BOOLEAN) {
        target->booleans[slot] = to_boolean(value, text);
    } else if (type->kind == HL_BINARY && !rules->has_raw_binary && value->kind == HL_JSON_STRING &&
               text.length % 4 == 0 && hl_base64_decode(text, &decoded)) {
        return hl_buffer_finish(&decoded, &target->strings[slot], conversion.err);
    } else if (type->kind == HL_TIMESTAMP && rules->parse_timestamp &&
               rules->parse_timestamp(rules->context, text, &target->times[slot])) {
        return HL_OK;
    } else if (!hl_vector_parse_slot(target, slot, text, HL_TEXT_CAST) &&
               type->kind != HL_DECIMAL) {
        return fail(conversion, type, value);
    }
    return HL_OK;
}

static HlStatus convert_array(Conversion conversion, HlVector *target, size_t slot,
                              const HlJsonValue *array) {
    size_t entry = 0;
    HL_TRY(hl_list_start(target, slot, 0, conversion.arena, &entry, conversion.err));
    for (const HlJsonValue *element = array + 1; element < hl_json_next(array);
         element = hl_json_next(element)) {
        HL_TRY(hl_list_extend(target, slot, conversion.arena, &entry, conversion.err));
        HL_TRY(convert(conversion, &target->children[0], entry, element));
    }
    return HL_OK;
}

static HlStatus convert_map(Conversion conversion, HlVector *target, size_t slot,
                            const HlJsonValue *object) {
    HlJsonMembers members;
    size_t first = 0;
    HL_TRY(hl_json_list_members(object, conversion.arena, &members, conversion.err));
    HL_TRY(hl_list_start(target, slot, members.count, conversion.arena, &first, conversion.err));
    for (size_t i = 0; i < members.count; i++) {
        HlJsonValue key = {members.items[i]->name, 1, HL_JSON_STRING};
        HL_TRY(convert(conversion, &target->children[0], first + i, &key));
        HL_TRY(convert(conversion, &target->children[1], first + i, members.items[i]->value));
    }
    return HL_OK;
}

size_t hl_json_find_field(const HlType *type, HlString name, size_t likely,
                          const HlJsonRules *rules) {
    int64_t position = 0;
    HlString prefix = HL_LITERAL("_col");
    if (rules->reads_positions && hl_string_starts_with(name, prefix) &&
        hl_parse_integer(hl_string_skip(name, prefix.length), &position) &&
        (size_t)position < type->child_count) {
        return (size_t)position;
    }
    if (likely < type->child_count && hl_string_equals_ignoring_case(name, type->names[likely])) {
        return likely;
    }
    for (size_t field = 0; field < type->child_count; field++) {
        if (hl_string_equals_ignoring_case(name, type->names[field])) {
            return field;
        }
    }
    return HL_NOT_FOUND;
}

static HlStatus convert_struct(Conversion conversion, HlVector *target, size_t slot,
                               const HlJsonValue *object) {
    for (size_t i = 0; i < target->type->child_count; i++) {
        hl_vector_set_null(&target->children[i], slot);
    }
    size_t field = HL_NOT_FOUND;
    for (const HlJsonValue *key = object + 1; key < hl_json_next(object);
         key = hl_json_next(key + 1)) {
        HlString name;
        HL_TRY(hl_json_text(key, conversion.arena, &name, conversion.err));
        field = hl_json_find_field(target->type, name, field + 1, conversion.rules);
        if (field != HL_NOT_FOUND) {
            HL_TRY(convert(conversion, &target->children[field], slot, key + 1));
        } else if (!conversion.rules->ignores_unknown_fields) {
            return hl_fail(conversion.err, HL_ERROR_RUNTIME,
                           "%s has no field for the JSON member \"%.*s\"",
                           hl_type_name(conversion.arena, target->type), HL_STRING_ARGS(name));
        }
    }
    return HL_OK;
}

static HlStatus convert(Conversion conversion, HlVector *target, size_t slot,
                        const HlJsonValue *value) {
    HlTypeKind kind = target->type->kind;
    hl_bit_assign(target->validity, slot, value->kind != HL_JSON_NULL);
    if (value->kind == HL_JSON_NULL) {
        return HL_OK;
    }
    if (kind < HL_ARRAY) {
        return convert_primitive(conversion, target, slot, value);
    }
    if (kind == HL_UNION || value->kind != (kind == HL_ARRAY ? HL_JSON_ARRAY : HL_JSON_OBJECT)) {
        return fail(conversion, target->type, value);
    }
    return (kind == HL_ARRAY ? convert_array
            : kind == HL_MAP ? convert_map
                             : convert_struct)(conversion, target, slot, value);
}

HlStatus hl_vector_set_json(HlVector *target, size_t slot, const HlJsonValue *value,
                            const HlJsonRules *rules, HlArena *arena, HlError *err) {
    HlTypeKind kind = target->type->kind;
    int64_t integer = 0;
    if (kind == HL_STRING && value->kind == HL_JSON_STRING && !value->has_escapes) {
        target->strings[slot] = value->text;
    } else if (hl_type_is_integer(target->type) && value->kind == HL_JSON_INTEGER &&
               hl_parse_integer(value->text, &integer)) {
        target->integers[slot] = hl_integer_wrap(integer, kind);
    } else {
        return convert((Conversion){rules, arena, err}, target, slot, value);
    }
    hl_bit_set(target->validity, slot);
    return HL_OK;
}
