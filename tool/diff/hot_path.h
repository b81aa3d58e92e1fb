/* Which call path a growth in cost lies on. */
#ifndef IRGRIND_DIFF_HOT_PATH_H
#define IRGRIND_DIFF_HOT_PATH_H

#include "base/strvec.h"
#include "diff/path_pairing.h"
#include "profile/calltree.h"

typedef struct {
    StrVec path;      /* from `main` or a thread's function; empty if nothing grew */
    Cost cost[SIDES]; /* of the path's last call, inclusive, wherever the base did that work */
} HotPath;

/* Follows the call that grew most in a differential tree, for as long as it grew more than its
 * caller's own code did. Work that only moved is no growth: from another path, or to a function
 * that was renamed, extracted or inlined. Free the path with strvec_free. */
HotPath hot_path_find(const CallTree *tree);

#endif
