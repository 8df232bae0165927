/* How rows travel to a TRANSFORM's script and back. */
#pragma once

#include "formats/format.h"
#include "syntax/query.h"

typedef struct HlScriptRows {
    HlFileSchema schema;
    HlFormat format;
    bool is_escaped; /* By hive.transform.escape.input: the lines need the last two functions. */
} HlScriptRows;

HlStatus hl_script_input_rows(HlArena *arena, const HlEnvironment *environment,
                              const HlAstTransform *script, HlTypeList types, HlScriptRows *rows,
                              HlError *err);
HlStatus hl_script_output_rows(HlArena *arena, const HlEnvironment *environment,
                               const HlAstTransform *script, HlTypeList types, HlScriptRows *rows,
                               HlError *err);

/* Appends a line that the input's encoder made. */
void hl_script_escape_line(HlString line, HlBuffer *out);
/* What the output's reader takes in place of the script's own bytes. */
HlStatus hl_script_unescape(HlArena *arena, const HlScriptRows *rows, HlByteSource *source,
                            HlError *err);
