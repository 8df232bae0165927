/* Which types Hive converts without being asked, and where two types meet. */
#pragma once

#include "types/type.h"

bool hl_type_converts_implicitly(const HlType *from, const HlType *to);

/* The narrowest DECIMAL that Hive gives to values of `type`. */
const HlType *hl_type_as_decimal(HlArena *arena, const HlType *type);
/* The narrowest DECIMAL that holds a number, or null if none does. */
const HlType *hl_type_of_decimal_text(HlArena *arena, HlString text);
/* A DECIMAL for a result that may need more than 38 digits, which costs it scale. */
const HlType *hl_type_fit_decimal(HlArena *arena, int precision, int scale);

/* Each of these gives null where the two types do not meet. */

/* For the branches of a CASE, or the elements of an array. */
const HlType *hl_type_common(HlArena *arena, const HlType *left, const HlType *right);
const HlType *hl_type_common_for_comparison(HlArena *arena, const HlType *left,
                                            const HlType *right);
const HlType *hl_type_common_for_arithmetic(HlArena *arena, const HlType *left,
                                            const HlType *right);
