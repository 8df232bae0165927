#include "formats/avro/decode.h"

#include "base/utf8.h"
#include "types/decimal.h"

/* ---- Planning ---- */

/* As in Hive, the column decides whether a number is a date or a timestamp. */
static const HlType *number_type(const HlAvroSchema *schema, const HlType *wanted) {
    bool is_long = schema->kind == HL_AVRO_LONG;
    if (wanted->kind == (is_long ? HL_TIMESTAMP : HL_DATE)) {
        return wanted;
    }
    if (hl_type_is_numeric(wanted)) {
        return hl_type(is_long ? HL_BIGINT : HL_INT);
    }
    return is_long && schema->ticks_per_second > 1000 ? hl_type(HL_TIMESTAMP) : schema->type;
}

/* What is wanted of each child. Where the types do not agree, that is the child as it is. */
static const HlType **wanted_of_children(const HlAvroSchema *schema, const HlType *wanted,
                                         HlArena *arena) {
    const HlType **children = HL_NEW_ARRAY(arena, const HlType *, schema->children.count);
    bool agrees = wanted->kind == schema->type->kind;
    if (schema->kind == HL_AVRO_RECORD && agrees) {
        for (size_t i = 0; i < wanted->child_count; i++) {
            const char *name = hl_string_to_lower_text(arena, hl_string(wanted->names[i]));
            size_t field = hl_avro_find(schema, hl_string(name));
            if (field != HL_NOT_FOUND) {
                children[field] = wanted->children[i];
            }
        }
        return children;
    }
    for (size_t i = 0; i < schema->children.count; i++) {
        const HlAvroSchema *child = schema->children.items[i];
        size_t place = schema->kind == HL_AVRO_UNION ? child->tag : schema->kind == HL_AVRO_MAP;
        if (schema->kind == HL_AVRO_UNION && schema->type->kind != HL_UNION) {
            children[i] = wanted;
        } else {
            children[i] = agrees && place < wanted->child_count ? wanted->children[place]
                                                                : child->type;
        }
    }
    return children;
}

void hl_avro_plan(HlAvroSchema *schema, const HlType *wanted, HlArena *arena) {
    const HlType *type = schema->type;
    if (!wanted) {
        schema->type = hl_type(HL_VOID);
        return;
    }
    const HlType **wanted_children = wanted_of_children(schema, wanted, arena);
    HlTypeList types = {0};
    if (schema->kind == HL_AVRO_MAP) {
        HL_APPEND(arena, &types, hl_type(HL_STRING));
    }
    for (size_t i = 0; i < schema->children.count; i++) {
        HlAvroSchema *child = schema->children.items[i];
        hl_avro_plan(child, wanted_children[i], arena);
        if (schema->kind != HL_AVRO_UNION || child->kind != HL_AVRO_NULL) {
            HL_APPEND(arena, &types, child->type);
        }
    }
    if (schema->kind == HL_AVRO_INT || schema->kind == HL_AVRO_LONG) {
        schema->type = number_type(schema, wanted);
    } else if (schema->kind == HL_AVRO_UNION && types.count == 1) {
        schema->type = types.items[0];
    } else if (hl_type_is_nested(type)) {
        schema->type = hl_type_nested(arena, type->kind, types.items, type->names, types.count);
    } else if (hl_type_is_text(type)) {
        schema->type = hl_type(HL_STRING);
    }
}

/* ---- Passing over values ---- */

/* What is damaged reads as null. */
HL_INLINE const HlAvroSchema *read_branch(const HlAvroSchema *schema, HlInput *input) {
    static const HlAvroSchema nothing = {HL_AVRO_NULL};
    uint64_t index = (uint64_t)hl_input_signed(input);
    if (HL_UNLIKELY(index >= schema->children.count)) {
        hl_input_note_damage(input);
        return &nothing;
    }
    return schema->children.items[index];
}

static void skip_nested(const HlAvroSchema *schema, HlInput *input);

HL_INLINE void skip(const HlAvroSchema *schema, HlInput *input) {
    schema = schema->kind == HL_AVRO_UNION ? read_branch(schema, input) : schema;
    switch (schema->kind) {
    case HL_AVRO_NULL:
        break;
    case HL_AVRO_INT:
    case HL_AVRO_LONG:
    case HL_AVRO_ENUM:
        (void)hl_input_signed(input);
        break;
    case HL_AVRO_STRING:
    case HL_AVRO_BYTES:
        (void)hl_avro_read_bytes(input);
        break;
    case HL_AVRO_BOOLEAN:
    case HL_AVRO_FLOAT:
    case HL_AVRO_DOUBLE:
    case HL_AVRO_FIXED:
        (void)hl_input_take(input, schema->size);
        break;
    default:
        skip_nested(schema, input);
    }
}

static void skip_nested(const HlAvroSchema *schema, HlInput *input) {
    if (schema->kind == HL_AVRO_RECORD) {
        for (size_t i = 0; i < schema->children.count; i++) {
            skip(schema->children.items[i], input);
        }
        return;
    }
    for (size_t count = 0; (count = hl_avro_read_entry_count(input));) {
        /* If one entry takes no bytes then none does. */
        for (const char *before = NULL; count > 0 && input->at != before; count--) {
            before = input->at;
            if (schema->kind == HL_AVRO_MAP) {
                (void)hl_avro_read_bytes(input);
            }
            skip(schema->children.items[0], input);
        }
    }
}

/* ---- Decoding them ---- */

typedef struct {
    HlInput input;
    HlArena *arena;
    HlError *err;
} Decoding;

static void set_all_null(HlVector *target, size_t slot) {
    hl_vector_set_null(target, slot);
    for (size_t i = 0; target->type->layout != HL_LAYOUT_LIST && i < target->type->child_count;
         i++) {
        set_all_null(&target->children[i], slot);
    }
}

static void set_decimal(HlVector *target, size_t slot, HlString bytes) {
    HlInt128 limit = hl_power_of_ten(target->type->precision);
    HlInt128 digits = bytes.length > 0 ? (int8_t)bytes.data[0] : 0;
    bool fits = true;
    for (size_t i = 1; i < bytes.length && fits; i++) {
        fits = !__builtin_mul_overflow(digits, 256, &digits);
        digits |= (uint8_t)bytes.data[i];
    }
    hl_vector_set_decimal(target, slot, digits);
    if (!fits || digits >= limit || digits <= -limit) {
        hl_vector_set_null(target, slot);
    }
}

HL_INLINE HlStatus set_bytes(Decoding *work, HlVector *target, size_t slot, HlString bytes) {
    if (target->type->kind == HL_DECIMAL) {
        set_decimal(target, slot, bytes);
        return HL_OK;
    }
    target->strings[slot] = bytes;
    return target->type->kind == HL_BINARY || hl_utf8_is_ascii(bytes)
               ? HL_OK
               : hl_utf8_repair(&target->strings[slot], work->arena, work->err);
}

static void set_fixed_number(HlVector *target, size_t slot, HlString bytes) {
    float narrow = 0;
    if (bytes.length == sizeof(double)) {
        memcpy(&target->doubles[slot], bytes.data, sizeof(double));
    } else if (bytes.length == sizeof narrow) {
        memcpy(&narrow, bytes.data, sizeof narrow);
        target->doubles[slot] = narrow;
    } else if (bytes.length > 0) {
        target->booleans[slot] = bytes.data[0] != 0;
    }
}

HL_INLINE void set_number(const HlAvroSchema *schema, HlVector *target, size_t slot,
                          int64_t number) {
    int64_t ticks = schema->ticks_per_second;
    if (target->type->kind != HL_TIMESTAMP) {
        target->integers[slot] = schema->kind == HL_AVRO_INT ? (int32_t)number : number;
        return;
    }
    target->times[slot] = (HlTime){.seconds = hl_floor_divide(number, ticks),
                                   .nanoseconds = hl_floor_modulo(number, ticks) *
                                                  (HL_NANOSECONDS_PER_SECOND / ticks)};
}

static HlStatus decode_nested(Decoding *work, const HlAvroSchema *schema, HlVector *target,
                              size_t slot);

HL_INLINE HlStatus decode(Decoding *work, const HlAvroSchema *schema, HlVector *target,
                          size_t slot) {
    HlInput *input = &work->input;
    if (target->type->kind == HL_VOID) {
        hl_vector_set_null(target, slot);
        skip(schema, input);
        return HL_OK;
    }
    if (schema->kind == HL_AVRO_UNION) {
        schema = read_branch(schema, input);
        if (target->type->kind == HL_UNION && schema->kind != HL_AVRO_NULL) {
            for (size_t i = 0; i < target->type->child_count; i++) {
                if (i != schema->tag) {
                    set_all_null(&target->children[i], slot);
                }
            }
            target->integers[slot] = (int64_t)schema->tag;
            target = &target->children[schema->tag];
        }
    }
    switch (schema->kind) {
    case HL_AVRO_NULL:
        set_all_null(target, slot);
        return HL_OK;
    case HL_AVRO_INT:
    case HL_AVRO_LONG:
        set_number(schema, target, slot, hl_input_signed(input));
        return HL_OK;
    case HL_AVRO_BOOLEAN:
    case HL_AVRO_FLOAT:
    case HL_AVRO_DOUBLE:
        set_fixed_number(target, slot, hl_input_take(input, schema->size));
        return HL_OK;
    case HL_AVRO_STRING:
    case HL_AVRO_BYTES:
        return set_bytes(work, target, slot, hl_avro_read_bytes(input));
    case HL_AVRO_FIXED:
        return set_bytes(work, target, slot, hl_input_take(input, schema->size));
    case HL_AVRO_ENUM: {
        uint64_t index = (uint64_t)hl_input_signed(input);
        if (index < schema->symbols.count) {
            target->strings[slot] = schema->symbols.items[index];
        } else {
            hl_input_note_damage(input);
        }
        return HL_OK;
    }
    default:
        return decode_nested(work, schema, target, slot);
    }
}

static HlStatus decode_nested(Decoding *work, const HlAvroSchema *schema, HlVector *target,
                              size_t slot) {
    if (schema->kind == HL_AVRO_RECORD) {
        for (size_t i = 0; i < schema->children.count; i++) {
            HL_TRY(decode(work, schema->children.items[i], &target->children[i], slot));
        }
        return HL_OK;
    }
    bool is_map = schema->kind == HL_AVRO_MAP;
    size_t entry = 0;
    HL_TRY(hl_list_start(target, slot, 0, work->arena, &entry, work->err));
    for (size_t count = 0; (count = hl_avro_read_entry_count(&work->input));) {
        for (; count > 0 && !work->input.is_damaged; count--) {
            HL_TRY(hl_list_extend(target, slot, work->arena, &entry, work->err));
            if (is_map) {
                HL_TRY(set_bytes(work, target->children, entry, hl_avro_read_bytes(&work->input)));
            }
            HL_TRY(decode(work, schema->children.items[0], &target->children[is_map], entry));
        }
    }
    return HL_OK;
}

HlStatus hl_avro_decode(const HlAvroSchema *schema, HlInput *input, size_t count, HlArena *arena,
                        HlVector *values, HlError *err) {
    Decoding work = {*input, arena, err};
    *values = hl_vector_new(arena, schema->type, count);
    for (size_t row = 0; row < count; row++) {
        HL_TRY(decode(&work, schema, values, row));
    }
    *input = work.input;
    return HL_OK;
}
