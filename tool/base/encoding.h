/* Text as editors save it, and text that must be valid UTF-8. */
#ifndef IRGRIND_BASE_ENCODING_H
#define IRGRIND_BASE_ENCODING_H

#include "base/error.h"

/* Converts a text file's bytes to terminated UTF-8 without a byte order mark, for free(). Knows
 * UTF-16 and UTF-32, and takes what is not UTF-8 for Windows-1252. Refuses binary data. */
char *encoding_decode(const char *data, size_t size, Error *error);

/* A copy of `text` in which each byte that is not part of a UTF-8 character is written \xNN. */
char *encoding_repair(const char *text);

#endif
