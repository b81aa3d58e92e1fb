/* The commits of the user's checkout, along first parents. */
#ifndef IRGRIND_OS_GIT_LOG_H
#define IRGRIND_OS_GIT_LOG_H

#include "os/git.h"

#include <jansson.h>

enum { MAX_COMMITS = 100 * 1000 };

/* For printf: a commit's id as people are shown it. */
#define SHORT_ID "%.10s"

typedef struct {
    char *id; /* owns the other strings, which follow it */
    const char *date, *author, *subject;
    bool is_merge;
} Commit;

typedef VEC(Commit) Commits;

/* Appends the last `most` of `tip` and its first parents, oldest first. Unless `after` is NULL,
 * that and its ancestors are left out. Both name commits. */
bool git_log(const Checkout *checkout, const char *after, const char *tip, size_t most,
             Commits *commits, Error *error);

/* Appends `after`, and then all that git_log gives, which must be at most MAX_COMMITS. Both are
 * full ids, and `after` must be an ancestor of `tip`, or the same. */
bool git_log_from(const Checkout *checkout, const char *after, const char *tip, Commits *commits,
                  Error *error);

/* Appends the paths in which the commit differs from its first parent, if the checkout has one. */
void git_changed_paths(const Checkout *checkout, const char *commit, StrVec *paths);

/* A new object with `commit`, `date`, `author` and `subject`. */
json_t *commit_json(const Commit *commit);

/* Drops the first `count`. */
void commits_drop(Commits *commits, size_t count);

/* Frees what `commits` holds. */
void commits_free(Commits *commits);

#endif
