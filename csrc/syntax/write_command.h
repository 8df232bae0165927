/* Statements that change tables' rows, or files. */
#pragma once

#include "syntax/definition.h"

/* One INSERT clause. It has a table or a directory. */
typedef struct HlAstInsert {
    bool overwrite;
    HlQualifiedName table;
    HlAstPartitionSpec partition;
    bool if_not_exists;
    HlNameList columns;

    const char *directory;
    HlSpan directory_span;
    bool is_local;
    HlAstRowFormat row_format;
    HlAstFileFormat file_format;

    HlAstQuery *query;
} HlAstInsert;

typedef struct HlAstLoad {
    bool is_local;
    const char *path;
    HlSpan path_span;
    bool overwrite;
    HlQualifiedName table;
    HlAstPartitionSpec partition;
    const char *input_format; /* With the SerDe, or null. */
    const char *serde;
} HlAstLoad;

typedef enum HlAstActionKind {
    HL_ACTION_UPDATE,
    HL_ACTION_DELETE,
    HL_ACTION_INSERT
} HlAstActionKind;

/* What is done to the rows that meet a condition. */
typedef struct HlAstAction {
    HlAstActionKind kind;
    HlSpan span;
    HlAstExpression *condition; /* Or null. */
    HlNameList columns;
    HlAstExpressionList values;
} HlAstAction;

/* UPDATE and DELETE have one action and no source. MERGE has an action for each WHEN. */
typedef struct HlAstModify {
    HlAstRelation *target;
    HlAstRelation *source;
    HlAstExpression *on;
    HL_LIST(HlAstAction) actions;
} HlAstModify;

typedef enum HlAstWriteKind {
    HL_WRITE_INSERT,
    HL_WRITE_LOAD,
    HL_WRITE_MODIFY,
    HL_WRITE_DFS
} HlAstWriteKind;

typedef struct HlAstWriteCommand {
    HlAstWriteKind kind;
    HlAstCteList ctes;
    HL_LIST(HlAstInsert) inserts; /* After a leading FROM, their queries share that one relation. */
    HlAstLoad load;
    HlAstModify modify;
    HlNameList words; /* What follows `dfs`. */
} HlAstWriteCommand;

bool hl_at_write_command(const HlParser *parser);
/* `from` is null unless the statement started with FROM. */
HlAstWriteCommand *hl_parse_write_command(HlParser *parser, HlAstCteList ctes, HlAstRelation *from);
/* Null unless the text is a dfs command. */
HlAstWriteCommand *hl_parse_dfs_command(HlArena *arena, HlString text);
