/* What a TRANSFORM's script finds around it: the added files, and the settings as variables. */
#pragma once

#include "functions/function.h"
#include "io/script.h"

/* Fills in all but the command and the callbacks. The arena removes the folder that it makes. */
HlStatus hl_script_surround(HlArena *arena, const HlEnvironment *environment, HlScript *script,
                            HlError *err);
