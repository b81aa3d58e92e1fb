/* What a program could have learnt of a file, as text that is only good for comparing. */
#ifndef IRGRIND_OS_FILE_STATE_H
#define IRGRIND_OS_FILE_STATE_H

#include "os/file_uses.h"

#define FILE_MISSING "missing" /* the state of what is not there */

/* Its type and size, or where it links to; with USE_READ its contents, and with USE_LIST its
 * entries. Times are no part of it, as they differ between machines. For free(). */
char *file_state(const char *path, Use use);

/* Whether reading the two files would give the same. */
bool files_have_same_contents(const char *path, const char *other);

#endif
