/* Digests that stored files may hold, to tell whether something has changed. They name their
 * algorithm: "crc32:" and eight hex digits. */
#ifndef IRGRIND_BASE_DIGEST_H
#define IRGRIND_BASE_DIGEST_H

#include "base/error.h"
#include "base/strvec.h"

/* For free(). */
char *digest_bytes(const void *bytes, size_t size);

/* The same for the words with `separator` between them. Frees them. */
char *digest_words_and_free(StrVec *words, const char *separator);

/* The same for a file's contents; NULL unless it is a regular file that can be read. */
char *digest_file(const char *path);

/* Replaces the file `path` with the digest of `bytes`, a NUL, and they. */
bool digest_save(const char *path, const Bytes *bytes, Error *error);

/* Appends the bytes that were saved so, if they are whole. */
bool digest_load(const char *path, Bytes *bytes);

#endif
