/* What Hive's cost-based optimizer makes of the constants that a call is given. */
#pragma once

#include "binder/scope.h"

/* A CHAR or a VARCHAR becomes a STRING, padding and all, unless the optimizer can work out the call
 * or casts its operands. Returns whether any argument has changed. */
bool hl_constants_spell_out(const HlBinding *binding, HlExpressionList *arguments);

/* In working out a decimal, it counts all the digits of an integer's type. So 1.0 / 3 has six
 * places by its type, but eleven for whatever uses it. This gives that finer value, or null if
 * there is none. */
const HlExpression *hl_constant_refine(HlBinder *binder, const HlExpression *expression);
