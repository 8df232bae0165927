#include "types/charconv.h"

#include <algorithm>
#include <charconv>
#include <limits>

char *hl_shortest_scientific(char *first, char *last, double value, bool as_float) {
    const auto format = std::chars_format::scientific;
    return as_float ? std::to_chars(first, last, static_cast<float>(value), format).ptr
                    : std::to_chars(first, last, value, format).ptr;
}

namespace {

/* from_chars does not say at which end a number is out of range. */
bool is_tiny(const char *first, const char *last) {
    const char *leading = std::find_if(first, last, [](char digit) { return digit != '0'; });
    const char *sign =
        std::find_if(first, last, [](char byte) { return byte == '-' || byte == '+'; });
    if (sign != last) {
        return *sign == '-';
    }
    return *leading == '.' &&
           std::none_of(first, last, [](char byte) { return (byte | 0x20) == 'e'; });
}

template <typename Number>
bool read(const char *first, const char *last, std::chars_format format, double *value) {
    Number number = 0;
    const auto [end, error] = std::from_chars(first, last, number, format);
    if (error == std::errc::result_out_of_range) {
        number = is_tiny(first, last) ? 0 : std::numeric_limits<Number>::infinity();
    }
    *value = number;
    return end == last && error != std::errc::invalid_argument;
}

} // namespace

bool hl_read_floating(const char *first, const char *last, bool hexadecimal, bool as_float,
                      double *value) {
    const auto format = hexadecimal ? std::chars_format::hex : std::chars_format::general;
    return as_float ? read<float>(first, last, format, value)
                    : read<double>(first, last, format, value);
}
