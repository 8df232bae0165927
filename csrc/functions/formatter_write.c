#include <math.h>

#include "base/unicode.h"
#include "base/utf16.h"
#include "functions/formatter.h"
#include "types/digits.h"
#include "types/hex.h"
#include "types/java_pattern.h"
#include "vector/hash_code.h"
#include "vector/text.h"

enum { DEFAULT_PRECISION = 6, HEX_PLACES = 13, JAVA_TRUE_HASH = 1231, JAVA_FALSE_HASH = 1237 };

/* Fills the width, if the field that began at `start` is narrower, by inserting at `gap`. */
static void pad(HlBuffer *out, size_t start, size_t gap, char filler, size_t width) {
    if (!width || !hl_buffer_reserve(out, 0)) {
        return;
    }
    size_t missing =
        width - hl_min(width, hl_utf16_length((HlString){out->data + start, out->length - start}));
    if (hl_buffer_reserve(out, missing)) {
        memmove(out->data + gap + missing, out->data + gap, out->length - gap);
        memset(out->data + gap, filler, missing);
        out->length += missing;
    }
}

static void write_exponent_form(HlDigits digits, HlDigitLayout layout, HlBuffer *out) {
    int exponent = digits.count ? digits.point - 1 : 0;
    digits.point = 1;
    hl_digits_write(&digits, layout, out);
    hl_buffer_printf(out, "e%+03d", exponent);
}

/* Java rounds the digits that the number prints with, half up. */
static void write_real(const HlFormatStep *step, double number, HlBuffer *out) {
    HlDigits digits = hl_digits_of_double(number);
    int64_t precision = step->precision < 0 ? DEFAULT_PRECISION : step->precision;
    int64_t kept = step->conversion == 'f'
                       ? digits.point + precision
                       : precision + (step->conversion == 'e' || precision == 0);
    hl_digits_round(&digits, kept, hl_digits_compare_to_half(&digits, kept) >= 0);
    bool is_plain = step->conversion == 'f' ||
                    (step->conversion == 'g' && digits.point >= -3 && digits.point <= kept);
    if (step->conversion == 'g') {
        precision = kept - (is_plain && digits.count ? digits.point : 1);
    }
    HlDigitLayout layout = {1, (size_t)precision, step->flags & HL_FORMAT_COMMAS ? 3 : 0,
                            step->flags & HL_FORMAT_ALTERNATE};
    if (is_plain) {
        hl_digits_write(&digits, layout, out);
    } else {
        write_exponent_form(digits, layout, out);
    }
}

static void write_hex_real(const HlFormatStep *step, double number, HlBuffer *out) {
    int places = step->precision < 0 || step->precision > HEX_PLACES
                     ? HEX_PLACES
                     : (int)hl_max(1, (size_t)step->precision);
    int exponent = number == 0 ? 0
                               : (int)fmax(ilogb(number), places == HEX_PLACES ? -1022 : INT32_MIN);
    uint64_t bits = (uint64_t)rint(ldexp(fabs(number), (4 * places) - exponent));
    int carry = (int)(bits >> (4 * places) > 1);
    bits >>= carry;
    while (step->precision < 0 && places > 1 && bits % 16 == 0) {
        bits /= 16;
        places--;
    }
    hl_buffer_printf(out, "%d.%0*llx", (int)(bits >> (4 * places)), places,
                     (unsigned long long)(bits & ((1ULL << (4 * places)) - 1)));
    hl_buffer_append_repeated(out, '0',
                              step->precision > places ? (size_t)(step->precision - places) : 0);
    hl_buffer_printf(out, "p%d", exponent + carry);
}

static double to_double(HlCell value) {
    return hl_type_is_floating(value.vector->type)
               ? hl_cell_double(value)
               : hl_decimal_to_double(hl_cell_decimal(value), false);
}

static void write_signed(const HlFormatStep *step, HlCell value, HlBuffer *out) {
    bool is_integer = step->conversion == 'd';
    double number = is_integer ? (double)hl_cell_integer(value) : to_double(value);
    if (isnan(number)) {
        hl_buffer_append_text(out, "NaN");
        return;
    }
    size_t start = out->length;
    bool is_bracketed = signbit(number) && (step->flags & HL_FORMAT_PARENTHESES);
    if (signbit(number)) {
        hl_buffer_append_byte(out, is_bracketed ? '(' : '-');
    } else if (step->flags & (HL_FORMAT_PLUS | HL_FORMAT_SPACE)) {
        hl_buffer_append_byte(out, step->flags & HL_FORMAT_PLUS ? '+' : ' ');
    }
    hl_buffer_append(out, "0x", step->conversion == 'a' && !isinf(number) ? 2 : 0);
    size_t gap = out->length;
    if (isinf(number)) {
        hl_buffer_append_text(out, "Infinity");
    } else if (is_integer) {
        HlDigits digits = hl_digits_of_decimal(hl_cell_decimal(value));
        hl_digits_write(
            &digits, (HlDigitLayout){.whole = 1, .group = step->flags & HL_FORMAT_COMMAS ? 3 : 0},
            out);
    } else {
        (step->conversion == 'a' ? write_hex_real : write_real)(step, number, out);
    }
    hl_buffer_append(out, ")", is_bracketed);
    pad(out, start, gap, '0', (step->flags & HL_FORMAT_ZEROS) && !isinf(number) ? step->width : 0);
}

/* A negative number is shown as the bits that its type has. */
static void write_unsigned(const HlFormatStep *step, HlCell value, HlBuffer *out) {
    int unused_bits = 64 - (8 << (value.vector->type->kind - HL_TINYINT));
    char digits[64];
    size_t start = out->length;
    hl_buffer_append(out, "0x",
                     step->flags & HL_FORMAT_ALTERNATE ? 1 + (step->conversion == 'x') : 0);
    size_t gap = out->length;
    hl_buffer_append_string(
        out, hl_format_bits((uint64_t)hl_cell_integer(value) << unused_bits >> unused_bits,
                            step->conversion == 'x' ? 4 : 3, 'a', digits + sizeof digits));
    pad(out, start, gap, '0', step->flags & HL_FORMAT_ZEROS ? step->width : 0);
}

/* As the toString of the object that Hive passes, which for a DECIMAL is a Double. */
static void write_object(HlCell value, HlBuffer *out) {
    char text[HL_SCALAR_TEXT_SIZE];
    if (value.vector->type->kind == HL_DECIMAL) {
        hl_buffer_append(out, text, hl_format_double(to_double(value), false, text));
    } else if (value.vector->type->kind == HL_BINARY) {
        for (size_t i = 0; i < hl_cell_string(value).length; i++) {
            hl_buffer_printf(out, i ? " %02x" : "%02x", (uint8_t)hl_cell_string(value).data[i]);
        }
    } else {
        hl_cell_write_text(value, out);
    }
}

static void write_hash(HlCell value, HlBuffer *out) {
    HlVector one = *value.vector;
    one.encoding = HL_DICTIONARY;
    one.indices = &(uint32_t){(uint32_t)value.slot};
    int32_t code = 0;
    hl_hash_codes(&one, 1, 1, HL_HASH_JAVA, &code);
    hl_buffer_printf(out, "%x",
                     one.type->kind != HL_BOOLEAN ? code
                     : code                       ? JAVA_TRUE_HASH
                                                  : JAVA_FALSE_HASH);
}

static void write_time(const HlFormatStep *step, int64_t milliseconds, HlBuffer *out) {
    char *room = hl_buffer_reserve(out, step->time_pattern->max_length);
    HlTime instant = hl_time_from_nanoseconds((HlInt128)milliseconds * 1000000);
    out->length +=
        room ? hl_java_pattern_format(step->time_pattern, instant, hl_zone_of_process(), room) : 0;
}

/* False if the conversion does not take the value. */
static bool write_value(const HlFormatStep *step, HlCell value, HlBuffer *out) {
    const HlType *type = value.vector->type;
    bool is_integer = hl_type_is_integer(type);
    if (step->conversion == 'b') {
        hl_buffer_append_text(out, !hl_cell_is_null(value) &&
                                           (type->kind != HL_BOOLEAN || hl_cell_boolean(value))
                                       ? "true"
                                       : "false");
    } else if (hl_cell_is_null(value)) {
        hl_buffer_append_text(out, "null");
    } else if (step->conversion == 's' || step->conversion == 'h') {
        (step->conversion == 's' ? write_object : write_hash)(value, out);
    } else if (step->conversion == 'c' && is_integer && type->kind != HL_BIGINT &&
               (uint64_t)hl_cell_integer(value) <= 0x10FFFF) {
        hl_utf8_append(out, (uint32_t)hl_cell_integer(value));
    } else if (step->conversion == 't' && type->kind == HL_BIGINT) {
        write_time(step, hl_cell_integer(value), out);
    } else if (is_integer && (step->conversion == 'o' || step->conversion == 'x')) {
        write_unsigned(step, value, out);
    } else if (is_integer ? step->conversion == 'd'
                          : hl_type_is_numeric(type) && strchr("efga", step->conversion)) {
        write_signed(step, value, out);
    } else {
        return false;
    }
    return true;
}

/* Cuts and capitalizes the field that began at `start`. */
static HlStatus rewrite(const HlFormatStep *step, size_t start, size_t length, HlArena *scratch,
                        HlBuffer *out, HlError *err) {
    HlString text;
    HlBuffer cut = {.arena = scratch};
    HL_TRY(hl_buffer_finish(out, &text, err));
    hl_utf16_append_slice(&cut, hl_string_skip(text, start), 0, length);
    HL_TRY(hl_buffer_finish(&cut, &text, err));
    out->length = start;
    if (step->is_upper_case && !hl_utf8_is_ascii(text)) {
        HL_TRY(hl_unicode_map_case(&text, HL_UPPER_CASE, scratch, err));
    }
    for (size_t i = 0; i < text.length; i++) {
        hl_buffer_append_byte(out, step->is_upper_case ? hl_to_upper(text.data[i]) : text.data[i]);
    }
    return HL_OK;
}

HlStatus hl_formatter_write(const HlFormatStep *step, HlCell value, HlArena *scratch, HlBuffer *out,
                            HlError *err) {
    size_t start = out->length;
    if (!step->argument) {
        hl_buffer_append_byte(out, step->conversion == 'n' ? '\n' : '%');
    } else if (!write_value(step, value, out)) {
        return hl_fail(err, HL_ERROR_RUNTIME,
                       "the format specifier '%.*s' cannot show argument %zu, of type %s",
                       HL_STRING_ARGS(step->source), step->argument + 1,
                       hl_type_name(scratch, value.vector->type));
    }
    bool is_cut = step->precision >= 0 &&
                  (strchr("bhs", step->conversion) || hl_cell_is_null(value));
    if (is_cut || step->is_upper_case) {
        HL_TRY(
            rewrite(step, start, is_cut ? (size_t)step->precision : SIZE_MAX, scratch, out, err));
    }
    pad(out, start, step->flags & HL_FORMAT_LEFT ? out->length : start, ' ', step->width);
    return HL_OK;
}
