/* Gives files and lines to what the plugin recorded under --defer-lines. */
#ifndef IRGRIND_PROFILE_DWARF_RESOLVE_LINES_H
#define IRGRIND_PROFILE_DWARF_RESOLVE_LINES_H

#include "profile/dwarf/debug_cache.h"

/* A new profile, as the plugin would have written it without that option, and with the paths that
 * `map` gives. `deferred` must have been read with KEEP_ALL. Code without debug information is in
 * the file "???". */
Profile *profile_resolve_lines(const Profile *deferred, DebugCache *cache, PathMap map);

#endif
