/* Whole statements. Each family has a header and a parsing file of its own. */
#pragma once

#include "syntax/definition.h"
#include "syntax/function_command.h"
#include "syntax/macro_command.h"
#include "syntax/prepared_command.h"
#include "syntax/session_command.h"
#include "syntax/show_command.h"
#include "syntax/write_command.h"

typedef enum HlAstStatementKind {
    HL_STATEMENT_QUERY,
    HL_STATEMENT_EXPLAIN,
    HL_STATEMENT_WRITE,
    HL_STATEMENT_DEFINITION,
    HL_STATEMENT_SHOW,
    HL_STATEMENT_FUNCTION,
    HL_STATEMENT_MACRO,
    HL_STATEMENT_PREPARED,
    HL_STATEMENT_RESOURCE,
    HL_STATEMENT_SESSION,
} HlAstStatementKind;

typedef struct HlAstStatement {
    HlAstStatementKind kind;
    union {
        HlAstQuery *query;
        struct HlAstExplain *explain;
        HlAstWriteCommand *write;
        HlAstDefinition *definition;
        HlAstShow *show;
        HlAstFunctionCommand *function;
        HlAstMacroCommand *macro;
        HlAstPreparedCommand *prepared;
        HlAstResourceCommand *resource;
        HlAstSessionCommand *session;
    };
} HlAstStatement;

typedef struct HlAstExplain {
    bool analyzes;
    HlAstStatement statement;
} HlAstExplain;

/* One statement, which may end with a semicolon. The tree borrows from `text`. */
HlStatus hl_parse_statement(HlArena *arena, HlString text, const HlProperties *settings,
                            HlAstStatement *statement, HlError *err);
