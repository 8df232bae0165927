#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fork.h"
#include "base/thread.h"
#include "io/file_system.h"

enum { QUICKLY_FREED_SIZE = 16 << 20 };

static void close_file(void *resource) {
    HlFile *file = resource;
    close(file->descriptor);
    file->descriptor = -1;
}

static void *close_descriptor(void *descriptor) {
    close((int)(intptr_t)descriptor);
    return NULL;
}

/* The last close of a nameless file frees its blocks, which would keep a stopped statement waiting.
 */
static void close_temporary(void *resource) {
    const HlFile *file = resource;
    if (lseek(file->descriptor, 0, SEEK_END) > QUICKLY_FREED_SIZE) {
        hl_thread_leave_work(close_descriptor, (void *)(intptr_t)file->descriptor);
    } else {
        close(file->descriptor);
    }
}

static HlFile *adopt_descriptor(HlArena *arena, const char *path, int descriptor,
                                HlCleanup closer) {
    HlFile *file = HL_NEW(arena, HlFile);
    *file = (HlFile){path, descriptor};
    hl_arena_defer(arena, closer, file);
    return file;
}

HlStatus hl_file_open(HlArena *arena, const char *path, HlOpenMode mode, HlFile **file,
                      HlError *err) {
    int flags = mode == HL_OPEN_READ ? O_RDONLY : O_WRONLY | O_CREAT | O_EXCL;
    int descriptor = open(path, flags | O_CLOEXEC, mode == HL_OPEN_NEW_PROGRAM ? 0777 : 0666);
    if (descriptor < 0) {
        return hl_fail_errno(err, "cannot %s %s", mode == HL_OPEN_READ ? "open" : "create", path);
    }
    *file = adopt_descriptor(arena, path, descriptor, close_file);
    return HL_OK;
}

HlStatus hl_file_open_temporary(HlArena *arena, HlFile **file, HlError *err) {
    char *path = hl_arena_printf(arena, "%s/hivelite-XXXXXX", hl_temporary_folder());
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) {
        return hl_fail_errno(err, "cannot create a file in %s", hl_temporary_folder());
    }
    unlink(path);
    *file = adopt_descriptor(arena, path, descriptor, close_temporary);
    return HL_OK;
}

bool hl_file_is(const HlFile *file, HlFileIdentity identity) {
    struct stat status;
    return fstat(file->descriptor, &status) == 0 && status.st_dev == identity.device &&
           status.st_ino == identity.inode;
}

HlStatus hl_file_read(const HlFile *file, uint64_t offset, void *data, size_t size, HlError *err) {
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pread(file->descriptor, (char *)data + done, size - done, (off_t)(offset + done));
        if (count == 0) {
            return hl_fail(err, HL_ERROR_IO, "%s shrank while it was being read", file->path);
        }
        if (count < 0 && errno != EINTR) {
            return hl_fail_errno(err, "cannot read %s", file->path);
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return HL_OK;
}

HlStatus hl_file_write(HlFile *file, HlString bytes, HlError *err) {
    while (bytes.length > 0) {
        ssize_t count = write(file->descriptor, bytes.data, bytes.length);
        if (count < 0 && errno != EINTR) {
            return hl_fail_errno(err, "cannot write %s", file->path);
        }
        bytes = hl_string_skip(bytes, count > 0 ? (size_t)count : 0);
    }
    return HL_OK;
}

HlStatus hl_file_sync(HlFile *file, HlError *err) {
    return fsync(file->descriptor) == 0 ? HL_OK : hl_fail_errno(err, "cannot sync %s", file->path);
}

HlStatus hl_file_sync_file_system(HlFile *file, HlError *err) {
#ifdef __linux__
    return syncfs(file->descriptor) == 0 ? HL_OK : hl_fail_errno(err, "cannot sync %s", file->path);
#else
    sync();
    return hl_file_sync(file, err);
#endif
}

HlStatus hl_file_open_lock(HlArena *arena, const char *path, HlFile **file, HlError *err) {
    hl_forks_delay();
    HlStatus status = hl_file_open(arena, path, HL_OPEN_READ, file, err);
    if (status == HL_OK) {
        hl_forks_disown(arena, close_file, *file);
    }
    hl_forks_allow();
    return status;
}

/* A child that is being spawned shares the descriptor, so closing ours would not be enough. */
static void unlock_file(void *resource) {
    const HlFile *file = resource;
    flock(file->descriptor, LOCK_UN);
}

HlStatus hl_file_try_lock(HlFile *file, bool exclusive, HlArena *arena, bool *is_locked,
                          HlError *err) {
    *is_locked = flock(file->descriptor, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0;
    if (*is_locked) {
        hl_arena_defer(arena, unlock_file, file);
    }
    return *is_locked || errno == EWOULDBLOCK ? HL_OK
                                              : hl_fail_errno(err, "cannot lock %s", file->path);
}
