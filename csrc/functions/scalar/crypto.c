/* Digests, ciphers and UUIDs, by libcrypto. */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <zlib.h>

#include "base/library.h"
#include "functions/mask.h"
#include "functions/memo.h"
#include "functions/row.h"
#include "types/hex.h"

#define CRYPTO(function) HL_IMPORTED(&crypto, function)

enum { AES_BLOCK = 16 };

static HlLibrary crypto = {HL_SONAME_crypto};

static HlStatus fail(const HlCall *call) {
    const char *reason = CRYPTO(ERR_reason_error_string)(CRYPTO(ERR_get_error)());
    return hl_call_fail(call, "libcrypto failed: %s", reason ? reason : "no reason given");
}

typedef struct {
    EVP_MD *algorithm;
    EVP_MD_CTX *context;
} Digest;

static void free_digest(void *resource) {
    Digest *digest = resource;
    CRYPTO(EVP_MD_CTX_free)(digest->context);
    CRYPTO(EVP_MD_free)(digest->algorithm);
}

/* The binding's data names the algorithm. Without one, every result is NULL. */
static HlStatus open_digest(HlCall *call) {
    if (!call->binding->data) {
        return HL_OK;
    }
    HL_TRY(hl_library_load(&crypto, call->err));
    Digest *digest = call->state = HL_NEW(call->lasting, Digest);
    *digest =
        (Digest){CRYPTO(EVP_MD_fetch)(NULL, call->binding->data, NULL), CRYPTO(EVP_MD_CTX_new)()};
    hl_arena_defer(call->lasting, free_digest, digest);
    return digest->algorithm && digest->context ? HL_OK : fail(call);
}

static HlStatus digest_row(HlRow *row) {
    if (!row->call->binding->data) {
        return hl_return_null(row);
    }
    const Digest *digest = row->call->state;
    HlString input = hl_arg_string(row, 0);
    char bytes[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    if (!CRYPTO(EVP_DigestInit_ex2)(digest->context, digest->algorithm, NULL) ||
        !CRYPTO(EVP_DigestUpdate)(digest->context, input.data, input.length) ||
        !CRYPTO(EVP_DigestFinal_ex)(digest->context, (unsigned char *)bytes, &size)) {
        return fail(row->call);
    }
    char *out = NULL;
    HL_TRY(hl_return_room(row, 2 * size, &out));
    hl_hex_encode((HlString){bytes, size}, 'a', out);
    return HL_OK;
}

static HlStatus digest_batch(HlCall *call) { return hl_each_row(call, digest_row); }

static HlStatus bind_sha2(HlBinding *binding, HlError *) {
    HlCell constant;
    int64_t bits = hl_binding_constant(binding, 1, &constant) ? hl_cell_integer(constant) : -1;
    if (bits == 0 || bits == 1 || bits == 224 || bits == 256 || bits == 384 || bits == 512) {
        binding->data = hl_arena_printf(binding->arena, "SHA%d", bits ? (int)bits : 256);
    }
    binding->evaluated_count = 1;
    return HL_OK;
}

static HlStatus bind_mask_hash(HlBinding *binding, HlError *) {
    HlString setting = hl_string_trim(
        hl_string(hl_properties_get(binding->environment->settings, "hive.masking.algo", "")));
    if (hl_type_is_text(binding->argument_types[0])) {
        binding->data = hl_string_equals_ignoring_case(setting, "sha512") ? "SHA512" : "SHA256";
    }
    hl_bind_masked_type(binding);
    if (binding->argument_types[0]->kind == HL_CHAR) {
        binding->argument_types[0] = hl_type(HL_BINARY); /* Its padding counts. */
    }
    return HL_OK;
}

static HlStatus crc32_row(HlRow *row) {
    HlString input = hl_arg_string(row, 0);
    return hl_return_integer(row, (int64_t)crc32_z(0, (const Bytef *)input.data, input.length));
}

static HlStatus crc32_batch(HlCall *call) { return hl_each_row(call, crc32_row); }

static void free_cipher(void *context) { CRYPTO(EVP_CIPHER_CTX_free)(context); }

typedef struct {
    HlMemo memo; /* Of the key. */
    EVP_CIPHER_CTX *context;
} Cipher;

static HlStatus set_key(HlCall *call, Cipher *cipher, bool is_encrypting) {
    HL_TRY(hl_library_load(&crypto, call->err));
    HlString key = cipher->memo.key;
    cipher->context = CRYPTO(EVP_CIPHER_CTX_new)();
    hl_arena_defer(cipher->memo.arena, free_cipher, cipher->context);
    const EVP_CIPHER *algorithm = CRYPTO(EVP_get_cipherbyname)(
        hl_arena_printf(cipher->memo.arena, "AES-%zu-ECB", 8 * key.length));
    return cipher->context && CRYPTO(EVP_CipherInit_ex2)(cipher->context, algorithm,
                                                         (const unsigned char *)key.data, NULL,
                                                         is_encrypting, NULL)
               ? HL_OK
               : fail(call);
}

/* Java's plain "AES": each block by itself, with PKCS #5 padding. */
HL_INLINE HlStatus aes(HlRow *row, bool is_encrypting) {
    Cipher *cipher = row->call->state;
    HlString input = hl_arg_string(row, 0);
    HlString key = hl_arg_string(row, 1);
    if (key.length != 16 && key.length != 24 && key.length != 32) {
        return hl_return_null(row);
    }
    if (!is_encrypting && input.length == 0) {
        return hl_return_string(row, input);
    }
    HL_TRY(hl_memo_update(&cipher->memo, row->call, key) ? set_key(row->call, cipher, is_encrypting)
                                                         : HL_OK);
    char *out = NULL;
    int size = 0;
    int last_size = 0;
    HL_TRY(hl_return_room(row, input.length + AES_BLOCK, &out));
    if (!CRYPTO(EVP_CipherInit_ex2)(cipher->context, NULL, NULL, NULL, is_encrypting, NULL) ||
        !CRYPTO(EVP_CipherUpdate)(cipher->context, (unsigned char *)out, &size,
                                  (const unsigned char *)input.data, (int)input.length)) {
        return fail(row->call);
    }
    if (!CRYPTO(EVP_CipherFinal_ex)(cipher->context, (unsigned char *)out + size, &last_size)) {
        CRYPTO(ERR_clear_error)();
        return hl_return_null(row);
    }
    return hl_return_string(row, (HlString){out, (size_t)size + (size_t)last_size});
}

static HlStatus encrypt_row(HlRow *row) { return aes(row, true); }

static HlStatus encrypt_batch(HlCall *call) { return hl_each_row(call, encrypt_row); }

static HlStatus decrypt_row(HlRow *row) { return aes(row, false); }

static HlStatus decrypt_batch(HlCall *call) { return hl_each_row(call, decrypt_row); }

static HlStatus bind_aes(HlBinding *binding, HlError *err) {
    for (size_t i = 0; i < binding->argument_count; i++) {
        if (binding->argument_types[i]->layout != HL_LAYOUT_STRING) {
            return hl_binding_fail(binding, err, "argument %zu must be a string or binary", i + 1);
        }
    }
    return HL_OK;
}

/* Of version 4, and like Java's not to be guessed. */
static HlStatus uuid_batch(HlCall *call) {
    enum { SIZE = 16, LENGTH = (2 * SIZE) + 4 };
    static const size_t groups[] = {0, 8, 12, 16, 20, 32};
    size_t count = call->row_count;
    uint8_t *bits = hl_arena_allocate(call->arena, count * SIZE);
    char *digits = hl_arena_allocate(call->arena, 2 * count * SIZE);
    char *out = memset(hl_arena_allocate(call->arena, count * LENGTH), '-', count * LENGTH);
    HL_TRY(hl_library_load(&crypto, call->err));
    if (CRYPTO(RAND_bytes)(bits, (int)(count * SIZE)) != 1) {
        return fail(call);
    }
    for (uint8_t *uuid = bits; uuid < bits + (count * SIZE); uuid += SIZE) {
        uuid[6] = 0x40 | (uuid[6] & 0x0F);
        uuid[8] = 0x80 | (uuid[8] & 0x3F);
    }
    hl_hex_encode((HlString){(const char *)bits, count * SIZE}, 'a', digits);
    for (size_t row = 0; row < count; row++, out += LENGTH) {
        for (size_t i = 0; i + 1 < HL_COUNT_OF(groups); i++) {
            memcpy(out + groups[i] + i, digits + (2 * row * SIZE) + groups[i],
                   groups[i + 1] - groups[i]);
        }
        call->result->strings[row] = (HlString){out, LENGTH};
    }
    return HL_OK;
}

const HlFunction hl_crypto_functions[] = {
    {
        .signature = "md5(text string) -> string",
        .open = open_digest,
        .run = digest_batch,
        .data = "MD5",
        .summary = "The MD5 digest, in hexadecimal.",
        .example = {"md5('ABC')", "902fbdd2b1df0c4f70b4a5d23525e932"},
    },
    {.signature = "md5(bytes binary) -> string",
     .open = open_digest,
     .run = digest_batch,
     .data = "MD5"},
    {
        .signature = "sha1(text string) -> string",
        .aliases = "sha",
        .open = open_digest,
        .run = digest_batch,
        .data = "SHA1",
        .summary = "The SHA-1 digest, in hexadecimal.",
        .example = {"sha1('ABC')", "3c01bdbb26f358bab27f267924aa2c9a03fcfdb8"},
    },
    {.signature = "sha1(bytes binary) -> string",
     .aliases = "sha",
     .open = open_digest,
     .run = digest_batch,
     .data = "SHA1"},
    {
        .signature = "sha2(text text, bits const int) -> string",
        .bind = bind_sha2,
        .open = open_digest,
        .run = digest_batch,
        .summary = "The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal.",
        .example = {"substr(sha2('ABC', 256), 1, 16)", "b5d4045c3f466fa9"},
    },
    {.signature = "sha2(bytes binary, bits const int) -> string",
     .bind = bind_sha2,
     .open = open_digest,
     .run = digest_batch},
    {
        .signature = "mask_hash(value primitive) -> ?",
        .flags = HL_FUNCTION_UNPADDED,
        .bind = bind_mask_hash,
        .open = open_digest,
        .run = digest_batch,
        .summary = "The SHA-256 digest of a string, or SHA-512 if hive.masking.algo says so; NULL "
                   "for other types.",
        .example = {"substr(mask_hash('ABC'), 1, 16)", "b5d4045c3f466fa9"},
    },
    {
        .signature = "crc32(text string) -> bigint",
        .run = crc32_batch,
        .summary = "The CRC-32 checksum.",
        .example = {"crc32('ABC')", "2743272264"},
    },
    {.signature = "crc32(bytes binary) -> bigint", .run = crc32_batch},
    {
        .signature = "aes_encrypt(input primitive, key primitive) -> binary",
        .bind = bind_aes,
        .run = encrypt_batch,
        .state_size = sizeof(Cipher),
        .summary = "A string or binary value under AES in ECB mode; NULL unless the key has 16, 24 "
                   "or 32 bytes.",
        .example = {"base64(aes_encrypt('ABC', '1234567890123456'))", "y6Ss+zCYObpCbgfWfyNWTw=="},
    },
    {
        .signature = "aes_decrypt(input binary, key primitive) -> binary",
        .bind = bind_aes,
        .run = decrypt_batch,
        .state_size = sizeof(Cipher),
        .summary = "What aes_encrypt was given; NULL if the key is wrong.",
        .example = {"aes_decrypt(unbase64('y6Ss+zCYObpCbgfWfyNWTw=='), '1234567890123456')", "ABC"},
    },
    {
        .signature = "uuid() -> string",
        .flags = HL_FUNCTION_VOLATILE,
        .run = uuid_batch,
        .summary = "A new random UUID.",
        .example = {"length(uuid())", "36"},
    },
    {0},
};
