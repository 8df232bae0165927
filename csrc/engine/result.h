#pragma once

#include "commands/statement.h"

/* Produces the first rows of the statement's result, so that a small query's errors are raised by
 * execute. `memory` is freed with the result, or by the caller if this fails. */
HlStatus hl_result_open(HlStatement *statement, HlArena *memory, HlResult **result, HlError *err);
