/* Between text, character codes and bytes. */
#include "base/charset.h"
#include "base/utf8.h"
#include "functions/memo.h"
#include "functions/row.h"
#include "types/base64.h"
#include "types/hex.h"

static HlStatus ascii_row(HlRow *row) {
    HlString text = hl_arg_string(row, 0);
    return hl_return_integer(row, text.length ? (int8_t)text.data[0] : 0);
}

static HlStatus ascii_batch(HlCall *call) { return hl_each_row(call, ascii_row); }

static HlStatus chr_row(HlRow *row) {
    bool is_double = hl_arg_type(row, 0)->kind == HL_DOUBLE;
    bool is_negative = is_double ? hl_arg_double(row, 0) < 0 : hl_arg_integer(row, 0) < 0;
    /* UDFChr narrows the code to a short first. */
    int16_t code = (int16_t)(is_double ? hl_double_to_integer(hl_arg_double(row, 0), HL_SMALLINT)
                                       : hl_arg_integer(row, 0));
    HlBuffer *out = hl_row_buffer(row);
    if (!is_negative && code >= 0) {
        hl_utf8_append(out, (uint8_t)code);
    }
    return hl_return_buffer(row);
}

static HlStatus chr_batch(HlCall *call) { return hl_each_row(call, chr_row); }

static HlStatus hex_row(HlRow *row) {
    char *out = NULL;
    HL_TRY(hl_return_room(row, 2 * hl_arg_string(row, 0).length, &out));
    hl_hex_encode(hl_arg_string(row, 0), 'A', out);
    return HL_OK;
}

static HlStatus hex_batch(HlCall *call) { return hl_each_row(call, hex_row); }

static HlStatus hex_integer_row(HlRow *row) {
    char digits[64];
    return hl_return_copy(
        row, hl_format_bits((uint64_t)hl_arg_integer(row, 0), 4, 'A', digits + sizeof digits));
}

static HlStatus hex_integer_batch(HlCall *call) { return hl_each_row(call, hex_integer_row); }

/* UDFUnhex reads each pair as a number, so the first of a pair may be a sign. */
static HlStatus unhex_row(HlRow *row) {
    HlString text = hl_arg_string(row, 0);
    char *out = NULL;
    HL_TRY(hl_return_room(row, (text.length + 1) / 2, &out));
    for (size_t i = 1 - (text.length % 2); i < text.length; i += 2) {
        char first = (char)(i ? text.data[i - 1] : '0');
        int high = first == '-' || first == '+' ? 0 : hl_hex_digit(first);
        int low = hl_hex_digit(text.data[i]);
        if (high < 0 || low < 0) {
            return hl_return_null(row);
        }
        *out++ = (char)(first == '-' ? -low : (high * 16) + low);
    }
    return HL_OK;
}

static HlStatus unhex_batch(HlCall *call) { return hl_each_row(call, unhex_row); }

static HlStatus base64_row(HlRow *row) {
    hl_base64_encode(hl_arg_string(row, 0), hl_row_buffer(row));
    return hl_return_buffer(row);
}

static HlStatus base64_batch(HlCall *call) { return hl_each_row(call, base64_row); }

static HlStatus unbase64_row(HlRow *row) {
    hl_base64_decode_leniently(hl_arg_string(row, 0), hl_row_buffer(row));
    return hl_return_buffer(row);
}

static HlStatus unbase64_batch(HlCall *call) { return hl_each_row(call, unbase64_row); }

typedef struct {
    HlMemo memo;
    HlCharset *charset;
} LastCharset;

static HlStatus check_charset(HlBinding *binding, HlError *err) {
    HlCell name;
    HlCharset *charset = NULL;
    HlError cause;
    return hl_binding_constant(binding, 1, &name) &&
                   hl_charset_open(binding->arena, hl_cell_string(name), &charset, &cause) != HL_OK
               ? hl_binding_fail(binding, err, "%s", cause.message)
               : HL_OK;
}

/* What does not convert is an error if the character set is a constant, and else is replaced. */
static HlStatus convert_row(HlRow *row) {
    LastCharset *last = row->call->state;
    HlString input = hl_arg_string(row, 0);
    bool is_encoding = hl_result_type(row)->kind == HL_BINARY;
    if (hl_memo_update(&last->memo, row->call, hl_arg_string(row, 1))) {
        HL_TRY(hl_charset_open(last->memo.arena, last->memo.key, &last->charset, row->call->err));
    }
    if (hl_charset_keeps(last->charset, input)) {
        return hl_return_string(row, input);
    }
    HL_TRY(is_encoding ? hl_utf8_repair(&input, row->call->arena, row->call->err) : HL_OK);
    if (!(is_encoding ? hl_charset_encode : hl_charset_decode)(last->charset, input,
                                                               hl_row_buffer(row)) &&
        row->call->binding->constants[1]) {
        return hl_call_fail(row->call,
                            is_encoding ? "the text has a character that %s lacks"
                                        : "the bytes are not valid %s",
                            last->memo.key.data);
    }
    return hl_return_buffer(row);
}

static HlStatus convert_batch(HlCall *call) { return hl_each_row(call, convert_row); }

const HlFunction hl_encoding_functions[] = {
    {
        .signature = "ascii(text string) -> int",
        .run = ascii_batch,
        .summary = "The first byte, which is negative beyond ASCII; 0 for an empty string.",
        .example = {"ascii('Abc')", "65"},
    },
    {
        .signature = "chr(code bigint) -> string",
        .run = chr_batch,
        .summary =
            "The Latin-1 character with that code, modulo 256; an empty string if it is negative.",
        .example = {"chr(65)", "A"},
    },
    {.signature = "chr(code double) -> string", .run = chr_batch},
    {
        .signature = "hex(text string) -> string",
        .run = hex_batch,
        .summary = "The bytes, or the integer, in hexadecimal.",
        .example = {"hex('Az'), hex(255)", "417A\tFF"},
    },
    {.signature = "hex(bytes binary) -> string", .run = hex_batch},
    {.signature = "hex(n bigint) -> string", .run = hex_integer_batch},
    {
        .signature = "unhex(digits string) -> binary",
        .run = unhex_batch,
        .summary = "The bytes that hexadecimal digits stand for; NULL if there is anything else.",
        .example = {"unhex('417A')", "Az"},
    },
    {
        .signature = "base64(bytes binary) -> string",
        .run = base64_batch,
        .summary = "The bytes in base 64.",
        .example = {"base64(unhex('417A'))", "QXo="},
    },
    {
        .signature = "unbase64(digits string) -> binary",
        .run = unbase64_batch,
        .summary =
            "The bytes that base 64 stands for, in either alphabet. Other characters are skipped.",
        .example = {"unbase64('QXo=')", "Az"},
    },
    {
        .signature = "encode(text text, charset text) -> binary",
        .bind = check_charset,
        .run = convert_batch,
        .state_size = sizeof(LastCharset),
        .summary = "The text's bytes in a character set, such as UTF-16 or ISO-8859-1.",
        .example = {"hex(encode('é', 'ISO-8859-1'))", "E9"},
    },
    {
        .signature = "decode(bytes binary, charset text) -> string",
        .bind = check_charset,
        .run = convert_batch,
        .state_size = sizeof(LastCharset),
        .summary = "The text that the bytes spell in a character set.",
        .example = {"decode(unhex('E9'), 'ISO-8859-1')", "é"},
    },
    {0},
};
