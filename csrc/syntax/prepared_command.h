/* PREPARE and EXECUTE. */
#pragma once

#include "syntax/parser.h"

typedef struct HlAstPreparedCommand {
    const char *name;
    HlSpan span;
    /* PREPARE: a query, which has so many question marks. The text is null for EXECUTE. */
    const char *text;
    HlAstQuery *query;
    size_t placeholder_count;
    HlAstExpressionList arguments; /* EXECUTE */
} HlAstPreparedCommand;

bool hl_at_prepared_command(const HlParser *parser);
HlAstPreparedCommand *hl_parse_prepared_command(HlParser *parser);
