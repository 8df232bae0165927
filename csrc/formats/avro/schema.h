/* Avro schemas, and the Hive types that AvroSerDe gives them. */
#pragma once

#include "base/map.h"
#include "types/json.h"
#include "types/type.h"

typedef enum HlAvroKind {
    HL_AVRO_NULL,
    HL_AVRO_BOOLEAN,
    HL_AVRO_INT,
    HL_AVRO_LONG,
    HL_AVRO_FLOAT,
    HL_AVRO_DOUBLE,
    HL_AVRO_STRING,
    HL_AVRO_BYTES,
    HL_AVRO_FIXED,
    HL_AVRO_ENUM,
    HL_AVRO_RECORD,
    HL_AVRO_ARRAY,
    HL_AVRO_MAP,
    HL_AVRO_UNION,
} HlAvroKind;

/* A tree, in which each use of a named type has its own copy. */
typedef struct HlAvroSchema {
    HlAvroKind kind;
    /* A union is a UNIONTYPE only if it has several branches other than null. */
    const HlType *type;
    /* A record's fields, a union's branches, an array's items or a map's values. */
    HL_LIST(struct HlAvroSchema *) children;
    HlMap by_name; /* A record's fields or an enum's symbols: where each is in its list. */
    HL_LIST(HlString) symbols; /* An enum's. */
    size_t size;               /* In bytes, if all its values have one. */
    int64_t ticks_per_second;  /* A timestamp's. */

    /* Its place in its parent. */
    size_t tag;               /* A branch's number among those that are not null. */
    const char *name;         /* A field's, in lower case. */
    const HlJsonValue *field; /* With its doc, aliases and default. */
} HlAvroSchema;

/* `text` must outlive the schema, which is a record or else a union of one with null. A file's may
 * have logical types that Hive lacks, which are ignored; a table's may not. */
HlStatus hl_avro_schema_parse(HlArena *arena, HlString text, bool is_for_table,
                              HlAvroSchema **schema, HlError *err);

/* A union's first branch other than null; anything else is its own. */
HlAvroSchema *hl_avro_present(HlAvroSchema *schema);
/* Which of an enum's symbols or a record's fields has this name, or HL_NOT_FOUND. */
size_t hl_avro_find(const HlAvroSchema *schema, HlString name);
/* A JSON string's characters, or null for any other value. */
const char *hl_avro_text_of(const HlJsonValue *value, HlArena *arena);
