/* Two call trees as one, whose nodes have the costs of both. */
#ifndef IRGRIND_DIFF_CALLTREE_DIFF_H
#define IRGRIND_DIFF_CALLTREE_DIFF_H

#include "diff/normalize.h"
#include "profile/calltree.h"

/* A finished, differential tree, which borrows nothing. Functions are paired as `irgrind diff`
 * pairs them, and have their normalised names. `renames` may be NULL. */
CallTree calltree_diff(const CallTree *base, const CallTree *candidate, const Renames *renames);

#endif
