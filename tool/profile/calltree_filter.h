/* Makes a smaller call tree of a larger: --focus, --hide and --percent-limit. Each result is
 * finished, and may outlive the tree that it was made from. */
#ifndef IRGRIND_PROFILE_CALLTREE_FILTER_H
#define IRGRIND_PROFILE_CALLTREE_FILTER_H

#include "base/strvec.h"
#include "profile/calltree.h"

/* Globs for the names of functions and scopes. Zeroed, it lets everything through. */
typedef struct {
    StrVec focus; /* keep only the stacks that have a match */
    StrVec hide;  /* take matches out of the stacks; their cost goes to their callers */
} Filter;

/* The name of the frame that takes the cost of stacks that are hidden whole. */
#define HIDDEN_LABEL "(hidden)"

/* Whether it has no globs; whether the frame is one to focus on, as all are without such globs; and
 * whether it is one to hide. */
bool filter_is_empty(const Filter *filter);
bool filter_focuses_on(const Filter *filter, const Frame *frame);
bool filter_hides(const Filter *filter, const Frame *frame);

/* The first glob that matches no frame of the tree, from the one numbered `*next` on, or NULL.
 * Start `*next` at 0 and call again for the others. */
const char *filter_next_unmatched(const Filter *filter, const CallTree *tree, size_t *next);

/* What passes the filter. */
CallTree calltree_filter(const CallTree *tree, const Filter *filter);

/* What lies below a node, with the root in that node's place. It must have no self cost. */
CallTree calltree_below(const CallTree *tree, uint32_t node);

/* Siblings that weigh less than `least` become one node, "(smaller calls)". */
CallTree calltree_prune(const CallTree *tree, Cost least);

/* The `least` with which calltree_prune keeps at most `count` of the nodes. */
Cost calltree_threshold(const CallTree *tree, size_t count);

#endif
