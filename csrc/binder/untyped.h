/* Calls around a function that learns its result type from its first results.
 *
 * Until it has one it is VOID, and gives only NULLs; then the statement is bound again. A call that
 * would refuse VOID is replaced meanwhile, by one that takes its arguments and gives nothing. */
#pragma once

#include "binder/scope.h"

/* Notes a call that has been bound, in case it is such a function's. */
void hl_untyped_note(HlPlanner *planner, const HlBinding *binding);
/* Whether one of these may be waiting for its type. */
bool hl_untyped_among(const HlPlanner *planner, const HlExpressionList *arguments);
/* What stands in for a function, of the same kind. */
HlOverloads hl_untyped_stand_in(HlArena *arena, const HlFunction *refusing);
