/* Follows the files that one side's commands use, to make sure that it measures its own code, with
 * all of its inputs. */
#ifndef IRGRIND_HISTORY_REVIEW_H
#define IRGRIND_HISTORY_REVIEW_H

#include "history/tree.h"

typedef struct {
    const Workspace *workspace;
    const Tree *tree, *other, *working; /* this side's, the other side's, and the candidate's */
    const StrVec *changed;              /* the paths in which the two differ, sorted */

    FileUses all;     /* of any command so far */
    FileUses built;   /* of the build */
    FileUses counted; /* of the counted ones, and their warm-ups */
    FileUses warmed;  /* of those warm-ups */
    FileUses set_up;  /* of setups and teardowns */
    char *unseen;     /* why `all` may lack some; else NULL */
    bool untraced;    /* even some that were written */
    bool hindered;    /* a command failed, perhaps for being traced */
    StrVec notes;
} Review;

/* Passes a suite's commands to the review. For the build, call its functions without a benchmark.
 */
Reviewer review_as_reviewer(Review *review);

/* Whether the file at the absolute `path` is one that this side's commands have written. */
static inline bool review_has_written(const Review *review, const char *path)
{
    return file_uses_of(&review->all, path) & (USE_WRITE | USE_APPEND);
}

/* `path` as from the top of the copy, if the side's commands have added it there; else NULL. */
const char *review_added(const Review *review, const char *path);

/* What `uses` has for the file of the copy at `relative`. */
Use review_use_of(const Review *review, const FileUses *uses, const char *relative);

/* A changed file that the build read, and of which `is_wanted` holds; or NULL. */
const char *review_changed_build_input(const Review *review, bool (*is_wanted)(const char *path));

/* Whether `path`, in the copy, is within what it was given from the checkout's untracked files. */
bool review_is_shared(const Review *review, const char *path);

/* `path` as from the top of the copy, or NULL if it is not in there. */
const char *review_relative(const Review *review, const char *path);

/* If the checkout has `path` of the copy, which lacks it as git ignores it: the outermost part that
 * it lacks, from the top, for free(). Else NULL. */
char *review_find_ignored(const Review *review, const char *path);

/* The names in `folder` of the copy for which that holds, but for hidden ones. */
StrVec review_list_ignored(const Review *review, const char *folder);

/* Frees what `review` holds. */
void review_free(Review *review);

#endif
