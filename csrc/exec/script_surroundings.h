/* What a TRANSFORM's script finds around it: the added files, and the settings as variables. */
#pragma once

#include "exec/execution.h"
#include "io/script.h"

/* Given its command, fills in all but the callbacks. Its folder lasts as long as the execution. */
HlStatus hl_script_surround(const HlExecution *execution, HlScript *script, HlError *err);
