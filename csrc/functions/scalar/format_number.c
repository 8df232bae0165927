/* Numbers laid out by the patterns of java.text.DecimalFormat, in the locale en_US. */
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "base/utf8.h"
#include "functions/row.h"
#include "types/digits.h"

/* DecimalFormat gives a double no more places than this. */
enum { MAX_DOUBLE_PLACES = 340, PER_MILLE = 0x2030, CURRENCY = 0xA4 };

typedef struct {
    const char *prefix;
    const char *suffix;
} Affixes;

typedef struct {
    Affixes affixes[2]; /* For positive numbers, and negative. */
    int shift;          /* The places that a percent sign moves the point. */
    size_t least_whole;
    size_t most_whole; /* Only matters with an exponent. */
    size_t least_fraction;
    size_t most_fraction;
    size_t group;
    bool shows_point;
    size_t exponent_digits;
} Format;

static bool take(HlString *rest, char byte) {
    bool is_next = rest->length && rest->data[0] == byte;
    *rest = hl_string_skip(*rest, is_next);
    return is_next;
}

/* A prefix ends where the digits start. In a suffix, Java passes over what belongs to them. */
static const char *take_affix(HlArena *arena, HlString *rest, bool is_suffix, int *shift) {
    HlBuffer out = {.arena = arena};
    for (bool is_quoted = false; rest->length;) {
        bool is_numeric = !is_quoted && rest->data[0] && strchr("#0,.", rest->data[0]);
        if ((is_numeric && !is_suffix) || (!is_quoted && rest->data[0] == ';')) {
            break;
        }
        if (take(rest, '\'')) {
            bool is_doubled = take(rest, '\'');
            hl_buffer_append(&out, "'", is_doubled);
            is_quoted ^= !is_doubled;
            continue;
        }
        size_t size = 0;
        uint32_t character = hl_utf8_next(*rest, &size);
        *rest = hl_string_skip(*rest, size);
        if (!is_quoted && (character == '%' || character == PER_MILLE)) {
            *shift = character == '%' ? 2 : 3;
        }
        if (!is_numeric) {
            hl_utf8_append(&out, character == CURRENCY && !is_quoted ? '$' : character);
        }
    }
    return hl_buffer_text(&out);
}

/* Counts a run of one symbol. Before the point, commas may stand among them. */
static size_t take_places(HlString *rest, char symbol, size_t *since_comma) {
    for (size_t count = 0;; count++) {
        while (since_comma && take(rest, ',')) {
            *since_comma = 0;
        }
        if (!take(rest, symbol)) {
            return count;
        }
        if (since_comma && *since_comma != HL_NOT_FOUND) {
            ++*since_comma;
        }
    }
}

/* False if they are malformed. */
static bool take_digits(HlString *rest, Format *format) {
    size_t group = HL_NOT_FOUND;
    size_t optional = take_places(rest, '#', &group);
    format->least_whole = take_places(rest, '0', &group);
    format->most_whole = optional + format->least_whole;
    format->group = group == HL_NOT_FOUND ? 0 : group;
    bool has_point = take(rest, '.');
    format->least_fraction = has_point ? take_places(rest, '0', NULL) : 0;
    format->most_fraction = format->least_fraction + (has_point ? take_places(rest, '#', NULL) : 0);
    format->shows_point = has_point && (!format->most_whole || !format->most_fraction);
    if (has_point && !format->least_whole && !format->least_fraction) { /* #.## means 0.## */
        format->least_whole = optional > 0;
        format->least_fraction = !optional && format->most_fraction;
    }
    bool has_exponent = take(rest, 'E');
    format->exponent_digits = has_exponent ? take_places(rest, '0', NULL) : 0;
    return group != 0 && has_exponent == (format->exponent_digits > 0) &&
           !(rest->length && rest->data[0] && strchr("#0,.", rest->data[0]));
}

static bool parse_pattern(HlArena *arena, HlString rest, Format *format) {
    Affixes *positive = &format->affixes[0];
    Affixes *negative = &format->affixes[1];
    positive->prefix = take_affix(arena, &rest, false, &format->shift);
    bool is_valid = take_digits(&rest, format);
    positive->suffix = take_affix(arena, &rest, true, &format->shift);
    *negative = *positive;
    if (take(&rest, ';') && rest.length) {
        negative->prefix = take_affix(arena, &rest, false, &(int){0});
        take_digits(&rest, &(Format){0});
        negative->suffix = take_affix(arena, &rest, true, &(int){0});
    }
    if (hl_text_equals(negative->prefix, positive->prefix) &&
        hl_text_equals(negative->suffix, positive->suffix)) {
        negative->prefix = hl_arena_printf(arena, "-%s", positive->prefix);
    }
    return is_valid && rest.length == 0;
}

/* Compares a double's exact size with its digits, of which the last is the 5 after the first
 * `count`. */
static int compare_with_digits(double size, const HlDigits *digits, int64_t count) {
    size_t places = hl_digits_fraction_length(digits);
    int64_t unscaled = 0;
    if (places > 0 && places <= HL_MAX_NARROW_PRECISION && digits->count <= DBL_DIG &&
        hl_parse_integer((HlString){digits->text, digits->count}, &unscaled)) {
        return hl_double_compare(
            fma(size, (double)(int64_t)hl_power_of_ten((int)places), (double)-unscaled), 0);
    }
    char text[96];
    snprintf(text, sizeof text, "%.60e", size);
    const char *fraction = strrchr(text, 'e') - 60;
    char deciding = count ? fraction[count - 1] : text[0];
    return deciding == '5' ? fraction[count + (int64_t)strspn(fraction + count, "0")] != 'e' : -1;
}

/* Half goes to even, but a double that only prints as a half goes the way its exact value lies. */
static void round_digits(HlDigits *digits, int64_t count, const double *exact) {
    int order = hl_digits_compare_to_half(digits, count);
    if (order == 0 && exact) {
        order = compare_with_digits(fabs(*exact), digits, count);
    }
    hl_digits_round(digits, count,
                    order > 0 || (order == 0 && count > 0 && digits->text[count - 1] % 2));
}

static void write_scientific(HlDigits digits, const Format *format, const double *exact,
                             HlBuffer *out) {
    round_digits(&digits, (int64_t)hl_max(1, format->most_whole + format->most_fraction), exact);
    int whole = (int)format->least_whole;
    if (format->most_whole > 1 && format->most_whole > format->least_whole) { /* Engineers' form. */
        whole = digits.count
                    ? (int)hl_floor_modulo(digits.point - 1, (int64_t)format->most_whole) + 1
                    : 1;
    }
    int exponent = digits.count ? digits.point - whole : 0;
    size_t places =
        hl_max(format->least_whole + format->least_fraction, hl_max(digits.count, (size_t)whole));
    digits.point = whole;
    hl_digits_write(&digits, (HlDigitLayout){.fraction = places - (size_t)whole}, out);
    hl_buffer_printf(out, "E%s%0*d", exponent < 0 ? "-" : "", (int)format->exponent_digits,
                     exponent < 0 ? -exponent : exponent);
}

static void write_digits(HlDigits digits, const Format *format, const double *exact,
                         HlBuffer *out) {
    if (format->exponent_digits) {
        write_scientific(digits, format, exact, out);
        return;
    }
    round_digits(&digits, digits.point + (int64_t)format->most_fraction, exact);
    size_t fraction = hl_max(hl_min(format->least_fraction, exact ? MAX_DOUBLE_PLACES : SIZE_MAX),
                             hl_digits_fraction_length(&digits));
    hl_digits_write(&digits,
                    (HlDigitLayout){hl_max(format->least_whole, !fraction), fraction, format->group,
                                    format->shows_point},
                    out);
}

static HlStatus return_formatted(HlRow *row, const Format *format) {
    HlBuffer *out = hl_row_buffer(row);
    bool is_floating = hl_type_is_floating(hl_arg_type(row, 0));
    double number = is_floating ? hl_arg_double(row, 0) * (double)hl_power_of_ten(format->shift)
                                : 0;
    HlDecimal decimal = is_floating ? (HlDecimal){0} : hl_arg_decimal(row, 0);
    if (isnan(number)) {
        return hl_return_string(row, HL_LITERAL("NaN"));
    }
    const Affixes *affixes = &format->affixes[signbit(number) || decimal.unscaled < 0];
    hl_buffer_append_text(out, affixes->prefix);
    if (isinf(number)) {
        hl_buffer_append_text(out, "∞");
    } else if (is_floating) {
        write_digits(hl_digits_of_double(number), format, &number, out);
    } else {
        write_digits(
            hl_digits_of_decimal((HlDecimal){decimal.unscaled, decimal.scale - format->shift}),
            format, NULL, out);
    }
    hl_buffer_append_text(out, affixes->suffix);
    return hl_return_buffer(row);
}

static HlStatus format_number_row(HlRow *row) {
    if (row->call->binding->data) {
        return return_formatted(row, row->call->binding->data);
    }
    if (hl_arg_integer(row, 1) < 0) {
        return hl_call_fail(row->call, "the number of places may not be negative");
    }
    size_t places = (size_t)hl_arg_integer(row, 1);
    return return_formatted(row, &(Format){{{"", ""}, {"-", ""}},
                                           .least_whole = 1,
                                           .least_fraction = places,
                                           .most_fraction = places,
                                           .group = 3});
}

static HlStatus format_number_batch(HlCall *call) { return hl_each_row(call, format_number_row); }

static HlStatus bind_format_number(HlBinding *binding, HlError *err) {
    HlCell pattern;
    if (!hl_type_is_numeric(binding->argument_types[0]) &&
        binding->argument_types[0]->kind != HL_VOID) {
        return hl_binding_fail(binding, err, "argument 1 must be a number, not %s",
                               hl_type_name(binding->arena, binding->argument_types[0]));
    }
    if (hl_type_is_integer(binding->argument_types[0]) &&
        binding->argument_types[0]->kind < HL_INT) {
        /* GenericUDFFormatNumber accepts these, and then throws on every value. */
        return hl_binding_refuse(binding, 0, "an int or a wider number", err);
    }
    if (!hl_type_is_text(binding->argument_types[1]) ||
        !hl_binding_constant(binding, 1, &pattern)) {
        return HL_OK;
    }
    Format *format = HL_NEW(binding->arena, Format);
    binding->data = format;
    binding->evaluated_count = 1;
    if (hl_cell_string(pattern).length == 0) {
        *format = (Format){{{"", ""}, {"-", ""}}, .most_fraction = MAX_DOUBLE_PLACES, .group = 3};
        return HL_OK;
    }
    return parse_pattern(binding->arena, hl_cell_string(pattern), format)
               ? HL_OK
               : hl_binding_fail(binding, err, "Malformed pattern '%.*s'",
                                 HL_STRING_ARGS(hl_cell_string(pattern)));
}

const HlFunction hl_format_number_functions[] = {
    {
        .signature = "format_number(n primitive, places int) -> string",
        .bind = bind_format_number,
        .run = format_number_batch,
        .summary = "A number with commas, rounded half to even; or laid out by a pattern of Java's "
                   "DecimalFormat.",
        .example = {"format_number(1234.567, 2), format_number(0.25, '0.0%')", "1,234.57\t25.0%"},
    },
    {.signature = "format_number(n primitive, pattern const text) -> string",
     .bind = bind_format_number,
     .run = format_number_batch},
    {0},
};
