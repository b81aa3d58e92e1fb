/* Measures any number of commits alike, one after another, by the working tree's benchmarks. */
#ifndef IRGRIND_HISTORY_SEQUENCE_H
#define IRGRIND_HISTORY_SEQUENCE_H

#include "history/revision.h"
#include "os/git_log.h"

/* Start with `workspace`, and call sequence_free. */
typedef struct {
    Workspace *workspace;
    Revision working; /* is measured before the first commit */
    bool has_started;
    StrVec changed; /* what the review of `working` takes to have changed */
    Review earlier; /* has the files outside that any revision so far has written */
    StrVec left;    /* those of them that benchmarks wrote */
} Sequence;

/* What came of one commit. */
typedef struct {
    char *error;       /* why it has no results, as when it does not build; else NULL */
    Results results;   /* its profiles last as long as the workspace, or until measured_free */
    char *folder;      /* that holds them */
    json_t *toolchain; /* an object of texts, by what each describes; it is no part of the commit */
} Measured;

/* Fails only if no other commit would fare better, as when the working tree does not build or the
 * run is interrupted. Call measured_free either way. */
bool sequence_measure(Sequence *sequence, const Commit *commit, Measured *measured, Error *error);

/* Frees what `measured` holds, and removes its folder. */
void measured_free(Measured *measured);

/* Frees what `sequence` holds, but not its workspace. */
void sequence_free(Sequence *sequence);

#endif
