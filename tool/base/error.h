/* A function that can fail takes an Error last, and fills it when it returns false or NULL. */
#ifndef IRGRIND_BASE_ERROR_H
#define IRGRIND_BASE_ERROR_H

#include "base/memory.h"

#include <stdbool.h>

/* A sentence for the user that names the cause, with no final newline. Owns nothing. */
typedef struct {
    char message[2048];
} Error;

/* Sets the message. Returns false, so that a caller can `return error_set(...)`. */
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Sets the message and appends ": " and errno's text. Returns false. */
bool error_errno(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts context and ": " in front of the message already set. Returns false. */
bool error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
