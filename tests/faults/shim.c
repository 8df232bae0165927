/* Preloaded into a process, this counts its calls on the file system, and spoils a chosen one. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* These match sweep.py. */
enum { GROWS = 1, CHANGES = 2, READS = 4 };
enum { KILL = -1 };

static atomic_int kinds;
static atomic_long count;
static long chosen;
static int error;
static bool persists;

/* From now on, call number `number` of those kinds fails, and if `lasts` so do all after it. */
void shim_arm(int spoiled_kinds, long number, int error_number, bool lasts);
void shim_arm(int spoiled_kinds, long number, int error_number, bool lasts) {
    count = 0;
    chosen = number;
    error = error_number;
    persists = lasts;
    kinds = spoiled_kinds;
}

/* Whether the chosen call was reached. */
bool shim_disarm(void);
bool shim_disarm(void) {
    kinds = 0;
    return count > chosen;
}

static bool is_spoiled(int kind) {
    long number = kinds & kind ? count++ : -1;
    if (number != chosen && !(persists && number > chosen)) {
        return false;
    }
    if (error == KILL) {
        kill(getpid(), SIGKILL);
    }
    errno = error;
    return true;
}

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own. */
#define SPOIL(kind, Result, failure, name, parameters, arguments) \
    Result name parameters { return is_spoiled(kind) ? (failure) : REAL(name) arguments; }

/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
SPOIL(GROWS, ssize_t, -1, write, (int file, const void *data, size_t size), (file, data, size))
SPOIL(GROWS, ssize_t, -1, pwrite64, (int file, const void *data, size_t size, off64_t offset), (file, data, size, offset))
SPOIL(GROWS, int, -1, mkdir, (const char *path, mode_t mode), (path, mode))
SPOIL(GROWS, char *, NULL, mkdtemp, (char *path), (path))
SPOIL(GROWS, int, -1, mkostemp, (char *path, int flags), (path, flags))
SPOIL(GROWS, int, -1, symlink, (const char *target, const char *path), (target, path))
SPOIL(GROWS, int, -1, rename, (const char *from, const char *to), (from, to))
SPOIL(CHANGES, int, -1, remove, (const char *path), (path))
SPOIL(CHANGES, int, -1, ftruncate64, (int file, off64_t size), (file, size))
SPOIL(READS, ssize_t, -1, pread, (int file, void *data, size_t size, off_t offset), (file, data, size, offset))
SPOIL(READS, ssize_t, -1, pread64, (int file, void *data, size_t size, off64_t offset), (file, data, size, offset))
SPOIL(READS, int, -1, stat, (const char *path, struct stat *status), (path, status))
SPOIL(READS, int, -1, lstat, (const char *path, struct stat *status), (path, status))
SPOIL(READS, DIR *, NULL, opendir, (const char *path), (path))
/* clang-format on */

int open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return is_spoiled(flags & O_CREAT ? GROWS : READS) ? -1 : REAL(open)(path, flags, mode);
}

/* What a killed process wrote is kept without them, so these only count. */
int fsync(int) { return is_spoiled(GROWS) ? -1 : 0; }
int fdatasync(int) { return is_spoiled(GROWS) ? -1 : 0; }
int syncfs(int) { return is_spoiled(GROWS) ? -1 : 0; }
