/* Files in remote stores, by URI. Call these on the thread that called the engine. */
#pragma once

#include "base/properties.h"
#include "io/file_system.h"

typedef struct HlRemote {
    const HlHost *host;
    const HlProperties *settings;
} HlRemote;

/* A missing path is no error. */
HlStatus hl_remote_inspect(HlRemote remote, HlArena *arena, const char *uri, HlFileInfo *info,
                           HlError *err);
/* These two append. */
HlStatus hl_remote_list(HlRemote remote, HlArena *arena, const char *folder, HlFileList *entries,
                        HlError *err);
HlStatus hl_remote_glob(HlRemote remote, HlArena *arena, const char *pattern, HlFileList *matches,
                        HlError *err);

/* Fails unless the settings allow writes to `uri`. The next two check for themselves. */
HlStatus hl_remote_check_writable(HlRemote remote, const char *uri, HlError *err);
/* A file or a folder. One of the paths may be local. */
HlStatus hl_remote_copy(HlRemote remote, const char *from, const char *to, HlError *err);
HlStatus hl_remote_remove(HlRemote remote, const char *uri, HlError *err);
