/* The C++ library's exact, locale-free conversions, which C lacks. */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The shortest digits that read back as `value`, as "1.25e+03". Returns the end of the text. */
char *hl_shortest_scientific(char *first, char *last, double value, bool as_float);

/* Reads all of an unsigned number. Overflow gives infinity and underflow zero. */
bool hl_read_floating(const char *first, const char *last, bool hexadecimal, bool as_float,
                      double *value);

#ifdef __cplusplus
}
#endif
