/* Builds and measures the working tree and a commit, each in a copy at one and the same path. */
#ifndef IRGRIND_HISTORY_REVISION_H
#define IRGRIND_HISTORY_REVISION_H

#include "bench/runner.h"
#include "diff/path_pairing.h"
#include "os/workdir.h"

typedef struct {
    const char *ref;
    const char *suite_path;
    const char *cache; /* a folder; NULL to measure the base anew and keep nothing */
    const char *keep;  /* unless NULL, a folder that gets the results, in base/ and candidate/ */
    RunOptions run;    /* its `output`, `root` and `envp` are not used */
} AgainstOptions;

typedef struct {
    Results results[SIDES];
    StrVec notes;    /* for the report */
    Workdir workdir; /* may hold the profiles */
} Against;

/* A benchmark that fails is a Result with an error; a build that fails is an error here. Call
 * against_free either way. */
bool against_measure(Against *against, const AgainstOptions *options, Error *error);

/* Frees what `against` holds, and removes the copies. */
void against_free(Against *against);

#endif
