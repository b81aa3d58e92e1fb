/* Builds and counts any revision of a checkout: a commit, or the working tree. Each is copied to
 * one and the same path first, since paths end up in binaries. */
#ifndef IRGRIND_HISTORY_REVISION_H
#define IRGRIND_HISTORY_REVISION_H

#include "bench/runner.h"
#include "os/git.h"
#include "os/workdir.h"

typedef struct {
    const char *suite_path; /* in the working tree */
    const char *cache;      /* a folder; NULL to measure everything anew and keep nothing */
    StrVec outputs;         /* the caller's own folders, which are no part of the working tree */
    RunOptions run;         /* its selection, jobs, seeds, levers, interrupt and reporting */
} WorkspaceOptions;

/* Where revisions are measured, one after another. */
typedef struct {
    const WorkspaceOptions *options;
    Workdir workdir;
    Checkout checkout;
    Suite suite; /* the working tree's, which decides what the filters and shards select */
    char *suite_text;
    size_t suite_size;
    char *tree, *suite_folder, *suite_path; /* of the copy */
    StrVec cache_key;                       /* all but the commit; empty until it is first needed */
    StrVec outside_objects;                 /* that any revision has run so far */
} Workspace;

/* `options` must outlive the workspace. Call workspace_close either way, which removes the copy. */
bool workspace_open(Workspace *workspace, const WorkspaceOptions *options, Error *error);
void workspace_close(Workspace *workspace);

typedef struct {
    const char *commit; /* a full id; NULL for the working tree */
    const char *title;  /* what messages call it */
} Revision;

/* Fills the results folder `output` and `results` for the revision, by its own suite file or, if it
 * has none, by the working tree's. A commit comes from the cache if it can, and goes into it. A
 * benchmark that fails is a Result with an error; a build that fails is an error here, and leaves
 * nothing to free. */
bool revision_measure(Workspace *workspace, Revision revision, const char *output, Results *results,
                      Error *error);

#endif
