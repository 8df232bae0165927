/* DESCRIBE FUNCTION. */
#pragma once

#include "commands/statement.h"

HlStatus hl_describe_function(HlStatement *statement, const HlAstFunctionCommand *command,
                              HlError *err);
