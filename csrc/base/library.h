/* Shared libraries that are loaded when a statement first needs them, because loading them with the
 * engine would treble the time that takes. cmake/libraries.txt marks them as lazy, and the build
 * defines HL_SONAME_<library> for each.
 *
 *     static HlLibrary crypto = {HL_SONAME_crypto};
 *     HL_TRY(hl_library_load(&crypto, err));
 *     const EVP_MD *md5 = HL_IMPORTED(&crypto, EVP_md5)(); */
#pragma once

#include "base/error.h"

typedef struct HlLibrary {
    const char *file_name;
    void *_Atomic handle;
} HlLibrary;

/* Any thread may call this, any number of times. The library stays for the life of the process. */
HlStatus hl_library_load(HlLibrary *library, HlError *err);

/* For HL_IMPORTED. */
void *hl_library_find(const HlLibrary *library, const char *name, void *_Atomic *cache);
