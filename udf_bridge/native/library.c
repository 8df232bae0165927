#include "native/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { INODE_BITS = 64, MAX_SYMBOL_SIZE = 512 };

/* The loader reuses an open library of the same name, even if its file has been rebuilt since. So
 * the name spells out the inode, in segments that lead nowhere: "/" for a 0 and "/." for a 1. */
static void *open_current_file(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || strlen(path) >= PATH_MAX) {
        return dlopen(path, RTLD_NOW | RTLD_LOCAL);
    }
    char name[PATH_MAX + (2 * INODE_BITS)];
    size_t length = 0;
    for (uint64_t bits = status.st_ino; bits; bits >>= 1) {
        name[length++] = '/';
        if (bits & 1) {
            name[length++] = '.';
        }
    }
    snprintf(name + length, sizeof name - length, "%s", path);
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

static void close_library(void *library) { dlclose(library); }

static HlStatus find_function(void *library, const char *path, const char *name, const HlUdf **udf,
                              HlError *err) {
    char symbol[MAX_SYMBOL_SIZE];
    snprintf(symbol, sizeof symbol, "hl_udf_export_%s", name);
    *udf = dlsym(library, symbol);
    if (!*udf) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "%s has no function %s; export one with HL_UDF(%s, ...)", path, name, name);
    }
    if ((*udf)->abi_version != HL_UDF_ABI_VERSION) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "%s was built for version %d of hivelite_udf.h, and this hivelite has "
                       "version %d; build it again",
                       path, (*udf)->abi_version, HL_UDF_ABI_VERSION);
    }
    return HL_OK;
}

HlStatus hl_native_load(const char *path, const char *name, HlUdfHandle *handle, HlError *err) {
    void *library = open_current_file(path);
    if (!library) {
        const char *cause = dlerror();
        const char *named = strstr(cause, path);
        return hl_fail(err, HL_ERROR_SEMANTIC, "cannot load %s as a shared object: %s", path,
                       named ? named + strlen(path) + strlen(": ") : cause);
    }
    *handle = (HlUdfHandle){.release = close_library, .owner = library};
    if (find_function(library, path, name, &handle->udf, err) == HL_OK) {
        return HL_OK;
    }
    dlclose(library);
    return HL_FAILED;
}
