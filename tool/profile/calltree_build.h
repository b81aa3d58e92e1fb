/* Makes call trees from a profile. */
#ifndef IRGRIND_PROFILE_CALLTREE_BUILD_H
#define IRGRIND_PROFILE_CALLTREE_BUILD_H

#include "base/error.h"
#include "profile/calltree.h"

typedef enum {
    THREADS_MERGED,
    THREADS_BY_NAME, /* a frame under the root for each name */
    THREADS_APART,   /* one for each thread of each process */
} ThreadSplit;

/* Zeroed, it asks for the best stacks of Ir that the profile allows, with threads merged. */
typedef struct {
    const char *event; /* NULL: Ir, or else the profile's first */
    ThreadSplit threads;
    bool self_only; /* do not estimate: without exact stacks, stay one level deep */
} StackOptions;

/* Fills `tree` with the exact stacks where the profile has them, else an estimate from its edges,
 * else its functions side by side. In each case a function's self costs add up to the profile's.
 * Fails if the event is missing or has negative costs, or if threads cannot be told apart. */
bool calltree_of_calls(CallTree *tree, const Profile *profile, StackOptions options, Error *error);

/* The same from the profile's named scopes. What ran in none goes to "(outside scopes)". */
bool calltree_of_scopes(CallTree *tree, const Profile *profile, StackOptions options, Error *error);

#endif
