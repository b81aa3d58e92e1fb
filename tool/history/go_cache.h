/* Go's build cache does not notice a change to a file that cgo or assembly includes from outside
 * the package's folder. All revisions are built at one path, so one would get another's code. */
#ifndef IRGRIND_HISTORY_GO_CACHE_H
#define IRGRIND_HISTORY_GO_CACHE_H

#include "history/tree.h"

/* If the tree may have such a file, makes `environment` name an empty cache in the workspace. */
bool go_cache_separate(const Tree *tree, const Workspace *workspace, StrVec *environment,
                       Error *error);

#endif
