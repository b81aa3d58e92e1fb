/* Builds in a workspace with the help of its compile cache. */
#ifndef IRGRIND_HISTORY_INCREMENTAL_H
#define IRGRIND_HISTORY_INCREMENTAL_H

#include "history/workspace.h"

/* As runner_build. If the build is traced and the workspace has a cache, compilers' runs come from
 * that, and the user is told how many. */
bool incremental_build(const Workspace *workspace, const Suite *suite, const RunOptions *options,
                       const char *audit_log, Error *error);

#endif
