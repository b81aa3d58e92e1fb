/* Paths as text. Nothing here looks at a file. */
#ifndef IRGRIND_BASE_PATH_H
#define IRGRIND_BASE_PATH_H

#include "base/strvec.h"

/* `path` if it is absolute, else `folder`/`path`; for free(). */
char *path_join(const char *folder, const char *path);

/* Whether `path` is absolute or has a `..` in it, and so may lead out of the folder it starts in.
 */
bool path_escapes(const char *path);

/* What follows `folder` in `path`: "" or a string that starts with '/'. NULL if `path` is not
 * within it. Both are absolute and normalised. */
const char *path_within(const char *folder, const char *path);

/* `path` as from `folder`, with no slash in front. NULL if it is that folder, or not within it. */
const char *path_below(const char *folder, const char *path);

/* Whether `path` is within one of the `folders`. */
bool path_within_any(const StrVec *folders, const char *path);

/* `path` with `to` in place of the folder `from`, for free(); NULL if it is not within that. */
char *path_rebase(const char *path, const char *from, const char *to);

/* The folder that holds `path`, which is "." for a bare name; for free(). */
char *path_parent(const char *path);

#endif
