/* Copies of the user's checkout to build in. Each has a repository of its own, as has each of its
 * submodules, which borrows the user's history and tags. What a build writes there stays there. */
#ifndef IRGRIND_OS_GIT_COPY_H
#define IRGRIND_OS_GIT_COPY_H

#include "os/git.h"

/* Makes the new folder `tree` what checking out `commit` would make of the user's checkout: by the
 * commit's own attributes, as sparse, and with the same submodules and LFS files filled in. */
bool git_copy_commit(const Checkout *checkout, const char *commit, const char *tree, Error *error);

/* Makes it a copy of every file that git does not ignore, as it is now, with its times. */
bool git_copy_working_tree(const Checkout *checkout, const char *tree, Error *error);

/* Adds such copies to an existing `tree`, for those at or below the absolute `path`. */
bool git_copy_part(const Checkout *checkout, const char *path, const char *tree, Error *error);

#endif
