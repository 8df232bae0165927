/* Hive's variables, and their substitution into statements. */
#pragma once

#include "commands/statement.h"

/* Whether a name starts with hivevar:, system: or env:, and so is no setting's. */
bool hl_name_is_variable(const char *name);
/* A setting's name, without any hiveconf: or metaconf: before it. */
const char *hl_setting_name(const char *name);
/* A variable's value, or a setting's, or else Hive's default for it. Null if there is none. */
const char *hl_session_get(const HlSession *session, HlArena *arena, const char *name);
/* Replaces each ${name} that has a value, even in strings and comments, until none is left. */
HlStatus hl_session_substitute(const HlSession *session, HlArena *arena, HlString *text,
                               HlError *err);
