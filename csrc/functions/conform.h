/* Reading values that were stored under one type as another: a file's, after ALTER TABLE, or an
 * Arrow array's. Unlike CAST, it matches a struct's fields, and never wraps a number. */
#pragma once

#include "functions/function.h"

typedef struct HlConformRules {
    const HlEnvironment *environment;
    bool fields_by_position; /* Otherwise by name. A field that is missing is NULL. */
    bool parses_text;        /* Otherwise text can only be read as text. */
    bool follows_parquet;    /* ETypeConverter: a fraction is no integer, and text drops trailing
                                zeros. */
    bool follows_orc;        /* As text, a decimal drops trailing zeros and a float is a double. */
    bool prints_booleans;    /* As text they are true and false, where CAST gives capitals. */
    bool is_strict;          /* A value that does not fit is an error, and not NULL. */
} HlConformRules;

/* `source` is flat. The result may share its buffers. */
HlStatus hl_conform(const HlVector *source, size_t count, const HlType *to,
                    const HlConformRules *rules, HlArena *arena, HlVector *result, HlError *err);
