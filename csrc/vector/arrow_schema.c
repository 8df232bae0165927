/* From Arrow's schemas to Hive's types, and to the decoders of their arrays. */
#include <stdlib.h>

#include "types/hybrid_calendar.h"
#include "vector/arrow_decoder.h"

enum { MAX_DEPTH = 100 };

/* A format that ends in a colon has parameters after it. */
static const struct {
    const char *format;
    HlTypeKind kind;
    Storage storage;
    int64_t size;
} formats[] = {
    {"n", HL_VOID, NOTHING},
    {"b", HL_BOOLEAN, BITS},
    {"c", HL_TINYINT, SIGNED, 1},
    {"s", HL_SMALLINT, SIGNED, 2},
    {"i", HL_INT, SIGNED, 4},
    {"l", HL_BIGINT, SIGNED, 8},
    {"C", HL_SMALLINT, UNSIGNED, 1},
    {"S", HL_INT, UNSIGNED, 2},
    {"I", HL_BIGINT, UNSIGNED, 4},
    {"L", HL_DECIMAL, UNSIGNED, 8},
    {"f", HL_FLOAT, FLOATS, 4},
    {"g", HL_DOUBLE, FLOATS, 8},
    {"d:", HL_DECIMAL, SIGNED, 16},
    {"u", HL_STRING, STRINGS, 4},
    {"U", HL_STRING, STRINGS, 8},
    {"vu", HL_STRING, STRING_VIEWS},
    {"z", HL_BINARY, STRINGS, 4},
    {"Z", HL_BINARY, STRINGS, 8},
    {"vz", HL_BINARY, STRING_VIEWS},
    {"w:", HL_BINARY, FIXED_STRINGS},
    {"tdD", HL_DATE, SIGNED, 4},
    {"tdm", HL_DATE, DATE_TICKS, 1000},
    {"tss:", HL_TIMESTAMP, TICKS, 1},
    {"tsm:", HL_TIMESTAMP, TICKS, 1000},
    {"tsu:", HL_TIMESTAMP, TICKS, 1000000},
    {"tsn:", HL_TIMESTAMP, TICKS, 1000000000},
    {"tDs", HL_INTERVAL_TIME, TICKS, 1},
    {"tDm", HL_INTERVAL_TIME, TICKS, 1000},
    {"tDu", HL_INTERVAL_TIME, TICKS, 1000000},
    {"tDn", HL_INTERVAL_TIME, TICKS, 1000000000},
    {"tiM", HL_INTERVAL_MONTHS, SIGNED, 4},
    {"tin", HL_INTERVAL_MONTHS, MONTHS},
    {"+l", HL_ARRAY, LIST, 4},
    {"+L", HL_ARRAY, LIST, 8},
    {"+w:", HL_ARRAY, FIXED_LIST},
    {"+m", HL_MAP, MAP, 4},
    {"+s", HL_STRUCT, STRUCT},
    {"+us:", HL_UNION, SPARSE_UNION},
    {"+ud:", HL_UNION, DENSE_UNION},
};

typedef struct {
    HlArena *arena;
    HlArrowHints hints;
    HlError *err;
} Planning;

static int take_number(const char **parameters) {
    char *end = NULL;
    long number = strtol(*parameters, &end, 10);
    *parameters = end + (*end == ',');
    return (int)number;
}

static HlStatus fail_as_unsupported(const struct ArrowSchema *schema, HlError *err) {
    return hl_fail(err, HL_ERROR_UNSUPPORTED,
                   "Hive has no type for the values of %s, whose Arrow format is '%s'",
                   schema->name && schema->name[0] ? schema->name : "an array", schema->format);
}

static HlStatus plan_primitive(const Planning *planning, const struct ArrowSchema *schema,
                               HlTypeKind kind, const char *parameters, HlArrowDecoder *decoder) {
    bool is_bytes = decoder->storage == FIXED_STRINGS && decoder->size > 0 &&
                    decoder->size <= (int64_t)sizeof(HlInt128);
    if (planning->hints.decimal && (is_bytes || decoder->storage == SIGNED)) {
        decoder->storage = is_bytes ? BIG_ENDIAN_DIGITS : SIGNED;
        decoder->type = planning->hints.decimal;
        return HL_OK;
    }
    if (kind == HL_DECIMAL) {
        int precision = decoder->storage == UNSIGNED ? 20 : take_number(&parameters);
        int scale = take_number(&parameters);
        decoder->size = *parameters ? take_number(&parameters) / 8 : decoder->size;
        if (precision > HL_MAX_DECIMAL_PRECISION || scale < 0 || scale > precision) {
            return fail_as_unsupported(schema, planning->err);
        }
        decoder->type = hl_type_decimal(planning->arena, precision, scale);
        return HL_OK;
    }
    if (kind == HL_TIMESTAMP && *parameters) {
        kind = HL_TIMESTAMP_LOCAL;
    }
    if (decoder->storage == FIXED_STRINGS && decoder->size > 0 &&
        (size_t)decoder->size == planning->hints.packed_timestamp_size) {
        decoder->storage = decoder->size == HL_INT96_SIZE ? INT96 : ORC_TIME;
        kind = HL_TIMESTAMP;
    }
    decoder->type = hl_type(kind);
    return HL_OK;
}

static HlStatus plan(const Planning *planning, const struct ArrowSchema *schema, size_t depth,
                     const HlArrowDecoder **planned);

static HlStatus plan_nested(const Planning *planning, const struct ArrowSchema *schema,
                            HlTypeKind kind, const char *parameters, size_t depth,
                            HlArrowDecoder *decoder) {
    HlArena *arena = planning->arena;
    const struct ArrowSchema *parent = kind == HL_MAP ? schema->children[0] : schema;
    size_t count = (size_t)parent->n_children;
    const HlType **types = HL_NEW_ARRAY(arena, const HlType *, count);
    const char **names = HL_NEW_ARRAY(arena, const char *, count);
    decoder->children = HL_NEW_ARRAY(arena, const HlArrowDecoder *, count);
    decoder->alternative_of_tag = kind == HL_UNION ? HL_NEW_ARRAY(arena, uint8_t, TAG_COUNT) : NULL;
    for (size_t i = 0; i < count; i++) {
        const struct ArrowSchema *child = parent->children[i];
        HL_TRY(plan(planning, child, depth + 1, &decoder->children[i]));
        types[i] = decoder->children[i]->type;
        names[i] = hl_string_to_text(arena, hl_string(child->name ? child->name : ""));
        if (kind == HL_UNION) {
            decoder->alternative_of_tag[(unsigned)take_number(&parameters) % TAG_COUNT] =
                (uint8_t)i;
        }
    }
    decoder->type = hl_type_nested(arena, kind, types, kind == HL_STRUCT ? names : NULL, count);
    return HL_OK;
}

static HlStatus plan(const Planning *planning, const struct ArrowSchema *schema, size_t depth,
                     const HlArrowDecoder **planned) {
    if (depth > MAX_DEPTH) {
        return hl_fail(planning->err, HL_ERROR_UNSUPPORTED, "a type nests more than %d levels deep",
                       MAX_DEPTH);
    }
    const char *colon = strchr(schema->format, ':');
    const char *parameters = colon ? colon + 1 : schema->format + strlen(schema->format);
    HlString head = {schema->format, (size_t)(parameters - schema->format)};
    size_t found = 0;
    while (!hl_string_equals(head, hl_string(formats[found].format))) {
        if (++found == HL_COUNT_OF(formats)) {
            return fail_as_unsupported(schema, planning->err);
        }
    }
    HlArrowDecoder *decoder = HL_NEW(planning->arena, HlArrowDecoder);
    *planned = decoder;
    decoder->storage = formats[found].storage;
    decoder->size = decoder->storage == FIXED_STRINGS || decoder->storage == FIXED_LIST
                        ? take_number(&parameters)
                        : formats[found].size;
    if (schema->dictionary) {
        HL_TRY(plan(planning, schema->dictionary, depth + 1, &decoder->dictionary));
        decoder->type = decoder->dictionary->type;
        return HL_OK;
    }
    return decoder->storage >= LIST
               ? plan_nested(planning, schema, formats[found].kind, parameters, depth, decoder)
               : plan_primitive(planning, schema, formats[found].kind, parameters, decoder);
}

HlStatus hl_arrow_decoder_new(HlArena *arena, const struct ArrowSchema *schema, HlArrowHints hints,
                              const HlArrowDecoder **decoder, HlError *err) {
    return plan(&(Planning){arena, hints, err}, schema, 0, decoder);
}

const HlType *hl_arrow_decoder_type(const HlArrowDecoder *decoder) { return decoder->type; }

static const char *take_text(HlArena *arena, const char **metadata) {
    int32_t length = 0;
    memcpy(&length, *metadata, sizeof length);
    *metadata += sizeof length + (size_t)length;
    return hl_string_to_text(arena, (HlString){*metadata - length, (size_t)length});
}

HlProperties hl_arrow_metadata(HlArena *arena, const struct ArrowSchema *schema) {
    HlProperties properties = {0};
    int32_t count = 0;
    const char *next = schema->metadata;
    if (next) {
        memcpy(&count, next, sizeof count);
        next += sizeof count;
    }
    for (; count > 0; count--) {
        const char *key = take_text(arena, &next);
        hl_properties_set(&properties, arena, key, take_text(arena, &next));
    }
    return properties;
}
