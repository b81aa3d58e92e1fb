/* Which environment variables may have decided a count. No trace shows a program reading one, so
 * that is all of them, but for those that only name a login session or a CI job. */
#ifndef IRGRIND_HISTORY_VARIABLES_H
#define IRGRIND_HISTORY_VARIABLES_H

#include "history/workspace.h"

/* Their names, sorted. A session's or job's is among them, set or not, if the suite or a text file
 * that was read has its name, or if a benchmark gets the whole environment. */
StrVec variables_that_matter(const Workspace *workspace, const FileUses *uses);

/* Whether it only names a session or a job, or is a shell's or make's own, so that no compiler's
 * output depends on it. */
bool variable_is_incidental(const char *name);

/* A hash of its value, which may be a secret; for free(). */
char *variable_state(const Workspace *workspace, const char *name);

#endif
