/* Splits an Input into lines, however the text was saved: with LF, CRLF or CR, with a byte order
 * mark, or as UTF-16, which becomes UTF-8. Other bytes pass unchanged. */
#ifndef IRGRIND_BASE_LINES_H
#define IRGRIND_BASE_LINES_H

#include "base/input.h"
#include "base/vec.h"

enum { MAX_LINE_LENGTH = 16 << 20 };

typedef enum { TEXT_UNSEEN, TEXT_BYTES, TEXT_UTF16_LE, TEXT_UTF16_BE } TextEncoding;

/* Start with `(Lines){.input = input}`. */
typedef struct {
    Input *input;
    uint64_t number;   /* of the line last returned, from 1 */
    bool unterminated; /* that line is the last, and has no line end */
    bool failed;

    /* Private. */
    VEC(char) text;
    size_t next;
    TextEncoding encoding;
    uint32_t high_surrogate;
    char separator;
    bool ended;
} Lines;

/* The next line, terminated and without its line end, good until the next call. NULL at the end,
 * and also, with `failed` set, on an error, a NUL byte or a line above MAX_LINE_LENGTH. */
char *lines_next(Lines *lines, Error *error);

/* Releases the buffer, but not the input. */
void lines_free(Lines *lines);

#endif
