/* A file that is replaced in one step, once it is whole. */
#ifndef IRGRIND_BASE_OUTPUT_H
#define IRGRIND_BASE_OUTPUT_H

#include "base/error.h"

#include <stdio.h>

/* A file being written. Until it is committed, whatever was at its path stays whole. */
typedef struct {
    FILE *stream;    /* write here; output_commit checks for errors */
    char *path;      /* as given */
    char *target;    /* behind any symbolic link */
    char *temporary; /* NULL for what is written in place */
} Output;

/* Starts writing `path`, whose folder must exist. What cannot be replaced is written in place: a
 * device, a pipe, and an open descriptor such as /dev/stdout or /dev/fd/3. After success, call
 * exactly one of output_commit and output_discard. */
bool output_open(Output *output, const char *path, Error *error);

/* Puts the file in its place in one step, unless any write failed. Releases `output` either way. */
bool output_commit(Output *output, Error *error);

/* Drops what was written and releases `output`. Does nothing to a zeroed or released one. */
void output_discard(Output *output);

#endif
