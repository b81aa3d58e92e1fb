/* Digests that stored files may hold, to tell whether something has changed. They name their
 * algorithm: "crc32:" and eight hex digits. */
#ifndef IRGRIND_BASE_DIGEST_H
#define IRGRIND_BASE_DIGEST_H

#include <stddef.h>

/* For free(). */
char *digest_bytes(const void *bytes, size_t size);

/* The same for a file's contents; NULL unless it is a regular file that can be read. */
char *digest_file(const char *path);

#endif
