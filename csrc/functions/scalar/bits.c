/* Shifts, and integers in other bases. */
#include "functions/row.h"

/* ---- Shifts. As in Java, the distance is taken modulo the width. ---- */

typedef enum { LEFT, RIGHT, RIGHT_UNSIGNED } Shift;

static HlStatus shift_row(HlRow *row) {
    const Shift *shift = row->call->binding->data;
    HlTypeKind kind = hl_result_type(row)->kind;
    int64_t value = hl_arg_integer(row, 0);
    int64_t distance = hl_arg_integer(row, 1) & (kind == HL_INT ? 31 : 63);
    if (*shift == RIGHT) {
        return hl_return_integer(row, value >> distance);
    }
    uint64_t bits = kind == HL_INT ? (uint32_t)value : (uint64_t)value;
    bits = *shift == LEFT ? bits << distance : bits >> distance;
    return hl_return_integer(row, hl_integer_wrap((int64_t)bits, kind));
}

static HlStatus shift_batch(HlCall *call) { return hl_each_row(call, shift_row); }

static HlStatus bind_shift(HlBinding *binding, HlError *) {
    binding->result_type =
        hl_type(binding->argument_types[0]->kind == HL_BIGINT ? HL_BIGINT : HL_INT);
    return HL_OK;
}

/* ---- Bases ---- */

enum { MAX_DIGITS = 64, MAX_BASE = 36 };

HL_INLINE HlStatus return_in_base(HlRow *row, uint64_t value, uint64_t base, bool has_minus) {
    char text[MAX_DIGITS + 1];
    size_t first = sizeof text;
    do {
        text[--first] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[value % base];
        value /= base;
    } while (value);
    if (has_minus) {
        text[--first] = '-';
    }
    return hl_return_copy(row, (HlString){text + first, sizeof text - first});
}

static HlStatus bin_row(HlRow *row) {
    return return_in_base(row, (uint64_t)hl_arg_integer(row, 0), 2, false);
}

static HlStatus bin_batch(HlCall *call) { return hl_each_row(call, bin_row); }

static uint64_t digit_value(char digit) {
    if (hl_is_letter(digit)) {
        return (uint64_t)(hl_to_lower(digit) - 'a') + 10;
    }
    return hl_is_digit(digit) ? (uint64_t)(digit - '0') : MAX_BASE;
}

/* Reads up to the first byte that is no digit. Too great a number has every bit set, unless its
 * top bit was set already: UDFConv then misses the overflow. */
static uint64_t read_in_base(HlString digits, uint64_t base) {
    uint64_t value = 0;
    for (size_t i = 0; i < digits.length && digit_value(digits.data[i]) < base; i++) {
        HlUint128 next = ((HlUint128)value * base) + digit_value(digits.data[i]);
        if (next > UINT64_MAX && value <= INT64_MAX) {
            return UINT64_MAX;
        }
        value = (uint64_t)next;
    }
    return value;
}

static HlStatus conv_row(HlRow *row) {
    HlString text = hl_arg_string(row, 0);
    int64_t from = hl_arg_integer(row, 1);
    bool is_signed = hl_arg_integer(row, 2) < 0;
    int64_t to = is_signed ? -hl_arg_integer(row, 2) : hl_arg_integer(row, 2);
    /* UDFConv tests its buffer's length and not the text's, so only a constant is seen to be empty.
     */
    bool is_empty = text.length == 0 && row->call->binding->constants[0];
    if (is_empty || from < 2 || from > MAX_BASE || to < 2 || to > MAX_BASE) {
        return hl_return_null(row);
    }
    bool has_minus = hl_string_starts_with(text, HL_LITERAL("-"));
    if (text.length - has_minus > MAX_DIGITS) {
        return hl_call_fail(row->call, "a number may have at most %d digits", MAX_DIGITS);
    }
    uint64_t value = read_in_base(hl_string_skip(text, has_minus), (uint64_t)from);
    bool has_top_bit = value > INT64_MAX;
    if (is_signed) {
        return return_in_base(row, has_top_bit ? 0 - value : value, (uint64_t)to,
                              has_minus || has_top_bit);
    }
    if (has_minus) {
        value = has_top_bit ? UINT64_MAX : 0 - value;
    }
    return return_in_base(row, value, (uint64_t)to, false);
}

static HlStatus conv_batch(HlCall *call) { return hl_each_row(call, conv_row); }

const HlFunction hl_bits_functions[] = {
    {
        .signature = "shiftleft(a integral, distance int) -> ?",
        .bind = bind_shift,
        .run = shift_batch,
        .data = &(const Shift){LEFT},
        .summary = "The bits of a, moved left.",
        .example = {"shiftleft(3, 4)", "48"},
    },
    {
        .signature = "shiftright(a integral, distance int) -> ?",
        .bind = bind_shift,
        .run = shift_batch,
        .data = &(const Shift){RIGHT},
        .summary = "The bits of a, moved right, with the sign kept.",
        .example = {"shiftright(-16, 2)", "-4"},
    },
    {
        .signature = "shiftrightunsigned(a integral, distance int) -> ?",
        .bind = bind_shift,
        .run = shift_batch,
        .data = &(const Shift){RIGHT_UNSIGNED},
        .summary = "The bits of a, moved right, with zeros coming in.",
        .example = {"shiftrightunsigned(-1, 28)", "15"},
    },
    {
        .signature = "bin(a bigint) -> string",
        .run = bin_batch,
        .summary = "a in binary; a negative number as its 64 bits.",
        .example = {"bin(10)", "1010"},
    },
    {
        .signature = "conv(digits string, from_base int, to_base int) -> string",
        .run = conv_batch,
        .summary =
            "A 64-bit number in another base, from 2 to 36. It is signed if to_base is negative.",
        .example = {"conv('ff', 16, 10)", "255"},
    },
    {0},
};
