/* A stream of bytes from a file or from memory, decompressed if it starts as gzip or zstd data
 * does. Messages leave the file's name to the caller. */
#ifndef IRGRIND_BASE_INPUT_H
#define IRGRIND_BASE_INPUT_H

#include "base/error.h"

#include <stdint.h>

typedef struct Input Input;

/* Opens `path`, or standard input for "-". */
Input *input_open(const char *path, Error *error);

/* Reads from `bytes`, which must outlive the result. */
Input *input_from_bytes(const void *bytes, size_t size);

/* Fills `buffer`, and sets `*got` to less than `size` only at the end of the stream. */
bool input_read(Input *input, char *buffer, size_t size, size_t *got, Error *error);

/* How many bytes were taken from the source, and how many it has (0 if unknown). */
uint64_t input_offset(const Input *input);
uint64_t input_size(const Input *input);

/* Releases the input, and closes what input_open opened. */
void input_close(Input *input);

#endif
