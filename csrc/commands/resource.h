/* A session's jars, files and archives, and the functions that are loaded from them. */
#pragma once

#include "commands/statement.h"

/* The file need not exist. A remote one is downloaded. The result lasts as long as the session. */
HlStatus hl_session_fetch_resource(HlSession *session, HlResourceKind kind, const char *uri,
                                   HlResource *resource, HlError *err);
/* Makes it the latest, if it was added before. */
void hl_session_add_resource(HlSession *session, HlResource resource);

/* As HlFunctionSources' `load`, for a session: looks in the function's own resources, then in the
 * session's. */
HlStatus hl_session_load_function(void *context, HlArena *arena, const HlStoredFunction *definition,
                                  HlUdfHandle *loaded, HlError *err);
/* Whether it may be missing: a test's sandbox never holds a cluster's jars. */
bool hl_session_excuses(const HlSession *session, const HlResource *resource);
