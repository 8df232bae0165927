#include "types/base64.h"

#include <openssl/evp.h>

#include "base/string.h"

void hl_base64_encode(HlString bytes, HlBuffer *out) {
    char *room = hl_buffer_reserve(out, ((bytes.length + 2) / 3 * 4) + 1);
    if (room) {
        out->length += (size_t)EVP_EncodeBlock(
            (unsigned char *)room, (const unsigned char *)bytes.data, (int)bytes.length);
    }
}

/* As java.util.Base64, which is stricter than libcrypto about what may stand where. */
static bool strip_padding(HlString *text) {
    size_t padded_length = text->length;
    while (text->length && padded_length - text->length < 2 &&
           text->data[text->length - 1] == '=') {
        text->length--;
    }
    for (size_t i = 0; i < text->length; i++) {
        char byte = text->data[i];
        if (!hl_is_letter(byte) && !hl_is_digit(byte) && byte != '+' && byte != '/') {
            return false;
        }
    }
    return text->length % 4 != 1 && (padded_length == text->length || padded_length % 4 == 0);
}

bool hl_base64_decode(HlString text, HlBuffer *out) {
    if (!strip_padding(&text)) {
        return false;
    }
    size_t whole = text.length / 4 * 4;
    unsigned char *room = (unsigned char *)hl_buffer_reserve(out, (whole / 4 * 3) + 3);
    if (room) {
        unsigned char last[4] = {'A', 'A', 'A', 'A'};
        memcpy(last, text.data + whole, text.length - whole);
        EVP_DecodeBlock(room, (const unsigned char *)text.data, (int)whole);
        EVP_DecodeBlock(room + (whole / 4 * 3), last, sizeof last);
        out->length += text.length * 3 / 4;
    }
    return true;
}
