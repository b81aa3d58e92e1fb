/* The user's git checkout, which is only ever read, and copies of it to build in. */
#ifndef IRGRIND_OS_GIT_H
#define IRGRIND_OS_GIT_H

#include "base/error.h"
#include "base/strvec.h"

#include <signal.h>

typedef struct {
    char *top; /* absolute */
    /* Ours, less the variables with which a git hook would point a build back at the checkout. */
    StrVec environment;
    StrVec excluded;     /* absolute folders that are no part of the working tree */
    const char *scratch; /* an absolute folder for git's own files */
    const volatile sig_atomic_t *interrupt;
} Checkout;

/* Finds the checkout that holds `folder`. Call git_close whether or not that succeeds. */
bool git_open(Checkout *checkout, const char *folder, const char *scratch,
              const volatile sig_atomic_t *interrupt, Error *error);

typedef struct {
    char *commit;  /* a full id; NULL if git does not say */
    bool modified; /* tracked files differ from it, or that is not known */
    char *changes; /* a digest of how they do, results of ours aside; NULL if they do not */
} GitHead;

/* The state of the checkout that holds `folder`, for git_head_free. */
GitHead git_head(const char *folder);
void git_head_free(GitHead *head);

/* The full id of the commit that `ref` names, for free(). `REF...` is where HEAD left REF. */
char *git_resolve(const Checkout *checkout, const char *ref, Error *error);

/* Makes the new folder `tree` a checkout of `commit`, with the submodules that the user's has. For
 * NULL, it gets the working tree instead: every file that git does not ignore, as it is now. */
bool git_copy(const Checkout *checkout, const char *commit, const char *tree, Error *error);

/* Frees what `checkout` holds. */
void git_close(Checkout *checkout);

#endif
