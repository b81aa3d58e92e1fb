/* The untracked files that both sides see. Each gets its own copy, so that a build changes neither
 * the user's nor the other side's. */
#ifndef IRGRIND_HISTORY_SHARED_FILES_H
#define IRGRIND_HISTORY_SHARED_FILES_H

#include "history/workspace.h"

/* Adds the untracked files of the workspace's `copied` to its copy, where that has none of its own.
 */
bool shared_files_copy(const Workspace *workspace, Error *error);

#endif
