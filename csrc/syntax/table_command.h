/* Statements that define tables. Each rule starts after the statement's first word. */
#pragma once

#include "syntax/parser.h"

typedef struct HlAstCreateTable {
    HlQualifiedName name;
    bool is_external;
    bool if_not_exists;
    HlColumnDefinitionList columns;
    const char *comment;
    HlAstRowFormat row_format;
    const char *file_format; /* What follows STORED AS, or null. */
    const char *location;
    HlProperties properties;
    HlAstQuery *query; /* CREATE TABLE ... AS */
} HlAstCreateTable;

typedef struct HlAstDropTable {
    HlQualifiedName name;
    bool if_exists;
    bool purge;
} HlAstDropTable;

HlAstCreateTable *hl_parse_create_table(HlParser *parser);
HlAstDropTable *hl_parse_drop_table(HlParser *parser);
