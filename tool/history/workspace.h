/* Where revisions of a checkout are built and counted, one after another. Each is copied to one and
 * the same path, since paths end up in binaries. */
#ifndef IRGRIND_HISTORY_WORKSPACE_H
#define IRGRIND_HISTORY_WORKSPACE_H

#include "bench/runner.h"
#include "os/workdir.h"
#include "valgrind/install.h"

#define WORKSPACE_SCRATCH ".irgrind" /* beside the copy */

typedef struct {
    const char *suite_path; /* in the working tree */
    const char *cache;      /* a folder; NULL to measure everything anew and keep nothing */
    StrVec outputs;         /* the caller's own folders, which are no part of the working tree */
    RunOptions run;         /* its selection, jobs, seeds, levers, interrupt and reporting */
} WorkspaceOptions;

/* All paths are absolute. */
typedef struct {
    const WorkspaceOptions *options;
    Install install;
    Workdir workdir;
    Checkout checkout;
    Suite suite; /* the working tree's */
    char *suite_text;
    size_t suite_size;
    char *suite_path; /* in the checkout */
    char *tree;       /* the copy under way */
    char *scratch;    /* for all else of ours */
    char *hidden;     /* in that; see Substitution */
    char *compiled;   /* the compile cache; NULL if there is none */
    bool substitutes; /* the copy can appear at the checkout's path */
    bool traces; /* builds run in that view, and under the tracer; false once that hindered one */
    bool renews; /* each copy is dated now, as some command's products could not be found */
    StrVec environment;  /* ours, with PATH leading into the copy in place of the checkout */
    StrVec moved_search; /* the folders of PATH that do so */
    StrVec overlay;      /* in the checkout, as are those of the next two but some of `shared` */
    StrVec shared;
    StrVec tools;  /* untracked folders of the user's toolchain, such as an active virtual
                      environment */
    StrVec copied; /* those of `shared` and `tools` that each copy gets */
} Workspace;

/* `options` must outlive the workspace. Call workspace_close either way, which removes the copy. */
bool workspace_open(Workspace *workspace, const WorkspaceOptions *options, Error *error);
void workspace_close(Workspace *workspace);

/* The options under which a suite in the copy is run, but for its `output`, `head` and `reviewer`.
 */
RunOptions workspace_run_options(const Workspace *workspace);

/* The counterpart in the copy of a path in the checkout, and the reverse; for free(). NULL for any
 * other path. */
char *workspace_in_copy(const Workspace *workspace, const char *path);
char *workspace_in_checkout(const Workspace *workspace, const char *path);

/* Fails if the run has been interrupted. */
bool workspace_goes_on(const Workspace *workspace, Error *error);

/* Tells the user of a step. */
void workspace_announce(const Workspace *workspace, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
