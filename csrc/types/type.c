#include "types/type.h"

#include "base/buffer.h"
#include "types/zone.h"

static const struct {
    const char *name;
    HlType type;
} kinds[] = {
    {"void", {.kind = HL_VOID, .layout = HL_LAYOUT_BOOL}},
    {"boolean", {.kind = HL_BOOLEAN, .layout = HL_LAYOUT_BOOL}},
    {"tinyint", {.kind = HL_TINYINT, .layout = HL_LAYOUT_INT64}},
    {"smallint", {.kind = HL_SMALLINT, .layout = HL_LAYOUT_INT64}},
    {"int", {.kind = HL_INT, .layout = HL_LAYOUT_INT64}},
    {"bigint", {.kind = HL_BIGINT, .layout = HL_LAYOUT_INT64}},
    {"decimal", {.kind = HL_DECIMAL, .layout = HL_LAYOUT_INT64, .precision = 10}},
    {"float", {.kind = HL_FLOAT, .layout = HL_LAYOUT_DOUBLE}},
    {"double", {.kind = HL_DOUBLE, .layout = HL_LAYOUT_DOUBLE}},
    {"string", {.kind = HL_STRING, .layout = HL_LAYOUT_STRING}},
    {"varchar",
     {.kind = HL_VARCHAR, .layout = HL_LAYOUT_STRING, .precision = HL_MAX_VARCHAR_LENGTH}},
    {"char", {.kind = HL_CHAR, .layout = HL_LAYOUT_STRING, .precision = HL_MAX_CHAR_LENGTH}},
    {"binary", {.kind = HL_BINARY, .layout = HL_LAYOUT_STRING}},
    {"date", {.kind = HL_DATE, .layout = HL_LAYOUT_INT64}},
    {"timestamp", {.kind = HL_TIMESTAMP, .layout = HL_LAYOUT_INT128}},
    {"timestamp with local time zone",
     {.kind = HL_TIMESTAMP_LOCAL, .layout = HL_LAYOUT_INT128, .zone = &hl_zone_utc}},
    {"interval_year_month", {.kind = HL_INTERVAL_MONTHS, .layout = HL_LAYOUT_INT64}},
    {"interval_day_time", {.kind = HL_INTERVAL_TIME, .layout = HL_LAYOUT_INT128}},
    {"array", {.kind = HL_ARRAY, .layout = HL_LAYOUT_LIST}},
    {"map", {.kind = HL_MAP, .layout = HL_LAYOUT_LIST}},
    {"struct", {.kind = HL_STRUCT, .layout = HL_LAYOUT_STRUCT}},
    {"uniontype", {.kind = HL_UNION, .layout = HL_LAYOUT_UNION}},
};

const HlType *hl_type(HlTypeKind kind) { return &kinds[kind].type; }

const char *hl_type_kind_name(HlTypeKind kind) { return kinds[kind].name; }

static HlType *new_type(HlArena *arena, HlTypeKind kind) {
    return hl_arena_copy(arena, hl_type(kind), sizeof(HlType));
}

const HlType *hl_type_decimal(HlArena *arena, int precision, int scale) {
    assert(precision <= HL_MAX_DECIMAL_PRECISION && scale >= 0 && scale <= precision);
    HlType *type = new_type(arena, HL_DECIMAL);
    type->layout = precision <= HL_MAX_NARROW_PRECISION ? HL_LAYOUT_INT64 : HL_LAYOUT_INT128;
    type->precision = precision;
    type->scale = scale;
    return type;
}

const HlType *hl_type_bounded_text(HlArena *arena, HlTypeKind kind, int length) {
    HlType *type = new_type(arena, kind);
    type->precision = length;
    return type;
}

const HlType *hl_type_nested(HlArena *arena, HlTypeKind kind, const HlType *const *children,
                             const char *const *names, size_t count) {
    HlType *type = new_type(arena, kind);
    type->child_count = count;
    type->children = hl_arena_copy(arena, children, count * sizeof *children);
    type->names = names ? hl_arena_copy(arena, names, count * sizeof *names) : NULL;
    return type;
}

const HlType *hl_type_array(HlArena *arena, const HlType *element) {
    return hl_type_nested(arena, HL_ARRAY, &element, NULL, 1);
}

const HlType *hl_type_map(HlArena *arena, const HlType *key, const HlType *value) {
    return hl_type_nested(arena, HL_MAP, (const HlType *[]){key, value}, NULL, 2);
}

const HlType *hl_type_in_zone(HlArena *arena, const HlType *type, const HlTimeZone *zone) {
    if (type->kind == HL_TIMESTAMP_LOCAL && type->zone != zone) {
        HlType *zoned = new_type(arena, HL_TIMESTAMP_LOCAL);
        zoned->zone = zone;
        return zoned;
    }
    const HlType **children = NULL;
    for (size_t i = 0; i < type->child_count; i++) {
        const HlType *child = hl_type_in_zone(arena, type->children[i], zone);
        if (child != type->children[i]) {
            children = children ? children
                                : hl_arena_copy(arena, type->children,
                                                type->child_count * sizeof *children);
            children[i] = child;
        }
    }
    return children ? hl_type_nested(arena, type->kind, children, type->names, type->child_count)
                    : type;
}

bool hl_type_equals(const HlType *left, const HlType *right) {
    if (left->kind != right->kind || left->precision != right->precision ||
        left->scale != right->scale || left->child_count != right->child_count) {
        return false;
    }
    for (size_t i = 0; i < left->child_count; i++) {
        if (!hl_type_equals(left->children[i], right->children[i])) {
            return false;
        }
        if (left->names &&
            !hl_string_equals_ignoring_case(hl_string(left->names[i]), right->names[i])) {
            return false;
        }
    }
    return true;
}

static void write_name(HlBuffer *out, const HlType *type) {
    hl_buffer_append_text(out, hl_type_kind_name(type->kind));
    if (type->kind == HL_DECIMAL) {
        hl_buffer_printf(out, "(%d,%d)", type->precision, type->scale);
    } else if (type->kind == HL_CHAR || type->kind == HL_VARCHAR) {
        hl_buffer_printf(out, "(%d)", type->precision);
    } else if (hl_type_is_nested(type)) {
        hl_buffer_append_byte(out, '<');
        for (size_t i = 0; i < type->child_count; i++) {
            hl_buffer_printf(out, "%s%s%s", i ? "," : "", type->names ? type->names[i] : "",
                             type->names ? ":" : "");
            write_name(out, type->children[i]);
        }
        hl_buffer_append_byte(out, '>');
    }
}

const char *hl_type_name(HlArena *arena, const HlType *type) {
    HlBuffer out = {.arena = arena};
    write_name(&out, type);
    return hl_buffer_text(&out);
}

size_t hl_type_find_field(const HlType *type, const char *name) {
    for (size_t i = 0; i < type->child_count; i++) {
        if (hl_string_equals_ignoring_case(hl_string(name), type->names[i])) {
            return i;
        }
    }
    return HL_NOT_FOUND;
}
