/* Reporting failures. Each function returns HL_FAILED, so that it can end a `return`. */
#pragma once

#include <stdarg.h>

#include "base/macros.h"

HlStatus hl_fail_at(HlError *err, HlErrorKind kind, HlSpan span, const char *format, ...)
    HL_PRINTF(4);
HlStatus hl_fail_list(HlError *err, HlErrorKind kind, const char *format, va_list arguments);

/* An I/O error: the message, a colon, and what `errno` means. */
HlStatus hl_fail_errno(HlError *err, const char *format, ...) HL_PRINTF(2);

/* Ends the message of the one kind of failure after which a write may not have been undone. */
#define HL_OUTCOME_IN_DOUBT "; the statement may have taken effect, so look before repeating it"

/* Adds to the message of an error that is already set. */
HlStatus hl_error_append(HlError *err, const char *format, ...) HL_PRINTF(2);

/* Gives a position to an error that has none. */
HlStatus hl_error_locate(HlError *err, HlSpan span);

/* From the start of `first` to the end of `last`. */
static inline HlSpan hl_span_join(HlSpan first, HlSpan last) {
    return (HlSpan){first.offset, last.offset + last.length - first.offset};
}
