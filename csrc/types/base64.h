/* Base64, which is how BINARY values stand in text. */
#pragma once

#include "base/buffer.h"

void hl_base64_encode(HlString bytes, HlBuffer *out);
/* False, with nothing appended, unless all of `text` is base64. Its padding may be left off. */
bool hl_base64_decode(HlString text, HlBuffer *out);
