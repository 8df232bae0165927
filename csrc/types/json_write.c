#include "types/json_write.h"

#include <math.h>

#include "base/map.h"
#include "types/number.h"

enum { LEAST_PLAIN_EXPONENT = -6 };

HlStatus hl_json_list_members(const HlJsonValue *object, HlArena *arena, HlJsonMembers *members,
                              HlError *err) {
    HlMap by_name = {0};
    *members = (HlJsonMembers){0};
    for (const HlJsonValue *key = object + 1; key < hl_json_next(object);
         key = hl_json_next(key + 1)) {
        HlString name;
        HL_TRY(hl_json_text(key, arena, &name, err));
        HlJsonMember *member = hl_map_get(&by_name, name);
        if (!member) {
            if (!(member = hl_arena_try_allocate(arena, sizeof *member, err))) {
                return HL_FAILED;
            }
            hl_map_put(&by_name, arena, name, member);
            HL_APPEND(arena, members, member);
        }
        *member = (HlJsonMember){name, key + 1};
    }
    return HL_OK;
}

static void write_string(HlString text, HlBuffer *out) {
    static const char special[] = "\"\\\b\f\n\r\t";
    hl_buffer_append_byte(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if ((unsigned char)byte >= ' ' && byte != '"' && byte != '\\') {
            hl_buffer_append_byte(out, byte);
        } else if (byte && strchr(special, byte)) {
            hl_buffer_printf(out, "\\%c", "\"\\bfnrt"[strchr(special, byte) - special]);
        } else {
            hl_buffer_printf(out, "\\u%04X", byte);
        }
    }
    hl_buffer_append_byte(out, '"');
}

/* As BigDecimal.toString, once the zeros at the end are stripped. */
static HlStatus write_big_decimal(HlString number, HlBuffer *out, HlError *err) {
    char *digits = hl_arena_try_allocate(out->arena, number.length, err);
    if (!digits) {
        return HL_FAILED;
    }
    size_t count = 0;
    int64_t exponent = -1; /* Of the first digit. */
    size_t i = number.data[0] == '-';
    for (bool is_whole = true; i < number.length && hl_to_lower(number.data[i]) != 'e'; i++) {
        is_whole &= number.data[i] != '.';
        digits[count] = number.data[i];
        count += number.data[i] != '.' && (count || number.data[i] != '0');
        exponent += is_whole ? count > 0 : -(!count && number.data[i] == '0');
    }
    int64_t written = 0;
    if (i < number.length && (!hl_parse_integer(hl_string_skip(number, i + 1), &written) ||
                              written != (int32_t)written)) {
        return hl_fail(err, HL_ERROR_RUNTIME, "the exponent of a number is out of range");
    }
    while (count && digits[count - 1] == '0') {
        count--;
    }
    exponent += written;
    bool is_plain = exponent >= LEAST_PLAIN_EXPONENT && exponent < (int64_t)count;
    size_t whole = is_plain ? (size_t)(exponent < 0 ? 0 : exponent + 1) : 1;
    hl_buffer_append_text(out, !count ? "0" : number.data[0] == '-' ? "-" : "");
    if (count) {
        hl_buffer_append_string(out, whole ? (HlString){digits, whole} : HL_LITERAL("0"));
        hl_buffer_append_text(out, whole < count ? "." : "");
        hl_buffer_append_repeated(out, '0', whole ? 0 : (size_t)(-exponent - 1));
        hl_buffer_append(out, digits + whole, count - whole);
        if (!is_plain) {
            hl_buffer_printf(out, "E%+lld", (long long)exponent);
        }
    }
    return HL_OK;
}

static void write_double(HlString number, bool is_nested, HlBuffer *out) {
    double value = 0;
    hl_parse_double(number, false, &value);
    char digits[HL_SCALAR_TEXT_SIZE];
    HlString text = {digits, hl_format_double(value, false, digits)};
    if (is_nested && isinf(value)) {
        write_string(text, out);
    } else {
        hl_buffer_append_string(out, text);
    }
}

static HlStatus write_object(const HlJsonValue *object, HlJsonReals reals, HlBuffer *out,
                             HlError *err) {
    HlJsonMembers members;
    HL_TRY(hl_json_list_members(object, out->arena, &members, err));
    hl_buffer_append_byte(out, '{');
    for (size_t i = 0; i < members.count; i++) {
        hl_buffer_append(out, ",", i > 0);
        write_string(members.items[i]->name, out);
        hl_buffer_append_byte(out, ':');
        HL_TRY(hl_json_write(members.items[i]->value, reals, out, err));
    }
    hl_buffer_append_byte(out, '}');
    return HL_OK;
}

static HlStatus write_array(const HlJsonValue *array, HlJsonReals reals, HlBuffer *out,
                            HlError *err) {
    hl_buffer_append_byte(out, '[');
    for (const HlJsonValue *element = array + 1; element < hl_json_next(array);
         element = hl_json_next(element)) {
        hl_buffer_append(out, ",", element > array + 1);
        HL_TRY(hl_json_write(element, reals, out, err));
    }
    hl_buffer_append_byte(out, ']');
    return HL_OK;
}

HlStatus hl_json_write(const HlJsonValue *value, HlJsonReals reals, HlBuffer *out, HlError *err) {
    if (value->kind == HL_JSON_OBJECT) {
        return write_object(value, reals, out, err);
    }
    if (value->kind == HL_JSON_ARRAY) {
        return write_array(value, reals, out, err);
    }
    if (value->kind == HL_JSON_REAL && reals == HL_JSON_AS_BIG_DECIMAL) {
        return write_big_decimal(value->text, out, err);
    }
    if (value->kind == HL_JSON_REAL) {
        write_double(value->text, true, out);
        return HL_OK;
    }
    HlString text;
    HL_TRY(hl_json_to_string(value, reals, out->arena, &text, err));
    if (value->kind == HL_JSON_STRING) {
        write_string(text, out);
    } else {
        hl_buffer_append_string(out, text);
    }
    return HL_OK;
}

HlStatus hl_json_to_string(const HlJsonValue *value, HlJsonReals reals, HlArena *arena,
                           HlString *text, HlError *err) {
    if (value->kind == HL_JSON_INTEGER && hl_string_equals(value->text, HL_LITERAL("-0"))) {
        *text = HL_LITERAL("0");
        return HL_OK;
    }
    if (value->kind != HL_JSON_REAL && value->kind < HL_JSON_ARRAY) {
        return hl_json_text(value, arena, text, err);
    }
    HlBuffer out = {.arena = arena};
    if (value->kind == HL_JSON_REAL && reals == HL_JSON_AS_DOUBLE) {
        write_double(value->text, false, &out);
    } else {
        hl_buffer_reserve(&out, value->text.length);
        HL_TRY(hl_json_write(value, reals, &out, err));
    }
    return hl_buffer_finish(&out, text, err);
}
