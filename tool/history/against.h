/* The two sides of `gate --against`: a commit, and the working tree. */
#ifndef IRGRIND_HISTORY_AGAINST_H
#define IRGRIND_HISTORY_AGAINST_H

#include "diff/path_pairing.h"
#include "history/revision.h"

typedef struct {
    Revision sides[SIDES];
    char *commit, *title; /* of the base */
    StrVec changed;       /* the paths in which their trees differ */
    StrVec notes;         /* for the report */
    WorkspaceOptions options;
    Workspace workspace; /* holds the profiles */
} Against;

/* Measures both sides. `ref` is as git_resolve takes it. Unless `keep` is NULL, that folder gets
 * the results, in base/ and candidate/. Call against_free either way. */
bool against_measure(Against *against, const char *ref, const char *keep, WorkspaceOptions options,
                     Error *error);

/* Frees what `against` holds, and removes the copies. */
void against_free(Against *against);

#endif
