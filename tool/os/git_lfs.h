/* Git LFS keeps a small pointer in place of a large file, and a checkout may have either. */
#ifndef IRGRIND_OS_GIT_LFS_H
#define IRGRIND_OS_GIT_LFS_H

#include "os/git.h"

/* Whether the file at `path` is a pointer. */
bool git_lfs_is_pointer(const char *path);

/* Replaces the pointer `path`, in the work tree `tree` of the git directory `repository`, with the
 * file that it stands for. That may take a download. */
bool git_lfs_fill(const Checkout *checkout, const char *repository, const char *tree,
                  const char *path, Error *error);

#endif
