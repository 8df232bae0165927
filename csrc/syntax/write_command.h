/* Statements that put rows into tables. */
#pragma once

#include "syntax/parser.h"

typedef struct HlAstInsert {
    HlAstCteList ctes;
    HlQualifiedName table;
    bool overwrite;
    HlNameList columns;
    HlAstQuery *query;
} HlAstInsert;

typedef struct HlAstLoad {
    bool is_local;
    const char *path;
    HlSpan path_span;
    bool overwrite;
    HlQualifiedName table;
} HlAstLoad;

/* `from` is null unless the statement started with FROM. */
HlAstInsert *hl_parse_insert(HlParser *parser, HlAstCteList ctes, HlAstRelation *from);
/* From after the word LOAD. */
HlAstLoad *hl_parse_load(HlParser *parser);
