#include "base/random.h"

#include <unistd.h>

#include "base/error.h"

HlStatus hl_random_bytes(void *bytes, size_t size, HlError *err) {
    return getentropy(bytes, size) == 0 ? HL_OK : hl_fail_errno(err, "cannot get random bytes");
}

void hl_random_write_uuid(HlUint128 bits, char *text) {
    static const char form[] = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";
#pragma GCC unroll 36
    for (size_t i = 0; i < HL_UUID_LENGTH; i++) {
        text[i] = form[i];
        if (form[i] >= 'x') {
            text[i] = "0123456789abcdef"[form[i] == 'x' ? bits & 15 : 8 | (bits & 3)];
            bits >>= 4;
        }
    }
}
