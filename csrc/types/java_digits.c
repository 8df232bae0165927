/* Steele and White's method: give digits until what is left is within a margin of either end. */
#include "types/java_digits.h"

#include <float.h>
#include <gmp.h>
#include <math.h>
#include <stdlib.h>

#include "types/digits.h"

/* In units of which `unit` make 1 in the place of the next digit. */
typedef struct {
    mpz_t rest;
    mpz_t margin;
    mpz_t unit;
    mpz_t scratch;
    bool is_narrow; /* Java then works in a long, and lets it overflow. */
    bool may_stop;
    bool may_round_up;
} Division;

static void start_division(Division *division, double value, bool as_float, int place) {
    int exponent = 0;
    bool is_power_of_two = frexp(value, &exponent) == 0.5;
    exponent = as_float ? (int)fmax(exponent, FLT_MIN_EXP) - FLT_MANT_DIG
                        : (int)fmax(exponent, DBL_MIN_EXP) - DBL_MANT_DIG;
    /* Below a power of two the gap is half as wide, and Java takes that for both sides. */
    exponent -= 1 + is_power_of_two;
    mpz_set_d(division->rest, ldexp(value, -exponent));
    mpz_set_ui(division->margin, 1);
    mpz_set_ui(division->unit, 1);
    mpz_ui_pow_ui(place < 0 ? division->margin : division->unit, 5, (unsigned)abs(place));
    mpz_ptr doubled = exponent > place ? division->margin : division->unit;
    mpz_mul_2exp(doubled, doubled, (unsigned)abs(exponent - place));
    mpz_mul(division->rest, division->rest, division->margin);
    mpz_mul_ui(division->scratch, division->unit, 10);
    division->is_narrow = mpz_fits_slong_p(division->rest) && mpz_fits_slong_p(division->scratch);
}

static char next_digit(Division *division) {
    mpz_tdiv_qr(division->scratch, division->rest, division->rest, division->unit);
    char digit = (char)('0' + mpz_get_ui(division->scratch));
    division->may_stop = mpz_cmp(division->rest, division->margin) < 0;
    mpz_add(division->scratch, division->rest, division->margin);
    division->may_round_up = mpz_cmp(division->scratch, division->unit) >= division->is_narrow;
    mpz_mul_ui(division->scratch, division->scratch, 10);
    mpz_mul_ui(division->rest, division->rest, 10);
    mpz_mul_ui(division->margin, division->margin, 10);
    if (division->is_narrow && !mpz_fits_slong_p(division->margin)) {
        division->may_stop = division->may_round_up = true;
    } else if (division->is_narrow && !mpz_fits_slong_p(division->scratch)) {
        division->may_round_up = false;
    }
    return digit;
}

static bool rounds_up(Division *division, char last_digit) {
    mpz_mul_ui(division->scratch, division->unit, 5);
    return division->may_round_up &&
           (!division->may_stop || mpz_cmp(division->rest, division->scratch) >= !(last_digit % 2));
}

HlDigits hl_java_digits(double value, bool as_float) {
    /* Java's estimate of the logarithm, a tangent at 1.5, may be one too high. */
    int exponent = 0;
    double mantissa = 2 * frexp(value, &exponent);
    int place =
        (int)floor(((mantissa - 1.5) * 0.289529654) + 0.176091259 + ((exponent - 1) * log10(2)));
    Division division;
    mpz_inits(division.rest, division.margin, division.unit, division.scratch, NULL);
    start_division(&division, value, as_float, place);
    HlDigits digits = {.text = {next_digit(&division)}};
    digits.count = digits.text[0] != '0' || division.may_round_up;
    digits.point = place + (int)digits.count;
    do {
        digits.text[digits.count++] = next_digit(&division);
    } while (!division.may_stop && !division.may_round_up);
    bool is_rounded_up = rounds_up(&division, digits.text[digits.count - 1]);
    mpz_clears(division.rest, division.margin, division.unit, division.scratch, NULL);
    hl_digits_round(&digits, (int64_t)digits.count, is_rounded_up);
    return digits;
}
