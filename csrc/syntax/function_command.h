/* Statements about functions. */
#pragma once

#include "syntax/parser.h"
#include "syntax/resource_command.h"

typedef enum HlFunctionCommandKind {
    HL_COMMAND_CREATE_FUNCTION,
    HL_COMMAND_DROP_FUNCTION,
    HL_COMMAND_RELOAD_FUNCTIONS,
    HL_COMMAND_SHOW_FUNCTIONS,
    HL_COMMAND_DESCRIBE_FUNCTION,
} HlFunctionCommandKind;

typedef struct HlAstResource {
    HlResourceKind kind;
    const char *uri;
} HlAstResource;

typedef struct HlAstFunctionCommand {
    HlFunctionCommandKind kind;
    HlQualifiedName name;
    bool is_temporary;
    bool if_exists;
    bool is_extended;
    const char *class_name;
    HL_LIST(HlAstResource) resources;
    const char *pattern; /* Null to show all. */
} HlAstFunctionCommand;

bool hl_at_function_command(const HlParser *parser);
HlAstFunctionCommand *hl_parse_function_command(HlParser *parser);
