/* Builds and counts a revision of a checkout: the working tree, or a commit to compare it with. */
#ifndef IRGRIND_HISTORY_REVISION_H
#define IRGRIND_HISTORY_REVISION_H

#include "history/conditions.h"

/* Start with `commit` and `title`, and call revision_free. */
typedef struct {
    const char *commit; /* a full id; NULL for the working tree */
    const char *title;  /* what messages call it */
    Tree tree;
    Suite suite;  /* a commit's own or, if it has none, the working tree's */
    char *output; /* its results folder, in the workspace */
    Results results;
    Review review;         /* of its commands; empty if it came from the cache */
    Conditions conditions; /* for the working tree: those of the run */
} Revision;

/* Writes its files, and reads its suite. */
bool revision_prepare(Revision *revision, const Workspace *workspace, Error *error);

/* Fills the results of the working tree, whose files differ from the base's in the sorted
 * `changed`. A benchmark that fails is a Result with an error; a build that fails is an error here.
 * If the tree is clean it goes into the cache, unless its commit is `base`. */
bool revision_measure_working_tree(Revision *revision, Workspace *workspace, const StrVec *changed,
                                   const char *base, Error *error);

/* The same for a commit, counted as the `working` tree was. It comes from the cache if it can, and
 * goes into it. */
bool revision_measure_commit(Revision *revision, Workspace *workspace, const Revision *working,
                             Error *error);

/* Frees what `revision` holds. */
void revision_free(Revision *revision);

#endif
