/* CREATE and DROP TEMPORARY MACRO. */
#pragma once

#include "syntax/parser.h"

typedef struct HlAstMacro {
    HlColumnDefinitionList parameters;
    HlAstExpression *body;
} HlAstMacro;

typedef struct HlAstMacroCommand {
    const char *name;
    HlSpan span;
    const char *definition; /* The text that follows the name. Null for DROP. */
    HlAstMacro macro;
    bool if_exists;
} HlAstMacroCommand;

bool hl_at_macro_command(const HlParser *parser);
HlAstMacroCommand *hl_parse_macro_command(HlParser *parser);
HlStatus hl_parse_macro_text(HlArena *arena, const char *definition, HlAstMacro *macro,
                             HlError *err);
