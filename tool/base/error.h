/* A function that can fail takes an Error last, and fills it when it returns false or NULL. */
#ifndef IRGRIND_BASE_ERROR_H
#define IRGRIND_BASE_ERROR_H

#include "base/memory.h"

#include <stdbool.h>

/* The causes that a caller may want to tell apart. */
typedef enum {
    ERROR_OTHER,
    ERROR_NOT_STARTED, /* a command could not be set up or executed */
    ERROR_EXIT_STATUS, /* a command ran to its end, and reported a failure */
    ERROR_TIMED_OUT,   /* a run did not answer in time */
} ErrorCode;

/* Owns nothing. */
typedef struct {
    ErrorCode code;
    char message[2048]; /* a sentence for the user that names the cause, with no final newline */
} Error;

/* Sets the message, and ERROR_OTHER. Returns false, so that a caller can `return error_set(...)`.
 */
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same, and appends ": " and errno's text. Returns false. */
bool error_errno(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts context and ": " in front of the message already set, and keeps the code. Returns false. */
bool error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds to the end of the message already set, and keeps the code. Returns false. */
bool error_append(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts `subject` and a space in front of a message that lacks one, such as "exited with status 3",
 * and keeps the code. Returns false. */
bool error_subject(Error *error, const char *subject);

/* Gives the error already set a code. Returns false. */
bool error_classify(Error *error, ErrorCode code);

#endif
