/* Statements about functions. */
#pragma once

#include "syntax/parser.h"

typedef enum HlFunctionCommandKind {
    HL_COMMAND_CREATE_FUNCTION,
    HL_COMMAND_DROP_FUNCTION
} HlFunctionCommandKind;

typedef struct HlAstFunctionCommand {
    HlFunctionCommandKind kind;
    HlQualifiedName name;
    bool if_exists;
    const char *class_name;
} HlAstFunctionCommand;

bool hl_at_function_command(const HlParser *parser);
HlAstFunctionCommand *hl_parse_function_command(HlParser *parser);
