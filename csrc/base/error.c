#include "base/error.h"

#include <errno.h>
#include <stdio.h>

HlStatus hl_fail_list(HlError *err, HlErrorKind kind, const char *format, va_list arguments) {
    err->kind = kind;
    err->span = (HlSpan){0};
    vsnprintf(err->message, sizeof err->message, format, arguments);
    return HL_FAILED;
}

HlStatus hl_fail(HlError *err, HlErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    HlStatus status = hl_fail_list(err, kind, format, arguments);
    va_end(arguments);
    return status;
}

HlStatus hl_fail_at(HlError *err, HlErrorKind kind, HlSpan span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    HlStatus status = hl_fail_list(err, kind, format, arguments);
    va_end(arguments);
    err->span = span;
    return status;
}

HlStatus hl_fail_errno(HlError *err, const char *format, ...) {
    int cause = errno;
    va_list arguments;
    va_start(arguments, format);
    (void)hl_fail_list(err, HL_ERROR_IO, format, arguments);
    va_end(arguments);
    return hl_error_append(err, ": %s", strerror(cause));
}

HlStatus hl_error_append(HlError *err, const char *format, ...) {
    size_t used = strlen(err->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message + used, sizeof err->message - used, format, arguments);
    va_end(arguments);
    return HL_FAILED;
}

HlStatus hl_error_locate(HlError *err, HlSpan span) {
    if (err->span.length == 0) {
        err->span = span;
    }
    return HL_FAILED;
}
