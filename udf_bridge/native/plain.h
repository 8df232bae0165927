/* Plain C functions, which know nothing of hivelite, called through libffi. */
#pragma once

#include "hivelite.h"

typedef struct HlPlainFunction {
    void *address;
    /* A letter for the result and then for each parameter, as Python's `struct` has them: one of
     * ?bBhHiIqQfd, or s for a string with a terminator. */
    const char *codes;
    const char *signature;
    unsigned flags;
} HlPlainFunction;

/* The text must outlive the handle. The function's library stays loaded for as long as that lasts.
 */
HlStatus hl_native_wrap(HlPlainFunction function, HlUdfHandle *handle, HlError *err);
