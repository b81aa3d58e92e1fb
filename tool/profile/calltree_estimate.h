/* Guesses stacks from call edges, supposing that a function costs the same whoever calls it. */
#ifndef IRGRIND_PROFILE_CALLTREE_ESTIMATE_H
#define IRGRIND_PROFILE_CALLTREE_ESTIMATE_H

#include "profile/calltree.h"

/* Adds the guess below `root`, in a tree that has the profile's functions in `frame_of`. Each
 * function's self cost and calls are shared out whole. However many paths the graph has, the tree
 * gets a bounded number of nodes beyond one per function, and a bounded depth. */
void calltree_estimate(CallTree *tree, uint32_t root, const Profile *profile, uint32_t event);

#endif
