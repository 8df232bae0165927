/* Telling what a file is from its first and last bytes, so that it is never read as something else.
 */
#pragma once

#include "formats/format.h"

/* `head` is the start of the file's contents, after any decompression. */
HlStatus hl_signature_check(const HlFileSchema *schema, const HlFile *file, uint64_t size,
                            HlString head, HlError *err);
