/* Reads the instructions of a profile's blocks, with their lines and inlined calls, from the
 * objects that ran. */
#ifndef IRGRIND_PROFILE_DWARF_READ_CODE_H
#define IRGRIND_PROFILE_DWARF_READ_CODE_H

#include "profile/dwarf/debug_cache.h"

/* Adds those that the profile lacks, for the functions that are `wanted`, by FunctionId. It needs
 * KEEP_BLOCKS, and quietly leaves out each object that has no build id, or now has another. */
void profile_read_code(Profile *profile, const bool *wanted);

/* The same for a run that has just ended, whose objects need no build id. `map` is for the paths of
 * source files. */
void profile_read_fresh_code(Profile *profile, const bool *wanted, DebugCache *cache, PathMap map);

#endif
