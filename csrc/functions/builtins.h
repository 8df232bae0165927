/* The built-in functions. Each file in this folder's subfolders defines one family: the array
 * hl_<file name>_functions, which ends with an entry of zeros. The build lists them. */
#pragma once

#include "functions/signature.h"

/* Ends with a null pointer. */
extern const HlFunction *const hl_builtin_families[];

/* Appends the overloads of a built-in, if there is one by that name or alias. */
HlStatus hl_builtins_find(HlArena *arena, const char *name, HlOverloads *overloads, HlError *err);
/* Appends every name and alias that is not internal, once each. */
void hl_builtins_list(HlArena *arena, HlNameList *names);
