/* The one place where bytes become text. iconv does all the decoding. */
#ifndef IRGRIND_BASE_ENCODING_H
#define IRGRIND_BASE_ENCODING_H

#include "base/error.h"
#include "base/vec.h"

#include <iconv.h>
#include <stdint.h>

#define INVALID_CHARACTER UINT32_MAX

/* Turns a file into UTF-8, a chunk at a time. UTF-16 and UTF-32 are converted, a byte order mark is
 * dropped, and other bytes pass unchanged. Start with it zeroed, and call decoder_close. */
typedef struct {
    bool started;
    bool converts;
    iconv_t converter;
    Bytes pending; /* a character that the end of a chunk cut in two */
} Decoder;

/* Decodes the chunk that `text` holds from `start` on, in place, and leaves room for a terminator.
 * Only the `last` chunk may be shorter than four bytes. */
bool decoder_feed(Decoder *decoder, Bytes *text, size_t start, bool last, Error *error);
void decoder_close(Decoder *decoder);

/* A whole text file as terminated, valid UTF-8, for free(). Besides what a Decoder takes, it may be
 * Windows-1252. Binary data and a mix of encodings are refused, in a message that starts with
 * `name`. */
char *encoding_decode(const char *name, const char *data, size_t size, Error *error);

typedef struct {
    uint32_t code;   /* INVALID_CHARACTER for a byte that starts no well-formed character */
    uint32_t length; /* in bytes; at least 1 */
} Character;

/* The first character of a terminated UTF-8 string. */
Character encoding_character(const char *text);

/* A copy of `text` in which each byte that is not part of a UTF-8 character is written \xNN. */
char *encoding_repair(const char *text);

#endif
