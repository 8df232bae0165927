/* The operating system's account that the process runs as. */
#pragma once

#include "base/string.h"

/* Its number, if it has no name. */
const char *hl_user_name(HlArena *arena);
/* The names of its groups, the primary one first. */
HlNameList hl_user_groups(HlArena *arena);
