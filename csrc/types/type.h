/* Hive's types. A type is immutable, and lives in static storage or in the arena that made it. */
#pragma once

#include "base/string.h"

enum {
    HL_MAX_DECIMAL_PRECISION = 38,
    HL_MAX_NARROW_PRECISION = 18, /* The digits that always fit an int64_t. */
    HL_MAX_CHAR_LENGTH = 255,
    HL_MAX_VARCHAR_LENGTH = 65535,
};

typedef struct HlTimeZone HlTimeZone;
typedef HL_LIST(const HlType *) HlTypeList;

/* For kinds without parameters. */
const HlType *hl_type(HlTypeKind kind);
const HlType *hl_type_decimal(HlArena *arena, int precision, int scale);
/* CHAR or VARCHAR. */
const HlType *hl_type_bounded_text(HlArena *arena, HlTypeKind kind, int length);
const HlType *hl_type_array(HlArena *arena, const HlType *element);
const HlType *hl_type_map(HlArena *arena, const HlType *key, const HlType *value);
/* Any nested type. The arrays are copied, the names' text is not; only a STRUCT has `names`. */
const HlType *hl_type_nested(HlArena *arena, HlTypeKind kind, const HlType *const *children,
                             const char *const *names, size_t count);

/* The same type, with each TIMESTAMP WITH LOCAL TIME ZONE in it read and shown in `zone`. */
const HlType *hl_type_in_zone(HlArena *arena, const HlType *type, const HlTimeZone *zone);

/* Zones do not count. */
bool hl_type_equals(const HlType *left, const HlType *right);
/* As Hive writes it: "map<string,decimal(10,2)>". */
const char *hl_type_name(HlArena *arena, const HlType *type);
const char *hl_type_kind_name(HlTypeKind kind);
/* A struct's field, found without regard to case, or HL_NOT_FOUND. */
size_t hl_type_find_field(const HlType *type, const char *name);

HL_INLINE bool hl_type_is_integer(const HlType *type) {
    return type->kind >= HL_TINYINT && type->kind <= HL_BIGINT;
}
HL_INLINE bool hl_type_is_floating(const HlType *type) {
    return type->kind == HL_FLOAT || type->kind == HL_DOUBLE;
}
HL_INLINE bool hl_type_is_numeric(const HlType *type) {
    return type->kind >= HL_TINYINT && type->kind <= HL_DOUBLE;
}
HL_INLINE bool hl_type_is_text(const HlType *type) {
    return type->kind >= HL_STRING && type->kind <= HL_CHAR;
}
HL_INLINE bool hl_type_is_datetime(const HlType *type) {
    return type->kind >= HL_DATE && type->kind <= HL_TIMESTAMP_LOCAL;
}
HL_INLINE bool hl_type_is_nested(const HlType *type) { return type->kind >= HL_ARRAY; }

/* The bytes of one slot of a column. */
HL_INLINE size_t hl_type_width(const HlType *type) {
    static const uint8_t widths[] = {
        [HL_LAYOUT_BOOL] = 1,   [HL_LAYOUT_INT64] = 8,   [HL_LAYOUT_INT128] = 16,
        [HL_LAYOUT_DOUBLE] = 8, [HL_LAYOUT_STRING] = 16, [HL_LAYOUT_LIST] = 8,
        [HL_LAYOUT_STRUCT] = 0, [HL_LAYOUT_UNION] = 8,
    };
    return widths[type->layout];
}

/* Keeps the bits that an integer type has, as a Java cast does. */
HL_INLINE int64_t hl_integer_wrap(int64_t value, HlTypeKind kind) {
    int unused_bits = 64 - (8 << (kind - HL_TINYINT));
    return (int64_t)((uint64_t)value << unused_bits) >> unused_bits;
}
