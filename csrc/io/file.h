/* Open files. The arena that opens one closes it. Every error names the path. */
#pragma once

#include "base/string.h"

/* Which file a path led to, whatever it is renamed to later. */
typedef struct HlFileIdentity {
    uint64_t device;
    uint64_t inode;
} HlFileIdentity;

static inline bool hl_file_identity_equals(HlFileIdentity left, HlFileIdentity right) {
    return left.device == right.device && left.inode == right.inode;
}

typedef struct HlFile {
    const char *path;
    int descriptor;
} HlFile;

typedef enum HlOpenMode {
    HL_OPEN_READ,        /* Folders too, to sync them. */
    HL_OPEN_NEW,         /* For writing; fails if the file exists. */
    HL_OPEN_NEW_PROGRAM, /* The same, and it can be executed. */
} HlOpenMode;

HlStatus hl_file_open(HlArena *arena, const char *path, HlOpenMode mode, HlFile **file,
                      HlError *err);
/* A nameless file to write and read back, which vanishes when it is closed. */
HlStatus hl_file_open_temporary(HlArena *arena, HlFile **file, HlError *err);
bool hl_file_is(const HlFile *file, HlFileIdentity identity);

/* Reads exactly `size` bytes: a file that ends sooner has shrunk, which is an error. */
HlStatus hl_file_read(const HlFile *file, uint64_t offset, void *data, size_t size, HlError *err);
HlStatus hl_file_write(HlFile *file, HlString bytes, HlError *err);
HlStatus hl_file_sync(HlFile *file, HlError *err);
/* Syncs every file on the file system that it is on. */
HlStatus hl_file_sync_file_system(HlFile *file, HlError *err);

/* Opens a file or a folder so that no forked child shares its locks, and keeps them after a crash.
 */
HlStatus hl_file_open_lock(HlArena *arena, const char *path, HlFile **file, HlError *err);
/* An advisory lock, held until `arena` is rewound or freed. It works between threads and between
 * processes, and a process that dies lets go of it. */
HlStatus hl_file_try_lock(HlFile *file, bool exclusive, HlArena *arena, bool *is_locked,
                          HlError *err);
