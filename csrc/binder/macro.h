/* A connection's macros. Each is kept as text, and sees only those that were made before it. */
#pragma once

#include "binder/binder.h"
#include "syntax/macro_command.h"

struct HlMacro {
    const char *name;
    const char *definition; /* Null where DROP hides the earlier ones of this name. */
    const HlMacro *earlier;
    HlFunction function; /* Tells its calls from those of other macros. */
};

/* The new head of the list. The strings are copied. */
const HlMacro *hl_macro_add(HlArena *arena, const HlMacro *earlier, const char *name,
                            const char *definition);
/* Null if there is none. */
const HlMacro *hl_macro_find(const HlMacro *macros, const char *name);
/* Appends their names. */
void hl_macros_list(const HlMacro *macros, HlArena *arena, HlNameList *names);
/* Fails if Hive would refuse to create it. */
HlStatus hl_macro_check(HlBinder *binder, const HlAstMacro *syntax, HlError *err);
HlStatus hl_bind_macro_call(HlBinder *binder, const HlMacro *macro, HlExpressionList arguments,
                            HlSpan span, const HlExpression **call, HlError *err);
