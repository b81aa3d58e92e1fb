/* Builds and counts a revision of a checkout: the working tree, or a commit to compare it with. */
#ifndef IRGRIND_HISTORY_REVISION_H
#define IRGRIND_HISTORY_REVISION_H

#include "history/review.h"

/* Start with the first three, and call revision_free. */
typedef struct {
    const char *commit; /* a full id; NULL for the working tree */
    const char *title;  /* what messages call it */
    /* A commit that is compared with any other. It is dated as a fresh clone is, and has the
     * working tree's benchmarks in place of its own. */
    bool stands_alone;
    Tree tree;
    Suite suite;  /* a commit's own or, if it has none, the working tree's */
    char *output; /* its results folder, in the workspace */
    Results results;
    Review review; /* of its commands; empty if it came from the cache */
} Revision;

/* Writes its files, and reads its suite. */
bool revision_prepare(Revision *revision, const Workspace *workspace, Error *error);

/* Fills its results, in place of any earlier ones. It is to be compared with `other`, from which it
 * differs in the sorted `changed`; both are prepared, and one is the working tree. A commit is
 * counted as that was, so it comes second. A benchmark that fails is a Result with an error; a
 * build that fails is an error here. */
bool revision_measure(Revision *revision, Workspace *workspace, const Revision *other,
                      const StrVec *changed, Error *error);

/* Whether their suites have different `build`s. */
bool revision_builds_differ(const Revision *one, const Revision *other);

/* Frees what `revision` holds. */
void revision_free(Revision *revision);

#endif
