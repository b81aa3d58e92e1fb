/* Text as editors save it, and text that must be valid UTF-8. */
#ifndef IRGRIND_BASE_ENCODING_H
#define IRGRIND_BASE_ENCODING_H

#include "base/error.h"

#include <stdint.h>

#define INVALID_CHARACTER UINT32_MAX

typedef struct {
    uint32_t code;   /* INVALID_CHARACTER for a byte that starts no well-formed character */
    uint32_t length; /* in bytes; at least 1 */
} Character;

/* The first character of a terminated UTF-8 string. */
Character encoding_character(const char *text);

/* Converts a text file's bytes to terminated UTF-8 without a byte order mark, for free(). Knows
 * UTF-16 and UTF-32, and takes what is not UTF-8 for Windows-1252. Refuses binary data. */
char *encoding_decode(const char *data, size_t size, Error *error);

/* A copy of `text` in which each byte that is not part of a UTF-8 character is written \xNN. */
char *encoding_repair(const char *text);

#endif
