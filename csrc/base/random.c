#include "base/random.h"

#include <unistd.h>

#include "base/error.h"

HlStatus hl_random_bytes(void *bytes, size_t size, HlError *err) {
    return getentropy(bytes, size) == 0 ? HL_OK : hl_fail_errno(err, "cannot get random bytes");
}
