/* SHOW and DESCRIBE, but for functions. */
#pragma once

#include "syntax/partition_spec.h"

typedef enum HlShowKind {
    HL_SHOW_DATABASES,
    HL_SHOW_TABLES,
    HL_SHOW_TABLE_STATUS, /* SHOW TABLE EXTENDED */
    HL_SHOW_CREATE_DATABASE,
    HL_DESCRIBE_DATABASE,
    /* These name a table. */
    HL_SHOW_COLUMNS,
    HL_SHOW_PARTITIONS,
    HL_SHOW_PROPERTIES,
    HL_SHOW_CREATE_TABLE,
    HL_DESCRIBE_TABLE,
} HlShowKind;

/* What is not given is null. */
typedef struct HlAstShow {
    HlShowKind kind;
    HlQualifiedName name; /* For the first five kinds, only its database. */
    const char *pattern;
    const char *table_type;
    const char *key; /* Of a property. */
    HlAstPartitionSpec partition;
    HlNameList column_path; /* A column, and then its fields. */
    HlAstExpression *where;
    HlAstSortKeyList order_by;
    size_t limit;
    bool is_sorted;
    bool is_extended;
    bool is_formatted;
} HlAstShow;

bool hl_at_show_command(const HlParser *parser);
HlAstShow *hl_parse_show_command(HlParser *parser);
