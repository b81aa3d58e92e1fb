/* Splits an Input into lines that end in LF, CRLF or CR, and passes it through a Decoder. */
#ifndef IRGRIND_BASE_LINES_H
#define IRGRIND_BASE_LINES_H

#include "base/encoding.h"
#include "base/input.h"

enum { MAX_LINE_LENGTH = 16 << 20 };

/* Start with `(Lines){.input = input}`. */
typedef struct {
    Input *input;
    uint64_t number;   /* of the line last returned, from 1 */
    bool unterminated; /* that line is the last, and has no line end */
    bool failed;

    /* Private. */
    Bytes text;
    size_t next;
    Decoder decoder;
    char separator;
    bool ended;
} Lines;

/* The next line, terminated and without its line end, good until the next call. NULL at the end,
 * and also, with `failed` set, on an error, a NUL byte or a line above MAX_LINE_LENGTH. */
char *lines_next(Lines *lines, Error *error);

/* Releases the buffer, but not the input. */
void lines_free(Lines *lines);

#endif
