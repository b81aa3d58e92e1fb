/* The user's git checkout, which is only ever read. */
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
    const char *hidden;  /* a folder in that, which is the `hidden` of any Substitution for `top` */
    const volatile sig_atomic_t *interrupt;
} Checkout;

/* Finds the checkout that holds `folder`. Call git_close whether or not that succeeds. */
bool git_open(Checkout *checkout, const char *folder, const volatile sig_atomic_t *interrupt,
              Error *error);

typedef struct {
    char *commit;  /* a full id; NULL if git does not say */
    bool modified; /* tracked files differ from it, or that is not known */
    char *changes; /* a digest of how they do, results of ours aside; NULL if they do not */
} GitHead;

/* The state of the checkout that holds `folder`, for git_head_free. */
GitHead git_head(const char *folder);
void git_head_free(GitHead *head);

/* Whether the checkout that holds `folder` knows both, and `commit` is or comes of `ancestor`. */
bool git_descends(const char *folder, const char *commit, const char *ancestor);

/* The full id of the commit that `ref` names, for free(). `REF...` is where HEAD left REF. */
char *git_resolve(const Checkout *checkout, const char *ref, Error *error);

/* How many of `other` and its ancestors `commit` lacks; 0 if git knows no such revision. */
unsigned long git_count_lacking(const Checkout *checkout, const char *commit, const char *other);

/* How many of `commit` and its ancestors are neither on the main branch, a remote's if there is
 * one, nor on a remote's branch other than the one that is checked out. 0 if there is no main
 * branch. */
unsigned long git_count_unmerged(const Checkout *checkout, const char *commit);

/* If `ref` names a branch: those of its name on any remote, and its upstream, which may not exist.
 */
StrVec git_counterparts(const Checkout *checkout, const char *ref);

/* Appends the absolute paths of the tracked files at or below the absolute `path`. */
bool git_list_tracked(const Checkout *checkout, const char *path, StrVec *files, Error *error);

/* A digest of the commit's ancestors and their tags, as far as the checkout has them; for free().
 */
char *git_digest_history(const Checkout *checkout, const char *commit, Error *error);

#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* One run of git in `folder`. Only that and `words` are required. */
typedef struct {
    const char *folder;
    const char *const *words;
    const char *repository; /* a git directory, for which `folder` is the work tree */
    const char *index;      /* a file to use in place of the repository's own */
} GitCommand;

/* The output, less a final newline, for free(). None of the user's hooks or daemons runs. */
char *git_output(const Checkout *checkout, GitCommand git, Error *error);

/* The same for a command whose output is of no use. */
bool git_run(const Checkout *checkout, GitCommand git, Error *error);

/* Appends the items of an output in which each ends with a NUL. */
bool git_list(const Checkout *checkout, GitCommand git, StrVec *items, Error *error);

/* Frees what `checkout` holds. */
void git_close(Checkout *checkout);

#endif
