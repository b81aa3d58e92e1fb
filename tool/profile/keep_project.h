/* Makes a profile outlive the tree that it was counted in. */
#ifndef IRGRIND_PROFILE_KEEP_PROJECT_H
#define IRGRIND_PROFILE_KEEP_PROJECT_H

#include "base/error.h"
#include "profile/dwarf/debug_cache.h"

typedef struct {
    const char *root;   /* absolute, without links */
    const char *folder; /* where the profile will be */
    DebugCache *cache;
    PathMap map; /* as the profile's lines were resolved with */
} Project;

/* Adds the instructions that ran in the project's objects: those that lie in its root, or have code
 * from there. Lists its source files that have such code, and copies to the folder those that have
 * not changed since the build. The run must have just ended. Fails only if it cannot write. */
bool profile_keep_project(Profile *profile, const Project *project, Error *error);

#endif
