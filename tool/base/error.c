#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Composes in a copy, because `cause` or an argument may be the message itself. */
PRINTF_LIKE(4, 0)
static void compose(Error *error, ErrorCode code, const char *cause, const char *format,
                    va_list arguments)
{
    Error composed = {.code = code};
    vsnprintf(composed.message, sizeof composed.message, format, arguments);
    if (*cause) {
        const size_t used = strlen(composed.message);
        const int room = (int)(sizeof composed.message - used);
        snprintf(composed.message + used, (size_t)room, ": %.*s", room, cause);
    }
    *error = composed;
}

bool error_set(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, ERROR_OTHER, "", format, arguments);
    va_end(arguments);
    return false;
}

bool error_errno(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, ERROR_OTHER, strerror(errno), format, arguments);
    va_end(arguments);
    return false;
}

bool error_prefix(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->code, error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool error_append(Error *error, const char *format, ...)
{
    const size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
    return false;
}

bool error_subject(Error *error, const char *subject)
{
    const ErrorCode code = error->code;
    error_set(error, "%s %s", subject, error->message);
    return error_classify(error, code);
}

bool error_classify(Error *error, ErrorCode code)
{
    error->code = code;
    return false;
}
