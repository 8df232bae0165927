#include "base/library.h"

#include <dlfcn.h>

HlStatus hl_library_load(HlLibrary *library, HlError *err) {
    if (library->handle) {
        return HL_OK;
    }
    void *handle = dlopen(library->file_name, RTLD_NOW | RTLD_LOCAL);
    if (!handle) {
        return hl_fail(err, HL_ERROR_RUNTIME, "cannot load a system library: %s", dlerror());
    }
    library->handle = handle;
    return HL_OK;
}

void *hl_library_find(const HlLibrary *library, const char *name, void *_Atomic *cache) {
    if (HL_UNLIKELY(!*cache)) {
        assert(library->handle);
        *cache = dlsym(library->handle, name);
    }
    return *cache;
}
